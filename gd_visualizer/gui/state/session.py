"""The one owner of the window's state. Panels and plots read it and ask it for changes."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal, Slot

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.engine.run import Status
from gd_visualizer.gui.state import playback
from gd_visualizer.gui.state.scene import Failure, Frame, Request, set_stage
from gd_visualizer.gui.state.worker import Worker
from gd_visualizer.model.fit import Fit
from gd_visualizer.settings import AUTO, DescentSettings, DesignSettings, Settings

log = logging.getLogger("gd_visualizer")


class Phase(Enum):
    READY = auto()
    RUNNING = auto()
    PAUSED = auto()
    ENDED = auto()


@dataclass(frozen=True)
class Message:
    text: str
    tone: Literal["error", "warning", "success"] = "error"
    action: tuple[str, Callable[[], None]] | None = None  # a button's label, and what it does


class Session(QObject):
    scene_changed = Signal()  # other data, or other features
    stage_changed = Signal()  # another run; follows every change of scene
    frame_changed = Signal()  # another iteration; follows every change of stage
    state_changed = Signal()  # the settings, the phase, or whether work is pending
    progressed = Signal(float)
    failed = Signal(object)  # a Failure
    announced = Signal(object)  # a Message, or None to clear it

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.request: Request | None = None  # runs ahead of the frame's while work is pending
        self.frame: Frame | None = None
        self.phase = Phase.READY
        self.speed = 1.0
        self._pending: Request | None = None
        self._when_ready: Callable[[], None] | None = None
        self._goal = 0  # the iteration last asked for, which the frame may not have reached yet
        self._loader, self._runner = Worker(self), Worker(self)
        self._loader.produced.connect(self._on_staged)
        self._loader.progressed.connect(self.progressed)
        self._runner.produced.connect(self._on_frame)
        for worker in (self._loader, self._runner):
            worker.failed.connect(self.report_fault)

    def shut_down(self) -> None:
        self._runner.shut_down()
        self._loader.shut_down()

    @property
    def settings(self) -> Settings:
        return self.request.settings if self.request else Settings()

    @property
    def is_busy(self) -> bool:
        return self._pending is not None

    @property
    def is_settled(self) -> bool:
        """Whether the screen has caught up with everything that was asked."""
        return self._loader.is_idle and self._runner.is_idle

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
        if not self.frame or self.phase is not Phase.ENDED:
            return self.request is not None
        at, run = self.frame.iteration, self.frame.stage.run
        return at < run.last or (at < MAX_ITERATIONS and not run.is_unstable)

    # Data and settings

    def open(self, request: Request, *, start: bool = False) -> None:
        self._pending, self._when_ready = None, self.play if start else None
        self._ask(request)

    def change(self, group: str, **changes: Any) -> None:
        """Change settings in the group "reading", "design" or "descent"."""
        try:
            changed = replace(getattr(self.settings, group), **changes)
        except InputError as error:
            self.complain(str(error))
        else:
            self.apply(replace(self.settings, **{group: changed}))

    def apply(self, settings: Settings) -> None:
        if self.request and settings != self.settings:
            self._when_ready = None
            self._ask(replace(self.request, settings=settings))

    def use(self, design: DesignSettings) -> None:
        self.apply(replace(self.settings, design=design))

    def run_with(self, descent: DescentSettings) -> None:
        self.apply(replace(self.settings, descent=descent))
        self.play()

    def cancel(self) -> None:
        """Give up the pending work, and go back to what is on screen."""
        self._loader.cancel()
        self._pending = self._when_ready = None
        self.request = self.frame.stage.request if self.frame else None
        if self.phase is not Phase.READY:
            self._show(self._goal, Phase.PAUSED if self.phase is Phase.RUNNING else self.phase)
        self.state_changed.emit()

    def _ask(self, request: Request, iteration: int = 0) -> None:
        self._runner.cancel()
        self.phase = Phase.PAUSED if self.phase is Phase.RUNNING else self.phase
        self.request = request
        self.announced.emit(None)
        # Work under way is left to finish, so that a drag redraws steadily instead of starving.
        if self._pending is None:
            self._pending = request
            previous = self.frame.stage if self.frame else None
            self._loader.submit(partial(set_stage, request, previous, iteration))
        self.state_changed.emit()

    @Slot(object)
    def _on_staged(self, outcome: Frame | Failure) -> None:
        met, self._pending = self._pending, None
        if isinstance(outcome, Frame):
            is_new_scene = not self.frame or self.frame.stage.scene is not outcome.stage.scene
            self.frame, self._goal = outcome, outcome.iteration
            self.phase = Phase.PAUSED if outcome.iteration else Phase.READY
            if is_new_scene:
                self.scene_changed.emit()
            self.stage_changed.emit()
            self.frame_changed.emit()
        if self.request and self.request is not met:
            self._ask(self.request)
        elif isinstance(outcome, Failure):
            self.cancel()
            self.failed.emit(outcome)
        else:
            then, self._when_ready = self._when_ready, None
            self.state_changed.emit()
            if then:
                then()

    # Running

    def play(self) -> None:
        """Run, resume, or continue past the end for as many iterations again."""
        if frame := self._frame_to_advance(self.play, more=self._goal):
            self.phase = Phase.RUNNING
            self._runner.submit(partial(playback.play, frame.stage, self._goal, self.speed))
            self.state_changed.emit()

    def step(self) -> None:
        if self._frame_to_advance(self.step, more=1):
            self.seek(self._goal + 1)

    def step_back(self) -> None:
        self.seek(self._goal - 1)

    def seek(self, iteration: int) -> None:
        if self.frame:
            last = self.frame.stage.run.last
            self._show(
                min(max(iteration, 0), last), Phase.PAUSED if iteration < last else Phase.ENDED
            )

    def pause(self) -> None:
        if self.phase is Phase.RUNNING:
            self._show(self._goal, Phase.PAUSED)

    def stop(self) -> None:
        if self.phase in (Phase.RUNNING, Phase.PAUSED):
            self._show(self._goal, Phase.ENDED)

    def reset(self) -> None:
        self._show(0, Phase.READY)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self.phase is Phase.RUNNING:
            self.play()
        self.state_changed.emit()

    def _frame_to_advance(self, retry: Callable[[], None], more: int) -> Frame | None:
        """The frame to go on from; or None, with `retry` set to be called once there is one."""
        if self.is_busy:
            self._when_ready = retry
            return None
        if not (self.frame and self.request and self.can_advance):
            return None
        plan = self.frame.stage.run.plan
        if self.phase is not Phase.ENDED or self._goal < plan.iterations:
            return self.frame
        # Automatic α depends on the count, so a longer run must keep what this one used.
        longer = replace(
            self.settings.descent,
            iterations=min(plan.iterations + max(more, 1), MAX_ITERATIONS),
            alpha=plan.alpha,
            optimizer=plan.optimizer.name,
            momentum=plan.beta if plan.optimizer.has_beta else AUTO,
        )
        self._when_ready = retry
        settings = replace(self.settings, descent=longer)
        self._ask(replace(self.request, settings=settings), self._goal)
        return None

    def _show(self, iteration: int, phase: Phase) -> None:
        self._when_ready = None
        if self.frame and not self.is_busy:
            self._goal, self.phase = iteration, phase
            self._runner.submit(partial(playback.show, self.frame.stage, iteration))
            self.state_changed.emit()

    @Slot(object)
    def _on_frame(self, frame: Frame) -> None:
        self.frame, self._goal = frame, frame.iteration
        if self.phase is Phase.RUNNING and frame.verdict:
            self.phase = Phase.ENDED
        self.frame_changed.emit()
        if frame.verdict:
            self.state_changed.emit()

    # Messages

    def complain(self, text: str) -> None:
        self.announced.emit(Message(text))
        self.state_changed.emit()  # puts the controls back to the settings in force

    @Slot(object)
    def report_fault(self, error: BaseException) -> None:
        """An unexpected error: log it, show it, and keep the work."""
        log.error("Unexpected error", exc_info=error)
        self._runner.cancel()
        self._loader.cancel()
        self._pending = self._when_ready = None
        self.request = self.frame.stage.request if self.frame else None
        self.phase = Phase.PAUSED if self.phase is Phase.RUNNING else self.phase
        files = [h.baseFilename for h in log.handlers if isinstance(h, logging.FileHandler)]
        where = f" The details are in {files[0]}." if files else ""
        self.complain(
            f"Something went wrong ({type(error).__name__}: {error}). Your work is kept.{where}"
        )
