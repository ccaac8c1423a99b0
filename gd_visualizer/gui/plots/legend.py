"""The legend of a race, in a corner of a plot. It is part of the scene, so figures have it too."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from gd_visualizer.gui.plots.history import ThinnedCurve
from gd_visualizer.gui.plots.painting import small_font, translucent
from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.state.snapshots import Frame

_MARGIN = 6
_WIDEST = 0.9  # of the plot
_CORNERS = ((1, 0), (0, 0), (1, 1), (0, 1), (1, 0.5), (0.5, 0), (0.5, 1))


class Legend(pg.GraphicsWidget):  # type: ignore[misc]
    """`corner` is (0, 0) for the top left, and (1, 1) for the bottom right."""

    def __init__(self, plot: Plot, corner: tuple[int, int] = (1, 0)) -> None:
        super().__init__(plot.view)
        self._plot, self._corner = plot, corner
        self.entries: list[tuple[str, str]] = []  # each a label and a colour
        self._notes: Sequence[str] = []
        self._curves: Sequence[ThinnedCurve] = ()
        self.setZValue(1000)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.setCacheMode(self.CacheMode.DeviceCoordinateCache)  # text is slow to draw
        self.hide()
        plot.view.sigResized.connect(self._lay_out)
        plot.theme.changed.connect(self._lay_out)

    def show_runs(self, frames: Sequence[Frame]) -> None:
        """The current run comes first. One run alone needs no legend."""
        entries = [(frame.run.label, frame.run.colour) for frame in frames]
        self.show_entries(entries if len(entries) > 1 else [])

    def show_entries(self, entries: list[tuple[str, str]], notes: Sequence[str] = ()) -> None:
        """A label may be cut short to fit, but not the note that follows it."""
        notes = notes or [""] * len(entries)
        if (entries, notes) != (self.entries, self._notes):
            self.entries, self._notes = entries, notes
            self.setVisible(bool(entries))
            self._lay_out()

    def keep_clear_of(self, curves: Sequence[ThinnedCurve]) -> None:
        """Move to the corner that hides the least of them. Call this once the axes are set."""
        self._curves = curves
        self._place()

    def _box_in(self, corner: tuple[float, float], width: float, height: float) -> QRectF:
        view = self._plot.view
        x = _MARGIN + corner[0] * (view.width() - width - 2 * _MARGIN)
        y = _MARGIN + corner[1] * (view.height() - height - 2 * _MARGIN)
        return QRectF(round(x), round(y), width, height)

    def _clearest(self, boxes: list[QRectF]) -> QRectF:
        if not self._curves:
            return boxes[0]
        view = self._plot.view
        (left, right), (bottom, top) = view.viewRange()
        x = (np.concatenate([each.x for each in self._curves]) - left) / (right - left)
        y = (top - np.concatenate([each.y for each in self._curves])) / (top - bottom)
        across, down = np.array([box.center().toTuple() for box in boxes]).T[..., None]
        is_under = np.abs(x * view.width() - across) < boxes[0].width() / 2
        is_under &= np.abs(y * view.height() - down) < boxes[0].height() / 2
        return boxes[int(is_under.sum(axis=1).argmin())]

    def _place(self) -> None:
        if self.entries:
            boxes = [self._box_in(corner, *self._size) for corner in (self._corner, *_CORNERS)]
            self.setGeometry(self._clearest(boxes))

    def _lay_out(self) -> None:
        if not self.entries:
            return
        view, self._font = self._plot.view, small_font(self._plot.view.height())
        metrics = QFontMetricsF(self._font)
        self._line = line = metrics.height()
        self._rows = max(min(len(self.entries), int(0.8 * view.height() / line)), 1)
        columns = -(-len(self.entries) // self._rows)
        room = _WIDEST * view.width() / columns - 2 * line
        self._texts = [
            _fitted(text, room - metrics.horizontalAdvance(note), metrics) + note
            for (text, _), note in zip(self.entries, self._notes, strict=True)
        ]
        self._column = max(map(metrics.horizontalAdvance, self._texts)) + 2 * line
        self._size = columns * self._column, (self._rows + 0.5) * line
        self._place()
        self.update()

    def setExportMode(self, is_exporting: bool, options: Any = None) -> None:
        modes = self.CacheMode
        self.setCacheMode(modes.NoCache if is_exporting else modes.DeviceCoordinateCache)

    def paint(self, painter: QPainter, *_: Any) -> None:
        colours, line = self._plot.colours, self._line
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(colours.surface, 0.8))
        painter.drawRoundedRect(self.rect(), 4, 4)
        painter.setFont(self._font)
        painter.setPen(QColor(colours.text))
        for at, (text, (_label, colour)) in enumerate(zip(self._texts, self.entries, strict=True)):
            x, y = at // self._rows * self._column, (at % self._rows + 0.25) * line
            swatch = QRectF(x + 0.4 * line, y + 0.4 * line, 0.9 * line, 0.22 * line)
            painter.fillRect(swatch, QColor(colour))
            box = QRectF(x + 1.6 * line, y, self._column, line)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, text)


def _fitted(text: str, room: float, metrics: QFontMetricsF) -> str:
    """Whole parts go first, because half a number would mislead."""
    while metrics.horizontalAdvance(text) > room:
        if ", " not in text:
            return metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
        text = text.rpartition(", ")[0] + "…"
    return text
