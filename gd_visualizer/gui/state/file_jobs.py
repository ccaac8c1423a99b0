"""One-off work, such as writing a file, done off the GUI thread and never dropped."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import for_window
from gd_visualizer.common.types import Progress
from gd_visualizer.gui.state.events import Event
from gd_visualizer.gui.state.session import Session

Value = TypeVar("Value")


@dataclass(frozen=True)
class _FileJob:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    refused: Callable[[str], object]


def _attempt(job: _FileJob, progress: Progress) -> Iterator[Callable[[], object]]:
    try:
        outcome = partial(job.done, job.work())
    except InputError as error:
        outcome = partial(job.refused, for_window(error.message))
    yield outcome


class FileJobs:
    """Jobs run in the order given. Their callbacks run on the GUI thread."""

    def __init__(self, session: Session) -> None:
        self.finished: Event[[]] = Event()  # the last one is done
        self._session = session
        self._waiting: deque[_FileJob] = deque()
        self._worker = session.add_worker()
        self._worker.produced.connect(self._conclude)
        self._worker.failed.connect(lambda _: self._conclude(None))

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def do(
        self,
        work: Callable[[], Value],
        done: Callable[[Value], object],
        refused: Callable[[str], object] | None = None,
    ) -> None:
        self._waiting.append(_FileJob(work, done, refused or self._session.complain))
        if len(self._waiting) == 1:
            self._worker.submit(partial(_attempt, self._waiting[0]))

    def when_idle(self, command: Callable[[], object]) -> None:
        """Call `command` once the jobs given so far are done."""
        if self.is_busy:
            self.do(lambda: None, lambda _: command())
        else:
            command()

    def _conclude(self, outcome: Callable[[], object] | None) -> None:
        self._waiting.popleft()
        if self._waiting:
            self._worker.submit(partial(_attempt, self._waiting[0]))
        if outcome:
            outcome()
        if not self._waiting:
            self.finished.emit()
