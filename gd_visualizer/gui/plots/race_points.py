"""What a race adds to a plot of rows: a few small points for each rival, and the legend."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg

from gd_visualizer.common.messages import gettext
from gd_visualizer.common.types import Floats
from gd_visualizer.gui.plots.legend import Legend
from gd_visualizer.gui.plots.painting import translucent
from gd_visualizer.gui.plots.plot import Plot, Pool
from gd_visualizer.gui.state.snapshots import Frame

Placing = Callable[[Floats, Floats], tuple[Floats, Floats]]  # from true and predicted, to x and y

_MOST_POINTS = 600  # for all the rivals together; more would hide the current run's


class RacePoints:
    def __init__(self, plot: Plot, place: Placing) -> None:
        self._plot, self._place = plot, place
        self._legend = Legend(plot, (0, 0))
        self._points = Pool(lambda: plot.add(pg.ScatterPlotItem(pen=None)))
        self.remark = ""

    def style(self, frame: Frame) -> None:
        self._legend.show_runs(frame.race)
        self._rows = []
        for points, rival in self._points.pair(frame.rivals):
            rows = rival.run.data.training
            self._rows.append(rows.every(-(-len(rows.target) * len(frame.rivals) // _MOST_POINTS)))
            points.clear()
            points.setZValue(-1)
            points.setSize(6 if len(rows.target) < 20 else 4)
            points.setBrush(translucent(rival.run.colour, 0.7))
        is_alike = all(e.run.problem.names == frame.run.problem.names for e in frame.rivals)
        self.remark = "" if is_alike else gettext("Each run uses its own features.")

    @np.errstate(all="ignore")
    def show(self, frame: Frame) -> None:
        (left, right), (bottom, top) = self._plot.view.viewRange()
        for (points, rival), rows in zip(self._points.pair(frame.rivals), self._rows, strict=True):
            x, y = self._place(rows.target, rows.predict(rival.theta))
            is_inside = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
            points.setData(x[is_inside], y[is_inside])
