"""Cost contours on a plane through the optimum, with the path that descent takes."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from gd_visualizer.common.messages import gettext
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.engine.objective.landscape import Plane
from gd_visualizer.engine.objective.problem import Problem
from gd_visualizer.gui.plots.markers import Markers
from gd_visualizer.gui.plots.painting import pen, translucent
from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.plots.surface import Surface
from gd_visualizer.gui.plots.thinning import thinned_path
from gd_visualizer.gui.state.snapshots import Frame, RunSnapshot
from gd_visualizer.gui.views.base import ViewContext
from gd_visualizer.gui.widgets.basics import button

# The ids of the axes. A weight's is "weight:" and its feature's name.
_EXTREMES, _INTERCEPT = "extreme", "intercept"  # the extremes are the flattest and the steepest
# In units of the start's distance from the optimum.
_RINGS = np.append([0.03, 0.08], np.arange(1, 15) / 6)
_MOST_DOTS = 40


class LandscapePlot(Plot):
    id = "landscape"
    title = gettext("Landscape")
    explanation = gettext(
        "Contours of the cost, and the path of θ. Click to set the starting point."
    )
    takes_clicks = True

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        tip = gettext("Put the starting point back at θ = 0.")
        self.start_at_zero = button(
            gettext("Start at 0"), tip, lambda: self.edit_history.move_start(None), "quiet"
        )
        self.controls.addWidget(self.start_at_zero)
        tip = gettext("The parameter on the horizontal axis.")
        self.across = self.add_choice(
            "across", gettext("Across"), tip, partial(self._choose, 0), letters=7
        )
        tip = gettext("The parameter on the vertical axis.")
        self.up = self.add_choice("up", gettext("Up"), tip, partial(self._choose, 1), letters=7)
        tip = gettext("Show the cost as a surface. Drag or use arrows to turn it.")
        self.solid = self.add_switch("3d", gettext("3D"), tip)
        self.surface = Surface(self.theme)
        self.body.addWidget(self.surface, 1)
        self._contours, self._forecast = self.add_curve(), self.add_curve()
        self._path = self.add_curve(wide=True)
        self._dots = self.add(pg.ScatterPlotItem(size=5, pen=None))
        self._optimum = Markers(self, size=13, symbol="star")
        self._head = Markers(self, size=10)
        self._axes = [_EXTREMES, _EXTREMES]
        self._offered: object = None
        self._plane: Plane | None = None

    def _choose(self, axis: int, key: str) -> None:
        if len(self._axes) < 2:  # a project's view is restored even to hidden controls
            return
        other = self._axes[1 - axis]
        if key == _EXTREMES:
            other = _EXTREMES
        elif other in (key, _EXTREMES):
            other = next(each for each in self._parameters if each != key)
        self._axes[axis], self._axes[1 - axis] = key, other
        self.redraw()
        self.go_home()

    def _offer_axes(self, problem: Problem) -> None:
        names = [gettext("b (intercept)"), *problem.names]
        keys = [_INTERCEPT, *(f"weight:{name}" for name in problem.names)]
        self._parameters = {keys[at]: at for at in range(not problem.intercept, len(keys))}
        has_extremes = len(self._parameters) > 2 and len(problem.eigen.values) > 1
        if (offer := (self._parameters, has_extremes)) != self._offered:
            self._offered = offer
            self._axes = [_EXTREMES] * 2 if has_extremes else [*self._parameters][1::-1]
            options = [(names[at], key) for key, at in self._parameters.items()]
            for choice, extreme in (
                (self.across, gettext("Flattest")),
                (self.up, gettext("Steepest")),
            ):
                choice.set_options([(extreme, _EXTREMES)] * has_extremes + options)

    def draw_run(self, frame: Frame) -> None:
        run, problem, colours = frame.run, frame.run.problem, self.colours
        self._offer_axes(problem)
        is_possible, is_solid = len(self._axes) == 2, self.solid.isChecked()
        self.canvas.setVisible(is_possible and not is_solid)
        self.surface.setVisible(is_possible and is_solid)
        for control in (self.across, self.up, self.solid):
            control.setVisible(is_possible)
        self.start_at_zero.setVisible(bool(run.plan.start.any()))
        self._plane = None
        if not is_possible:
            return
        self.across.show_value(self._axes[0])
        self.up.show_value(self._axes[1])
        if self._axes[0] == _EXTREMES:
            plane, names = (
                Plane.of_extremes(problem),
                [gettext("flattest direction"), gettext("steepest direction")],
            )
        else:
            places = [self._parameters[key] for key in self._axes]
            plane = Plane.of_parameters(problem, *places)
            weight = gettext("w of {feature}")
            names = [weight.format(feature=problem.names[at - 1]) if at else "b" for at in places]
        self._plane = plane
        self.label_axes(*names)

        points = plane.coordinates(run.trace.thetas)
        points[0] = self._start = plane.coordinates(run.plan.start)  # even where α overflows
        reach = _reach(run, plane, points)
        low, high = plane.optimum - reach, plane.optimum + reach
        # With equal units on both axes, plain descent visibly crosses contours at right angles.
        self.view.setAspectLocked(bool(reach.max() < 6 * reach.min()))
        self.set_home((low[0], high[0]), (low[1], high[1]))
        points = self._in_reach(points)
        kept = thinned_path(points / reach)
        self._iterations, self._points = run.trace.iterations[kept], points[kept]
        # The first steps get a dot each, for as long as they stand apart.
        is_apart = np.hypot(*np.diff(points[:_MOST_DOTS] / reach, axis=0).T) > 0.05
        self._strides = 1 + int(np.argmin(np.append(is_apart, False)))
        colour = self.colour_of(run)
        if is_solid:
            self.surface.show_plane(plane, reach, names, self._points, colour)
            return

        edges = plane.optimum + np.diag(reach) / 1.25
        level = max(
            float(plane.heights(points[0])), 0.2 * float(plane.heights(edges).min()), 1e-300
        )
        rings = plane.contours(level * np.square(_RINGS), reach)
        joined = np.ones(rings.shape[:2], dtype=bool)
        joined[:, -1] = False
        ring_pen = pen(colours.accent)
        ring_pen.setColor(translucent(colours.accent, 0.35))
        self._contours.setData(*rings.reshape(-1, 2).T, connect=joined.ravel(), pen=ring_pen)
        self._forecast.setData(*self._points.T, pen=pen(colours.muted, dashed=True))
        self._optimum.set_colour(colours.good)
        self._path.setPen(pen(colour, 1.5))
        self._dots.setBrush(colour)
        self._head.set_colour(colour)

    @property
    def picture(self) -> QWidget:
        return self.surface if self.solid.isChecked() else super().picture

    def paint_picture(self, painter: QPainter) -> None:
        if self.solid.isChecked():
            self.surface.paint_on(painter, is_cached=False)
        else:
            super().paint_picture(painter)

    @np.errstate(all="ignore")
    def _in_reach(self, points: Floats) -> Floats:
        """Far points are drawn in toward the start: clamping one axis would bend the path."""
        clamped = np.stack([self.drawable(points[..., axis], axis) for axis in (0, 1)], axis=-1)
        offsets = points - self._start
        shares = np.where(clamped == points, 1.0, (clamped - self._start) / offsets)
        drawn_in = self._start + offsets * shares.min(axis=-1, keepdims=True)
        return np.where(np.isfinite(drawn_in), drawn_in, clamped)

    @np.errstate(all="ignore")
    def _toward(self, point: Floats) -> Floats:
        """A point out of view, drawn in to just beyond the edge: its marker is then on its path."""
        lows, highs = np.array(self.view.viewRange()).T
        is_start_in_view = ((self._start > lows) & (self._start < highs)).all()
        origin = self._start if is_start_in_view else (lows + highs) / 2
        offset = point - origin
        excess = float(np.max(offset / (np.where(offset > 0, highs, lows) - origin)))
        return np.asarray(origin + offset / max(excess / 1.001, 1))

    def draw_frame(self, frame: Frame) -> str:
        if self._plane is None:
            return gettext("A landscape needs two parameters. Add a feature, or the intercept.")
        done = int(np.searchsorted(self._iterations, frame.iteration))
        head = self._in_reach(self._plane.coordinates(frame.theta))
        path = np.vstack((self._points[:done], head))
        if self.solid.isChecked():
            self.surface.show_path(path)
        else:
            self._path.setData(*path.T)
            self._dots.setData(*self._points[: min(done, self._strides)].T)
            self._optimum.show(*self._plane.optimum[:, None])
            self._head.show(*self._toward(head)[:, None])
        if len(self._parameters) == 2:
            return gettext("The whole cost surface.")
        return gettext("Slice at the optimum; path projected.")

    def read_out(self, frame: Frame, x: float, y: float) -> str:
        assert self._plane
        cost = frame.run.problem.optimum_cost + float(self._plane.heights(np.array([x, y])))
        return gettext("J = {cost}. Click to start here.").format(cost=number(cost))

    def clicked_at(self, frame: Frame, x: float, y: float) -> None:
        if self._plane is None:
            return
        start = self._plane.theta_at(np.array([x, y]))
        self.edit_history.move_start(tuple(float(f"{value:.6g}") for value in start))


def _reach(run: RunSnapshot, plane: Plane, points: Floats) -> Floats:
    """Half the view's size: room for zero, the start, and as much of the path as stays near."""
    ends = np.maximum(np.abs(points[0] - plane.optimum), np.abs(plane.optimum))
    ends = np.maximum(ends, 1e-6 * ends.max() or 1.0)
    swing = np.fmax.reduce(np.abs(points - plane.optimum))
    reach = np.clip(swing, ends, np.maximum(3 * ends, 0.0 if run.is_unstable else ends.max()))
    return np.asarray(1.25 * reach)
