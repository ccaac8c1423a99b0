"""A thread that runs one job at a time and takes turns with the window.

A job is a generator. After each value the thread sleeps until the window has drawn it, and when it
reports progress, until the window is idle. A thread that loops over small NumPy calls would
otherwise starve painting of the GIL.
"""

import threading
import time
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal, Slot

from gd_visualizer.gui.state.events import Event, Job

_TURN_MS = 12  # the window's least share of each turn; with the job's own, about 60 a second
_LONGEST_TURN_SECONDS = 0.004


class _Cancelled(BaseException):
    """Unwinds a job. Not an Exception, so that no handler in the job can swallow it."""


@dataclass(eq=False)
class _Ticket:
    job: Job
    is_cancelled: bool = False
    turn: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(0))


@dataclass(frozen=True)
class _Fraction:
    done: float


@dataclass(frozen=True)
class _Fault:
    error: BaseException  # raised by the job, unlike one that it yields as its result


class _Thread(QThread):
    posted = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tickets: SimpleQueue[_Ticket | None] = SimpleQueue()

    def run(self) -> None:
        while ticket := self.tickets.get():
            try:
                self._serve(ticket)
            except _Cancelled:
                continue
            except BaseException as error:  # a panic in Polars is not an Exception
                self.posted.emit(ticket, _Fault(error))

    def _serve(self, ticket: _Ticket) -> None:
        woken = time.monotonic()

        def stop_if_cancelled() -> None:
            if ticket.is_cancelled:
                raise _Cancelled

        def hand_over(value: object) -> None:
            nonlocal woken
            self.posted.emit(ticket, value)
            ticket.turn.acquire()
            stop_if_cancelled()
            woken = time.monotonic()

        def progress(fraction: float) -> None:
            stop_if_cancelled()
            if time.monotonic() - woken > _LONGEST_TURN_SECONDS:
                hand_over(_Fraction(fraction))

        stop_if_cancelled()
        for value in ticket.job(progress):
            hand_over(value)
        self.posted.emit(ticket, None)


class ThreadWorker(QObject):
    """The window's `Worker`. Its events arrive on the GUI thread."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.produced: Event[[Any]] = Event()
        self.progressed: Event[[float]] = Event()
        self.failed: Event[[BaseException]] = Event()
        self._ticket: _Ticket | None = None
        self._turn = QTimer(self, singleShot=True)
        self._turn.setTimerType(Qt.TimerType.PreciseTimer)
        self._turn.timeout.connect(self._give_turn)
        self._thread = _Thread(self)
        self._thread.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(self, job: Job) -> None:
        """Run `job` in place of the current one."""
        self.cancel()
        self._ticket = _Ticket(job)
        self._thread.tickets.put(self._ticket)
        self._thread.start()  # nothing, if it has started already

    @property
    def is_idle(self) -> bool:
        return self._ticket is None

    def cancel(self) -> None:
        self._turn.stop()
        if self._ticket:
            self._ticket.is_cancelled = True
            self._give_turn()
            self._ticket = None

    def shut_down(self) -> None:
        self.cancel()
        if self._thread.isRunning():
            self._thread.tickets.put(None)
            self._thread.wait()

    @Slot()
    def _give_turn(self) -> None:
        if self._ticket:
            self._ticket.turn.release()

    @Slot(object, object)
    def _deliver(self, ticket: _Ticket, value: object) -> None:
        if ticket is not self._ticket:
            return
        if value is None:
            self._ticket = None
        elif isinstance(value, _Fraction):
            self._turn.start(0)
            self.progressed.emit(value.done)
        elif isinstance(value, _Fault):
            self._ticket = None
            self.failed.emit(value.error)
        else:
            self._turn.start(_TURN_MS)
            self.produced.emit(value)
