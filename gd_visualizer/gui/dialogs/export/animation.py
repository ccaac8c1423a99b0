"""Photograph a run for a GIF. A worker finds each frame, and the GUI thread only draws it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtGui import QImage

from gd_visualizer.common.types import Progress
from gd_visualizer.gui.dialogs.export.figures import PANEL, image_of, provenance
from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.state.clock import iteration_at
from gd_visualizer.gui.state.events import Command
from gd_visualizer.gui.state.snapshots import Frame

_FRAMES = 50


def record(
    plots: Sequence[Plot],
    end: Frame,
    name: str,
    done: Callable[[list[QImage]], object],
    progress: Progress,
) -> Iterator[Command]:
    """The job that yields commands for the GUI thread: one to draw each frame, and then `done`.

    It goes from the start to `end`; or, if that is the start, as far as the run is known.
    """
    images: list[QImage] = []

    def draw(frame: Frame) -> None:
        for plot in plots:
            plot.draw(frame)
        images.append(image_of(plots, provenance(frame, name), PANEL))

    last = end.iteration or end.run.reached
    iterations = sorted({iteration_at(index / _FRAMES, last) for index in range(_FRAMES + 1)})
    for iteration in iterations:
        yield partial(draw, end.run.frame_at(iteration, judged=False))
    yield from (plot.redraw for plot in plots)
    yield partial(done, images)
