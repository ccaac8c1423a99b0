"""Work on the next blocks while the caller uses this one."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_AT_ONCE = 2


def map_ahead(
    work: Callable[[Item], Outcome], items: Iterable[Item]
) -> Generator[Outcome, None, None]:
    """`Executor.map` would take every item at once, and so hold a whole file in memory."""
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        coming: deque[Future[Outcome]] = deque()
        for item in items:
            coming.append(pool.submit(work, item))
            if len(coming) > _AT_ONCE:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
