"""One run of descent: where it ends, and θ and the cost at any iteration on the way."""

import math
from collections.abc import Callable
from enum import StrEnum
from functools import cached_property

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.descent import Plan, descend
from gd_visualizer.engine.forecast import Forecast, alpha_limit
from gd_visualizer.engine.problem import TOLERANCE, Problem
from gd_visualizer.engine.summary import Summary

_FEW_STEPS = 12  # these cost no more to take than to jump over
_BLOW_UP = 1e6  # times the starting cost
_CURVE_POINTS = 600


class Status(StrEnum):
    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    DIVERGED = "diverged"


class Run:
    def __init__(self, problem: Problem, plan: Plan) -> None:
        self.problem = problem
        self.plan = plan
        self.forecast = Forecast(problem, plan.alpha, plan.beta)
        self.alpha_limit = alpha_limit(problem, plan.beta)
        # The margin keeps an α of exactly 2/λmax, which swings for ever, on the stable side.
        self.is_unstable = plan.alpha > self.alpha_limit * (1 + 1e-14)

    @cached_property
    def last(self) -> int:
        """The final iteration: the planned one, unless the cost blows up before it."""
        if not self.is_unstable:
            return self.plan.iterations
        ceiling = _BLOW_UP * self._cost_at(0)
        return first_where(lambda k: not self._cost_at(k) <= ceiling, 0, self.plan.iterations)

    def theta_at(self, iteration: int) -> Floats:
        if iteration <= _FEW_STEPS:
            return descend(self.problem, self.plan, iteration)
        return self.forecast.theta(iteration)

    def status_of(self, theta: Floats) -> Status:
        if self.is_unstable:
            return Status.DIVERGED
        return Status.CONVERGED if self.problem.distance(theta) <= TOLERANCE else Status.UNFINISHED

    def iterations_to_converge(self, after: int) -> float:
        """A converged iteration past `after` and near the first one; infinite if there is none."""
        ample = self.forecast.ample_iterations()
        if self.is_unstable or not math.isfinite(ample):
            return math.inf
        return first_where(
            lambda k: self.status_of(self.theta_at(k)) is Status.CONVERGED,
            after,
            max(int(ample), after + 1),
            precision=0.01,
        )

    @cached_property
    def curve(self) -> tuple[Floats, Floats]:
        """Iterations and their costs, dense enough to draw on a linear or a log axis."""
        if self.last <= 2 * _CURVE_POINTS:
            iterations = np.arange(self.last + 1.0)
        else:
            even = np.linspace(0, self.last, _CURVE_POINTS)
            early = np.geomspace(1, self.last, _CURVE_POINTS // 2)
            iterations = np.unique(np.concatenate((even, early)).round())
        return iterations, self.forecast.costs(iterations)

    @np.errstate(all="ignore")
    def costs_on(self, rows: Summary, iterations: Floats) -> Floats:
        """The cost on other rows than the training ones."""
        matrix, target = self.problem.squares_of(rows)
        residuals = self.forecast.theta(iterations) @ matrix.T - target
        return np.asarray(0.5 * np.vecdot(residuals, residuals))

    def _cost_at(self, iteration: int) -> float:
        return float(self.forecast.costs(np.array([float(iteration)]))[0])


def first_where(holds: Callable[[int], bool], after: int, last: int, precision: float = 0) -> int:
    """Bisect for the first iteration past `after` at which `holds`; `last` if there is none."""
    while last - after > max(1, precision * last):
        middle = max(math.isqrt(after * last), after + 1)
        after, last = (after, middle) if holds(middle) else (middle, last)
    return last
