"""Gestures that QTest lacks, or sends in another order than a real mouse."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from tests.gui.driver import LEFT

_NO_BUTTON, _NO_KEY = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


def _send(widget, kind, at, button, held):
    event = QMouseEvent(kind, QPointF(at), QPointF(widget.mapToGlobal(at)), button, held, _NO_KEY)
    QApplication.sendEvent(widget, event)


def hover(widget, at):
    time.sleep(0.011)  # pyqtgraph drops moves that come closer together
    _send(widget, QEvent.Type.MouseMove, at, _NO_BUTTON, _NO_BUTTON)


def double_click(widget, at):
    hover(widget, at)
    for kind in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
        _send(widget, kind, at, LEFT, LEFT)
        _send(widget, QEvent.Type.MouseButtonRelease, at, LEFT, _NO_BUTTON)


def drag(widget, start, end, button=LEFT):
    hover(widget, start)
    _send(widget, QEvent.Type.MouseButtonPress, start, button, button)
    time.sleep(0.011)
    _send(widget, QEvent.Type.MouseMove, end, _NO_BUTTON, button)
    _send(widget, QEvent.Type.MouseButtonRelease, end, button, _NO_BUTTON)


def scroll(widget, at, notches):
    """Positive `notches` zoom in."""
    hover(widget, at)
    while notches:
        turn = max(min(notches, 10), -10)
        notches -= turn
        places = QPointF(at), QPointF(widget.mapToGlobal(at))
        turns = QPoint(), QPoint(0, 120 * turn)
        phase = Qt.ScrollPhase.NoScrollPhase
        QApplication.sendEvent(
            widget, QWheelEvent(*places, *turns, _NO_BUTTON, _NO_KEY, phase, False)
        )
