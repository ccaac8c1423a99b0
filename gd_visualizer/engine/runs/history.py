"""What a stepped run remembers, in bounded memory: states to replay from, and points to draw."""

import copy
from bisect import bisect_right
from functools import partial
from typing import Self

import numpy as np

from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.common.types import Floats
from gd_visualizer.engine.descent.step import Checkpoint
from gd_visualizer.engine.runs.run import MOST_CURVE_POINTS, Trajectory

_CHECKPOINT_BYTES = 120_000_000
_CHECKPOINT_OVERHEAD = 200  # bytes of Python's own for each
_EVEN_BUCKETS, _EARLY_BUCKETS = 330, 220


class History:
    """What it holds is never changed, only added to or replaced, so that copies can share it."""

    def __init__(self, first: Checkpoint, cost: float) -> None:
        self.latest = first
        self._kept_at, self._kept = [0], [_packed(first)]
        self._iterations, self._costs, self._thetas = [0], [cost], [first.theta]
        # The first `dense` states are all kept. After them, the gaps grow in step with the
        # iteration, so that each e-fold of the run adds `dense` more.
        room = _CHECKPOINT_BYTES / (self._kept[0].nbytes + _CHECKPOINT_OVERHEAD)
        self._dense = room
        for _ in range(4):
            self._dense = room / (1 + float(np.log(MAX_ITERATIONS / self._dense)))

    def add(self, state: Checkpoint, cost: float) -> None:
        self.latest, iteration = state, state.iteration
        if (iteration - self._kept_at[-1]) * self._dense >= iteration:
            self._kept.append(_packed(state))
            self._kept_at.append(iteration)
        if len(self._iterations) >= MOST_CURVE_POINTS:
            self._thin()
        self._iterations.append(iteration)
        self._costs.append(cost)
        self._thetas.append(state.theta)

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
        short._keep_points(list(range(bisect_right(self._iterations, state.iteration - 1))))
        short.add(state, cost)
        return short

    def trajectory(self) -> Trajectory:
        thetas = partial(np.array, tuple(self._thetas))
        return Trajectory(
            np.array(self._iterations, dtype=np.float64), np.array(self._costs), thetas
        )

    def _thin(self) -> None:
        """Keep the lowest and the highest cost of each bucket, so that spikes survive."""
        iterations = np.array(self._iterations)
        even, early = iterations / iterations[-1], np.log1p(iterations) / np.log1p(iterations[-1])
        buckets = (_EVEN_BUCKETS * even + _EARLY_BUCKETS * early).astype(np.int64)
        order = np.lexsort((self._costs, buckets))
        firsts = np.flatnonzero(np.diff(buckets, prepend=-1))
        self._keep_points(np.union1d(order[firsts], order[firsts - 1]).tolist())

    def _keep_points(self, positions: list[int]) -> None:
        self._iterations = [self._iterations[at] for at in positions]
        self._costs = [self._costs[at] for at in positions]
        self._thetas = [self._thetas[at] for at in positions]


def _packed(state: Checkpoint) -> Floats:
    return np.array((state.theta, *state.memory))
