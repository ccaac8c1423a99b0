"""The jobs that move a run: play it, show one moment, and extend its forecast."""

import time
from collections.abc import Iterator
from dataclasses import replace

from gd_visualizer.common.types import Progress
from gd_visualizer.gui.state.clock import Clock
from gd_visualizer.gui.state.snapshots import Frame, RunSnapshot

_PLAYING_SECONDS = 0.004  # of stepping between frames
_LOOKING_SECONDS = 3.0


def play(run: RunSnapshot, start: float, speed: float, progress: Progress) -> Iterator[Frame]:
    """The job that shows the run from the moment `start` to its end."""
    shown, clock = start, Clock(start, speed)
    while True:
        run = run.grown(_PLAYING_SECONDS, progress)
        moment = run.on_path(clock.tick(run.race_last, run.race_reached, run.race_per_epoch))
        if run.outlook and moment >= run.race_last:
            break
        if moment > shown:
            yield run.frame_at(shown := moment, judged=False)
        elif run.outlook:
            progress(shown / run.race_last)  # lets a pause through
            time.sleep(0.004)
    yield run.frame_at(run.race_last)


def show(run: RunSnapshot, moment: float, progress: Progress) -> Iterator[Frame]:
    """The job that shows one moment, or the last one if the run ends before it."""
    while run.race_reached < moment and not run.outlook:
        run = run.grown(_PLAYING_SECONDS, progress)
        if run.race_reached < moment and not run.outlook:
            yield run.frame_at(run.race_reached, judged=False)
    moment = min(moment, run.race_reached)
    run.approach(moment, progress)
    yield (frame := run.frame_at(moment))
    yield from look_ahead(frame, progress)


def look_ahead(frame: Frame, progress: Progress) -> Iterator[Frame]:
    """The job that extends the forecast of a run with no closed form, for a little while."""
    if not frame.run.outlook:
        yield frame  # the window paints it first, with the GIL to itself
    deadline = time.monotonic() + _LOOKING_SECONDS
    while not frame.run.outlook and time.monotonic() < deadline:
        yield (frame := replace(frame, run=frame.run.grown(0.1, progress)))
