"""A run that takes no steps, because the forecast gives every iteration by a formula."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.closed_form.forecast import Forecast, forecast_of
from gd_visualizer.engine.descent.batches import FullBatch
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.descent.step import checkpoint_at, first_checkpoint
from gd_visualizer.engine.objective.problem import Problem
from gd_visualizer.engine.runs.run import MOST_CURVE_POINTS, Run, Status, Trajectory
from gd_visualizer.settings import DescentSettings

_FEW_STEPS = 2  # these cost no more to take than to jump over
_EVEN_POINTS, _EARLY_POINTS = 600, 300


class ClosedFormRun(Run):
    is_complete = True
    reached = last = 0

    def __init__(self, problem: Problem, plan: Plan, settings: DescentSettings) -> None:
        super().__init__(problem, plan, settings)
        self.blown_up_at = self._first_blow_up()
        self.reached = self.last = self.blown_up_at or plan.iterations
        if plan.until_overflow:
            end = self.overflow.nan_at if self.overflow else plan.iterations
            self.reached = self.last = min(end, plan.iterations)

    @cached_property
    def forecast(self) -> Forecast:
        return forecast_of(self.problem, self.plan)

    def advance(self, seconds: float) -> None:
        """There is nothing left to compute."""

    def theta_at(self, iteration: int) -> Floats:
        if self.plan.until_overflow and self.overflow and iteration > self.overflow.known:
            return self.overflow.theta(self.problem, iteration)
        if iteration > _FEW_STEPS:
            return self.forecast.theta(iteration)
        return checkpoint_at(
            iteration, self.plan, FullBatch(self.problem), first_checkpoint(self.plan)
        ).theta

    def trajectory(self) -> Trajectory:
        return self._trajectory

    def iterations_to_converge(self, after: int) -> float:
        """A converged iteration past `after` and near the first one; infinite if there is none."""
        ample = self.forecast.ample_iterations(self.problem)
        if self.is_unstable or not math.isfinite(ample):
            return math.inf

        def has_converged(iteration: int) -> bool:
            return self.status_of(self.theta_at(iteration)) is Status.CONVERGED

        return _first_where(has_converged, after, max(int(ample), after + 1), precision=0.01)

    @cached_property
    def _trajectory(self) -> Trajectory:
        if self.last < MOST_CURVE_POINTS:
            iterations = np.arange(self.last + 1.0)
        else:
            even = np.linspace(0, self.last, _EVEN_POINTS)
            early = np.geomspace(1, self.last, _EARLY_POINTS)
            corners = [start for start, _ in self.plan.alpha_changes if start < self.last]
            iterations = np.unique(np.concatenate((even, early, corners)).round())
        return Trajectory(iterations, *self.forecast.curve(iterations))

    def _first_blow_up(self) -> int | None:
        def is_blown_up(iteration: int) -> bool:
            return bool(self._is_blown_up(self.forecast.costs(np.array([float(iteration)])))[0])

        if not (self.plan.alpha_changes or self.is_past_limit(self.plan.alpha)):
            return None
        total = self.plan.iterations
        starts = [0, *(start for start, _ in self.plan.alpha_changes if start < total)]
        for start, end in zip(starts, [*starts[1:], total], strict=True):
            is_unstable = start < end and self.is_past_limit(self.plan.base_alpha_at(start))
            if is_unstable and is_blown_up(end):
                return _first_where(is_blown_up, start, end)
        return None


def _first_where(holds: Callable[[int], bool], after: int, last: int, precision: float = 0) -> int:
    """Bisect for the first iteration past `after` at which `holds`; `last` if there is none."""
    while last - after > max(1, precision * last):
        middle = max(math.isqrt(after * last), after + 1)
        after, last = (after, middle) if holds(middle) else (middle, last)
    return last
