"""The bar along the bottom: the verdict with its remedy, or the progress of a load."""

import math

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from gd_visualizer.common.messages import for_window, gettext, ngettext
from gd_visualizer.engine.diagnosis.remedies import Remedy
from gd_visualizer.engine.diagnosis.verdict import Tone
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.gui.state.phases import Phase
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.theme import Theme
from gd_visualizer.gui.widgets.basics import button, label, row

_PATIENCE_MS = 150  # quicker work shows no progress bar, which would only flicker
_LONGEST_VERDICT, _LONGEST_REMEDY = 260, 36  # in letters
STATUS_WORDS = {
    Status.CONVERGED: gettext("converged"),
    Status.UNFINISHED: gettext("unfinished"),
    Status.DIVERGED: gettext("diverged"),
}
_LEADS = {Phase.READY: gettext("Press Run."), Phase.RUNNING: gettext("Running.")}


class StatusBar(QFrame):
    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self._session, self._theme = session, theme
        self._offered: Remedy | None = None
        self._light = label("●")
        self.sentence = label(wrap=True)
        self.remedy = button(
            gettext("Remedy"),
            gettext("Change only the settings that this names, and run."),
            self._mend,
        )
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setFixedWidth(220)
        self.cancel = button(
            gettext("Cancel"), gettext("Stop this, and keep what is on screen."), session.cancel
        )
        layout = row(self._light, (self.sentence, 1), self.remedy, self.progress, self.cancel)
        layout.setContentsMargins(4, 0, 0, 0)
        self.setLayout(layout)

        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_work)
        session.progressed.connect(lambda done: self.progress.setValue(round(1000 * done)))
        session.state_changed.connect(self._show_state)
        session.run_changed.connect(self._show_state)
        theme.changed.connect(self._show_state)
        self._show_verdict()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._fix_height()
        return super().event(event)

    def _fix_height(self) -> None:
        """The height suits a long verdict, so that no verdict changes it."""
        metrics = self.fontMetrics()
        letters = max(self.width() / metrics.averageCharWidth() - _LONGEST_REMEDY, 1)
        lines = min(max(math.ceil(_LONGEST_VERDICT / letters), 2), 4)
        self.setFixedHeight(lines * metrics.lineSpacing() + 2)

    def _show_state(self) -> None:
        if not self._session.is_busy:
            self._show_verdict()
        elif not self._patience.isActive() and self.progress.isHidden():
            self.progress.setValue(0)
            self._patience.start()

    def _show_work(self) -> None:
        assert self._session.request
        is_opening = self._session.is_opening
        text = gettext("Opening {name}…") if is_opening else gettext("Working on {name}…")
        self._say(text.format(name=self._session.request.source.name), None, None)
        self.progress.show()
        self.cancel.show()

    def _show_verdict(self) -> None:
        self._patience.stop()
        self.progress.hide()
        self.cancel.hide()
        frame, phase = self._session.frame, self._session.phase
        if frame is None:
            self._say(gettext("Open a table, generate data or choose an example."), None, None)
        elif phase is Phase.ENDED and frame.verdict:
            self._say(for_window(frame.verdict.message), frame.verdict.tone, frame.verdict.remedy)
        else:
            lead = _LEADS.get(phase, gettext("Paused."))
            if outlook := frame.run.outlook:
                text = f"{lead} {for_window(outlook.future_message)}"
                self._say(text, outlook.tone, outlook.remedy)
            else:
                reach = ngettext(
                    "The forecast reaches {count:,} iteration so far.",
                    "The forecast reaches {count:,} iterations so far.",
                    frame.run.reached,
                )
                self._say(f"{lead} {reach.format(count=frame.run.reached)}", None, None)

    def _say(self, text: str, tone: Tone | None, remedy: Remedy | None) -> None:
        colours = self._theme.colours
        lights = {
            Tone.GOOD: colours.good,
            Tone.NEUTRAL: colours.accent,
            Tone.WARNING: colours.warning,
            Tone.BAD: colours.bad,
            None: colours.faint,
        }
        if (style := f"color: {lights[tone]}") != self._light.styleSheet():
            self._light.setStyleSheet(style)
        self.sentence.setText(text)
        self._offered = remedy
        self.remedy.setVisible(remedy is not None)
        if remedy:
            self.remedy.setText(for_window(remedy.label))
            self.remedy.setAccessibleName(for_window(remedy.label))

    def _mend(self) -> None:
        if self._offered and not self._session.is_busy:
            self._session.run_with(self._offered.settings)
