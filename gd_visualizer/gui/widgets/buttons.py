"""A row of buttons whose labels and commands come with a message."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from gd_visualizer.common.messages import gettext
from gd_visualizer.gui.widgets.basics import button, described, row

_MOST = 4


class Buttons(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.buttons = [button("", "", partial(self._act, at)) for at in range(_MOST)]
        self.setLayout(row(*self.buttons))
        self.set_actions(())

    def set_actions(self, actions: Sequence[tuple[str, Callable[[], object]]]) -> None:
        self._actions = actions
        self.setVisible(bool(actions))
        for at, each in enumerate(self.buttons):
            text = actions[at][0] if at < len(actions) else ""
            each.setVisible(bool(text))
            each.setText(text.replace("&", "&&"))
            described(each, text or gettext("Answer"), gettext("Do what the message suggests."))

    def _act(self, at: int) -> None:
        self._actions[at][1]()
