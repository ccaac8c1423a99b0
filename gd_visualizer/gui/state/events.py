"""How the state talks to the window without Qt: events, workers and announcements."""

import logging
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Literal, ParamSpec, Protocol

from gd_visualizer.common.messages import gettext
from gd_visualizer.common.types import Progress

log = logging.getLogger("gd_visualizer")

Values = ParamSpec("Values")
Severity = Literal["error", "warning", "success"]
Command = Callable[[], object]
Job = Callable[[Progress], Iterator[object]]


class Event(Generic[Values]):
    """Calls its listeners in the order in which they were connected."""

    def __init__(self) -> None:
        self._listeners: list[tuple[Callable[Values, object], bool]] = []

    def connect(self, listener: Callable[Values, object], *, once: bool = False) -> None:
        self._listeners.append((listener, once))

    def emit(self, *values: Values.args, **named: Values.kwargs) -> None:
        listeners, self._listeners = self._listeners, [e for e in self._listeners if not e[1]]
        for listener, _ in listeners:
            try:
                listener(*values, **named)
            except Exception as error:  # a fault in one plot must not leave a command half done
                sys.excepthook(type(error), error, error.__traceback__)


class Worker(Protocol):
    """Runs one job at a time on another thread. Only the newest job's events arrive."""

    produced: Event[[Any]]
    progressed: Event[[float]]
    failed: Event[[BaseException]]

    @property
    def is_idle(self) -> bool: ...
    def submit(self, job: Job) -> None: ...
    def cancel(self) -> None: ...
    def shut_down(self) -> None: ...


@dataclass(frozen=True)
class Announcement:
    """What the banner shows."""

    text: str
    tone: Severity
    actions: tuple[tuple[str, Command], ...]


def logged(error: BaseException) -> str:
    """Log an unexpected error, and say so."""
    log.error("Unexpected error", exc_info=error)
    files = [each.baseFilename for each in log.handlers if isinstance(each, logging.FileHandler)]
    text = gettext("Something went wrong ({kind}: {error}). Your work is kept.")
    text = text.format(kind=type(error).__name__, error=error)
    if files:
        return gettext("{failure} The details are in {path}.").format(failure=text, path=files[0])
    return text
