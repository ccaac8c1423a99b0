"""Pens, and painting a plot onto a figure of any resolution."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPen


def _pixel_ratio() -> float:
    return QGuiApplication.primaryScreen().devicePixelRatio()


def pen(colour: str, width: float = 1.0, *, dashed: bool = False) -> QPen:
    # A cosmetic width is in device pixels. Hairlines stay so, as Qt draws them much faster.
    width *= _pixel_ratio() if width > 1 else 1
    made = QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap)
    made.setCosmetic(True)
    if dashed:
        made.setDashPattern([4, 4])
    return made


def translucent(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def paint_scene(canvas: pg.PlotWidget, painter: QPainter) -> None:
    items = canvas.scene().items()
    pens = [
        *((item.setPen, item.opts["pen"]) for item in items if isinstance(item, pg.PlotCurveItem)),
        *((item.setPen, item.pen) for item in items if isinstance(item, pg.InfiniteLine)),
        *((item.setTickPen, item.tickPen()) for item in items if isinstance(item, pg.AxisItem)),
    ]
    exportable = [item for item in items if hasattr(item, "setExportMode")]
    canvas.grab()  # lets the axes measure their labels
    canvas.getPlotItem().layout.activate()
    for item in exportable:  # points are then shapes, not cached pictures
        item.setExportMode(True, {"antialias": True})
    for set_pen, old in pens:
        scaled, width = pg.mkPen(old), old.widthF() if old else 0
        width /= _pixel_ratio() if width > 1 else 1
        scaled.setWidthF(width * painter.device().devicePixelRatioF())
        set_pen(scaled)
    box = QRectF(canvas.viewport().rect())
    canvas.scene().prepareForPaint()
    canvas.scene().render(painter, box, box)
    for set_pen, old in pens:
        set_pen(old)
    for item in exportable:
        item.setExportMode(False)
