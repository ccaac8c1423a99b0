"""Values that an object remembers about itself, and that are freed with it."""

from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Cache:
    """Holds the latest value under each name.

    Threads can share it without a lock, because a key and its value are stored in one step. At
    worst, two threads both compute a value. Neither a key nor a value may refer to the cache's
    owner, or the owner would stay in memory until the garbage collector next runs.
    """

    def __init__(self) -> None:
        self._latest: dict[str, tuple[object, Any]] = {}

    def get(self, name: str, key: object, compute: Callable[[], Value]) -> Value:
        """Return what `compute` gave last time, or call it again if `key` has changed."""
        entry: tuple[object, Value] | None = self._latest.get(name)
        if entry is None or entry[0] != key:
            entry = self._latest[name] = key, compute()
        return entry[1]
