"""From starting Python to a painted window, against a bare pyqtgraph one. Needs a display."""

import os
import tempfile
from collections.abc import Iterator
from unittest.mock import patch

from benchmarks.processes import PEAK, cost_of
from benchmarks.timing import Result

# Takes the event loop's place, and ends the process once the window and its plots are painted.
UNTIL_PAINTED = f"""
import os, time
from PySide6.QtWidgets import QApplication

def until_painted(application):
    (window,) = (each for each in application.topLevelWidgets() if each.isVisible())
    session = getattr(window, "session", None)
    while not window.windowHandle().isExposed() or (session and not session.frame):
        application.processEvents()
        time.sleep(0.001)
    application.processEvents()
    application.processEvents()
    {PEAK}
    os._exit(0)

QApplication.exec = until_painted
"""
OURS = "import gd_visualizer.cli; gd_visualizer.cli.main([])"
BARE = """
import pyqtgraph
application = QApplication([])
window = pyqtgraph.PlotWidget()
window.plot([1, 3, 2])
window.resize(1280, 720)
window.show()
application.exec()
"""


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, XDG_CONFIG_HOME=folder):
        ours, bare = (cost_of(UNTIL_PAINTED + script, repeats=9) for script in (OURS, BARE))
    name = "launch to the painted example, with imports, against a bare pyqtgraph window"
    yield Result(name, ours.seconds, bare.seconds, 1.8, is_ceiling=True)
    yield Result("its memory, against 200 MB", ours.megabytes, 200, 1, is_ceiling=True, unit="MB")
