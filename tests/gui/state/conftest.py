"""A session with no window, whose jobs move only when a test lets them."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from gd_visualizer.common.types import no_progress
from gd_visualizer.data.sources import PastedSource
from gd_visualizer.gui.state.events import Event
from gd_visualizer.gui.state.request import Request
from gd_visualizer.gui.state.session import Session
from gd_visualizer.settings import DescentSettings, Settings


class ManualWorker:
    def __init__(self):
        self.produced, self.progressed, self.failed = Event(), Event(), Event()
        self.values = None

    @property
    def is_idle(self):
        return self.values is None

    def submit(self, job):
        self.values = job(no_progress)

    def cancel(self):
        self.values = None

    shut_down = cancel


class Harness:
    def __init__(self, pool):
        self._pool, self._workers = pool, []
        self.session = Session(self._make_worker)
        self.session.set_speed(math.inf)

    def _make_worker(self):
        self._workers.append(ManualWorker())
        return self._workers[-1]

    def on_worker(self, work, *arguments):
        return self._pool.submit(work, *arguments).result()

    def settle(self):
        while worker := next((each for each in self._workers if not each.is_idle), None):
            if (value := self.on_worker(next, worker.values, None)) is None:
                worker.cancel()
            else:
                worker.produced.emit(value)

    def request(self, cells="x,y\n1,2\n2,5\n4,7\n", **descent):
        given = {"alpha": 0.01, "iterations": 20, "standardize": False} | descent
        return Request(PastedSource(cells), Settings(descent=DescentSettings(**given)))

    def open(self, **descent):
        self.session.open(self.request(**descent))
        self.settle()
        return self.session


@pytest.fixture
def harness():
    with ThreadPoolExecutor(1) as pool:
        yield Harness(pool)
