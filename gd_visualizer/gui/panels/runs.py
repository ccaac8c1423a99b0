"""The list of earlier runs: rename, recolour, hide, delete, or restore their settings."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon, QKeySequence, QPixmap
from PySide6.QtWidgets import QColorDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from gd_visualizer.common.wording import count, number
from gd_visualizer.engine.run import Status
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.state.shelf import SavedRun, Shelf
from gd_visualizer.gui.widgets.basics import button, column, described, label, row, tooltip


class RunList(QWidget):
    def __init__(self, session: Session, shelf: Shelf) -> None:
        super().__init__()
        self._session, self._shelf = session, shelf
        self._listed: list[SavedRun] = []
        tip = "Finished runs. Ticked ones show on the cost plot."
        self.list = described(QTreeWidget(columnCount=2), "Runs", tip)
        self.list.setObjectName("bare")
        self.list.setRootIsDecorated(False)
        self.list.setHeaderHidden(True)
        self.list.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.list.itemChanged.connect(self._on_changed, Qt.ConnectionType.QueuedConnection)
        editing_ended = self.list.itemDelegate().closeEditor
        editing_ended.connect(self._show_runs, Qt.ConnectionType.QueuedConnection)
        self.list.itemActivated.connect(self._restore)
        self.restore = button("Restore", "Bring back this run's settings.", self._restore, "quiet")
        self.rename = button("Rename", "A named run is never dropped.", self._rename, "quiet")
        self.recolour = button("Colour", "Choose its curve's colour.", self._recolour, "quiet")
        self.delete = button("Delete", "Remove it from the list.", self._delete, "quiet")
        self._buttons = (self.restore, self.rename, self.recolour, self.delete)
        for keys, command in (("Delete", self._delete), ("F2", self._rename)):
            action = self.list.addAction("", QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(command)
        self._hint = label(
            "Finished runs stay here, to compare on the cost plot.", "muted", wrap=True
        )
        self.setLayout(
            column(self._hint, (self.list, 1), row(*self._buttons, None, spacing=2), spacing=2)
        )
        self.setContentsMargins(0, 5, 0, 0)
        shelf.changed.connect(self._show_runs)
        session.scene_changed.connect(self._show_runs)
        self._show_runs()

    @property
    def _chosen(self) -> SavedRun | None:
        at = self.list.currentIndex().row()
        return self._listed[at] if at >= 0 else None

    def _show_runs(self) -> None:
        if self.list.state() is QTreeWidget.State.EditingState:
            return  # a name is being typed
        has_newcomer = any(run not in self._listed for run in self._shelf.runs)
        chosen, self._listed = None if has_newcomer else self._chosen, [*self._shelf.runs]
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addTopLevelItems([self._item_for(run) for run in self._listed])
        at = self._listed.index(chosen) if chosen in self._listed else 0
        self.list.setCurrentIndex(self.list.model().index(at, 0))
        self._hint.setVisible(not self._listed)
        for each in self._buttons:
            each.setVisible(bool(self._listed))

    def _item_for(self, run: SavedRun) -> QTreeWidgetItem:
        outcome = "diverged" if run.status is Status.DIVERGED else f"J {number(run.costs[-1])}"
        frame = self._session.frame
        is_here = frame is not None and run.is_comparable_with(frame)
        item = QTreeWidgetItem([run.label, outcome if is_here else "other data"])
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        item.setCheckState(0, Qt.CheckState.Checked if run.is_shown else Qt.CheckState.Unchecked)
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        swatch = QPixmap(14, 4)
        swatch.fill(QColor(run.colour))
        item.setIcon(0, QIcon(swatch))
        steps = count(int(run.iterations[-1]), "iteration")
        item.setToolTip(
            0, tooltip(f"{run.label}: {run.status} after {steps}, on {run.request.source.name}.")
        )
        return item

    def _on_changed(self) -> None:
        for at, run in enumerate(self._listed):
            item = self.list.topLevelItem(at)
            assert item
            is_shown, text = item.checkState(0) == Qt.CheckState.Checked, item.text(0)
            if (is_shown, text) != (run.is_shown, run.label):
                name = run.name if text == run.label else text.strip()
                self._shelf.amend(run, is_shown=is_shown, name=name)
                return

    def _restore(self) -> None:
        if run := self._chosen:
            self._shelf.restore(run)

    def _rename(self) -> None:
        if item := self.list.currentItem():
            self.list.editItem(item, 0)

    def _recolour(self) -> None:
        if run := self._chosen:
            dialog = QColorDialog(QColor(run.colour), self)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.colorSelected.connect(
                lambda colour: self._shelf.amend(run, colour=colour.name())
            )
            dialog.open()

    def _delete(self) -> None:
        if run := self._chosen:
            self._shelf.delete([run])
