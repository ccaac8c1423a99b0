"""Messages float over the foot of the panes, so that showing one moves nothing."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from gd_visualizer.gui.widgets.basics import GAP, column

_WIDEST = 900


class Overlay(QWidget):
    def __init__(self, under: QWidget, *messages: QWidget) -> None:
        super().__init__(under.window())
        self._under, self._column = under, column(*messages)
        self._column.setSizeConstraint(self._column.SizeConstraint.SetNoConstraint)
        self.setLayout(self._column)
        for watched in (under, self):
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.LayoutRequest):
            under = self._under
            foot = under.mapTo(self.window(), under.rect().bottomLeft())
            width = max(min(under.width() - 2 * GAP, _WIDEST), self._column.minimumSize().width())
            height = max(self._column.heightForWidth(width), 0)
            left = max(foot.x() + (under.width() - width) // 2, 0)
            self.setGeometry(left, foot.y() - GAP - height, width, height)
        return False
