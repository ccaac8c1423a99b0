"""One run of descent: where it ends, and θ and the cost at any iteration on the way."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from gd_visualizer.common.types import Floats, Mask, Progress, no_progress
from gd_visualizer.engine.closed_form.forecast import alpha_limit, has_closed_form
from gd_visualizer.engine.closed_form.overflow import Overflow, forecast_overflow
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.objective.problem import TOLERANCE, Problem
from gd_visualizer.settings import DescentSettings

MOST_CURVE_POINTS = 1500
_BLOW_UP = 1e6  # times the starting cost
_SLICE_SECONDS = 0.003


class Status(StrEnum):
    CONVERGED = "converged"
    UNFINISHED = "unfinished"
    DIVERGED = "diverged"


@dataclass(frozen=True, eq=False)
class Trajectory:
    """The cost and θ at every iteration of a short run, or at enough to draw a long one."""

    iterations: Floats
    costs: Floats
    _find_thetas: Callable[[], Floats]

    @cached_property
    def thetas(self) -> Floats:
        return self._find_thetas()


class Run(ABC):
    blown_up_at: int | None = None  # the iteration, once it has been seen

    def __init__(self, problem: Problem, plan: Plan, settings: DescentSettings) -> None:
        self.problem, self.plan, self.settings = problem, plan, settings
        # With l1, the weights that rest at zero take the steepest directions out of play.
        self.alpha_limit = alpha_limit(problem, plan) if has_closed_form(problem, plan) else None

    @property
    @abstractmethod
    def reached(self) -> int:
        """The iterations computed so far."""

    @property
    @abstractmethod
    def is_complete(self) -> bool: ...

    @property
    @abstractmethod
    def last(self) -> int:
        """The final iteration. Until the run is complete, the one expected."""

    @abstractmethod
    def advance(self, seconds: float) -> None:
        """Compute for about this long."""

    @abstractmethod
    def theta_at(self, iteration: int) -> Floats:
        """θ at any iteration up to `reached`."""

    @abstractmethod
    def trajectory(self) -> Trajectory:
        """The run as far as `reached`."""

    def finish(self, progress: Progress = no_progress) -> "Run":
        while not self.is_complete:
            progress(self.reached / self.last)
            self.advance(_SLICE_SECONDS)
        return self

    @property
    def updates_per_epoch(self) -> int:
        rows = self.problem.summary.rows
        return -(-rows // (self.plan.batch_size or rows))

    @property
    def has_blown_up(self) -> bool:
        return self.blown_up_at is not None

    @cached_property
    def overflow(self) -> Overflow | None:
        """Where a plain loop overflows, if the run diverges and that can be foretold."""
        plan = self.plan
        is_lost = self.is_past_limit(plan.base_alpha_at(plan.last_change))
        return forecast_overflow(self.problem, plan) if is_lost else None

    @property
    def is_unstable(self) -> bool:
        """Whether the run is known to diverge."""
        return self.has_blown_up or self._ends_past_limit

    @cached_property
    def _ends_past_limit(self) -> bool:
        """Only the final α counts, and a θ that is already at the optimum stays there."""
        alpha = self.plan.base_alpha_at(max(self.plan.iterations - 1, 0))
        is_past = self.is_past_limit(alpha)
        return is_past and self.problem.distance(self.theta_at(self.last)) > TOLERANCE

    def is_past_limit(self, alpha: float) -> bool:
        # The margin keeps an α of exactly 2/λmax, which swings for ever, on the stable side.
        return self.alpha_limit is not None and alpha > self.alpha_limit * (1 + 1e-14)

    def status_of(self, theta: Floats) -> Status:
        if self.is_unstable:
            return Status.DIVERGED
        return Status.CONVERGED if self.problem.distance(theta) <= TOLERANCE else Status.UNFINISHED

    @cached_property
    def starting_cost(self) -> float:
        """The cost at the start or at θ = 0, whichever is larger, so that it is rarely zero."""
        start = self.plan.start
        return max(self.problem.cost(start), self.problem.cost(np.zeros_like(start)))

    def _is_blown_up(self, costs: Floats | float) -> Mask:
        return ~np.less_equal(costs, _BLOW_UP * self.starting_cost)  # NaN counts too
