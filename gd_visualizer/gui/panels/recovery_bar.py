"""The bar that offers recovered work. Unlike the banner, it stays until it is answered."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from gd_visualizer.common.file_names import readable
from gd_visualizer.gui.widgets.basics import button, label, row, style_as_card


class RecoveryBar(QFrame):
    def __init__(self, recover: Callable[[], object], discard: Callable[[], object]) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.recover = button("Recover", "Bring this work back into the window.", recover)
        self.discard = button("Discard", "Delete the recovery copy for good.", discard)
        self.later = button("Later", "Ask again at the next launch.", self.hide, "quiet")
        style_as_card(self, row((self.text, 1), self.recover, self.discard, self.later))
        self.hide()

    def present(self, text: str, *, can_recover: bool) -> None:
        self.text.setText(readable(text))
        self.recover.setVisible(can_recover)
        self.show()
