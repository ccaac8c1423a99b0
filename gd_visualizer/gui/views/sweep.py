"""Several settings at once, as curves and a ranked table. A click on a row adopts it."""

import math
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from gd_visualizer.common.messages import gettext
from gd_visualizer.common.wording import number
from gd_visualizer.engine.automatic.sweep import alpha_sweep, optimizer_sweep
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.gui.plots.history import HistoryPlot
from gd_visualizer.gui.plots.painting import pen
from gd_visualizer.gui.plots.plot import Pool
from gd_visualizer.gui.state.plotted_rows import padded
from gd_visualizer.gui.state.snapshots import Frame, Lineup
from gd_visualizer.gui.state.sweep import Ranking, sweep
from gd_visualizer.gui.views.base import ViewContext
from gd_visualizer.gui.widgets.basics import button
from gd_visualizer.gui.widgets.table_model import TableModel, table_view

_HINT = gettext("Click a row to use it.")


class RankingTable(TableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headers = (gettext("Best first"), gettext("Outcome"))
        self.shown = Ranking()

    def show_ranking(self, ranking: Ranking) -> None:
        self.beginResetModel()
        self.shown, self.rows = ranking, len(ranking.runs)
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        run = self.shown.runs[row]
        if not column:
            return f"● {run.label}"
        if run.status is Status.DIVERGED:
            return gettext("diverges")
        if math.isfinite(arrival := self.shown.arrival(run)):
            return gettext("arrives at {iteration:,.0f}").format(iteration=arrival)
        return gettext("{excess} above").format(excess=number(self.shown.excess(run)[-1], 2))

    def tip(self, row: int, column: int) -> str:
        plan = self.shown.runs[row].plan
        text = gettext("α = {alpha}. Click to use these settings.")
        return text.format(alpha=number(plan.alpha)) if plan else ""

    def colour(self, row: int, column: int) -> Any:
        return None if column else QColor(self.shown.runs[row].colour)


class SweepPlot(HistoryPlot):
    id = "sweep"
    title = gettext("Sweep")
    explanation = gettext("Compare a ladder of α values, or all the optimizers, each at a good α.")

    def __init__(self, context: ViewContext) -> None:
        super().__init__(context)
        tip = gettext("Try α from too small to unstable.")
        self.alphas = button(gettext("Compare α"), tip, partial(self._start, alpha_sweep))
        tip = gettext("Try each at a good α.")
        self.optimizers = button(
            gettext("Compare optimizers"), tip, partial(self._start, optimizer_sweep)
        )
        self.controls.insertWidget(0, self.alphas)
        self.controls.insertWidget(1, self.optimizers)
        self.ranking = RankingTable()
        self.table = table_view(self.ranking, gettext("Ranking"), _HINT, bare=True)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.setFixedWidth(250)
        self.table.clicked.connect(self._adopt)
        self.table.activated.connect(self._adopt)
        self.body.addWidget(self.table)
        self._curves = Pool(lambda: self.add_curve(wide=True))
        self.y_axis.set_log(True)
        self.label_axes(gettext("iteration"), gettext("J above the optimum"))
        self._worker = self.session.add_worker()
        self._worker.produced.connect(self._show_ranking)
        self._shown: object = None
        self.session.data_changed.connect(self._clear)

    def _start(self, lineup: Lineup) -> None:
        if self.session.frame:
            self._worker.submit(partial(sweep, self.session.frame.run, lineup))

    def _clear(self) -> None:
        self._worker.cancel()
        self.ranking.show_ranking(Ranking())

    def _show_ranking(self, ranking: Ranking) -> None:
        self.ranking.show_ranking(ranking)
        self.redraw()
        self.go_home()

    def _adopt(self, index: QModelIndex) -> None:
        descent = self.ranking.shown.runs[index.row()].request.settings.descent
        if self.session.request and not self.session.is_busy:
            self.session.open(self.session.request.with_descent(descent))

    def redraw(self) -> None:
        self._shown = None
        super().redraw()

    def draw_run(self, frame: Frame) -> None:
        if (ranking := self.ranking.shown) is self._shown:
            return
        self._shown = ranking
        last, low, high = frame.run.last, -6.0, 0.0
        if runs := ranking.runs:
            last = int(max(each.iterations[-1] for each in runs))
            low = math.log10(min(ranking.excess(each).min() for each in runs))
            high = math.log10(ranking.excess(runs[0])[0]) + 1
        self.set_home(self.x_span(last), padded(min(low, high), high))
        for curve, each in self._curves.pair(runs):
            points = self.thin(each.iterations, np.log10(ranking.excess(each)), buckets=100)
            curve.setData(points.x, points.y, pen=pen(each.colour, 1.5))

    @property
    def legend(self) -> list[tuple[str, str]]:
        return [(each.label, each.colour) for each in self.ranking.shown.runs]

    @property
    def is_blank(self) -> bool:
        return not self.ranking.shown.runs

    def draw_frame(self, frame: Frame) -> str:
        self.hint = "" if self.is_blank else _HINT
        return gettext("Choose what to compare.") if self.is_blank else ""
