"""What the window draws: a snapshot of the data, a snapshot of a run, and a frame for a moment.

Workers make them, and nothing changes them afterwards. The engine's run does change as it is
stepped, so it stays inside this module, behind a lock that refuses the GUI thread.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gd_visualizer.common.types import Floats, Progress, no_progress
from gd_visualizer.data.table import Table
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.diagnosis.verdict import Verdict
from gd_visualizer.engine.objective.problem import Metrics, Problem
from gd_visualizer.engine.runs.run import Run, Status, Trajectory
from gd_visualizer.engine.runs.start import start_run
from gd_visualizer.gui.state.plotted_rows import (
    MOST_POINTS,
    PlottedRows,
    Span,
    draw_sample,
    include_extremes,
    padded,
    widened,
)
from gd_visualizer.gui.state.request import Request
from gd_visualizer.model.dataset import Dataset
from gd_visualizer.model.fit import Fit
from gd_visualizer.settings import DescentSettings

_SLICE_SECONDS = 0.004
_HEAD_START_SECONDS = 0.012  # a short run then arrives whole, and its forecast does not flicker

Sweep = Callable[[Run, DescentSettings], list[DescentSettings]]


@dataclass(frozen=True, eq=False)
class DataSnapshot:
    unedited: Table
    dataset: Dataset
    drawn: PlottedRows  # in the data's units, with every feature of the dataset's pass
    training: PlottedRows
    validation: PlottedRows | None
    true_span: Span
    predicted_extent: Span  # of the training rows' targets and exact predictions

    @property
    def samples(self) -> list[PlottedRows]:
        return [sample for sample in (self.training, self.validation) if sample]


class _LiveRun:
    def __init__(self, run: Run) -> None:
        self._run, self._lock = run, threading.Lock()

    @contextmanager
    def locked(self) -> Iterator[Run]:
        if threading.get_ident() == threading.main_thread().ident:
            raise RuntimeError("Only a worker may use a run. The GUI thread uses snapshots.")
        with self._lock:
            yield self._run

    def advance(self, seconds: float, progress: Progress) -> tuple[int, bool]:
        """Returns how many iterations there are now, and whether that is all."""
        deadline = time.monotonic() + seconds
        while True:
            with self.locked() as run:
                if run.is_complete or time.monotonic() >= deadline:
                    return run.reached, run.is_complete
                run.advance(_SLICE_SECONDS)
                done = run.reached / max(run.last, 1)
            progress(done)  # waits for the window, and so must not hold the lock


@dataclass(frozen=True, eq=False)
class RunSnapshot:
    """A run, as far as it has been computed. Its methods that take steps are for workers only."""

    request: Request
    data: DataSnapshot
    plan: Plan
    alpha_limit: float | None
    is_unstable: bool
    last: int
    trace: Trajectory
    # At the trace's iterations, and both without the penalties, so that they can be compared.
    training_costs: Floats | None  # None with no validation rows, or where J is just this
    validation_costs: Floats | None
    outlook: Verdict | None  # how the run ends, once that is known
    ending: Floats  # the θ that views should suit: the last, if that is known and not diverged
    _live: _LiveRun
    colour: str = ""
    label: str = ""  # what tells it from the other runs
    rivals: tuple["RunSnapshot", ...] = ()  # the runs that it races, each computed to its end

    @classmethod
    def start(
        cls, request: Request, data: DataSnapshot, previous: Self | None, progress: Progress
    ) -> "RunSnapshot":
        """A new run, which takes over the steps that it has in common with `previous`."""
        dataset, descent, earlier = data.dataset, request.settings.descent, None
        if previous:
            with previous._live.locked() as run:  # its cancelled job may be finishing a slice
                earlier = run
        live = _LiveRun(start_run(dataset.problem, descent, dataset.training, progress, earlier))
        live.advance(_HEAD_START_SECONDS, lambda _: progress(1.0))
        return _snapshot_run(request, data, live)

    def grown(self, seconds: float, progress: Progress) -> "RunSnapshot":
        """The run after up to `seconds` more of stepping."""
        if self._live.advance(seconds, progress) == (self.reached, bool(self.outlook)):
            return self
        run = _snapshot_run(self.request, self.data, self._live)
        return replace(run, colour=self.colour, label=self.label, rivals=self.rivals)

    def frame_at(self, clock: int, *, judged: bool = True) -> "Frame":
        """This run and its rivals at iteration `clock`. One that ends before it waits there."""
        rivals = tuple(rival._frame_at(clock, (), judged=False) for rival in self.rivals)
        frame = self._frame_at(clock, rivals, judged=judged)
        _ = frame.predictions  # work them out here, and not on the GUI thread
        return frame

    def _frame_at(self, clock: int, rivals: tuple["Frame", ...], *, judged: bool) -> "Frame":
        dataset, descent = self.data.dataset, self.request.settings.descent
        iteration = min(clock, self.reached)
        with self._live.locked() as run:
            fit = Fit(dataset, descent, run, iteration)
            theta, status, verdict = fit.theta, fit.status, fit.verdict if judged else None
            is_needed = iteration < self.reached and (self.problem.l1 or not self.is_plain)
            next_theta = run.theta_at(iteration + 1) if is_needed else None
        metrics = self.problem.metrics(theta), dataset.validation_metrics(theta)
        return Frame(self, iteration, theta, next_theta, status, *metrics, verdict, rivals)

    def alternatives(self, sweep: Sweep) -> list[DescentSettings]:
        """The settings that a sweep compares."""
        with self._live.locked() as run:
            return sweep(run, self.request.settings.descent)

    @property
    def problem(self) -> Problem:
        return self.data.dataset.problem

    @property
    def is_plain(self) -> bool:
        """Whether each iteration is one step of plain descent on all the rows."""
        return self.plan.optimizer.name == "gd" and not self.plan.batch_size

    @property
    def reached(self) -> int:
        return int(self.trace.iterations[-1])

    @property
    def race_last(self) -> int:
        """The last iteration of the longest run."""
        return max(run.last for run in (self, *self.rivals))

    @property
    def race_reached(self) -> int:
        """The last iteration at which every run can be shown."""
        return self.race_last if self.outlook else self.reached

    @property
    def predicted_span(self) -> Span:
        extent, held = self.data.predicted_extent, self.data.validation
        return padded(*(widened(extent, held.predict(self.ending)) if held else extent))


@dataclass(frozen=True, eq=False)
class Frame:
    run: RunSnapshot
    iteration: int
    theta: Floats
    next_theta: Floats | None  # only where it is not simply θ − α∇J
    status: Status
    metrics: Metrics
    validation_metrics: Metrics | None
    verdict: Verdict | None  # left out while the run is moving
    rivals: tuple["Frame", ...] = ()  # the other ticked runs, at the same moment

    @property
    def race(self) -> tuple["Frame", ...]:
        return self, *self.rivals

    @property
    def clock(self) -> int:
        """The race's iteration, which goes on after this run has ended."""
        return max(frame.iteration for frame in self.race)

    @cached_property
    def predictions(self) -> tuple[Floats, ...]:
        """For each of the data's `samples`. Few views need a rival's."""
        return tuple(rows.predict(self.theta) for rows in self.run.data.samples)

    @property
    def dataset(self) -> Dataset:
        return self.run.data.dataset

    @property
    def samples(self) -> list[tuple[PlottedRows, Floats]]:
        """The training rows and then any validation rows, each with its predictions."""
        return list(zip(self.run.data.samples, self.predictions, strict=True))

    @property
    def fit(self) -> Fit:
        """For exports and predictions. It knows only this frame, so any thread may use it."""
        descent = self.run.request.settings.descent
        return _RecordedFit(self.dataset, descent, _RecordedRun(self), self.iteration, frame=self)

    @property
    def is_final(self) -> bool:
        return self.run.outlook is not None and self.clock == self.run.race_last


class _RecordedRun(Run):
    is_complete, reached, last = True, 0, 0

    def __init__(self, frame: Frame) -> None:
        self.problem, self.plan, self._frame = frame.run.problem, frame.run.plan, frame
        self.reached = self.last = frame.iteration

    def advance(self, seconds: float) -> None:
        """There is nothing to compute."""

    def theta_at(self, iteration: int) -> Floats:
        assert iteration == self.last
        return self._frame.theta

    def trajectory(self) -> Trajectory:
        return self._frame.run.trace

    def status_of(self, theta: Floats) -> Status:
        return self._frame.status


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class _RecordedFit(Fit):
    frame: Frame

    @cached_property
    def verdict(self) -> Verdict:
        assert self.frame.verdict, "a moving run has not been judged"
        return self.frame.verdict


def snapshot_data(
    unedited: Table,
    dataset: Dataset,
    previous: DataSnapshot | None,
    progress: Progress = no_progress,
) -> DataSnapshot:
    table, problem, held = dataset.table, dataset.problem, None
    if previous and previous.dataset.summary_cache is dataset.summary_cache:
        drawn = previous.drawn  # gathering scattered rows is most of a toggle's time
    else:
        drawn = draw_sample(table, dataset.training)
    is_same_rows = previous and previous.dataset.training is dataset.training
    if previous and is_same_rows and previous.dataset.problem.options[:2] == problem.options[:2]:
        training, held = previous.training, previous.validation  # a penalty's slider reads no row
    else:
        scaling = DescentSettings(standardize=problem.standardize, intercept=problem.intercept)
        plain = problem.variant(scaling)  # the extreme rows are those of the fit with no penalty
        training = drawn.seen_by(problem, dataset.cached_positions)
        training = include_extremes(training, table, dataset.training, plain, progress)
        if dataset.validation:
            held = draw_sample(table, dataset.validation, MOST_POINTS // 4).seen_by(problem)
            held = include_extremes(held, table, dataset.validation, plain, progress)
    true = np.concatenate([sample.target for sample in (training, held) if sample])
    heights = np.append(training.target, training.predict(problem.optimum))
    low, high = float(heights.min()), float(heights.max())
    # Descent starts by predicting zero. Show that too, unless it would squash the rest.
    if max(low, -high) < 0.5 * (high - low):
        low, high = min(low, 0.0), max(high, 0.0)
    true_span = padded(float(true.min()), float(true.max()))
    return DataSnapshot(unedited, dataset, drawn, training, held, true_span, (low, high))


def _snapshot_run(request: Request, data: DataSnapshot, live: _LiveRun) -> RunSnapshot:
    problem, held = data.dataset.problem, data.dataset.validation_summary
    with live.locked() as run:
        final = Fit(data.dataset, request.settings.descent, run, run.last)
        trace, outlook = run.trajectory(), final.verdict if run.is_complete else None
        ending = final.theta if outlook and not run.is_unstable else problem.optimum
        facts = run.plan, run.alpha_limit, run.is_unstable, run.last, trace
    is_penalized = held and (problem.l1 or problem.l2)
    training = problem.costs(trace.thetas, problem.summary) if is_penalized else None
    validation = problem.costs(trace.thetas, held) if held else None
    return RunSnapshot(request, data, *facts, training, validation, outlook, ending, live)
