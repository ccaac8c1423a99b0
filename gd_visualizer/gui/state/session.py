"""The one owner of the window's state. Panels and plots read it and ask it for changes."""

import itertools
import time
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.data.edits import Edit
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.gui.state import playback
from gd_visualizer.gui.state.intents import Command, FollowUps, Intent, Play, Seek, Step
from gd_visualizer.gui.state.messages import Announcement, logged
from gd_visualizer.gui.state.request import Request, pinned, with_alpha_from
from gd_visualizer.gui.state.scene import Frame
from gd_visualizer.gui.state.staging import Failure, set_stage
from gd_visualizer.gui.state.worker import Worker
from gd_visualizer.model.fit import Fit
from gd_visualizer.settings import AUTO, Auto, DescentSettings, DesignSettings, Settings

_ONE_DRAG_SECONDS = 0.6  # changes of α that come closer together than this count as one


class Phase(Enum):
    READY = auto()
    RUNNING = auto()
    PAUSED = auto()
    ENDED = auto()


class Session(QObject):
    scene_changed = Signal()  # other data, or other features
    stage_changed = Signal()  # another run, or more of it; follows every change of scene
    frame_changed = Signal()  # another iteration; follows every change of stage
    state_changed = Signal()  # the settings, the phase, or whether work is pending
    progressed = Signal(float)
    failed = Signal(object)  # a Failure
    announced = Signal(object)  # a Announcement, or None to clear it

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.request: Request | None = None  # runs ahead of the frame's while work is pending
        self.frame: Frame | None = None
        self.phase = Phase.READY
        self.speed = 1.0
        # Is handed the step that would leave drawn points behind, and may ask the user first.
        self.guard_drawing: Callable[[Command], object] = lambda leave: leave()
        # Is handed the step that reads a file, and may make a recovery copy first.
        self.guard_reading: Callable[[Command], object] = lambda read: read()
        self._pending: Request | None = None
        self._resume_at = 0
        self._intent: Intent | None = None  # how the run moves once the pending work is done
        self._follow_ups = FollowUps()
        self._openings = itertools.count(1)
        self._goal = 0  # the iteration last asked for, which the frame may not have reached yet
        self._alpha_changed_at = 0.0
        self._loader, self._runner = self.hire(), self.hire()
        self._loader.produced.connect(self._on_staged)
        self._loader.progressed.connect(self.progressed)
        self._runner.produced.connect(self._on_frame)

    def hire(self) -> Worker:
        """A worker whose faults are reported, and which stops with the session."""
        worker = Worker(self)
        worker.failed.connect(self.report_fault)
        return worker

    def shut_down(self) -> None:
        self._pending = None
        for worker in self.findChildren(Worker):
            worker.shut_down()

    @property
    def settings(self) -> Settings:
        return self.request.settings if self.request else Settings()

    @property
    def is_busy(self) -> bool:
        return self._pending is not None

    @property
    def is_settled(self) -> bool:
        """Whether the screen has caught up with everything that was asked."""
        return all(worker.is_idle for worker in self.findChildren(Worker))

    @property
    def is_opening(self) -> bool:
        """Whether the settings belong to data that is not on screen yet."""
        shown = self.frame and self.frame.stage.request.source
        return self.request is None or self.request.source is not shown

    @property
    def result(self) -> Fit | None:
        """What an export would save: nothing before the first step, or from a diverged run."""
        if self.is_busy or not self.frame or self.phase is Phase.READY:
            return None
        return None if self.frame.fit.status is Status.DIVERGED else self.frame.fit

    @property
    def can_advance(self) -> bool:
        """Whether there are iterations to show, or to add."""
        if not (self.frame and self.frame.is_final and self.phase is Phase.ENDED):
            return self.request is not None
        return self.frame.iteration < MAX_ITERATIONS and not self.frame.stage.run.is_unstable

    # Data and settings

    def open(
        self, request: Request, then: Command | None = None, intent: Intent | None = None
    ) -> None:
        """Show `request`. `then` is called if its data arrives, whatever is asked meanwhile."""

        def leave() -> None:
            self._pending, asked = None, request
            if asked.opening not in (self._shown_opening, self.request and self.request.opening):
                asked = replace(asked, opening=next(self._openings))
                self._follow_ups.run(self._shown_opening)  # while their data is still on screen
            if then:
                self._follow_ups.add(asked.opening, then)
            self._ask(asked, intent=intent)

        if self.request and not request.keeps_drawing_of(self.request):
            self.guard_drawing(leave)
        else:
            leave()

    def when_ready(self, command: Command) -> None:
        """Call `command` now, or once the pending work on the data last asked for is done."""
        if self.request and self.is_busy:
            self._follow_ups.add(self.request.opening, command)
        else:
            command()

    @property
    def _shown_opening(self) -> int | None:
        return self.frame.stage.request.opening if self.frame else None

    def change(self, group: str, /, **changes: Any) -> None:
        """Change settings in the group "reading", "design" or "descent"."""
        try:
            changed = replace(getattr(self.settings, group), **changes)
        except InputError as error:
            self.complain(str(error))
        else:
            self.apply(replace(self.settings, **{group: changed}))

    def apply(self, settings: Settings) -> None:
        if self.request and settings != self.settings:
            self._ask(self.request.afresh(settings))

    def use(self, design: DesignSettings) -> None:
        self.apply(replace(self.settings, design=design))

    def run_with(self, descent: DescentSettings) -> None:
        if self.request:
            self._ask(self.request.with_descent(descent), intent=Play())

    def set_alpha(self, alpha: float | Auto) -> None:
        """In mid-run, the run goes on with the new α. Otherwise a new run is set up."""
        at, descent = self._resume_at if self.is_busy else self._goal, self.settings.descent
        is_mid_run = self.phase in (Phase.RUNNING, Phase.PAUSED) and at > 0
        if not (is_mid_run and self.frame and self.request and alpha != AUTO and alpha > 0):
            self.change("descent", alpha=alpha, alpha_changes=())
            return
        if descent.alpha_changes and time.monotonic() - self._alpha_changed_at < _ONE_DRAG_SECONDS:
            at = min(at, descent.alpha_changes[-1][0])
        self._alpha_changed_at = time.monotonic()
        stage = self.frame.stage
        descent = pinned(descent, stage.run.plan, max(stage.last, stage.run.plan.iterations))
        intent = Play() if self.phase is Phase.RUNNING else self._intent
        self._ask(self.request.with_descent(with_alpha_from(descent, at, alpha)), at, intent)

    def edit(self, edits: tuple[Edit, ...]) -> None:
        """Use these hand-made changes to the table, and show where the run then ends."""
        if self.request:
            self._ask(replace(self.request, edits=edits), MAX_ITERATIONS)

    def cancel(self) -> None:
        """Give up the pending work, and go back to what is on screen."""
        self._give_up()
        self._show(self._goal, self.phase)
        self.state_changed.emit()

    def _give_up(self) -> None:
        self._loader.cancel()
        self._hold()
        self._pending = self._intent = None
        self.request = self.frame.stage.request if self.frame else None
        self._follow_ups.run(self._shown_opening)

    def _hold(self) -> None:
        self._runner.cancel()
        self.phase = Phase.PAUSED if self.phase is Phase.RUNNING else self.phase

    def _ask(self, request: Request, iteration: int = 0, intent: Intent | None = None) -> None:
        self._hold()
        self.request, self._resume_at, self._intent = request, iteration, intent
        self.announced.emit(None)
        # Work under way is left to finish, so that a drag redraws steadily instead of starving.
        if self._pending is None:
            self._pending = request
            self._stage(request, iteration)
        self.state_changed.emit()

    def _stage(self, request: Request, iteration: int) -> None:
        previous = self.frame.stage if self.frame else None

        def submit() -> None:
            if self._pending is request:  # else it was given up while the guard worked
                self._loader.submit(partial(set_stage, request, previous, iteration))

        if previous and previous.request.table_key == request.table_key:
            submit()
        else:
            self._loader.cancel()
            self.guard_reading(submit)

    @Slot(object)
    def _on_staged(self, outcome: Frame | Failure) -> None:
        met, self._pending = self._pending, None
        if isinstance(outcome, Frame):
            self.phase = Phase.PAUSED if outcome.iteration else Phase.READY
            self._present(outcome)
        if self.request and self.request is not met:
            self._ask(self.request, self._resume_at, self._intent)
        elif isinstance(outcome, Failure):
            self.cancel()
            self.failed.emit(outcome)
        else:
            self._follow_ups.run(self._shown_opening)
            if not self.is_busy:
                self._carry_out_intent(outcome)
            self.state_changed.emit()

    def _carry_out_intent(self, frame: Frame) -> None:
        intent, self._intent = self._intent, None
        if intent and self.phase is Phase.ENDED:  # going on must not double the count again
            self.phase = Phase.PAUSED
        match intent:
            case Play():
                self.play()
            case Step():
                self.step()
            case Seek(iteration):
                self.seek(iteration)
            case None if self._resume_at > frame.iteration:
                self.seek(self._resume_at)
            case None if self._runner.is_idle:  # else a follow-up has moved the run
                self._runner.submit(partial(playback.look_ahead, frame))

    # Running

    def play(self) -> None:
        """Run, resume, or continue for as many iterations again; if it cannot go on, replay."""
        if not self.can_advance:
            self.seek(0)
        if frame := self._frame_to_advance(Play(), more=self._goal):
            self.phase = Phase.RUNNING
            self._runner.submit(partial(playback.play, frame.stage, self._goal, self.speed))
            self.state_changed.emit()

    def step(self) -> None:
        if self._frame_to_advance(Step(), more=1):
            self.seek(self._goal + 1)

    def step_back(self) -> None:
        self.seek(self._goal - 1)

    def seek(self, iteration: int) -> None:
        self._show(max(iteration, 0), Phase.PAUSED)

    def pause(self) -> None:
        if self.phase is Phase.RUNNING:
            self._show(self._goal, Phase.PAUSED)

    def stop(self) -> None:
        if self.frame and self.phase in (Phase.RUNNING, Phase.PAUSED):
            self._show(min(self._goal, self.frame.stage.reached), Phase.ENDED)

    def reset(self) -> None:
        if self.request and self.settings.descent.alpha_changes:
            self._ask(self.request.afresh(self.settings))
        else:
            self._show(0, Phase.READY)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self.phase is Phase.RUNNING:
            self.play()
        self.state_changed.emit()

    def _frame_to_advance(self, retry: Intent, more: int) -> Frame | None:
        """The frame to go on from; or None, with `retry` to be carried out once there is one."""
        if self.is_busy:
            self._intent = retry
            return None
        if not (self.frame and self.request and self.can_advance):
            return None
        if not (self.phase is Phase.ENDED and self.frame.is_final):
            self._goal = min(self._goal, self.frame.stage.last)
            return self.frame
        count = min(self._goal + max(more, 1), MAX_ITERATIONS)
        longer = pinned(self.settings.descent, self.frame.stage.run.plan, count)
        self._ask(self.request.with_descent(longer), self._goal, retry)
        return None

    def _show(self, iteration: int, phase: Phase) -> None:
        self._intent = None
        if self.frame and not self.is_busy:
            self._goal, self.phase = iteration, phase
            self._runner.submit(partial(playback.show, self.frame.stage, iteration))
            self.state_changed.emit()

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        phase, stage = self.phase, self.frame.stage if self.frame else None
        self._present(frame)
        if (
            frame.verdict
            or self.phase is not phase
            or (stage and frame.stage.outlook is not stage.outlook)
        ):
            self.state_changed.emit()

    def _present(self, frame: Frame) -> None:
        old, self.frame, self._goal = self.frame, frame, frame.iteration
        if frame.is_final and self.phase is not Phase.READY:
            self.phase = Phase.ENDED
        if not old or old.stage.scene is not frame.stage.scene:
            self.scene_changed.emit()
        if not old or old.stage is not frame.stage:
            self.stage_changed.emit()
        self.frame_changed.emit()

    # Messages

    def complain(self, text: str) -> None:
        self.announced.emit(Announcement(text))
        self.state_changed.emit()  # puts the controls back to the settings in force

    @Slot(object)
    def report_fault(self, error: BaseException) -> None:
        """An unexpected error: log it, show it, and keep the work."""
        self._give_up()
        self.complain(logged(error))
