"""Rows on a plot: points for a few, a density image for many."""

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from gd_visualizer.common.types import Floats
from gd_visualizer.gui.plots.painting import translucent
from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.state.sample import Sample


class Cloud:
    def __init__(self, plot: Plot, symbol: str = "o") -> None:
        self._plot = plot
        self._image = plot.add(pg.ImageItem(axisOrder="row-major"))
        self._points = plot.add(pg.ScatterPlotItem(pen=None, symbol=symbol))

    def style(self, sample: Sample | None, colour: str) -> None:
        self._points.setVisible(sample is not None and not sample.is_dense)
        self._image.setVisible(sample is not None and sample.is_dense)
        if sample is not None:
            rows = len(sample.target)
            self._points.setSize(9 if rows < 20 else 7 if rows < 300 else 5)
            self._points.setBrush(translucent(colour, 0.7 if rows < 300 else 0.45))
            shades = np.empty((256, 4), dtype=np.uint8)
            shades[:, :3] = list(bytes.fromhex(colour[1:]))
            shades[:, 3] = np.arange(256)
            self._image.setLookupTable(shades)

    def show(self, x: Floats, y: Floats, density: NDArray[np.uint8] | None = None) -> None:
        """`density` covers the plot's home view."""
        if density is None:
            self._points.setData(self._plot.drawable(x, axis=0), self._plot.drawable(y))
        else:
            (left, right), (bottom, top) = self._plot.home
            self._image.setImage(density, autoLevels=False, levels=None)
            self._image.setRect(QRectF(left, bottom, right - left, top - bottom))
