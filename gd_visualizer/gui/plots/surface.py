"""The cost as a surface that turns. A small mesh is projected here, so OpenGL is not needed."""

import math
from collections.abc import Sequence

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from gd_visualizer.common.messages import gettext
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import shortened
from gd_visualizer.engine.objective.landscape import Plane
from gd_visualizer.gui.plots.painting import pen
from gd_visualizer.gui.theme import Theme
from gd_visualizer.gui.widgets.basics import described

_CELLS = 18
_TURNS = {
    Qt.Key.Key_Left: (-12, 0),
    Qt.Key.Key_Right: (12, 0),
    Qt.Key.Key_Up: (0, -12),
    Qt.Key.Key_Down: (0, 12),
}


def _polygon(points: Floats) -> QPolygonF:
    polygon: QPolygonF = create_qpolygonf(len(points))
    ndarray_from_qpolygonf(polygon)[:] = points
    return polygon


class Surface(QWidget):
    """In its own space the plane runs from −1 to 1 each way, and heights from 0 to 1."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        tip = gettext("Drag, or use the arrow keys, to turn the surface.")
        described(self, gettext("Cost surface"), tip)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._theme = theme
        self._bearing, self._tilt = 0.6, 0.55
        self._mesh: Floats | None = None
        self._names: Sequence[str] = ()
        self._backdrop: QPixmap | None = None
        self._grip = QPointF()
        theme.changed.connect(lambda: self._turn(0, 0))

    def show_plane(
        self, plane: Plane, reach: Floats, names: Sequence[str], forecast: Floats, colour: str
    ) -> None:
        self._plane, self._reach, self._colour = plane, reach, colour
        grid = np.stack(np.meshgrid(*[np.linspace(-1, 1, _CELLS + 1)] * 2), axis=-1)
        heights = plane.heights(plane.optimum + grid * reach)
        self._top = float(heights.max()) or 1.0
        mesh = np.dstack((grid, heights / self._top))
        if names != self._names:  # begin with the start high up at the back, on the left
            x, y = (forecast[0] - plane.optimum) / reach
            self._bearing = math.atan2(x, y) + 0.9
        if self._mesh is None or names != self._names or not np.allclose(mesh, self._mesh):
            self._mesh, self._names, self._backdrop = mesh, names, None
        self._forecast = self._path = self._lifted(forecast)

    def show_path(self, points: Floats) -> None:
        self._path = self._lifted(points)
        self.update()

    def _lifted(self, points: Floats) -> Floats:
        """The path on the surface, up to where it leaves it."""
        flat = (points - self._plane.optimum) / self._reach
        is_outside = np.abs(flat).max(axis=1) > 1.001
        count = max(int(np.argmax(is_outside)), 1) if is_outside.any() else len(flat)
        return np.column_stack((flat, self._plane.heights(points) / self._top))[:count]

    def _projected(self, points: Floats) -> Floats:
        """Screen x and y, and depth."""
        cos, sin = math.cos(self._bearing), math.sin(self._bearing)
        across, away = points[..., :2] @ [cos, -sin], points[..., :2] @ [sin, cos]
        up = 1.4 * (points[..., 2] - 0.45) * math.cos(self._tilt) + away * math.sin(self._tilt)
        height, width = self.height() / 2.9, min(self.width() / 3.2, self.height() / 1.9)
        x, y = self.width() / 2 + across * width, self.height() / 2 - up * height
        return np.stack((x, y, away), axis=-1)

    def _turn(self, right: float, down: float) -> None:
        self._bearing += right / 100
        self._tilt = min(max(self._tilt + down / 100, 0.05), math.pi / 2)
        self._backdrop = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        move, self._grip = event.position() - self._grip, event.position()
        self._turn(move.x(), move.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if turn := _TURNS.get(Qt.Key(event.key())):
            self._turn(*turn)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._backdrop = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_on(painter, is_cached=True)

    def paint_on(self, painter: QPainter, *, is_cached: bool) -> None:
        if self._mesh is None:
            return
        if is_cached:
            self._backdrop = self._backdrop or self._mesh_pixmap(self._mesh)
            painter.drawPixmap(0, 0, self._backdrop)
        else:
            self._paint_mesh(painter, self._mesh)
        path = self._projected(self._path)[:, :2]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(self._theme.colours.muted, dashed=True))
        painter.drawPolyline(_polygon(self._projected(self._forecast)[:, :2]))
        painter.setPen(QPen(QColor(self._colour), 2, c=Qt.PenCapStyle.RoundCap))
        painter.drawLines([QPointF(*end) for end in np.repeat(path, 2, axis=0)[1:-1].tolist()])
        painter.setBrush(QColor(self._colour))
        painter.drawEllipse(QPointF(*path[-1]), 4, 4)

    def _mesh_pixmap(self, mesh: Floats) -> QPixmap:
        pixmap = QPixmap(self.size() * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(QColor(self._theme.colours.surface))
        with QPainter(pixmap) as painter:
            self._paint_mesh(painter, mesh)
        return pixmap

    def _paint_mesh(self, painter: QPainter, mesh: Floats) -> None:
        colours = self._theme.colours
        flat = self._projected(mesh)
        quads = np.stack((flat[:-1, :-1], flat[:-1, 1:], flat[1:, 1:], flat[1:, :-1]), axis=2)
        quads, heights = quads.reshape(-1, 4, 3), mesh[:-1, :-1, 2].ravel()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(colours.border))
        floor = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], dtype=float)
        painter.drawPolygon(_polygon(self._projected(floor)[:, :2]))
        edge, fill = QColor(colours.accent), QColor(colours.accent)
        edge.setAlphaF(0.3)
        painter.setPen(edge)
        for at in np.argsort(-quads[..., 2].sum(axis=1)):  # from the back
            fill.setAlphaF(0.04 + 0.26 * (1 - math.sqrt(heights[at])))
            painter.setBrush(fill)
            painter.drawPolygon(_polygon(quads[at, :, :2]))
        painter.setPen(QColor(colours.muted))
        painter.setFont(self.font())
        for name, side in zip(self._names, np.array([[0, 1.3, 0], [1.3, 0, 0]]), strict=True):
            x, y, _ = min(self._projected(np.array([side, -side])), key=lambda end: end[2])
            box = QRectF(x - 90, y - 10, 180, 20)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, shortened(name, 20))
        painter.drawText(QPointF(4, 14), gettext("height: cost J"))
