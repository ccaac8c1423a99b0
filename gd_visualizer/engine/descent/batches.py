"""The rows that each step learns from: either all of them, or a shuffled mini-batch."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from gd_visualizer.common.cache import Cache
from gd_visualizer.common.types import Floats, Indices, Progress, RowSource
from gd_visualizer.engine.arrays import ArrayRows
from gd_visualizer.engine.objective.problem import Problem

Gradient = Callable[[Floats], Floats]

_CHUNK_CELLS = 44_000  # fetched at a time: few enough to stay in the processor's cache
_MOST_COPIED_CELLS = 60_000_000


class FullBatch:
    per_epoch = 1

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def epoch(self, iteration: int) -> Iterable[Gradient]:
        return (self.problem.gradient,)


class MiniBatches:
    """Batches of `size` rows; the last of an epoch takes what is left."""

    def __init__(
        self, problem: Problem, source: RowSource, size: int, seed: int, progress: Progress
    ) -> None:
        self.problem, self.size, self._seed, self.cache = problem, size, seed, Cache()
        self.per_epoch = -(-source.rows // size)
        self.last_size = source.rows % size or size
        self._chunk_rows = max(_CHUNK_CELLS // len(problem.optimum), 1)
        self._source = _row_major(source, self._chunk_rows, progress)
        self._ridge = np.append(0.0, np.full(len(problem.names), problem.l2))

    def epoch(self, iteration: int) -> Iterator[Gradient]:
        return self.gradients(self.order(iteration))

    def order(self, iteration: int) -> Indices:
        """The rows in the order that an epoch takes them, which the seed and the epoch fix."""
        return np.random.default_rng([self._seed, iteration]).permutation(self._source.rows)

    def gradients(self, order: Indices) -> Iterator[Gradient]:
        for features, target in self.chunks(order, self.size):
            for start in range(0, len(target), self.size):
                rows = slice(start, start + self.size)
                yield partial(self._gradient, features[rows], target[rows])

    def chunks(self, order: Indices, multiple: int) -> Iterator[tuple[Floats, Floats]]:
        """Yield the rows of `order` in chunks of some `multiple`."""
        step = max(self._chunk_rows // multiple, 1) * multiple
        for start in range(0, len(order), step):
            yield self._as_descent_sees(order[start : start + step])

    def largest_square(self, progress: Progress) -> float:
        """Find the largest ‖x‖² of any row, which is the highest curvature of a one-row cost."""
        largest = 0.0
        for start in range(0, self._source.rows, self._chunk_rows):
            progress(start / self._source.rows)
            features, _ = self._as_descent_sees(slice(start, start + self._chunk_rows))
            largest = max(largest, float(np.einsum("ij,ij->i", features, features).max()))
        return largest

    def _as_descent_sees(self, rows: slice | Indices) -> tuple[Floats, Floats]:
        """Return the scaled features, with a first column for the intercept, and the target."""
        raw, target = self._source.block(rows)
        features = np.empty((len(target), raw.shape[1] + 1))
        features[:, 0] = self.problem.intercept
        features[:, 1:] = (raw - self.problem.centres) / self.problem.scales
        return features, np.asarray(target, dtype=np.float64)

    def _gradient(self, features: Floats, target: Floats, theta: Floats) -> Floats:
        gradient: Floats = np.dot(np.dot(theta, features.T) - target, features) / len(target)
        return gradient + self._ridge * theta if self.problem.l2 else gradient


Batches = FullBatch | MiniBatches


def _row_major(source: RowSource, chunk_rows: int, progress: Progress) -> RowSource:
    """Copy a table that is stored by column, because picking random rows from it is slow."""
    is_quick = isinstance(source, ArrayRows) and source.features.flags.c_contiguous
    if is_quick or source.rows * len(source.names) > _MOST_COPIED_CELLS:
        return source

    def copy() -> ArrayRows:
        features, target = np.empty((source.rows, len(source.names))), np.empty(source.rows)
        for start in range(0, source.rows, chunk_rows):
            progress(start / source.rows)
            rows = slice(start, start + chunk_rows)
            features[rows], target[rows] = source.block(rows)
        return ArrayRows(features, target, source.names)

    return source.cache.get("row-major copy", None, copy)  # every run on these rows shares it
