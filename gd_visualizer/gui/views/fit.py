"""The model's line or curve through the data, for one feature with the others held."""

from typing import Any

import numpy as np

from gd_visualizer.common.messages import gettext
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.data.table import NumberColumn
from gd_visualizer.data.terms import NumericVariable, numeric
from gd_visualizer.gui.plots.cloud import Clouds
from gd_visualizer.gui.plots.painting import pen
from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.plots.point_editor import PointEditor, Points
from gd_visualizer.gui.state.plotted_rows import MOST_POINTS, PlottedRows, padded
from gd_visualizer.gui.state.snapshots import DataSnapshot, Frame
from gd_visualizer.gui.views.base import ViewContext


class FitPlot(Plot):
    id = "fit"
    title = gettext("Fit")
    explanation = gettext("The model against one feature. The dashed curve is the exact solution.")

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        tip = gettext("The feature to draw against.")
        self.feature = self.add_choice("feature", gettext("Feature"), tip, self._choose, letters=10)
        tip = gettext(
            "Click to add a point, drag to move one, right-click to delete one; Ctrl+Z undoes. "
            "Your file is never changed. For tables of up to {limit:,} rows."
        ).format(limit=MOST_POINTS)
        self.drawing = self.add_switch("edit_points", gettext("Edit points"), tip, rescales=False)
        self._editor = PointEditor(self, self.edit_history)
        self._clouds = Clouds(self)
        self._exact, self._curve = self.add_curve(), self.add_curve(wide=True)
        self._chosen = ""
        self._feature: NumericVariable | None = None
        self._data: DataSnapshot | None = None
        self._framed: object = None

    def _choose(self, name: str) -> None:
        self._chosen, self._framed = name, None
        self.redraw()
        self.go_home()

    def redraw(self) -> None:
        self._data = None
        super().redraw()

    def hideEvent(self, event: Any) -> None:
        self._data = None
        super().hideEvent(event)

    def draw_run(self, frame: Frame) -> None:
        self._curve.setPen(pen(self.colour_of(frame.run), 2.5))
        if frame.run.data is not self._data:
            self._data = frame.run.data
            self._draw_data(frame.run.data, frame.run.request.source)

    def _draw_data(self, data: DataSnapshot, source: object) -> None:
        dataset, colours = data.dataset, self.colours
        numbers = {each.column: each for each in numeric(dataset.variables)}
        self.feature.set_options((name, name) for name in numbers)
        self.feature.setVisible(len(numbers) > 1)
        self._feature = feature = numbers.get(self._chosen) or _strongest(data)
        self.canvas.setVisible(feature is not None)
        self.drawing.setEnabled(feature is not None and data.unedited.rows <= MOST_POINTS)
        self._editor.points = None
        if feature is None:
            return
        self._chosen, target = feature.column, dataset.roles.target.name
        self.feature.show_value(feature.column)
        self.label_axes(feature.column, target)

        samples = data.samples
        xs = [_values(data, sample, feature) for sample in samples]
        x, y = np.concatenate(xs), np.concatenate([sample.target for sample in samples])
        is_drawing = self.drawing.isChecked() and self.drawing.isEnabled()
        subject = source, feature.column, target, is_drawing
        if not is_drawing or subject != self._framed:  # the axes hold still while points are edited
            room = 0.25 if is_drawing else 0.06
            self.set_home(padded(x.min(), x.max(), room), padded(y.min(), y.max(), room))
        self._framed = subject
        lines = np.concatenate([sample.lines for sample in samples])
        self._editor.points = Points(feature.column, target, x, y, lines) if is_drawing else None

        self._clouds.style(data, colours.muted)
        self._rows = [(values, sample.target) for values, sample in zip(xs, samples, strict=True)]
        self._grid = np.linspace(*self.home[0], 2 if feature.degree == 1 else 120)
        exact = self._curve_of(data, feature, dataset.problem.optimum)
        self._exact.setData(self._grid, exact, pen=pen(colours.good, dashed=True))

    @np.errstate(all="ignore")
    def _curve_of(self, data: DataSnapshot, feature: NumericVariable, theta: Floats) -> Floats:
        problem, terms = data.dataset.problem, data.dataset.training.terms
        theta, means = problem.to_data_units(theta), problem.summary.means[:-1]
        own = [terms.index(term) for term in feature.terms]
        weights, own_means = theta[1:][own], means[own]
        powers = np.empty((feature.degree, len(self._grid)))
        feature.writer(NumberColumn("", self._grid))(slice(None), powers)
        return self.drawable(theta[0] + theta[1:] @ means + (powers.T - own_means) @ weights)

    def draw_frame(self, frame: Frame) -> str:
        data = frame.run.data
        if self._feature is None:
            return gettext("There is no numeric feature to draw against.")
        self._curve.setData(self._grid, self._curve_of(data, self._feature, frame.theta))
        self._clouds.show(self._rows)
        if self._editor.points:
            self.hint = gettext("Click to add, drag to move, right-click to delete.")
            return ""
        held = gettext("Other features are held at their means.") * (
            len(data.dataset.variables) > 1
        )
        return f"{self._clouds.remark}    {held}".strip()

    @property
    def legend(self) -> list[tuple[str, str]]:
        return self._clouds.legend

    def read_out(self, frame: Frame, x: float, y: float) -> str:
        if not (found := self._clouds.row_at(x, y)):
            return ""
        which, at, name = found
        return f"{name}:  " + ", ".join(number(values[at]) for values in self._rows[which])


def _strongest(data: DataSnapshot) -> NumericVariable | None:
    problem = data.dataset.problem
    weights = np.abs(problem.to_standard_units(problem.optimum)[1:])
    size = dict(zip(data.dataset.training.terms, weights, strict=True))
    sizes = {v: max(size[term] for term in v.terms) for v in numeric(data.dataset.variables)}
    return max(sizes, key=sizes.__getitem__, default=None)


def _values(data: DataSnapshot, sample: PlottedRows, feature: NumericVariable) -> Floats:
    column = data.dataset.table.column(feature.column)
    assert isinstance(column, NumberColumn)
    return np.nan_to_num(column.values[sample.table_rows], nan=feature.fill)
