"""Pace a run so that it can be watched: the engine alone would finish within a frame."""

import math
import time
from collections.abc import Iterator

from gd_visualizer.common.types import Progress
from gd_visualizer.gui.state.scene import Frame, Stage, frame_at

SPEEDS = {"¼×": 0.25, "½×": 0.5, "1×": 1.0, "2×": 2.0, "4×": 4.0, "Instant": math.inf}

_SECONDS = 5.0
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
    last = stage.run.last
    seconds = min(_SECONDS, _SLOWEST_STEP_SECONDS * last) / speed
    shown, began = start, time.monotonic()
    while seconds:
        share = share_of(start, last) + (time.monotonic() - began) / seconds
        iteration = iteration_at(share, last)
        if iteration >= last:
            break
        if iteration > shown:
            yield frame_at(stage, shown := iteration, judged=False)
        else:
            progress(share)  # lets a pause through
            time.sleep(0.004)
    yield frame_at(stage, last)


def show(stage: Stage, iteration: int, progress: Progress) -> Iterator[Frame]:
    """The job that shows one iteration."""
    yield frame_at(stage, iteration)
