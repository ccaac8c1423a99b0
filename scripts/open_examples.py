"""Open the installed window on each example, and fail unless it is drawn."""

import time
from itertools import product
from pathlib import Path

from PySide6.QtWidgets import QApplication

from gd_visualizer.gui.preferences import Preferences
from gd_visualizer.gui.window import Window

application = QApplication([])
window = Window(Preferences(Path("preferences.ini")))
window.show()
try:
    assert not window.windowIcon().pixmap(32).isNull()
    for example in window.commands.examples.actions():
        example.trigger()
        while not window.session.is_settled:
            application.processEvents()
            time.sleep(0.005)
        assert window.data.title.text() == example.text(), window.banner.text.text()
        image = window.workspace.show_view("cost").canvas.grab().toImage()
        colour = window.session.frame.run.colour  # the starting point is drawn in it
        spots = product(range(image.width() // 2), range(image.height()))
        assert any(image.pixelColor(*spot).name() == colour for spot in spots), example.text()
finally:
    window.close()
