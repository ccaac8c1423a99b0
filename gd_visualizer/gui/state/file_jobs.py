"""One-off work, such as writing a file, done off the GUI thread and never dropped."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import for_window
from gd_visualizer.common.types import Progress
from gd_visualizer.gui.state.events import Command, Event, Job
from gd_visualizer.gui.state.session import Session

Value = TypeVar("Value")


class FileJobs:
    """Jobs run in the order given. Their callbacks run on the GUI thread."""

    def __init__(self, session: Session) -> None:
        self.finished: Event[[]] = Event()  # the last one is done
        self._session = session
        self._waiting: deque[Job] = deque()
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
        def attempt(progress: Progress) -> Iterator[Command]:
            try:
                outcome = partial(done, work())
            except InputError as error:
                outcome = partial(refused or self._session.complain, for_window(error.message))
            yield outcome

        self._waiting.append(attempt)
        if len(self._waiting) == 1:
            self._worker.submit(self._waiting[0])

    def when_idle(self, command: Command) -> None:
        """Call `command` once the jobs given so far are done."""
        if self.is_busy:
            self.do(lambda: None, lambda _: command())
        else:
            command()

    def _conclude(self, outcome: Command | None) -> None:
        self._waiting.popleft()
        if self._waiting:
            self._worker.submit(self._waiting[0])
        if outcome:
            outcome()
        if not self._waiting:
            self.finished.emit()
