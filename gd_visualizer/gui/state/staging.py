"""The job that turns a request into its first frame, doing again only what has changed."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from threading import RLock

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Progress, part_of
from gd_visualizer.data.edits import edited
from gd_visualizer.data.roles import assign_roles
from gd_visualizer.data.table import Table
from gd_visualizer.engine.runs.start import start_run
from gd_visualizer.gui.state.playback import SLICE_SECONDS
from gd_visualizer.gui.state.request import Request
from gd_visualizer.gui.state.scene import Frame, Scene, Stage, frame_at, scene_of, stage_of
from gd_visualizer.model.dataset import prepare
from gd_visualizer.settings import Settings

_HEAD_START_SECONDS = 0.012  # a short run then arrives whole, and its forecast does not flicker
_READING, _PREPARING = 0.8, 0.95  # where each ends on the progress bar


@dataclass(frozen=True, eq=False)
class Failure:
    """A request that could not be met, kept so that the user can mend it."""

    request: Request
    error: InputError
    table: Table | None  # if the reading itself went well


def set_stage(
    request: Request, previous: Stage | None, iteration: int, progress: Progress
) -> Iterator[Frame | Failure]:
    table = None
    try:
        if previous and previous.request.table_key == request.table_key:
            table = previous.scene.unedited
        else:
            table = request.source.read(request.settings.reading, part_of(progress, 0, _READING))
        scene = _scene_for(request, table, previous, part_of(progress, _READING, _PREPARING))
        stage = _stage_for(request, scene, previous, part_of(progress, _PREPARING, 1))
    except InputError as error:
        yield Failure(request, error, table)
    except MemoryError:
        yield Failure(request, InputError("There is not enough free memory for this table."), None)
    else:
        yield frame_at(stage, min(iteration, stage.reached), judged=iteration > 0)


def _scene_for(request: Request, table: Table, previous: Stage | None, progress: Progress) -> Scene:
    if previous and previous.request.dataset_key == request.dataset_key:
        return previous.scene
    old = previous.scene if previous else None
    earlier = old.dataset if old else None
    settings = _with_fixed_roles(table, request.settings) if request.edits else request.settings
    dataset = prepare(edited(table, request.edits), settings, progress, earlier)
    return scene_of(table, dataset, old, part_of(progress, 1, 1))


def _with_fixed_roles(table: Table, settings: Settings) -> Settings:
    """Drawn points must not change which columns are guessed to be the target and the features."""
    roles = assign_roles(table, settings.design, intercept=settings.descent.intercept)
    features = tuple(column.name for column in roles.features)
    design = replace(settings.design, target=roles.target.name, features=features)
    return replace(settings, design=design)


def _stage_for(request: Request, scene: Scene, previous: Stage | None, progress: Progress) -> Stage:
    dataset, earlier = scene.dataset, None
    if previous:
        with previous.lock:  # its job was cancelled, but may still be finishing a slice
            earlier = previous.run
    run = start_run(dataset.problem, request.settings.descent, dataset.training, progress, earlier)
    deadline = time.monotonic() + _HEAD_START_SECONDS
    while not run.is_complete and time.monotonic() < deadline:
        run.advance(SLICE_SECONDS)
        progress(1.0)
    return stage_of(request, scene, run, RLock())
