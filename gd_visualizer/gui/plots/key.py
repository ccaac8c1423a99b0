"""One line under a plot that says what each colour of curve is."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from gd_visualizer.gui.widgets.basics import Line, tooltip

_SWATCH, _GAP = 12, 4


class Key(Line):
    def __init__(self) -> None:
        super().__init__("muted")
        self._entries: list[tuple[str, str]] = []

    def show_entries(self, entries: list[tuple[str, str]], tip: str) -> None:
        """Each entry is a text and a colour."""
        self._entries = entries
        self.setText(", ".join(text for text, _ in entries))
        self.setToolTip(tooltip(tip))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_key(painter, self.rect(), self._entries)


def paint_key(painter: QPainter, box: QRect, entries: list[tuple[str, str]]) -> None:
    for text, colour in entries:
        painter.fillRect(QRect(box.left(), box.center().y(), _SWATCH, 3), QColor(colour))
        box = box.adjusted(_SWATCH + _GAP, 0, 0, 0)
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)
        box = box.adjusted(painter.fontMetrics().horizontalAdvance(text) + 3 * _GAP, 0, 0, 0)
