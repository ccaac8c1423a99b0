"""The commands that start a race, for the Run menu and as a row of buttons."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from gd_visualizer.common.messages import gettext
from gd_visualizer.gui.state.saved_runs import SavedRuns
from gd_visualizer.gui.state.sweep import other_alphas, other_degrees, other_optimizers
from gd_visualizer.gui.widgets.basics import button, label, row

_GAP = 8
_COMPARISONS = (  # each with its command, its button and its tip
    (
        other_optimizers,
        gettext("Compare optimizers"),
        gettext("optimizers"),
        gettext("Race this run against the other optimizers, each at a good α."),
    ),
    (
        other_alphas,
        gettext("Compare α"),
        "α",
        gettext("Race this run against others, from too small an α to too large a one."),
    ),
    (
        other_degrees,
        gettext("Compare degrees"),
        gettext("degrees"),
        gettext("Race polynomials of degree 1, 3 and 9."),
    ),
)


def add_comparisons(menu: QMenu, saved_runs: SavedRuns) -> None:
    menu.addSeparator()
    for comparison, text, _, tip in _COMPARISONS:
        menu.addAction(text, partial(saved_runs.compare, comparison)).setStatusTip(tip)


class CompareBar(QWidget):
    def __init__(self, saved_runs: SavedRuns) -> None:
        super().__init__()
        buttons = []
        for comparison, name, text, tip in _COMPARISONS:
            buttons.append(button(text, tip, partial(saved_runs.compare, comparison), "link"))
            buttons[-1].setAccessibleName(name)
        self.optimizers, self.alphas, self.degrees = buttons
        tip = gettext("Keep the runs that are ready, and start no more.")
        self.cancel = button(gettext("Cancel"), tip, saved_runs.stop_preparing, "link")
        self._offering = (label(gettext("Compare"), "muted"), *buttons)
        self._waiting = label(gettext("Preparing runs…"), "muted"), self.cancel
        self.setLayout(row(*self._offering, *self._waiting, None, spacing=_GAP))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        saved_runs.preparing.connect(self._show_parts)
        self._show_parts(is_preparing=False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_parts(self._is_preparing)

    def _show_parts(self, is_preparing: bool) -> None:
        """What does not fit is left out whole. The Run menu has every comparison."""
        self._is_preparing, room = is_preparing, self.width() + _GAP
        shown = self._waiting if is_preparing else self._offering
        for part in (*self._offering, *self._waiting):
            room -= (part.sizeHint().width() + _GAP) * (part in shown)
            part.setVisible(part in shown and (room >= 0 or part is shown[0]))
