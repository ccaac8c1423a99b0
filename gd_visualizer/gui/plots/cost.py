"""The cost at each iteration: the forecast dashed, the run so far solid, the optimum marked."""

import math

import numpy as np
import pyqtgraph as pg

from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.gui.plots.history import HistoryPlot
from gd_visualizer.gui.plots.painting import pen
from gd_visualizer.gui.plots.plot import Pool
from gd_visualizer.gui.state.sample import padded
from gd_visualizer.gui.state.scene import Frame, Stage
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.state.shelf import Shelf
from gd_visualizer.gui.theme import Theme

_HUGE = 1e250
_DEEPEST = 1e-24  # of the starting cost; below it lies only rounding error
_MOST_MARKS = 8


class CostPlot(HistoryPlot):
    title = "Cost"
    explanation = (
        "J, half the mean squared error, at each iteration. The dashed curve is the forecast, "
        "and thin ones are earlier runs. Scroll to zoom, drag to pan."
    )
    is_in_tab = False

    def __init__(self, session: Session, theme: Theme, shelf: Shelf) -> None:
        super().__init__(session, theme)
        self._shelf = shelf
        self.log_y = self.add_switch("log y", "Show the cost's late, small changes.", checked=True)
        self._optimum = self.add(pg.InfiniteLine(angle=0))
        self._optimum_label = pg.InfLineLabel(self._optimum, position=0.01, anchors=[(0, 0)] * 2)
        self._earlier = Pool(lambda: self.add_curve(z=-1))
        self._marks = Pool(
            lambda: self.add(pg.InfiniteLine(label="α", labelOpts={"position": 0.9}))
        )
        self._forecast = self.add_curve()
        self._live = self.add_curve(wide=True)
        self._validation = self.add_curve(wide=True)
        self._head = self.add(pg.ScatterPlotItem(size=8, pen=None))
        self._floor = 1.0
        shelf.changed.connect(self.redraw)

    def _y(self, costs: Floats | float) -> Floats:
        costs = np.fmin(costs, _HUGE)
        return np.asarray(
            np.log10(np.maximum(costs, self._floor)) if self.log_y.isChecked() else costs
        )

    def draw_stage(self, frame: Frame) -> None:
        stage, colours = frame.stage, self.colours
        self._floor = float(np.fmax(stage.trace.costs[0] * _DEEPEST, 1 / _HUGE))
        self.y_axis.set_log(self.log_y.isChecked())
        self.label_axes("epoch" if stage.run.plan.batch_size else "iteration", "cost J")
        heights = [self._y(c) for c in (stage.trace.costs, stage.validation_costs) if c is not None]
        self._frame_the_optimum(stage, np.concatenate(heights))

        self._courses = [self.course(stage.trace.iterations, each) for each in heights]
        forecast = self._courses[0]
        colour = colours.bad if stage.run.is_unstable else colours.accent
        self._forecast.setData(forecast.x, forecast.y, pen=pen(colours.muted, dashed=True))
        self._live.setPen(pen(colour, 2))
        self._validation.setPen(pen(colours.second, 1.5))
        self._validation.setVisible(len(heights) > 1)
        self._head.setBrush(colour)

        overlays = self._shelf.overlays(frame)
        self._legend = [
            (self._shelf.name_of(frame), colour),
            *[("validation", colours.second)] * (len(heights) > 1),
            *((run.label, run.colour) for run in overlays),
        ]
        for curve, run in self._earlier.pair(overlays):
            course = self.course(run.iterations, self._y(run.costs), buckets=100)
            curve.setData(course.x, course.y, pen=pen(run.colour))
        for mark, (at, alpha) in self._marks.pair(stage.run.plan.alpha_changes[-_MOST_MARKS:]):
            mark.setPos(float(self.x_of(at)))
            mark.setPen(pen(colours.faint))
            mark.label.setColor(colours.muted)
            mark.label.setFormat(f"α {number(alpha, 3)}")

    @property
    def legend(self) -> list[tuple[str, str]]:
        return self._legend if len(self._legend) > 1 else []

    def _frame_the_optimum(self, stage: Stage, heights: Floats) -> None:
        optimum = stage.run.problem.optimum_cost
        low, high, level = float(heights.min()), float(heights.max()), float(self._y(optimum))
        # On a log axis, an optimum near zero would squash the whole curve against the top.
        is_in_view = not self.log_y.isChecked() or level > low - max(3, high - low)
        low = min(low, level) if is_in_view else low
        bottom, top = padded(low, high)
        self.set_home(self.x_span(stage.last), (bottom - 0.08 * (top - bottom), top))

        self._optimum.setPos(level if is_in_view else padded(low, high, 0.03)[0])
        self._optimum.setPen(pen(self.colours.good) if is_in_view else pg.mkPen(None))
        self._optimum_label.setColor(self.colours.good)
        value = number(optimum if optimum > self._floor else 0.0)
        self._optimum_label.setFormat(f"optimum {value}" + ("" if is_in_view else " ↓"))

    def draw_frame(self, frame: Frame) -> str:
        costs = [metrics.cost for metrics in (frame.metrics, frame.validation_metrics) if metrics]
        curves = (self._live, self._validation)
        for curve, course, cost in zip(curves, self._courses, costs, strict=False):
            self.draw_until(curve, course, frame.iteration, float(self._y(cost)))
        self._head.setData(*(values[-1:] for values in self._live.getData()))
        return _describe(costs)

    def read_out(self, frame: Frame, x: float, y: float) -> str:
        trace, held = frame.stage.trace, frame.stage.validation_costs
        at = self.nearest_iteration(trace.iterations, x)
        values = [float(each[at]) for each in (trace.costs, held) if each is not None]
        return f"At {trace.iterations[at]:,.0f}:  {_describe(values)}"


def _describe(costs: list[float]) -> str:
    texts = [number(cost, 6) if math.isfinite(cost) else "too large to count" for cost in costs]
    return f"J = {texts[0]}" + "".join(f"    validation {text}" for text in texts[1:])
