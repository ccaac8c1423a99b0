"""The bowl's axes. Along each, descent is a one-dimensional problem of its own."""

from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.problem.least_squares import Solution
from gd_visualizer.engine.problem.summary import EPSILON


@dataclass(frozen=True, eq=False)
class Modes:
    curvatures: Floats  # λ: the Hessian's eigenvalues, without the null ones
    directions: Floats  # (modes, parameters): its eigenvectors
    residuals: Floats  # (rows of the problem's matrix, modes): the residual that each one removes
    complete: bool  # False if some are too flat for any run to move along
    flattest: float
    steepest: float


def modes_of_centred(weights: Solution) -> Modes:
    """For centred columns, where the intercept is a mode of its own.

    Keeping it apart stops a huge intercept from leaking rounding error into the weights.
    """
    (rows, rank), n = weights.left.shape, len(weights.weights)
    directions, residuals = np.zeros((rank + 1, n + 1)), np.zeros((rows + 1, rank + 1))
    directions[1:, 1:], residuals[1:, 1:] = weights.right, weights.left
    directions[0, 0] = residuals[0, 0] = 1.0
    return _modes(np.concatenate(([1.0], weights.singular)), directions, residuals, rank + 1)


def modes_of(matrix: Floats, rank: int) -> Modes:
    residuals, singular, directions = np.linalg.svd(matrix, full_matrices=False)
    kept = min(rank, int(np.count_nonzero(singular > EPSILON * singular[0])))
    residuals, singular, directions = residuals[:, :kept], singular[:kept], directions[:kept]
    # The SVD blurs a small column's share in a steep direction; Aᵀu/σ does not.
    is_small = np.abs(matrix).max(axis=0) < 1e-3 * singular[:, None]
    shares = residuals.T @ matrix / singular[:, None]
    return _modes(singular, np.where(is_small, shares, directions), residuals, rank)


def _modes(singular: Floats, directions: Floats, residuals: Floats, rank: int) -> Modes:
    flattest, steepest = min(sizes := singular.tolist()), max(sizes)
    complete = len(sizes) == rank and flattest > 1e-9 * steepest
    return Modes(np.square(singular), directions, residuals, complete, flattest**2, steepest**2)
