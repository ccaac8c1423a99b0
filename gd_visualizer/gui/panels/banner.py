"""Errors and warnings, shown in place so that the work stays in sight."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from gd_visualizer.gui.state.messages import Message
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.widgets.basics import button, label, row
from gd_visualizer.gui.widgets.notes import without_flags


class Toast(QLabel):
    """Good news floats over the window for a moment, and moves nothing."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("toast")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._stay = QTimer(self, singleShot=True, interval=4000)
        self._stay.timeout.connect(self.hide)
        self.hide()

    def present(self, text: str) -> None:
        self.setText(text)
        self.adjustSize()
        room = self.window().size() - self.size()
        self.move(room.width() // 2, room.height() - 110)
        self.show()
        self.raise_()
        self._stay.start()


class Banner(QFrame):
    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__()
        self.toast = Toast(window)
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
        if message and message.tone == "success":
            self.toast.present(message.text)
            message = None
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
