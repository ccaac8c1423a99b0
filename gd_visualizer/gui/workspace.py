"""The middle of the window: the plots and the transport, and how they are set."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from gd_visualizer.gui.actions import Actions
from gd_visualizer.gui.panels.transport import Transport
from gd_visualizer.gui.panels.views import Views
from gd_visualizer.gui.state.edit_history import EditHistory
from gd_visualizer.gui.state.saved_runs import SavedRuns
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.theme import Theme
from gd_visualizer.gui.views.cost import CostPlot
from gd_visualizer.gui.views.predicted import PredictedPlot
from gd_visualizer.gui.widgets.basics import GAP, card, column, splitter
from gd_visualizer.model.project import View


class Workspace(QWidget):
    def __init__(
        self,
        session: Session,
        theme: Theme,
        saved_runs: SavedRuns,
        edit_history: EditHistory,
        actions: Actions,
    ) -> None:
        super().__init__()
        self.cost = CostPlot(session, theme, saved_runs)
        self.predicted = PredictedPlot(session, theme)
        self.views = Views(session, theme, edit_history)
        self.transport = Transport(session, theme, actions)
        live = {card(column(self.cost)): 1100, card(column(self.predicted)): 1000}
        top = splitter("main-live", Qt.Orientation.Horizontal, live)
        plots = {top: 1000, card(column(self.views)): 1150}
        self.setLayout(
            column(
                (splitter("main-plots", Qt.Orientation.Vertical, plots), 1),
                self.transport,
                spacing=GAP,
            )
        )

    @property
    def view(self) -> View:
        parts = {name: _options_of(part) for name, part in self._parts().items()}
        return {"Views": {"tab": self.views.current.title}, **parts}

    def restore_view(self, view: View) -> None:
        """What this release has no control for is passed over."""
        for name, options in view.items():
            self.views.open_tab(name)  # a view fills its lists once it is in sight
            if part := self._parts().get(name):
                _set_options(part, options)
        self.views.open_tab(str(view.get("Views", {}).get("tab")))

    def _parts(self) -> dict[str, QWidget]:
        tabs = {each.title: each for each in self.views.made.values()}
        return {self.cost.title: self.cost, "Transport": self.transport, **tabs}


def _set_options(part: QWidget, options: dict[str, bool | str]) -> None:
    for control in _controls_of(part):
        value = options.get(control.accessibleName())
        if isinstance(control, QComboBox):
            if (index := control.findText(str(value))) not in (-1, control.currentIndex()):
                control.activated.emit(index)
        elif isinstance(value, bool) and value != control.isChecked():
            control.click()


def _controls_of(part: QWidget) -> list[QComboBox | QPushButton]:
    switches = [each for each in part.findChildren(QPushButton) if each.isCheckable()]
    return [*part.findChildren(QComboBox), *switches]


def _options_of(part: QWidget) -> dict[str, bool | str]:
    return {
        each.accessibleName(): each.currentText()
        if isinstance(each, QComboBox)
        else each.isChecked()
        for each in _controls_of(part)
    }
