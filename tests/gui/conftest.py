import logging

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from gd_visualizer.gui.state.preferences import Preferences
from gd_visualizer.gui.window import Window
from tests.gui.driver import Driver


@pytest.fixture
def user(qtbot, caplog, tmp_path):
    """A window on the first example. Fails the test on a logged fault or a leftover thread."""
    window = Window(Preferences(tmp_path / "preferences.ini"))
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    driver = Driver(window, qtbot)
    driver.press("Ctrl+1")
    yield driver
    assert driver.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    faults = [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]
    assert len(faults) == driver.expected_faults


@pytest.fixture
def sales(tmp_path):
    """price = 10 + 2·area − 3·age exactly."""
    path = tmp_path / "sales.csv"
    rows = [(area, (area * 7) % 11) for area in range(20, 50)]
    path.write_text(
        "area,age,price\n" + "".join(f"{a},{b},{10 + 2 * a - 3 * b}\n" for a, b in rows)
    )
    return path
