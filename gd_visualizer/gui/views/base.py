"""What every view has in common, so that a pane can hold any of them."""

from dataclasses import dataclass

from PySide6.QtWidgets import QPushButton, QWidget

from gd_visualizer.gui.state.edit_history import EditHistory
from gd_visualizer.gui.state.saved_runs import SavedRuns
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.theme import Theme
from gd_visualizer.gui.widgets.basics import Choice
from gd_visualizer.model.layout import Options


@dataclass(frozen=True)
class ViewContext:
    session: Session
    theme: Theme
    saved_runs: SavedRuns
    edit_history: EditHistory


class View(QWidget):
    """Projects store a view's `id`, its options' ids and their values, so those never change."""

    id: str
    title: str
    explanation: str
    is_in_tab = True

    def __init__(self, context: ViewContext) -> None:
        super().__init__()
        self.session, self.theme = context.session, context.theme
        self.saved_runs, self.edit_history = context.saved_runs, context.edit_history
        self.option_controls: dict[str, QPushButton | Choice] = {}  # by id

    @property
    def options(self) -> Options:
        values = {
            key: control.value if isinstance(control, Choice) else control.isChecked()
            for key, control in self.option_controls.items()
        }
        return {key: value for key, value in values.items() if isinstance(value, bool | str)}

    def restore(self, options: Options) -> None:
        """An option or a value that this release does not know is passed over."""
        for key, control in self.option_controls.items():
            value = options.get(key)
            if isinstance(control, Choice):
                control.choose(value)
            elif isinstance(value, bool) and value != control.isChecked():
                control.click()
