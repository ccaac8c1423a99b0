"""The list of earlier runs: rename, recolour, hide, delete, or restore their settings."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon, QKeySequence, QPixmap
from PySide6.QtWidgets import QColorDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from gd_visualizer.common.messages import gettext, ngettext
from gd_visualizer.common.wording import number
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.gui.panels.status import STATUS_WORDS
from gd_visualizer.gui.state.run_entry import RunEntry
from gd_visualizer.gui.state.saved_runs import SavedRuns
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.widgets.basics import button, column, described, label, row, tooltip

_TRAINING, _HELD_OUT = 1, 2
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_HEADINGS = (
    (gettext("Run"), ""),
    (
        gettext("Training\nRMSE"),
        gettext(
            "The typical error on the rows that the run learned from, without any "
            "penalty. A model that overfits has a low one."
        ),
    ),
    (
        gettext("Held-out\nRMSE"),
        gettext("The typical error on the rows that were held out. Compare models by this."),
    ),
)
_NONE_HELD_OUT = gettext("This run held no rows out, so it cannot be compared by this error.")
_OTHER_ROWS = gettext(
    "This run held out other rows than the newest one did, so the two errors cannot be compared."
)


class RunList(QWidget):
    def __init__(self, session: Session, saved_runs: SavedRuns) -> None:
        super().__init__()
        self._session, self._saved_runs = session, saved_runs
        self._listed: list[RunEntry] = []
        tip = gettext("Finished runs. Ticked ones show on the cost plot.")
        self.list = described(QTreeWidget(columnCount=len(_HEADINGS)), gettext("Runs"), tip)
        self.list.setObjectName("bare")
        self.list.setRootIsDecorated(False)
        for section, (title, explanation) in enumerate(_HEADINGS):
            self.list.headerItem().setText(section, title)
            self.list.headerItem().setToolTip(section, tooltip(explanation))
        self.list.header().setSectionsMovable(False)
        self.list.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section in (_TRAINING, _HELD_OUT):
            self.list.header().setSectionResizeMode(
                section, QHeaderView.ResizeMode.ResizeToContents
            )
            self.list.headerItem().setTextAlignment(section, _RIGHT)
        self.list.itemChanged.connect(self._on_changed, Qt.ConnectionType.QueuedConnection)
        editing_ended = self.list.itemDelegate().closeEditor
        editing_ended.connect(self._show_runs, Qt.ConnectionType.QueuedConnection)
        self.list.itemActivated.connect(self._restore)
        self.restore = button(
            gettext("Restore"), gettext("Bring back this run's settings."), self._restore, "quiet"
        )
        self.rename = button(
            gettext("Rename"), gettext("A named run is never dropped."), self._rename, "quiet"
        )
        self.recolour = button(
            gettext("Colour"), gettext("Choose its curve's colour."), self._recolour, "quiet"
        )
        self.delete = button(
            gettext("Delete"), gettext("Remove it from the list."), self._delete, "quiet"
        )
        self._buttons = (self.restore, self.rename, self.recolour, self.delete)
        for keys, command in ((Qt.Key.Key_Delete, self._delete), (Qt.Key.Key_F2, self._rename)):
            action = self.list.addAction("", QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(command)
        self._hint = label(
            gettext("Finished runs stay here, to compare on the cost plot."), "muted", wrap=True
        )
        self.setLayout(
            column(self._hint, (self.list, 1), row(*self._buttons, None, spacing=2), spacing=2)
        )
        self.setContentsMargins(0, 5, 0, 0)
        saved_runs.changed.connect(self._show_runs)
        session.data_changed.connect(self._show_runs)
        self._show_runs()

    @property
    def _chosen(self) -> RunEntry | None:
        at = self.list.currentIndex().row()
        return self._listed[at] if at >= 0 else None

    def _show_runs(self) -> None:
        if self.list.state() is QTreeWidget.State.EditingState:
            return  # a name is being typed
        has_newcomer = any(run not in self._listed for run in self._saved_runs.runs)
        chosen, self._listed = None if has_newcomer else self._chosen, [*self._saved_runs.runs]
        frame = self._session.frame
        here = [run for run in self._listed if frame and run.is_comparable_with(frame.run)]
        split = next((run.split for run in here if run.held_out_rmse is not None), None)
        self.list.setHeaderHidden(not self._listed)
        self.list.setColumnHidden(_HELD_OUT, split is None)
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addTopLevelItems(
                [self._item_for(run, run in here, split) for run in self._listed]
            )
        at = self._listed.index(chosen) if chosen in self._listed else 0
        self.list.setCurrentIndex(self.list.model().index(at, 0))
        self._hint.setVisible(not self._listed)
        for each in self._buttons:
            each.setVisible(bool(self._listed))

    def _item_for(self, run: RunEntry, is_here: bool, split: int | None) -> QTreeWidgetItem:
        """`split` tells which rows the newest run held out, if any run on this table did."""
        item = QTreeWidgetItem(
            [run.label, _training_error(run) if is_here else gettext("other data")]
        )
        if is_here and split is not None and run.status is not Status.DIVERGED:
            self._show_held_out_error(item, run, split)
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        item.setCheckState(0, Qt.CheckState.Checked if run.is_shown else Qt.CheckState.Unchecked)
        for section in (_TRAINING, _HELD_OUT):
            item.setTextAlignment(section, _RIGHT)
        swatch = QPixmap(14, 4)
        swatch.fill(QColor(run.colour))
        item.setIcon(0, QIcon(swatch))
        steps, data = int(run.iterations[-1]), run.request.source.name
        tip = ngettext(
            "{run}: {status} after {count:,} iteration with J = {cost}, on {data}.",
            "{run}: {status} after {count:,} iterations with J = {cost}, on {data}.",
            steps,
        )
        status, cost = STATUS_WORDS[run.status], number(run.costs[-1])
        tip = tip.format(run=run.label, status=status, count=steps, cost=cost, data=data)
        item.setToolTip(0, tooltip(tip))
        return item

    def _show_held_out_error(self, item: QTreeWidgetItem, run: RunEntry, split: int) -> None:
        """Only the errors that can fairly be compared stand out."""
        if run.held_out_rmse is None:
            is_unknown = run.request.settings.design.validation
            text = "–"
            tip = gettext("Restore this run and run it again.") if is_unknown else _NONE_HELD_OUT
        elif run.split != split:
            text, tip = f"({number(run.held_out_rmse)})", _OTHER_ROWS
        else:
            text, tip = number(run.held_out_rmse), ""
            font = self.list.font()
            font.setBold(True)
            item.setFont(_HELD_OUT, font)
        item.setText(_HELD_OUT, text)
        item.setToolTip(_HELD_OUT, tooltip(tip))

    def _on_changed(self) -> None:
        for at, run in enumerate(self._listed):
            item = self.list.topLevelItem(at)
            assert item
            is_shown, text = item.checkState(0) == Qt.CheckState.Checked, item.text(0)
            if (is_shown, text) != (run.is_shown, run.label):
                name = run.name if text == run.label else text.strip()
                self._saved_runs.amend(run, is_shown=is_shown, name=name)
                return

    def _restore(self) -> None:
        if run := self._chosen:
            self._saved_runs.restore(run)

    def _rename(self) -> None:
        if item := self.list.currentItem():
            self.list.editItem(item, 0)

    def _recolour(self) -> None:
        if run := self._chosen:
            dialog = QColorDialog(QColor(run.colour), self)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.colorSelected.connect(
                lambda colour: self._saved_runs.amend(run, colour=colour.name())
            )
            dialog.open()

    def _delete(self) -> None:
        if run := self._chosen:
            self._saved_runs.delete([run])


def _training_error(run: RunEntry) -> str:
    if run.status is Status.DIVERGED:
        return STATUS_WORDS[run.status]
    if run.rmse is not None:
        return number(run.rmse)
    # An older project kept only J, which is half the mean squared error if there is no penalty.
    descent = run.request.settings.descent
    return "–" if descent.l1 or descent.l2 else number(math.sqrt(2 * max(run.costs[-1], 0.0)))
