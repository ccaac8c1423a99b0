"""A run with no closed form, which takes its steps a slice of time at a time."""

import math
from collections.abc import Iterator
from functools import cached_property
from time import perf_counter

import numpy as np

from gd_visualizer.common.types import Floats, no_progress
from gd_visualizer.engine.automatic.mini_batch import safe_alpha
from gd_visualizer.engine.descent.batches import Batches, FullBatch
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.descent.step import Checkpoint, checkpoint_at, descend, first_checkpoint
from gd_visualizer.engine.diagnosis.noise_floor import FIRST_CHECK, is_stalled
from gd_visualizer.engine.objective.problem import TOLERANCE, Problem
from gd_visualizer.engine.runs.history import History
from gd_visualizer.engine.runs.run import Run, Trajectory
from gd_visualizer.settings import DescentSettings

_MOST_AT_ONCE = 128  # iterations whose costs are found together


class SteppedRun(Run):
    """Where it ends depends on the plan alone, never on how its time was sliced."""

    def __init__(
        self, problem: Problem, plan: Plan, settings: DescentSettings, batches: Batches | FullBatch
    ) -> None:
        super().__init__(problem, plan, settings)
        self._batches = batches
        self._history = History(first_checkpoint(plan), problem.cost(plan.start))
        self._steps: Iterator[Checkpoint | None] | None = None
        self._has_settled = False
        self._trajectory: Trajectory | None = None
        # Aim well inside the tolerance, so that small coefficients are right too. An adaptive
        # optimizer stops at once, because it may leap away again.
        self._aim = TOLERANCE if plan.optimizer.is_adaptive else TOLERANCE / 100

    def take_over(self, previous: "SteppedRun") -> None:
        """Start with as much of `previous`, a run on the same problem, as this one would repeat."""
        shared = min(self.plan.shared_iterations(previous.plan), previous.reached)
        if shared > 0:
            state = previous._checkpoint_at(shared)
            cost = self.problem.cost(state.theta)
            self._history = previous._history.until(state, cost)
            self.has_blown_up = bool(self._is_blown_up(cost))
            self._has_settled = bool(self.plan.cap) and self._settles()

    @property
    def reached(self) -> int:
        return self._history.latest.iteration

    @property
    def is_complete(self) -> bool:
        return self.has_blown_up or self._has_settled or self.reached >= self._most

    @property
    def last(self) -> int:
        if self.is_complete:
            return self.reached
        return min(max(self.plan.iterations, _next_check(self.reached)), self._most)

    @cached_property
    def safe_alpha(self) -> float:
        if not isinstance(batches := self._batches, Batches):
            return super().safe_alpha
        return safe_alpha(batches, self.plan, batches.largest_square(no_progress))

    @np.errstate(all="ignore")  # a diverging run may overflow, and is reported as such
    def advance(self, seconds: float) -> None:
        deadline, is_due = perf_counter() + seconds, False
        while not (self.is_complete or is_due):
            steps = self._steps or descend(self.plan, self._batches, self._history.latest)
            self._steps = None  # if this is interrupted, start again from the last record
            wanted = min(_MOST_AT_ONCE, min(_next_check(self.reached), self._most) - self.reached)
            fresh: list[Checkpoint] = []
            while len(fresh) < wanted and not is_due:
                if state := next(steps):
                    fresh.append(state)
                is_due = perf_counter() >= deadline
            if fresh:
                self._record(fresh)
            self._steps = None if self.is_complete else steps

    def theta_at(self, iteration: int) -> Floats:
        return self._checkpoint_at(iteration).theta.copy()

    def trajectory(self) -> Trajectory:
        if self._trajectory is None or self._trajectory.iterations[-1] != self.reached:
            self._trajectory = self._history.trajectory()
        return self._trajectory

    @property
    def _most(self) -> int:
        return self.plan.cap or self.plan.iterations

    def _checkpoint_at(self, iteration: int) -> Checkpoint:
        return checkpoint_at(
            iteration, self.plan, self._batches, self._history.checkpoint_before(iteration)
        )

    def _record(self, states: list[Checkpoint]) -> None:
        thetas = np.array([state.theta for state in states])
        costs = self.problem.costs(thetas)
        is_blown_up = self._is_blown_up(costs)
        has_arrived = self.problem.distances(thetas) <= self._aim if self.plan.cap else False
        ends = is_blown_up | has_arrived
        final = int(np.argmax(ends)) if ends.any() else len(states) - 1
        for state, cost in zip(states, costs[: final + 1].tolist(), strict=False):
            self._history.add(state, cost)
        self.has_blown_up = bool(is_blown_up[final])
        is_check = bool(self.plan.cap) and self.reached == _next_check(self.reached - 1)
        self._has_settled = bool(ends[final]) or (is_check and self._settles())

    def _settles(self) -> bool:
        """Converged, though rounding may keep it from its aim, or stuck at a noise floor."""
        if self.problem.distance(self._history.latest.theta) <= TOLERANCE:
            return True
        plan = self.plan
        # Stationary steps have no floor, and a falling α goes on lowering it.
        can_stall = not plan.is_stationary and plan.schedule == "constant"
        is_telling = can_stall and self.reached >= max(4 * plan.last_change, plan.iterations)
        return is_telling and is_stalled(self.problem, self.trajectory(), self.reached)


def _next_check(iteration: int) -> int:
    """16, 24, 32, 48, 64, 96…: where a run that ends by itself looks back."""
    if iteration < FIRST_CHECK:
        return FIRST_CHECK
    gap = 1 << (int(math.log2(iteration)) - 1)
    return (iteration // gap + 1) * gap
