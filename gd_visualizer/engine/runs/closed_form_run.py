"""A run of steady steps on a smooth cost, which the forecast gives whole."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.closed_form.forecast import Forecast, forecast_of
from gd_visualizer.engine.descent.batches import FullBatch
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.descent.step import first_state, state_at
from gd_visualizer.engine.problem.problem import Problem
from gd_visualizer.engine.runs.run import MOST_TRACE_POINTS, Run, Status, Trace
from gd_visualizer.settings import DescentSettings

_FEW_STEPS = 2  # these cost no more to take than to jump over
_EVEN_POINTS, _EARLY_POINTS = 600, 300


class ExactRun(Run):
    is_exact = True

    def __init__(self, problem: Problem, plan: Plan, settings: DescentSettings) -> None:
        super().__init__(problem, plan, settings)
        self._blow_up = self._first_blow_up()

    @cached_property
    def forecast(self) -> Forecast:
        return forecast_of(self.problem, self.plan)

    @property
    def reached(self) -> int:
        return self.last

    @property
    def is_complete(self) -> bool:
        return True

    @property
    def last(self) -> int:
        return self._blow_up or self.plan.iterations

    @property
    def has_blown_up(self) -> bool:
        return self._blow_up is not None

    def advance(self, seconds: float) -> None:
        """There is nothing left to compute."""

    def theta_at(self, iteration: int) -> Floats:
        if iteration > _FEW_STEPS:
            return self.forecast.theta(iteration)
        return state_at(iteration, self.plan, FullBatch(self.problem), first_state(self.plan)).theta

    def trace(self) -> Trace:
        return self._trace

    def iterations_to_converge(self, after: int) -> float:
        """A converged iteration past `after` and near the first one; infinite if there is none."""
        ample = self.forecast.ample_iterations()
        if self.is_unstable or not math.isfinite(ample):
            return math.inf
        return _first_where(
            lambda k: self.status_of(self.theta_at(k)) is Status.CONVERGED,
            after,
            max(int(ample), after + 1),
            precision=0.01,
        )

    @cached_property
    def _trace(self) -> Trace:
        if self.last < MOST_TRACE_POINTS:
            iterations = np.arange(self.last + 1.0)
        else:
            even = np.linspace(0, self.last, _EVEN_POINTS)
            early = np.geomspace(1, self.last, _EARLY_POINTS)
            corners = [start for start, _ in self.plan.alpha_changes if start < self.last]
            iterations = np.unique(np.concatenate((even, early, corners)).round())
        return Trace(iterations, *self.forecast.curve(iterations))

    def _first_blow_up(self) -> int | None:
        def is_blown_up(iteration: int) -> bool:
            return not self.forecast.costs(np.array([float(iteration)]))[0] <= self._ceiling

        if not (self.plan.alpha_changes or self.is_past_limit(self.plan.alpha)):
            return None
        total = self.plan.iterations
        starts = [0, *(start for start, _ in self.plan.alpha_changes if start < total)]
        for start, end in zip(starts, [*starts[1:], total], strict=True):
            is_wild = start < end and self.is_past_limit(self.plan.base_alpha_at(start))
            if is_wild and is_blown_up(end):
                return _first_where(is_blown_up, start, end)
        return None


def _first_where(holds: Callable[[int], bool], after: int, last: int, precision: float = 0) -> int:
    """Bisect for the first iteration past `after` at which `holds`; `last` if there is none."""
    while last - after > max(1, precision * last):
        middle = max(math.isqrt(after * last), after + 1)
        after, last = (after, middle) if holds(middle) else (middle, last)
    return last
