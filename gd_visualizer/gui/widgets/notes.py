"""A list of notes."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from gd_visualizer.common.messages import Note, for_window, gettext
from gd_visualizer.gui.widgets.basics import described


class Notes(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, placeholderText=gettext("No notes."))
        described(self, gettext("Notes"), gettext("What was assumed, filled in or left out."))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_notes(self, notes: Iterable[Note]) -> None:
        text = "\n".join(f"• {for_window(note)}" for note in notes)
        if text != self.toPlainText():  # else keep the scroll
            self.setPlainText(text)
