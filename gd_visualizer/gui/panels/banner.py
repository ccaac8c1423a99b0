"""Errors and warnings, shown in place so that the work stays in sight."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from gd_visualizer.common.messages import gettext
from gd_visualizer.gui.state.events import Announcement
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.widgets.basics import button, label, row
from gd_visualizer.gui.widgets.buttons import Buttons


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
        self.text = label(wrap=True)
        self.choices = Buttons()
        self.dismiss = button("✕", gettext("Dismiss this message."), self.hide, "quiet")
        self.dismiss.setAccessibleName(gettext("Dismiss"))
        layout = row((self.text, 1), self.choices, self.dismiss)
        layout.setContentsMargins(10, 6, 6, 6)
        self.setLayout(layout)
        self.hide()
        session.announced.connect(self._show_message)

    def _show_message(self, message: Announcement | None) -> None:
        if message and message.tone == "success":
            self.toast.present(message.text)
            message = None
        self.setVisible(message is not None)
        if message:
            self.text.setText(message.text)
            self.choices.set_actions(message.actions)
            self.setProperty("tone", message.tone)
            self.style().polish(self)  # style sheets do not watch properties
