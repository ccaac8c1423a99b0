"""What the window shows: a scene for each dataset, and a frame for each moment of a run."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats, Progress, part_of
from gd_visualizer.data.sources import Source
from gd_visualizer.data.table import Table
from gd_visualizer.engine.problem import Metrics
from gd_visualizer.engine.run import Run
from gd_visualizer.engine.tuning import make_plan
from gd_visualizer.engine.verdict import Verdict
from gd_visualizer.gui.state.sample import MOST_POINTS, Sample, Span, density, draw_sample, padded
from gd_visualizer.model.dataset import Dataset, prepare
from gd_visualizer.model.fit import Fit
from gd_visualizer.settings import Settings


@dataclass(frozen=True)
class Request:
    """What the user has asked to see."""

    source: Source
    settings: Settings
    lesson: str = ""

    @property
    def table_key(self) -> object:
        return self.source, self.settings.reading

    @property
    def dataset_key(self) -> object:
        descent = self.settings.descent
        return self.table_key, self.settings.design, descent.standardize, descent.intercept


@dataclass(frozen=True, eq=False)
class Scene:
    dataset: Dataset
    training: Sample
    validation: Sample | None
    true_span: Span
    predicted_span: Span


@dataclass(frozen=True, eq=False)
class Stage:
    """A run that is ready to be watched."""

    request: Request
    scene: Scene
    run: Run
    curve: tuple[Floats, Floats]
    validation_costs: Floats | None  # at the curve's iterations
    outlook: Verdict  # how it will end


@dataclass(frozen=True, eq=False)
class Frame:
    stage: Stage
    fit: Fit
    metrics: Metrics
    validation_metrics: Metrics | None
    predictions: Floats
    validation_predictions: Floats | None
    density: NDArray[np.uint8] | None
    verdict: Verdict | None  # left out while the run is moving

    @property
    def iteration(self) -> int:
        return self.fit.iteration


@dataclass(frozen=True, eq=False)
class Failure:
    """A request that could not be met, kept so that the user can mend it."""

    request: Request
    message: str
    table: Table | None  # if the reading itself went well


def frame_at(stage: Stage, iteration: int, *, judged: bool = True) -> Frame:
    scene = stage.scene
    fit = Fit(scene.dataset, stage.request.settings.descent, stage.run, iteration)
    predictions = scene.training.predict(fit.theta)
    spans = scene.true_span, scene.predicted_span
    return Frame(
        stage,
        fit,
        scene.dataset.problem.metrics(fit.theta),
        scene.dataset.validation_metrics(fit.theta),
        predictions,
        scene.validation.predict(fit.theta) if scene.validation else None,
        density(scene.training.target, predictions, *spans) if scene.training.is_dense else None,
        fit.verdict if judged else None,
    )


def set_stage(
    request: Request, previous: Stage | None, iteration: int, progress: Progress
) -> Iterator[Frame | Failure]:
    """The job that meets `request`, doing again only what differs from `previous`."""
    table = None
    try:
        if previous and previous.request.table_key == request.table_key:
            table, read = previous.scene.dataset.table, 0.0
        else:
            read = 0.8  # reading's share of the progress bar
            table = request.source.read(request.settings.reading, part_of(progress, 0, read))
        if previous and previous.request.dataset_key == request.dataset_key:
            scene = previous.scene
        else:
            earlier = previous.scene.dataset if previous else None
            scene = _scene_of(prepare(table, request.settings, part_of(progress, read, 1), earlier))
        stage = _stage_of(request, scene)
    except InputError as error:
        yield Failure(request, str(error), table)
    except MemoryError:
        yield Failure(request, "There is not enough free memory for this table.", None)
    else:
        yield frame_at(stage, min(iteration, stage.run.last))


def _scene_of(dataset: Dataset) -> Scene:
    problem = dataset.problem
    training = draw_sample(dataset.training, problem)
    held = (
        draw_sample(dataset.validation, problem, MOST_POINTS // 4) if dataset.validation else None
    )
    samples = [sample for sample in (training, held) if sample]
    true = np.concatenate([sample.target for sample in samples])
    best = training.predict(problem.optimum)
    low, high = float(min(true.min(), best.min())), float(max(true.max(), best.max()))
    # Descent starts by predicting zero. Show that too, unless it would squash the rest.
    if max(low, -high) < 1.5 * (high - low):
        low, high = min(low, 0.0), max(high, 0.0)
    true_span = padded(float(true.min()), float(true.max()))
    return Scene(dataset, training, held, true_span, padded(low, high))


def _stage_of(request: Request, scene: Scene) -> Stage:
    dataset, descent = scene.dataset, request.settings.descent
    run = Run(dataset.problem, make_plan(dataset.problem, descent))
    held = dataset.validation_summary
    validation_costs = run.costs_on(held, run.curve[0]) if held else None
    outlook = Fit(dataset, descent, run, run.last).verdict
    return Stage(request, scene, run, run.curve, validation_costs, outlook)
