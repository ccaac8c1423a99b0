"""Each weight over the iterations, on its way to its exact value."""

import numpy as np
import pyqtgraph as pg

from gd_visualizer.common.messages import gettext, ngettext
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number, shortened
from gd_visualizer.engine.objective.problem import Problem
from gd_visualizer.gui.plots.history import HistoryPlot, ThinnedCurve
from gd_visualizer.gui.plots.legend import Legend
from gd_visualizer.gui.plots.painting import pen
from gd_visualizer.gui.plots.plot import Pool
from gd_visualizer.gui.state.plotted_rows import padded
from gd_visualizer.gui.state.run_entry import SERIES
from gd_visualizer.gui.state.snapshots import Frame
from gd_visualizer.gui.views.base import ViewContext

_LABEL_ROOM = 0.24  # of the width, at the right
_LABEL_HEIGHT = 0.085  # of the height
_MOST_IN_A_RACE = 3  # weights; the colours then stand for the runs


class WeightsPlot(HistoryPlot):
    id = "weights"
    title = gettext("Weights")
    explanation = gettext("The weights as descent sees them. Each dashed line is an exact value.")

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.intercept = self.add_switch(
            "intercept", gettext("intercept"), gettext("Show b too. It is often far larger.")
        )
        self._exact = Pool(self.add_curve)
        self._curves = Pool(lambda: self.add_curve(wide=True))
        self._labels = Pool(lambda: self.add(pg.TextItem(anchor=(0, 0.5))))
        self._runs = Legend(self, (0, 0))

    def draw_run(self, frame: Frame) -> None:
        run, problem = frame.run, frame.run.problem
        with_intercept = self.intercept.isChecked() and problem.intercept
        sizes = np.abs(problem.to_standard_units(problem.optimum))
        sizes[0] = np.inf if with_intercept else -1.0
        race = _on_the_same_features(frame)
        is_race = bool(frame.rivals)
        most = min(_MOST_IN_A_RACE if race[1:] else len(SERIES), len(sizes) - (not with_intercept))
        self._shown = shown = np.sort(np.argsort(-sizes, kind="stable")[:most])
        self._names = [("b", *problem.names)[at] for at in shown]
        traces = [_converted(e.run.path.thetas, e.run.problem, problem)[:, shown] for e in race]
        paths, exact = np.concatenate(traces), problem.optimum[shown]

        ends = np.append(exact, run.plan.start[shown])
        low, high = padded(ends.min(), ends.max(), 1.0)  # a swing may widen the view, within reason
        swings = np.clip(np.append(paths[np.isfinite(paths)], ends), low, high)
        (left, right), (bottom, top) = (
            self.x_span(run),
            padded(swings.min(), swings.max()),
        )
        self.set_home((left, right + _LABEL_ROOM * (right - left)), (bottom, top))
        name = gettext("standardized weight") if problem.standardize else gettext("weight")
        self.name_axes(run, name)

        self._thinned = [
            self.thin(each.run.path.iterations, path, buckets=50 if is_race else 80)
            for each, trace in zip(race, traces, strict=True)
            for path in trace.T
        ]
        places = _kept_apart(exact, _LABEL_HEIGHT * (top - bottom), top)
        named = [self.colours.muted] * most if is_race else [*dict.fromkeys((run.colour, *SERIES))]
        pens = [pen(each.run.colour, 2 if each is frame else 1) for each in race for _ in shown]
        for curve, at in self._curves.pair(range(len(pens))):
            curve.setPen(pens[at] if is_race else pen(named[at], 1.5))
        self._runs.show_runs(race)
        names = ThinnedCurve(places, np.full(most, right + 0.1 * (right - left)), places)
        self._runs.keep_clear_of(self._thinned + [names] * 100)  # a name outweighs a curve
        for line, at in self._exact.pair(range(most)):
            line.setData(np.array([left, right]), exact[[at, at]], pen=pen(named[at], dashed=True))
        for text, at in self._labels.pair(range(most)):
            text.setText(shortened(self._names[at], 14), named[at])
            text.setPos(right, places[at])

    def draw_frame(self, frame: Frame) -> str:
        race, problem = _on_the_same_features(frame), frame.run.problem
        heads = [
            (each.moment, weight)
            for each in race
            for weight in _converted(each.theta, each.run.problem, problem)[self._shown]
        ]
        for (curve, points), head in zip(self._curves.pair(self._thinned), heads, strict=True):
            self.draw_until(curve, points, *head)
        parts = []
        if len(race) < len(frame.race):
            parts.append(gettext("Runs on other features are left out."))
        if any(each.run.problem.standardize != problem.standardize for each in race):
            parts.append(gettext("All are in this run's units."))
        return " ".join([*parts, self._describe(frame)])

    def _describe(self, frame: Frame) -> str:
        total, shown = len(frame.theta) - 1, int(np.count_nonzero(self._shown))
        if shown == total:
            return gettext("Dashed: exact.")
        text = ngettext(
            "Dashed: exact. The largest of {total:,} weights.",
            "Dashed: exact. The {count} largest of {total:,} weights.",
            shown,
        )
        return text.format(count=shown, total=total)

    def read_out(self, frame: Frame, x: float, y: float) -> str:
        trace = frame.run.trace
        at = self.nearest_iteration(trace.iterations, x)
        values = trace.thetas[at, self._shown]
        which = int(np.argmin(np.abs(self.drawable(values) - y)))
        exact = frame.run.problem.optimum[self._shown[which]]
        name, value = self._names[which], number(values[which])
        text = gettext("{name} at {at:,.0f}:  {value}, exact {exact}")
        return text.format(name=name, at=trace.iterations[at], value=value, exact=number(exact))


def _on_the_same_features(frame: Frame) -> list[Frame]:
    return [each for each in frame.race if each.dataset.variables == frame.dataset.variables]


@np.errstate(all="ignore")
def _converted(thetas: Floats, source: Problem, target: Problem) -> Floats:
    """The same models, in the units that descent sees on `target`."""
    if source is target:
        return thetas
    weights = thetas[..., 1:] / source.scales
    intercepts = thetas[..., 0] + weights @ (target.centres - source.centres)
    return np.concatenate([intercepts[..., None], weights * target.scales], axis=-1)


def _kept_apart(heights: np.ndarray, gap: float, top: float) -> np.ndarray:
    """Label positions near `heights` that do not overlap."""
    order = np.argsort(heights)
    lifts = gap * np.arange(len(heights))
    rising = np.minimum(np.maximum.accumulate(heights[order] - lifts), top - gap / 2 - lifts[-1])
    return np.asarray((rising + lifts)[np.argsort(order)])
