"""Many small steps of plain descent at once, with the same result as taking them in turn.

Row i's error when its turn comes is its error at the first θ, less what the earlier rows'
steps have changed: rᵢ = (xᵢ·θ − yᵢ) − α Σ_{j<i} (xᵢ·xⱼ) rⱼ. That is a triangular system, so
one solve gives every rᵢ of a block of rows, and then θ ← θ − α Σ rᵢ xᵢ.
"""

from collections.abc import Generator
from functools import partial
from importlib import import_module
from types import ModuleType

import numpy as np

from gd_visualizer.common.types import Floats, Indices
from gd_visualizer.engine.descent.batches import MiniBatches
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.objective.problem import Problem

_BLOCK_ROWS = 32
_LARGEST_BATCH = 16  # larger ones are as quick one at a time


def can_block_rows(plan: Plan, l1: float) -> bool:
    is_small = plan.batch_size is not None and plan.batch_size <= _LARGEST_BATCH
    return is_small and not (plan.optimizer.memories or l1)


def load_blas() -> ModuleType:
    """Imported late, because SciPy is slow to load."""
    return import_module("scipy.linalg.blas")


def blocked_steps(
    batches: MiniBatches, order: Indices, theta: Floats, alpha: float
) -> Generator[None, None, Floats]:
    """Return θ after the batches of these rows. Each None that it yields is a chance to pause."""
    problem, size = batches.problem, batches.size
    length = _BLOCK_ROWS // size * size
    for features, target in batches.chunks(order, length):
        whole = len(target) // length * length
        for part, rows in ((slice(whole), length), (slice(whole, None), len(target) - whole)):
            if len(target[part]):
                build = partial(_Block, problem, rows, size, alpha)
                block = batches.cache.get(f"block of {rows}", alpha, build)
                theta = block.take(features[part], target[part], theta)
        yield None
    return theta


class _Block:
    """How the step of each of `rows` successive rows changes the later errors and the final θ."""

    def __init__(self, problem: Problem, rows: int, size: int, alpha: float) -> None:
        turn = np.arange(rows) // size
        rates = alpha / np.bincount(turn)[turn]
        waits = turn[:, None] - turn - 1  # steps between an earlier row's and a later row's
        # A ridge penalty leaves this share of each weight at every step, and all of b.
        kept = np.append(1.0, np.full(len(problem.names), 1 - alpha * problem.l2))
        coupling = (waits >= 0) * rates
        self._coupling = coupling * (kept[-1] ** np.arange(rows))[np.maximum(waits, 0)]
        self._intercept_coupling = (coupling - self._coupling) * problem.intercept
        self._kept_before = kept ** turn[:, None]
        self._rates_after = rates[:, None] * kept ** (turn[-1] - turn)[:, None]
        self._kept_throughout = kept ** (turn[-1] + 1)
        self._has_ridge = bool(problem.l2)

    def take(self, features: Floats, target: Floats, theta: Floats) -> Floats:
        """Return θ after the steps of these rows, which fill a whole number of blocks."""
        blas, rows = load_blas(), len(self._coupling)
        before = blocks = features.reshape(-1, rows, len(theta))
        systems = blocks @ np.ascontiguousarray(blocks.mT)
        systems *= self._coupling
        if self._has_ridge:
            systems += self._intercept_coupling
            before = blocks * self._kept_before
        after = blocks * self._rates_after
        # BLAS is called directly, and without keywords: at this size the call is the cost.
        targets = target.reshape(-1, rows)
        for system, x, moves, y in zip(systems.mT, before.mT, after.mT, targets, strict=True):
            errors = blas.dgemv(1.0, x, theta, -1.0, y, 0, 1, 0, 1, 1)  # xᵀθ − y
            errors = blas.dtrsv(system, errors, 1, 0, 0, 1, 1, 1)  # transposed, unit diagonal
            shrunk = self._kept_throughout * theta if self._has_ridge else theta
            theta = blas.dgemv(-1.0, moves, errors, 1.0, shrunk)  # θ − moves·errors
        return theta
