"""Errors and warnings, shown in place so that the work stays in sight."""

from PySide6.QtWidgets import QFrame

from gd_visualizer.gui.state.messages import Message
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.widgets.basics import button, label, row
from gd_visualizer.gui.widgets.notes import without_flags


class Banner(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._message: Message | None = None
        self.text = label(wrap=True)
        self.action = button("Mend", "Do what the message suggests.", self._act)
        self.dismiss = button("✕", "Dismiss this message.", self.hide, "quiet")
        self.dismiss.setAccessibleName("Dismiss")
        layout = row((self.text, 1), self.action, self.dismiss)
        layout.setContentsMargins(10, 6, 6, 6)
        self.setLayout(layout)
        self.hide()
        session.announced.connect(self._show_message)

    def _show_message(self, message: Message | None) -> None:
        self._message = message
        self.setVisible(message is not None)
        if message:
            self.text.setText(without_flags(message.text))
            self.action.setVisible(message.action is not None)
            if message.action:
                self.action.setText(message.action[0])
                self.action.setAccessibleName(message.action[0])
            self.setProperty("tone", message.tone)
            self.style().polish(self)  # style sheets do not watch properties

    def _act(self) -> None:
        if self._message and self._message.action:
            self._message.action[1]()
