"""What the window shows: a scene for a dataset, a stage for a run, a frame for a moment."""

from dataclasses import dataclass
from functools import cached_property
from threading import RLock

import numpy as np

from gd_visualizer.common.types import Floats, Progress, no_progress
from gd_visualizer.data.table import Table
from gd_visualizer.engine.diagnosis.verdict import Verdict
from gd_visualizer.engine.problem.problem import Metrics
from gd_visualizer.engine.runs.run import Run, Trace
from gd_visualizer.gui.state.request import Request
from gd_visualizer.gui.state.sample import (
    MOST_POINTS,
    Sample,
    Span,
    draw_sample,
    include_extremes,
    padded,
    widened,
)
from gd_visualizer.model.dataset import Dataset
from gd_visualizer.model.fit import Fit


@dataclass(frozen=True, eq=False)
class Scene:
    unedited: Table
    dataset: Dataset
    drawn: Sample  # in the data's units, with every feature of the dataset's pass
    training: Sample
    validation: Sample | None
    true_span: Span
    predicted_extent: Span  # of the training rows' targets and exact predictions

    @property
    def samples(self) -> list[Sample]:
        return [sample for sample in (self.training, self.validation) if sample]


@dataclass(frozen=True, eq=False)
class Stage:
    """A run, as far as it has been computed. A run that grows gets new stages."""

    request: Request
    scene: Scene
    run: Run
    lock: RLock  # held while `run` is stepped or asked for an iterate
    last: int
    trace: Trace
    # At the trace's iterations, and both without the penalties, so that they can be compared.
    training_costs: Floats | None  # None with no validation rows, or where J is just this
    validation_costs: Floats | None
    outlook: Verdict | None  # how the run ends, once that is known

    @property
    def reached(self) -> int:
        return int(self.trace.iterations[-1])

    @cached_property
    def ending(self) -> Floats:
        """The θ that views should suit: the run's last, if that is known and has not diverged."""
        if not self.outlook or self.run.is_unstable:
            return self.run.problem.optimum
        with self.lock:
            return self.run.theta_at(self.last)

    @property
    def predicted_span(self) -> Span:
        extent, held = self.scene.predicted_extent, self.scene.validation
        return padded(*(widened(extent, held.predict(self.ending)) if held else extent))


@dataclass(frozen=True, eq=False)
class Frame:
    stage: Stage
    fit: Fit
    metrics: Metrics
    validation_metrics: Metrics | None
    predictions: Floats
    validation_predictions: Floats | None
    verdict: Verdict | None  # left out while the run is moving

    @property
    def iteration(self) -> int:
        return self.fit.iteration

    @property
    def samples(self) -> list[tuple[Sample, Floats]]:
        """The training rows and then any validation rows, each with its predictions."""
        scene, pairs = self.stage.scene, [(self.stage.scene.training, self.predictions)]
        if scene.validation and self.validation_predictions is not None:
            pairs.append((scene.validation, self.validation_predictions))
        return pairs

    @property
    def is_final(self) -> bool:
        return self.stage.outlook is not None and self.iteration == self.stage.last


def scene_of(
    unedited: Table, dataset: Dataset, previous: Scene | None, progress: Progress = no_progress
) -> Scene:
    table, problem, held = dataset.table, dataset.problem, None
    if previous and previous.dataset.last_pass is dataset.last_pass:
        drawn = previous.drawn  # gathering scattered rows is most of a toggle's time
    else:
        drawn = draw_sample(table, dataset.training)
    training = drawn.seen_by(problem, dataset.places_in_pass)
    training = include_extremes(training, table, dataset.training, problem, progress)
    if dataset.validation:
        held = draw_sample(table, dataset.validation, MOST_POINTS // 4).seen_by(problem)
        held = include_extremes(held, table, dataset.validation, problem, progress)
    true = np.concatenate([sample.target for sample in (training, held) if sample])
    heights = np.append(training.target, training.predict(problem.optimum))
    low, high = float(heights.min()), float(heights.max())
    # Descent starts by predicting zero. Show that too, unless it would squash the rest.
    if max(low, -high) < 0.5 * (high - low):
        low, high = min(low, 0.0), max(high, 0.0)
    true_span = padded(float(true.min()), float(true.max()))
    return Scene(unedited, dataset, drawn, training, held, true_span, (low, high))


def stage_of(request: Request, scene: Scene, run: Run, lock: RLock) -> Stage:
    dataset, held = scene.dataset, scene.dataset.validation_summary
    with lock:
        trace = run.trace()
        problem, training_costs, validation_costs = run.problem, None, None
        if held:
            validation_costs = problem.costs(trace.thetas, held)
            if problem.l1 or problem.l2:
                training_costs = problem.costs(trace.thetas, problem.summary)
        ending = Fit(dataset, request.settings.descent, run, run.last)
        outlook = ending.verdict if run.is_complete else None
        costs = training_costs, validation_costs
        return Stage(request, scene, run, lock, run.last, trace, *costs, outlook)


def frame_at(stage: Stage, iteration: int, *, judged: bool = True) -> Frame:
    scene = stage.scene
    fit = Fit(scene.dataset, stage.request.settings.descent, stage.run, iteration)
    with stage.lock:
        theta, verdict = fit.theta, fit.verdict if judged else None
    return Frame(
        stage,
        fit,
        scene.dataset.problem.metrics(theta),
        scene.dataset.validation_metrics(theta),
        scene.training.predict(theta),
        scene.validation.predict(theta) if scene.validation else None,
        verdict,
    )
