"""Tells a click from the first half of a double-click, by waiting until no second can follow."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtGui import QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QWidget

_LATER_INPUT = (
    QEvent.Type.Wheel,
    QEvent.Type.Leave,
    QEvent.Type.ShortcutOverride,  # comes before a key's command
)
_SLACK_PIXELS = 12  # more than any system lets the pointer move within a double-click


class PendingClick(QObject):
    def __init__(self, viewport: QWidget) -> None:
        super().__init__(viewport)
        self._viewport = viewport
        self._command: Callable[[], None] | None = None
        self._at = QPoint()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._carry_out)

    @property
    def is_waiting(self) -> bool:
        return self._command is not None

    def hold(self, command: Callable[[], None], at: QPoint) -> None:
        """Other input ends the wait early, so that commands keep their order."""
        self._command, self._at = command, at
        self._timer.start(QGuiApplication.styleHints().mouseDoubleClickInterval())
        for watched in (self._viewport, self._viewport.window()):
            watched.installEventFilter(self)

    def cancel(self) -> None:
        self._command = None
        self._timer.stop()
        for watched in (self._viewport, self._viewport.window()):
            watched.removeEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonDblClick:
            self.cancel()
        elif event.type() in _LATER_INPUT or (
            isinstance(event, QMouseEvent)
            and watched is self._viewport
            and (event.position().toPoint() - self._at).manhattanLength() > _SLACK_PIXELS
        ):
            self._carry_out()
        return False

    def _carry_out(self) -> None:
        command = self._command
        self.cancel()
        if command:
            command()
