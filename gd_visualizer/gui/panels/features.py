"""The list of columns to learn from, with a search for wide tables."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QSizePolicy

from gd_visualizer.common.messages import for_window, gettext
from gd_visualizer.data.messages import Reason
from gd_visualizer.gui.widgets.basics import described, tooltip

NAME = Qt.ItemDataRole.UserRole
_FEWEST_ROWS = 3
_MOST_WITHOUT_SEARCH = 10
_OTHER_LINES = 26  # of text: the height of the rest of the side panel, with its folds closed


class FeatureList(QListWidget):
    """Its height follows the window's and nothing else, so opening a fold cannot squeeze it."""

    def __init__(self) -> None:
        super().__init__()
        tip = gettext(
            "The columns to predict it from. Right-click one to rename it, or to use it alone."
        )
        described(self, gettext("Features"), tip)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.search = described(
            QLineEdit(placeholderText=gettext("Search columns")),
            gettext("Search columns"),
            gettext("List only the columns whose names contain this. The ticks stay as they are."),
        )
        self.search.textChanged.connect(self._filter)
        self.search.hide()

    @property
    def entries(self) -> list[QListWidgetItem]:
        return [self.item(index) for index in range(self.count())]

    def show_columns(self, names: list[str], left_out: Mapping[str, Reason]) -> None:
        with QSignalBlocker(self):
            if len(names) != self.count():  # else keep the scroll and the search
                self.clear()
                self.addItems(names)
                self.search.clear()
            for name, item in zip(names, self.entries, strict=True):
                why = left_out.get(name, Reason.NOT_CHOSEN)
                item.setText(name if why == Reason.NOT_CHOSEN else f"{name}  ({for_window(why())})")
                item.setToolTip(tooltip(item.text()))
                item.setData(NAME, name)
        self.show_ticks(left_out)
        self.search.setVisible(len(names) > _MOST_WITHOUT_SEARCH)
        self._filter()
        self._fit_height()

    def show_ticks(self, left_out: Mapping[str, Reason]) -> None:
        with QSignalBlocker(self):
            for item in self.entries:
                is_out = item.data(NAME) in left_out
                item.setCheckState(Qt.CheckState.Unchecked if is_out else Qt.CheckState.Checked)

    def _filter(self) -> None:
        wanted = self.search.text().strip().casefold()
        for item in self.entries:
            if item.isHidden() != (is_other := wanted not in item.data(NAME).casefold()):
                item.setHidden(is_other)

    def _fit_height(self) -> None:
        line = self.fontMetrics().height()
        row = max(self.sizeHintForRow(0), line)
        room = (self.window().height() - _OTHER_LINES * (line + 5)) // row
        rows = max(min(self.count(), max(room, 2 * _FEWEST_ROWS)), _FEWEST_ROWS)
        self.setFixedHeight(rows * row + 2 * self.frameWidth() + 2)

    def showEvent(self, event: QShowEvent) -> None:
        self.window().installEventFilter(self)
        self._fit_height()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_height()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is self.window():
            self._fit_height()
        return super().eventFilter(watched, event)
