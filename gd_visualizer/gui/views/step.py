"""One update in real numbers, to check a hand calculation against."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView

from gd_visualizer.common.messages import for_window, gettext, ngettext
from gd_visualizer.common.types import Floats, Progress
from gd_visualizer.common.wording import number, parse_number, parse_numbers
from gd_visualizer.engine.textbook import GradientTiming, time_gradients
from gd_visualizer.gui.state.plotted_rows import PlottedRows
from gd_visualizer.gui.state.snapshots import Frame
from gd_visualizer.gui.views.base import View, ViewContext
from gd_visualizer.gui.widgets.basics import Line, button, column, described, label, row, tooltip
from gd_visualizer.gui.widgets.field import Field, spelled
from gd_visualizer.gui.widgets.table_model import TableModel, table_view
from gd_visualizer.gui.widgets.throttle import Throttle


class UpdateTable(TableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headers = (
            "",
            gettext("θ now"),
            "dj_db, dj_dw",
            gettext("α × gradient"),
            gettext("next θ"),
        )
        self._terms: list[str] = []

    def show_update(self, terms: list[str], numbers: Floats) -> None:
        self._numbers = numbers
        if terms == self._terms:
            self.dataChanged.emit(self.index(0, 1), self.index(self.rows - 1, len(numbers)))
        else:
            self.beginResetModel()
            self._terms, self.rows = terms, len(terms)
            self.endResetModel()

    def text(self, row: int, column: int) -> str:
        if not column:
            return self._terms[row]
        value = self._numbers[column - 1, row]
        return number(value, 7, grouped=False) if np.isfinite(value) else "–"

    def tip(self, row: int, column: int) -> str:
        return str(self._numbers[column - 1, row]) if column else self._terms[row]


class StepView(View):
    id = "step"
    title = gettext("Step")
    explanation = gettext(
        "This iteration's update in numbers. Type a starting point to check your own."
    )

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        units = gettext("In the units that descent sees: standardized, if that is on.")
        self.b = described(Field(parse_number, empty=0.0, digits=17), gettext("Starting b"), units)
        tip = gettext("One for each feature. {units}").format(units=units)
        self.w = described(Field(parse_numbers, empty=()), gettext("Starting w"), tip)
        self.b.committed.connect(lambda b: self._start_at(b, self._initial[1:]))
        self.w.committed.connect(lambda w: self._start_at(self._initial[0], w))
        for field in (self.b, self.w):
            field.refused.connect(self.session.complain)
        self.caption = Line("muted")
        self.update_table = UpdateTable()
        self.table = table_view(self.update_table, gettext("Update"), self.explanation, bare=True)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        tip = gettext(
            "Time one gradient by nested loops, by NumPy and by the summary, on a sample of rows."
        )
        self.timing = button(gettext("Time the gradient"), tip, self._time_gradient)
        self.outcome = label(style="muted", wrap=True)
        start = row(label(gettext("Start at b")), (self.b, 1), label("w"), (self.w, 3))
        timing = row(self.timing, (self.outcome, 1))
        self.setLayout(column(start, self.caption, (self.table, 1), timing, spacing=4))

        self._worker = self.session.add_worker()
        self._worker.produced.connect(self._show_timing)
        self._throttle = Throttle(self, self._show_frame)
        self.session.frame_changed.connect(self._throttle.request)
        self.session.state_changed.connect(self._throttle.settle)
        self.session.state_changed.connect(self._show_start)
        self.session.data_changed.connect(self._forget_timing)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_start()
        self._show_frame()

    @property
    def _initial(self) -> tuple[float, ...]:
        frame = self.session.frame
        zeros = (0.0,) * len(frame.theta) if frame else (0.0,)
        return self.session.settings.descent.initial or zeros

    def _start_at(self, b: float, w: tuple[float, ...]) -> None:
        wanted = len(self._initial) - 1
        if w and len(w) != wanted:
            text = ngettext(
                "Starting w needs {count:,} value, one for each feature, not {given}.",
                "Starting w needs {count:,} values, one for each feature, not {given}.",
                wanted,
            )
            self.session.complain(text.format(count=wanted, given=len(w)))
            return
        initial = (b, *(w or [0.0] * wanted))
        self.edit_history.move_start(initial if any(initial) or w else None)

    def _show_start(self) -> None:
        if self.isVisible():
            b, *w = self._initial
            self.b.show_value(b or None, "0")
            self.w.show_value(", ".join(map(spelled, w)) if any(w) else None, gettext("all 0"))

    @np.errstate(all="ignore")
    def _show_frame(self) -> None:
        if not (frame := self.session.frame) or not self.isVisible():
            return
        run, theta, at = frame.run, frame.theta, frame.iteration
        problem, plan = run.problem, run.plan
        gradient, alpha = problem.gradient(theta), plan.alpha_at(at)
        twist = _twist(frame)
        following = np.full_like(theta, np.nan) if twist else theta - alpha * gradient
        following = following if frame.next_theta is None else frame.next_theta
        numbers = np.array([theta, gradient, alpha * gradient, following])
        self.update_table.show_update(["b", *(f"w  {name}" for name in problem.names)], numbers)
        rule = twist or gettext("θ ← θ − α × gradient")
        if problem.standardize:
            text = gettext("Iteration {at:,}, standardized: J = {cost}, α = {alpha}. {rule}")
        else:
            text = gettext("Iteration {at:,}: J = {cost}, α = {alpha}. {rule}")
        cost = number(frame.metrics.cost, 7)
        self.caption.setText(text.format(at=at, cost=cost, alpha=number(alpha, 6), rule=rule))
        self.caption.setToolTip(tooltip(self.caption.text()))

    def _time_gradient(self) -> None:
        if frame := self.session.frame:
            theta = np.zeros_like(frame.theta) if frame.run.is_unstable else frame.theta
            self._worker.submit(partial(_time, frame.run.data.training, theta))

    def _forget_timing(self) -> None:
        self._worker.cancel()
        self.outcome.clear()

    def _show_timing(self, timing: GradientTiming) -> None:
        loops, numpy, summary = (number(each * 1e6, 3) for each in timing.seconds)
        times = ngettext(
            "{count:,} row: nested loops {loops} µs, NumPy {numpy} µs, summary {summary} µs.",
            "{count:,} rows: nested loops {loops} µs, NumPy {numpy} µs, summary {summary} µs.",
            timing.rows,
        ).format(count=timing.rows, loops=loops, numpy=numpy, summary=summary)
        if timing.disagreement < 1e-10:
            text = gettext("{times} They agree: within {difference}.")
        else:
            text = gettext("{times} They disagree: within {difference}.")
        self.outcome.setText(text.format(times=times, difference=number(timing.disagreement, 1)))


def _time(sample: PlottedRows, theta: Floats, progress: Progress) -> Iterator[GradientTiming]:
    yield time_gradients(sample.features, sample.target, theta)


def _twist(frame: Frame) -> str:
    """Why the next θ is not simply θ − α × gradient, if it is not."""
    run = frame.run
    if run.plan.batch_size:
        return gettext("The next θ is a whole epoch on.")
    if run.plan.optimizer.name != "gd":
        name = for_window(run.plan.optimizer.label)
        return gettext("{optimizer} reshapes the step.").format(optimizer=name)
    return gettext("l1 then pulls w toward 0.") if run.problem.l1 else ""
