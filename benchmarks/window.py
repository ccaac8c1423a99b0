"""The real window, against one frame of a bare pyqtgraph window. Needs a display, or Xvfb."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from benchmarks.frames import SIZE, Paints, bare_frame_seconds, spin_until
from benchmarks.messy_tables import write_clean
from benchmarks.timing import Result
from gd_visualizer import DescentSettings, Settings
from gd_visualizer.data.generator import Recipe, generate
from gd_visualizer.data.sources import MadeSource
from gd_visualizer.gui.state.scene import Request
from gd_visualizer.gui.window import Window

# Enough iterations that every frame has a new one to show.
LONG_RUN = Settings(descent=DescentSettings(alpha=1e-4, iterations=100_000))


def measure() -> Iterator[Result]:
    application = QApplication.instance() or QApplication([])
    bare = bare_frame_seconds()
    window = Window()
    window.resize(*SIZE)
    window.show()
    session = window.session

    with tempfile.TemporaryDirectory() as folder:
        window.open_file(write_clean(Path(folder, "clean.csv")))
        stall = spin_until(lambda: session.is_settled).stall
    yield Result("stall while opening a 200 MB CSV, in bare frames", stall, bare, 2.5, True)

    for rows, features in ((1_000_000, 20), (2000, 20)):
        source = MadeSource("Generated", partial(generate, Recipe(rows, features)))
        session.open(Request(source, LONG_RUN))
        spin_until(lambda: session.is_settled)
        yield from watch_run(window, f"{rows:,} × {features}", bare)

    window.close()
    window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def watch_run(window: Window, name: str, bare: float) -> Iterator[Result]:
    paints = [Paints(plot.canvas.viewport()) for plot in (window.cost, window.predicted)]
    window.session.play()
    heartbeat = spin_until(lambda: window.session.is_settled)
    yield Result(f"stall while training, {name}, in bare frames", heartbeat.stall, bare, 2.5, True)
    seconds = float(np.ptp(heartbeat.beats)) / min(len(each.times) for each in paints)
    yield Result(f"time between frames, {name}, against 30 a second", seconds, 1 / 30, 1)
