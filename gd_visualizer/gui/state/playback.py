"""Pace a run so that it can be watched: the engine alone would finish within a frame."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

from gd_visualizer.common.types import Progress
from gd_visualizer.gui.state.scene import Frame, Stage, frame_at, stage_of

SPEEDS = {"¼×": 0.25, "½×": 0.5, "1×": 1.0, "2×": 2.0, "4×": 4.0, "Instant": math.inf}

SLICE_SECONDS = 0.004

_SECONDS = 5.0
_PLAYING_SECONDS = 0.004  # of stepping between frames
_LOOKING_SECONDS = 3.0
_SLOWEST_STEP_SECONDS = 0.25
# Time runs evenly over about this many steps and logarithmically after, where less happens.
_EVEN_STEPS = 15


def share_of(iteration: float, last: int) -> float:
    """How far through the viewing `iteration` comes, from 0 to 1."""
    return math.log1p(iteration / _EVEN_STEPS) / math.log1p(last / _EVEN_STEPS) if last else 1.0


def iteration_at(share: float, last: int) -> int:
    if share >= 1:
        return last
    return round(_EVEN_STEPS * math.expm1(share * math.log1p(last / _EVEN_STEPS)))


def play(stage: Stage, start: int, speed: float, progress: Progress) -> Iterator[Frame]:
    """The job that shows the run from iteration `start` to its end."""
    shown, share, ticked = start, share_of(start, stage.last), time.monotonic()
    while True:
        paced_for = stage.last
        stage = _grown(stage, _PLAYING_SECONDS, progress)
        seconds = min(_SECONDS, _SLOWEST_STEP_SECONDS * stage.last) / speed
        elapsed, ticked = time.monotonic() - ticked, time.monotonic()
        if stage.last != paced_for:
            share = share_of(shown, stage.last)
        share = share + elapsed / seconds if seconds else 1.0
        iteration = min(iteration_at(share, stage.last), stage.reached)
        if stage.outlook and iteration == stage.last:
            break
        if iteration > shown:
            yield frame_at(stage, shown := iteration, judged=False)
        elif stage.outlook:
            progress(share)  # lets a pause through
            time.sleep(0.004)
    yield frame_at(stage, stage.last)


def show(stage: Stage, iteration: int, progress: Progress) -> Iterator[Frame]:
    """The job that shows one iteration, or the last one if the run ends before it."""
    while stage.reached < iteration and not stage.outlook:
        stage = _grown(stage, _PLAYING_SECONDS, progress)
        if stage.reached < iteration and not stage.outlook:
            yield frame_at(stage, stage.reached, judged=False)
    yield (frame := frame_at(stage, min(iteration, stage.reached)))
    yield from look_ahead(frame, progress)


def look_ahead(frame: Frame, progress: Progress) -> Iterator[Frame]:
    """The job that extends the forecast of a run with no closed form, for a little while."""
    deadline = time.monotonic() + _LOOKING_SECONDS
    while not frame.stage.outlook and time.monotonic() < deadline:
        yield (frame := replace(frame, stage=_grown(frame.stage, 0.1, progress)))


def _grown(stage: Stage, seconds: float, progress: Progress) -> Stage:
    run, deadline = stage.run, time.monotonic() + seconds
    while not run.is_complete and time.monotonic() < deadline:
        progress(run.reached / run.last)
        with stage.lock:
            run.advance(SLICE_SECONDS)
    is_same = run.reached == stage.reached and run.is_complete == bool(stage.outlook)
    return stage if is_same else stage_of(stage.request, stage.scene, run, stage.lock)
