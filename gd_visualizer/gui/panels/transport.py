"""Run, pause, step, stop and reset; the timeline; the speed."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from gd_visualizer.common.messages import gettext
from gd_visualizer.gui.actions import RUN_TEXTS, Actions
from gd_visualizer.gui.state.clock import SPEEDS, moment_at, share_of
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.theme import Theme
from gd_visualizer.gui.widgets.basics import (
    GAP,
    Choice,
    button,
    button_for,
    described,
    holding,
    label,
    row,
)
from gd_visualizer.gui.widgets.field import auto_hint
from gd_visualizer.gui.widgets.slider import Slider


class Transport(QFrame):
    def __init__(self, session: Session, theme: Theme, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.run = button_for(actions.run, "primary")
        self.back, self.step, self.stop, self.reset = (
            button_for(action, text="")
            for action in (actions.back, actions.step, actions.stop, actions.reset)
        )
        self.timeline = described(
            Slider(theme), gettext("Timeline"), gettext("Drag to any iteration of the run.")
        )
        self.timeline.moved.connect(self._scrub)
        self.position = label(style="muted")
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        speeds = ((text, speed) for speed, text in SPEEDS.items())
        self.speed = described(
            Choice(speeds, 4), gettext("Speed"), gettext("How fast the run is shown.")
        )
        self.speed.on_chosen(session.set_speed)
        buttons = row(self.run, self.back, self.step, self.stop, self.reset, spacing=4)
        tip = gettext("Layouts, examples, races and every other command.")
        menus = button(gettext("Menu"), tip, lambda: None, "quiet")
        menus.setMenu(QMenu(self))
        menus.menu().addActions(actions.menus)
        leave = button_for(actions.present, "quiet", text=gettext("Leave"))
        self._extras = holding(row(menus, leave, spacing=0))
        self._field_row = row()
        self._field = holding(self._field_row)
        self._alpha_row = row(label("α"), self._field)
        self._alpha_row.setContentsMargins(GAP, 0, 2 * GAP, 0)
        self._alpha = holding(self._alpha_row)
        self._borrowed: list[
            tuple[QWidget, QWidget]
        ] = []  # each with the stand-in that it swaps with
        timeline = row((self.timeline, 1), self.position, self.speed)
        self.setLayout(row((self._alpha, 2), buttons, (timeline, 3), self._extras))
        self._extras.hide()
        self._alpha.hide()
        self._make_room()
        session.run_changed.connect(self._make_room)
        session.frame_changed.connect(self._show_frame)
        session.state_changed.connect(self._show_state)

    def borrow_for_presenting(self, field: QWidget, slider: QWidget) -> None:
        """α's own controls move here during a presentation, so that there is only one set."""
        for control, layout in ((field, self._field_row), (slider, self._alpha_row)):
            layout.addWidget(stand_in := QWidget(), 1)
            self._borrowed.append((control, stand_in))

    def set_presenting(self, is_presenting: bool) -> None:
        for control, stand_in in self._borrowed:
            _swap(control, stand_in)
        self._alpha.setVisible(is_presenting)
        self._extras.setVisible(is_presenting)
        self.run.setFocus()
        for part in (self.stop, self.speed):
            part.setVisible(not is_presenting)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._make_room()

    def _make_room(self) -> None:
        frame, metrics = self._session.frame, self.fontMetrics()
        last, count = (frame.run.race_last, frame.run.race_per_epoch) if frame else (0, 1)
        longest = _within_epoch(last, count, count) if count > 1 else f"{last:,} / {last:,}"
        self._field.setFixedWidth(metrics.horizontalAdvance(auto_hint(0.00888)) + 4)
        widest = max(metrics.horizontalAdvance(text) for text, _ in RUN_TEXTS.values())
        self.run.setFixedWidth(round(1.15 * widest) + 44)  # its text is bold
        # A fixed size spares the window a new layout at every frame.
        self.position.setFixedSize(metrics.horizontalAdvance(f"{longest} "), metrics.height())

    def _show_frame(self) -> None:
        assert self._session.frame
        frame, last = self._session.frame, self._session.frame.run.race_last
        self.timeline.show_share(share_of(frame.clock, last, frame.run.race_per_epoch))
        if within := next((each for each in frame.race if each.updates), None):
            text = _within_epoch(within.iteration, within.updates, within.run.per_epoch)
        else:
            text = f"{int(frame.clock):,} / {last:,}"
        self.position.setText(text)

    def _show_state(self) -> None:
        self.speed.show_value(self._session.speed)
        for part in (self.timeline, self._alpha):
            part.setEnabled(not self._session.is_opening)

    def _scrub(self, share: float) -> None:
        if frame := self._session.frame:
            run, length = frame.run, (frame.run.race_last, frame.run.race_per_epoch)
            moment = run.on_path(moment_at(share, *length))
            is_later = share > share_of(frame.clock, *length)
            if not self.timeline.isSliderDown() and run.on_path(frame.clock) == moment:
                # An arrow key always moves, even where a notch is less than a step.
                is_late = frame.clock > run.early_epochs
                moment = run.stepped(frame.clock, 1 if is_later else -1, is_whole_epoch=is_late)
            self._session.seek(moment)


def _swap(one: QWidget, other: QWidget) -> None:
    spare = QWidget()
    for old, new in ((one, spare), (other, one), (spare, other)):
        parent = old.parentWidget()
        if parent and (layout := parent.layout()):
            layout.replaceWidget(old, new)
    spare.deleteLater()


def _within_epoch(iteration: int, updates: int, per_epoch: int) -> str:
    text = gettext("epoch {epoch:,}, update {update:,} of {count:,}")
    return text.format(epoch=iteration + 1, update=updates, count=per_epoch)
