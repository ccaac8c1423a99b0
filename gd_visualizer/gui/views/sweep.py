"""The race as a ranking. With no race, it is a preview of other values of α."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor, QHideEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from gd_visualizer.common.messages import gettext
from gd_visualizer.common.wording import number
from gd_visualizer.gui.plots.history import GrowingCurves, HistoryPlot
from gd_visualizer.gui.plots.legend import Legend
from gd_visualizer.gui.state.plotted_rows import padded
from gd_visualizer.gui.state.race import free_colour, line_up
from gd_visualizer.gui.state.run_entry import RunEntry
from gd_visualizer.gui.state.snapshots import Frame, RunSnapshot
from gd_visualizer.gui.state.sweep import arrival, excess, other_alphas, ranked, sweep
from gd_visualizer.gui.views.base import ViewContext
from gd_visualizer.gui.widgets.compare import CompareBar
from gd_visualizer.gui.widgets.table_model import TableModel, table_view

_HINT = gettext("Click a row to use it.")
_LEAST_PLOT_WIDTH = 240  # beside the table; with less, the legend has the ranking


class RankingTable(TableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headers = (gettext("Best first"), gettext("Outcome"))
        self.runs: list[RunSnapshot] = []
        self.outcomes: list[str] = []

    def show_runs(self, runs: list[RunSnapshot]) -> None:
        self.beginResetModel()
        self.runs, self.rows, self.outcomes = runs, len(runs), [*map(_outcome, runs)]
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        return self.outcomes[row] if column else f"● {self.runs[row].label}"

    def tip(self, row: int, column: int) -> str:
        run, text = self.runs[row], gettext("{run}, with α = {alpha}. Click to use these settings.")
        return text.format(run=run.label, alpha=number(run.plan.alpha))

    def colour(self, row: int, column: int) -> Any:
        return None if column else QColor(self.runs[row].colour)


def _outcome(run: RunSnapshot) -> str:
    if run.is_unstable:
        return gettext("diverges")
    if math.isfinite(iteration := arrival(run)):
        return gettext("arrives at {iteration:,.0f}").format(iteration=iteration)
    return gettext("{excess} above").format(
        excess=number(float(excess(run, run.trace.costs[-1])), 2)
    )


class SweepPlot(HistoryPlot):
    id = "sweep"
    title = gettext("Sweep")
    explanation = gettext("Rank the runs that race, by how soon each comes to its optimum.")

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        self.compare = CompareBar(self.saved_runs)
        self.lines.addWidget(self.compare)
        self.ranking = RankingTable()
        self.table = table_view(self.ranking, gettext("Ranking"), _HINT, bare=True)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.clicked.connect(self._adopt)
        self.table.activated.connect(self._adopt)
        self.table.hide()
        self.body.addWidget(self.table)
        self._curves, self._legend = GrowingCurves(self), Legend(self)
        self.y_axis.set_log(True)
        self._preview: list[RunEntry] = []
        self._previewed: object = None
        self._worker = self.session.add_worker()
        self._worker.produced.connect(self._add_to_preview)

    def _keep_preview_for(self, run: RunSnapshot | None) -> None:
        """It outlasts a change of α, so that a drag of the slider can be seen against it."""
        key = run and (
            run.request.dataset_key,
            run.plan.optimizer.name,
            replace(run.request.settings.descent, alpha=1.0, alpha_changes=()),
        )
        if key != self._previewed:
            self._previewed, self._preview = key, []
            self._worker.cancel()
            if run:
                self._worker.submit(partial(sweep, run, other_alphas))

    def _add_to_preview(self, entry: object) -> None:
        if isinstance(entry, RunEntry) and self.session.frame:
            entry.colour = free_colour(self._preview, self.session.frame.run.colour)
            self._preview.append(entry)
            self.redraw()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._keep_preview_for(None)
        self.ranking.show_runs([])

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_ranking()

    def _adopt(self, index: QModelIndex) -> None:
        if self.session.request and not self.session.is_busy:
            settings = self.ranking.runs[index.row()].request.settings
            self.session.open(replace(self.session.request, settings=settings))

    def draw_run(self, frame: Frame) -> None:
        run = frame.run
        self._keep_preview_for(None if self.saved_runs.overlays(frame) else run)
        if self._preview:
            run = line_up(self._preview, run)
        runs = [run, *run.rivals]
        heights = [np.log10(excess(each, each.path.costs)) for each in runs]
        low, high = min(each.min() for each in heights), max(each[0] for each in heights) + 1
        self.set_home(self.x_span(run), padded(low, high))
        self.name_axes(run, gettext("J above the optimum"))
        self._curves.plan(
            [(each.path.iterations, y, each.colour) for each, y in zip(runs, heights, strict=True)]
        )
        self._legend.keep_clear_of(self._curves.points)
        self.ranking.show_runs(ranked(runs))
        self._show_ranking()

    def _show_ranking(self) -> None:
        ranking, measure = self.ranking, self.table.fontMetrics().horizontalAdvance
        names, outcomes = (
            max(map(measure, [title, *(ranking.text(at, column) for at in range(ranking.rows))]))
            for column, title in enumerate(ranking.headers)
        )
        width = min(names, measure("n") * 26) + outcomes + 40
        has_room = self.width() - width >= _LEAST_PLOT_WIDTH
        self.table.setColumnWidth(1, outcomes + 14)
        self.table.setMaximumWidth(width)
        self.body.setStretchFactor(self.table, 100)
        self.table.setVisible(has_room)
        notes = [f": {outcome}" for outcome in ranking.outcomes]
        self._legend.show_entries(*(([], []) if has_room else (self._entries, notes)))

    @property
    def _entries(self) -> list[tuple[str, str]]:
        return [(run.label, run.colour) for run in self.ranking.runs]

    @property
    def legend(self) -> list[tuple[str, str]]:
        return [] if self._legend.entries else self._entries

    def draw_frame(self, frame: Frame) -> str:
        self.hint = _HINT if self.table.isVisible() else ""
        if not frame.rivals:
            self._curves.show_whole()
            return gettext("A preview of other values of α.")
        heights = [np.log10(excess(each.run, each.metrics.cost)) for each in frame.race]
        self._curves.show([(e.moment, float(y)) for e, y in zip(frame.race, heights, strict=True)])
        is_shared = all(each.run.data is frame.run.data for each in frame.rivals)
        return "" if is_shared else gettext("Each run is measured from its own optimum.")
