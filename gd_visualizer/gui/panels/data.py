"""Where the data comes from, and which columns are learned from."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QMenu, QSizePolicy

from gd_visualizer.common.messages import for_window, gettext, ngettext
from gd_visualizer.common.wording import parse_count, parse_number
from gd_visualizer.data.messages import Reason
from gd_visualizer.data.roles import with_feature, with_target
from gd_visualizer.data.table import NumberColumn, Table
from gd_visualizer.gui.actions import Actions
from gd_visualizer.gui.panels.controls import Controls, Fold
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.widgets.basics import (
    Choice,
    Line,
    button,
    button_for,
    column,
    described,
    form,
    holding,
    label,
    row,
    style_as_card,
    tooltip,
)
from gd_visualizer.settings import NO_GROUP

_NAME = Qt.ItemDataRole.UserRole
_GROUPINGS = ((gettext("Automatic"), None), (gettext("No grouping"), NO_GROUP))


class DataPanel(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.title = Line("title")
        tip = gettext("See the table, and correct how it was read.")
        self.view = button(gettext("View table"), tip, actions.view_data.trigger, "link")
        self._lesson = label(style="muted", wrap=True)
        self.target = described(Choice(), gettext("Target"), gettext("The column to predict."))
        self.target.on_chosen(self._choose_target)
        self.features = described(
            QListWidget(), gettext("Features"), gettext("The columns to predict it from.")
        )
        self.features.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.features.setUniformItemSizes(True)
        self.features.setMinimumHeight(84)
        self.features.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.features.itemChanged.connect(self._toggle_feature)
        self.features.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.features.customContextMenuRequested.connect(self._offer_shortcuts)
        self._shortcuts = QMenu(self)

        examples = button(
            gettext("Examples"), gettext("Small problems that each teach one thing."), str
        )
        examples.setMenu(actions.examples)
        every = button(
            gettext("All"), gettext("Use every suitable column."), self._use_features, "quiet"
        )
        self._columns = holding(
            column(
                form(self.target),
                row(label(gettext("Features")), None, every),
                (self.features, 1),
                self._preparation(),
                spacing=4,
            )
        )
        sources = row(
            button_for(actions.open, text=gettext("Open")),
            button_for(actions.generate, text=gettext("Generate")),
            examples,
            spacing=4,
        )
        style_as_card(
            self,
            column(
                row(label(gettext("DATA"), "heading"), None),
                sources,
                row((self.title, 1), self.view),
                self._lesson,
                (self._columns, 1),
            ),
        )
        session.data_changed.connect(self._show_data)
        session.state_changed.connect(self._show_roles)

    def _preparation(self) -> Fold:
        controls = Controls(self._session, "design")
        self.missing = controls.choice(
            "missing",
            gettext("Gaps"),
            gettext("Fill a feature's gaps with its training mean, or leave those rows out."),
            [(gettext("Fill in"), "fill"), (gettext("Drop their rows"), "drop")],
        )
        self.degree = controls.field(
            "degree",
            gettext("Degree"),
            gettext("Add powers of each numeric feature, to fit curves."),
            parse_count,
        )
        self.validation = controls.field(
            "validation",
            gettext("Validation"),
            gettext("The fraction of rows held out to test the model on, such as 0.2."),
            parse_number,
        )
        self.seed = controls.field(
            "seed", gettext("Seed"), gettext("Another seed holds out other rows."), parse_count
        )
        self.group = controls.choice(
            "group",
            gettext("Group by"),
            gettext(
                "Rows with the same value in this column, such as replicates, are held out "
                "together. Automatic uses any identifier that repeats."
            ),
            _GROUPINGS,
        )
        body = holding(form(self.missing, self.degree, self.validation, self.group, self.seed))
        self.preparation = controls.fold(
            gettext("Preparation"), gettext("Gaps, powers and validation."), body
        )
        return self.preparation

    def _show_data(self) -> None:
        assert self._session.frame
        run = self._session.frame.run
        table, roles = run.data.dataset.table, run.data.dataset.roles
        self.title.setText(table.name)
        self.title.setToolTip(tooltip(str(table.path or table.name)))
        rows = ngettext("{count:,} row", "{count:,} rows", table.rows).format(count=table.rows)
        self.view.setText(f"{rows} ›")
        self._lesson.setText(run.request.lesson)
        self._lesson.setVisible(bool(run.request.lesson))
        self.target.set_options(
            (c.name, c.name) for c in table.columns if isinstance(c, NumberColumn)
        )

        others = [name for name in table.names if name != roles.target.name]
        self._offer_groups(table, others, run.request.settings.design.group)
        with QSignalBlocker(self.features):
            if others != [item.data(_NAME) for item in self._items()]:  # else keep the scroll
                self.features.clear()
                self.features.addItems(others)
            for name, item in zip(others, self._items(), strict=True):
                why = roles.left_out.get(name, Reason.NOT_CHOSEN)
                item.setText(name if why == Reason.NOT_CHOSEN else f"{name}  ({for_window(why())})")
                item.setToolTip(tooltip(item.text()))
                item.setData(_NAME, name)

    def _offer_groups(self, table: Table, names: list[str], chosen: str | None) -> None:
        keys = {name: name for name in names}
        if NO_GROUP in keys:  # a column called "none" can only go by its position
            keys[NO_GROUP] = str(table.names.index(NO_GROUP) + 1)
        if chosen is not None and chosen != NO_GROUP:  # which may be a position too
            keys[table.column(chosen).name] = chosen
        self.group.set_options([*_GROUPINGS, *keys.items()])

    def _show_roles(self) -> None:
        session = self._session
        self._columns.setEnabled(not session.is_opening)
        self.view.setVisible(session.frame is not None)
        if session.frame and not session.is_busy:
            roles = session.frame.dataset.roles
            self.target.show_value(roles.target.name)
            with QSignalBlocker(self.features):
                for item in self._items():
                    is_out = item.data(_NAME) in roles.left_out
                    item.setCheckState(Qt.CheckState.Unchecked if is_out else Qt.CheckState.Checked)

    def _items(self) -> list[QListWidgetItem]:
        return [self.features.item(index) for index in range(self.features.count())]

    def _choose_target(self, name: str) -> None:
        if (frame := self._session.frame) and name != frame.dataset.roles.target.name:
            dataset, design = frame.dataset, self._session.settings.design
            self._session.use(with_target(design, dataset.table, name, dataset.roles))

    def _toggle_feature(self, item: QListWidgetItem) -> None:
        if frame := self._session.frame:
            is_on = item.checkState() == Qt.CheckState.Checked
            design, dataset = self._session.settings.design, frame.dataset
            name = item.data(_NAME)
            self._session.use(
                with_feature(design, dataset.table, dataset.roles, name, is_used=is_on)
            )

    def _use_features(self, features: tuple[str, ...] | None = None) -> None:
        self._session.change("design", target=self.target.value, features=features, ignore=())

    def _offer_shortcuts(self, position: QPoint) -> None:
        if item := self.features.itemAt(position):
            name = item.data(_NAME)
            self._shortcuts.clear()
            only = QAction(gettext("Use only this feature"), self._shortcuts)
            only.triggered.connect(lambda: self._use_features((name,)))
            self._shortcuts.addAction(only)
            self._shortcuts.popup(self.features.viewport().mapToGlobal(position))
