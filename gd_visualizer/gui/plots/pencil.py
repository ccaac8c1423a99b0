"""Turns the mouse on a plot into edits of the table's points."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent

from gd_visualizer.common.types import Floats, Indices
from gd_visualizer.data.edits import Edit
from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.state.sketch import Sketch

_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


@dataclass(frozen=True, eq=False)
class Points:
    x_name: str
    y_name: str
    x: Floats
    y: Floats
    lines: Indices


class Pencil(QObject):
    def __init__(self, plot: Plot, sketch: Sketch) -> None:
        super().__init__(plot)
        self._plot, self._sketch = plot, sketch
        self.points: Points | None = None  # None leaves the mouse to pan and zoom
        self._held: int | None = None
        self._has_moved = False
        plot.canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent) or (points := self.points) is None:
            return False
        canvas = self._plot.canvas
        on_scene = canvas.mapToScene(event.position().toPoint())
        x, y = self._plot.view.mapSceneToView(on_scene).toTuple()
        if event.type() in _PRESSES and self._plot.view.sceneBoundingRect().contains(on_scene):
            at = self._plot.nearest(points.x, points.y, x, y)
            line = None if at is None else int(points.lines[at])
            if event.button() == Qt.MouseButton.LeftButton:
                self._held, self._has_moved = line or self._sketch.new_line(), False
                if line is None:
                    self._place(points, x, y)
            elif event.button() == Qt.MouseButton.RightButton and line is not None:
                self._sketch.make(Edit(line, None))
            return True
        if self._held is None:
            return False
        if event.type() == QEvent.Type.MouseMove:
            self._place(points, x, y)
        else:
            self._held = None
        return True

    def _place(self, points: Points, x: float, y: float) -> None:
        assert self._held is not None
        edit = Edit(self._held, ((points.x_name, x), (points.y_name, y)))
        self._sketch.make(edit, amends=self._has_moved)
        self._has_moved = True
