"""The cost at each iteration: the forecast dashed, the run so far solid, the optimum marked."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QPushButton

from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.gui.plots.plot import Plot, pen
from gd_visualizer.gui.plots.thinning import thinned
from gd_visualizer.gui.state.sample import padded
from gd_visualizer.gui.state.scene import Frame
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.theme import Theme
from gd_visualizer.gui.widgets.basics import button

_HUGE = 1e250
_DEEPEST = 1e-24  # of the starting cost; below it lies only rounding error
_BUCKETS = 250


class CostPlot(Plot):
    def __init__(self, session: Session, theme: Theme) -> None:
        explanation = (
            "J, half the mean squared error, at each iteration. The dashed curve is the forecast. "
            "Scroll to zoom, drag to pan."
        )
        super().__init__(session, theme, "Cost", explanation)
        self.log_x = self._switch("log x", "Stretch the early iterations.", checked=False)
        self.log_y = self._switch("log y", "Show the cost's late, small changes.", checked=True)
        self.x_axis.is_whole = True
        self._optimum = self.add(pg.InfiniteLine(angle=0))
        self._optimum_label = pg.InfLineLabel(self._optimum, position=0.01, anchors=[(0, 0)] * 2)
        self._forecast = self.add_curve()
        self._live = self.add_curve(wide=True)
        self._validation = self.add_curve(wide=True)
        self._head = self.add(pg.ScatterPlotItem(size=8, pen=None))
        self._floor = 1.0
        self._scaled_for: object = None
        session.scene_changed.connect(self._choose_scale)

    def _switch(self, text: str, tip: str, *, checked: bool) -> QPushButton:
        def flip() -> None:
            self.redraw()
            self.go_home()

        switch = button(text, tip, flip, "quiet")
        switch.setCheckable(True)
        switch.setChecked(checked)
        self.controls.addWidget(switch)
        return switch

    def _choose_scale(self) -> None:
        """For new data, stretch the early iterations if they hold nearly all of the drop."""
        assert self.session.frame
        stage = self.session.frame.stage
        if stage.request.source is not self._scaled_for:
            self._scaled_for = stage.request.source
            iterations, costs = stage.curve
            early = costs[np.searchsorted(iterations, iterations[-1] / 50)]
            has_dropped = early - costs[-1] < 0.01 * (costs[0] - costs[-1])
            self.log_x.setChecked(bool(has_dropped and iterations[-1] > 1000))

    def _x(self, iterations: Floats) -> Floats:
        # Iteration 0 has no logarithm, so it stands just left of 1.
        return np.log10(np.maximum(iterations, 0.6)) if self.log_x.isChecked() else iterations

    def _y(self, costs: Floats) -> Floats:
        costs = np.fmin(costs, _HUGE)
        return np.log10(np.maximum(costs, self._floor)) if self.log_y.isChecked() else costs

    def draw_stage(self, frame: Frame) -> None:
        stage, colours = frame.stage, self.colours
        iterations, costs = stage.curve
        optimum = stage.run.problem.optimum_cost
        self._floor = float(np.fmax(costs[0] * _DEEPEST, 1 / _HUGE))
        self.x_axis.set_log(self.log_x.isChecked())
        self.y_axis.set_log(self.log_y.isChecked())
        self.label_axes("iteration", "cost J")

        shown = [costs] if stage.validation_costs is None else [costs, stage.validation_costs]
        heights = self._y(np.concatenate(shown))
        low, high, level = heights.min(), heights.max(), self._y(np.array([optimum]))[0]
        # On a log axis, an optimum near zero would squash the whole curve against the top.
        is_in_view = not self.log_y.isChecked() or level > low - max(3, high - low)
        low = min(low, level) if is_in_view else low
        bottom, top = padded(float(low), float(high))
        bottom -= 0.07 * (top - bottom)  # room for the optimum's label
        left, right = self._x(np.array([0.0, max(stage.run.last, 1)]))
        self.set_home(padded(left, right, 0.03), (bottom, top))

        self._optimum.setPos(level if is_in_view else padded(float(low), float(high), 0.03)[0])
        self._optimum.setPen(pen(colours.good) if is_in_view else pg.mkPen(None))
        self._optimum_label.setColor(colours.good)
        value = number(optimum if optimum > self._floor else 0.0)
        self._optimum_label.setFormat(f"optimum {value}" + ("" if is_in_view else " ↓"))

        self._lines = [self._thin(iterations, each) for each in shown]
        colour = colours.bad if stage.run.is_unstable else colours.accent
        self._forecast.setData(*self._lines[0][1:], pen=pen(colours.muted, dashed=True))
        self._live.setPen(pen(colour, 2))
        self._validation.setPen(pen(colours.second, 1.5))
        self._validation.setVisible(len(shown) > 1)
        self._head.setBrush(colour)

    def _thin(self, iterations: Floats, costs: Floats) -> tuple[Floats, Floats, Floats]:
        x, y = self._x(iterations), self.drawable(self._y(costs))
        kept = thinned(x, y, _BUCKETS)
        return iterations[kept], x[kept], y[kept]

    def draw_frame(self, frame: Frame) -> str:
        scores = [m for m in (frame.metrics, frame.validation_metrics) if m]
        x = self._x(np.array([float(frame.iteration)]))
        heads = self.drawable(self._y(np.array([metrics.cost for metrics in scores])))
        curves = (self._live, self._validation)
        for curve, (iterations, xs, ys), head in zip(curves, self._lines, heads, strict=False):
            done = np.searchsorted(iterations, frame.iteration)
            curve.setData(np.append(xs[:done], x), np.append(ys[:done], head))
        self._head.setData(x, heads[:1])
        return self._describe([metrics.cost for metrics in scores])

    def read_out(self, frame: Frame, x: float, y: float) -> str:
        iterations, costs = frame.stage.curve
        at = int(np.argmin(np.abs(self._x(iterations) - x)))
        held = frame.stage.validation_costs
        values = [float(each[at]) for each in (costs, held) if each is not None]
        return f"Iteration {iterations[at]:,.0f}:  {self._describe(values)}"

    def _describe(self, costs: list[float]) -> str:
        texts = [number(cost, 6) if math.isfinite(cost) else "too large to count" for cost in costs]
        return f"J = {texts[0]}" + "".join(f"    validation (orange) {t}" for t in texts[1:])
