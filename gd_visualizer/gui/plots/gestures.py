"""The mouse and the keys on the landscape: dragging θ, and turning the surface."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from gd_visualizer.common.types import Floats
from gd_visualizer.gui.plots.plot import HOVER_PIXELS, Plot
from gd_visualizer.gui.plots.surface import Camera

_TURNS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-12, 0),
    Qt.Key.Key_Right: (12, 0),
    Qt.Key.Key_Up: (0, -12),
    Qt.Key.Key_Down: (0, 12),
}
_Type = QEvent.Type


class PointDrag(QObject):
    """Calls `move` with x, y and a token of the drag. Elsewhere the mouse still pans."""

    def __init__(self, plot: Plot, move: Callable[[float, float, object], None]) -> None:
        super().__init__(plot)
        self._plot, self._move = plot, move
        self.point: Floats | None = None
        self.token: object = None
        plot.canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        canvas, view = self._plot.canvas, self._plot.view
        at, box = canvas.mapToScene(event.position().toPoint()), view.sceneBoundingRect()
        if self.token and event.type() == _Type.MouseMove and event.buttons():
            x = min(max(at.x(), box.left() + 2), box.right() - 2)
            y = min(max(at.y(), box.top() + 2), box.bottom() - 2)
            place = view.mapSceneToView(QPointF(x, y))
            self._move(place.x(), place.y(), self.token)
            return True
        was_held, self.token, is_near = bool(self.token), None, False
        if self.point is not None and box.contains(at):
            gap = view.mapViewToScene(QPointF(*self.point)) - at
            is_near = gap.manhattanLength() <= 1.5 * HOVER_PIXELS * self._plot.theme.scale
        if is_near and event.type() == _Type.MouseButtonPress:
            self.token = object() if event.button() == Qt.MouseButton.LeftButton else None
        shapes = Qt.CursorShape
        hand = shapes.ClosedHandCursor if self.token else shapes.OpenHandCursor
        canvas.viewport().setCursor(hand if is_near else shapes.ArrowCursor)
        if was_held:
            self._plot.redraw()
        return bool(self.token) or (was_held and event.type() == _Type.MouseButtonRelease)


class Turning(QObject):
    """While it `is_on`, drags and arrow keys turn the camera, and nothing pans or zooms."""

    def __init__(self, plot: Plot, camera: Camera, turned: Callable[[], None]) -> None:
        super().__init__(plot)
        self._camera, self._turned = camera, turned
        self.is_on = False
        self._grip = QPointF()
        for watched in (plot.canvas, plot.canvas.viewport()):
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not self.is_on:
            return False
        if isinstance(event, QKeyEvent) and event.type() == _Type.KeyPress:
            if event.key() not in _TURNS:
                return False
            self._camera.turn(*_TURNS[event.key()])
        elif isinstance(event, QMouseEvent):
            move, self._grip = event.position() - self._grip, event.position()
            self._camera.is_turning = event.type() == _Type.MouseMove and bool(event.buttons())
            if self._camera.is_turning:
                self._camera.turn(move.x(), move.y())
        else:
            return event.type() == _Type.Wheel
        self._turned()
        return True
