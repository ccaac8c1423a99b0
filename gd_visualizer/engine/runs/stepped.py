"""A run with no closed form, which takes its steps in short slices of time, and its history."""

import copy
import math
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, partial
from time import perf_counter
from typing import Self

import numpy as np

from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.common.types import Floats, no_progress
from gd_visualizer.engine.automatic.mini_batch import safe_alpha
from gd_visualizer.engine.descent.batches import Batches, MiniBatches
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.descent.step import Checkpoint, checkpoint_at, descend, first_checkpoint
from gd_visualizer.engine.diagnosis.noise_floor import FIRST_CHECK, is_stalled
from gd_visualizer.engine.objective.problem import TOLERANCE, Problem
from gd_visualizer.engine.runs.run import MOST_CURVE_POINTS, Run, Trajectory
from gd_visualizer.settings import DescentSettings

_MOST_AT_ONCE = 128  # iterations whose costs are found together
_CHECKPOINT_BYTES = 120_000_000
_CHECKPOINT_OVERHEAD = 200  # bytes of Python's own for each
_EVEN_BUCKETS, _EARLY_BUCKETS = 330, 220


class SteppedRun(Run):
    """Where it ends depends on the plan alone, never on how its time was sliced."""

    def __init__(
        self, problem: Problem, plan: Plan, settings: DescentSettings, batches: Batches
    ) -> None:
        super().__init__(problem, plan, settings)
        self.batches = batches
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
        if not self.plan.until_overflow:
            shared = min(shared, previous.blown_up_at or shared)
        if shared > 0:
            state = previous.checkpoint_at(shared)
            cost = self.problem.cost(state.theta)
            self._history = previous._history.until(state, cost)
            if previous.blown_up_at and previous.blown_up_at <= shared:
                self.blown_up_at = previous.blown_up_at
            self._has_settled = bool(self.plan.cap) and self._settles()

    @property
    def reached(self) -> int:
        return self._history.latest.iteration

    @property
    def is_complete(self) -> bool:
        is_lost = self.has_blown_up
        if is_lost and self.plan.until_overflow:
            is_lost = bool(np.isnan(self._history.latest.theta).any())
        return is_lost or self._has_settled or self.reached >= self._most

    @property
    def last(self) -> int:
        if self.is_complete:
            return self.reached
        return min(max(self.plan.iterations, _next_check(self.reached)), self._most)

    @cached_property
    def safe_alpha(self) -> float:
        """An α at which these mini-batches are sure to be stable."""
        assert isinstance(self.batches, MiniBatches)
        return safe_alpha(self.batches, self.plan, self.batches.largest_square(no_progress))

    @np.errstate(all="ignore")  # a diverging run may overflow, and is reported as such
    def advance(self, seconds: float) -> None:
        deadline, is_due = perf_counter() + seconds, False
        while not (self.is_complete or is_due):
            steps = self._steps or descend(self.plan, self.batches, self._history.latest)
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
        return self.checkpoint_at(iteration).theta.copy()

    def trajectory(self) -> Trajectory:
        if self._trajectory is None or self._trajectory.iterations[-1] != self.reached:
            self._trajectory = self._history.trajectory()
        return self._trajectory

    @property
    def _most(self) -> int:
        return self.plan.cap or self.plan.iterations

    def checkpoint_at(self, iteration: int) -> Checkpoint:
        return checkpoint_at(
            iteration, self.plan, self.batches, self._history.checkpoint_before(iteration)
        )

    def _record(self, states: list[Checkpoint]) -> None:
        thetas = np.array([state.theta for state in states])
        costs = self.problem.costs(thetas)
        is_blown_up = self._is_blown_up(costs)
        has_arrived = self.problem.distances(thetas) <= self._aim if self.plan.cap else False
        is_lost = np.isnan(thetas).any(axis=1) if self.plan.until_overflow else is_blown_up
        ends = is_lost | has_arrived
        final = int(np.argmax(ends)) if ends.any() else len(states) - 1
        for state, cost in zip(states, costs[: final + 1].tolist(), strict=False):
            self._history.add(state, cost)
        if not self.has_blown_up and is_blown_up[: final + 1].any():
            self.blown_up_at = states[int(np.argmax(is_blown_up))].iteration
        is_check = bool(self.plan.cap) and self.reached == _next_check(self.reached - 1)
        self._has_settled = bool(ends[final]) or (is_check and self._settles())

    def _settles(self) -> bool:
        """Whether the run has converged, or now only bounces around the optimum."""
        if self.problem.distance(self._history.latest.theta) <= TOLERANCE:
            return True
        plan = self.plan
        # Stationary steps have no floor, and a falling α goes on lowering it.
        can_stall = not plan.is_stationary and plan.schedule == "constant"
        is_telling = can_stall and self.reached >= max(4 * plan.last_change, plan.iterations)
        return is_telling and is_stalled(self.problem, self.trajectory(), self.reached)


class History:
    """Checkpoints to replay from, and points to draw. None is changed, so copies can share them."""

    def __init__(self, first: Checkpoint, cost: float) -> None:
        self.latest = first
        self._kept_at, self._kept = [0], [np.array((first.theta, *first.memory))]
        self._points = [(0, cost, first.theta)]  # each is an iteration, its cost and its θ
        # The first `dense` states are all kept. After them, the gaps grow in step with the
        # iteration, so that each e-fold of the run adds `dense` more.
        room = _CHECKPOINT_BYTES / (self._kept[0].nbytes + _CHECKPOINT_OVERHEAD)
        self._dense = room
        for _ in range(4):
            self._dense = room / (1 + float(np.log(MAX_ITERATIONS / self._dense)))

    def add(self, state: Checkpoint, cost: float) -> None:
        self.latest, iteration = state, state.iteration
        if (iteration - self._kept_at[-1]) * self._dense >= iteration:
            self._kept.append(np.array((state.theta, *state.memory)))
            self._kept_at.append(iteration)
        if len(self._points) >= MOST_CURVE_POINTS:
            self._thin()
        self._points.append((iteration, cost, state.theta))

    def checkpoint_before(self, iteration: int) -> Checkpoint:
        """The latest known state at or before `iteration`."""
        if iteration >= self.latest.iteration:
            return self.latest
        at = bisect_right(self._kept_at, iteration) - 1
        theta, *memory = self._kept[at]
        return Checkpoint(self._kept_at[at], theta, tuple(memory))

    def until(self, state: Checkpoint, cost: float) -> Self:
        """A copy that ends at `state`, which is past the start."""
        short = copy.copy(self)
        kept = bisect_right(self._kept_at, state.iteration - 1)
        short._kept_at, short._kept = self._kept_at[:kept], self._kept[:kept]
        short._points = [point for point in self._points if point[0] < state.iteration]
        short.add(state, cost)
        return short

    def trajectory(self) -> Trajectory:
        iterations, costs, thetas = zip(*self._points, strict=True)
        return Trajectory(np.array(iterations, float), np.array(costs), partial(np.array, thetas))

    def _thin(self) -> None:
        """Keep the lowest and the highest cost of each bucket, so that spikes survive."""
        iterations, costs = (whole := self.trajectory()).iterations, whole.costs
        even, early = iterations / iterations[-1], np.log1p(iterations) / np.log1p(iterations[-1])
        buckets = (_EVEN_BUCKETS * even + _EARLY_BUCKETS * early).astype(np.int64)
        order = np.lexsort((costs, buckets))
        firsts = np.flatnonzero(np.diff(buckets, prepend=-1))
        self._points = [self._points[at] for at in np.union1d(order[firsts], order[firsts - 1])]


def _next_check(iteration: int) -> int:
    """The next of 16, 24, 32, 48, 64, 96…, at which an automatic run checks whether to stop."""
    if iteration < FIRST_CHECK:
        return FIRST_CHECK
    gap = 1 << (int(math.log2(iteration)) - 1)
    return (iteration // gap + 1) * gap
