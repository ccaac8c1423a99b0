"""300 rounds of load, run and reset, against the state after 30. Needs Linux and a display."""

import gc
import math
import os
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from benchmarks.frames import real_window, settle
from benchmarks.tables import write_clean, write_mixed
from benchmarks.timing import Result
from gd_visualizer.gui.workspace import VIEWS

WARM_UP, ROUNDS = 30, 300


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, real_window() as window:
        files = cycle(
            (
                write_clean(Path(folder, "small.csv"), 200, 3),
                write_clean(Path(folder, "tall.csv"), 30_000),
                write_mixed(Path(folder, "mixed.csv"), 3000),
            )
        )
        readings = []
        window.session.set_speed(math.inf)
        for rounds in (WARM_UP, ROUNDS):
            for turn in range(rounds):
                window.workspace.show_view(VIEWS[turn % 30 % len(VIEWS)].id)
                window.open_file(next(files), start=True)
                settle(window)
                assert window.session.result
                window.session.reset()
                settle(window)
            readings.append(_held())
    for (name, unit, goal), before, after in zip(_HELD, *readings, strict=True):
        yield Result(f"{name} after {ROUNDS} more rounds", after, before, goal, True, unit)


_HELD = (("memory", "MB", 1.05), ("threads", "", 1), ("widgets", "", 1))


def _held() -> tuple[float, int, int]:
    time.sleep(12)  # Polars's spare threads retire after ten idle seconds
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    threads = len(list(Path("/proc/self/task").iterdir()))
    return pages * os.sysconf("SC_PAGESIZE") / 1e6, threads, len(QApplication.allWidgets())
