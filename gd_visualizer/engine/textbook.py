"""The cost and its gradient as a course writes them, and a timing of three ways to do that."""

import timeit
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats
from gd_visualizer.engine.arrays import ArrayRows, as_numbers, require_finite
from gd_visualizer.engine.messages import Text
from gd_visualizer.engine.objective.summary import summarize

_MOST_CELLS = 40_000  # keeps the nested loops to a few milliseconds


def compute_cost(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float) -> float:
    """J = (1/2m) Σ (b + w·xᵢ − yᵢ)², for X of shape (m, n), y of (m,) and w of (n,).

    >>> compute_cost([[1], [2]], [3, 5], [2], 0)
    0.5
    """
    errors = _errors(ArrayRows.of(X, y), w, b)
    return float(errors @ errors) / (2 * len(errors))


def compute_gradient(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float) -> tuple[float, Floats]:
    """∂J/∂b, and ∂J/∂w of shape (n,).

    >>> compute_gradient([[1], [2]], [3, 5], [2], 0)
    (-1.0, array([-1.5]))
    """
    rows = ArrayRows.of(X, y)
    errors = _errors(rows, w, b)
    return float(errors.mean()), errors @ rows.features / len(errors)


def _errors(rows: ArrayRows, w: ArrayLike, b: float) -> Floats:
    weights = as_numbers(w, "w").astype(np.float64).ravel()
    if len(weights) != len(rows.names):
        raise InputError(Text.WEIGHT_COUNT(count=len(weights), features=len(rows.names)))
    with np.errstate(all="ignore"):
        errors: Floats = rows.features @ weights + b - rows.target
    if not np.isfinite(errors).all():
        require_finite(rows)
        raise InputError(Text.EXTREME_WEIGHTS())
    return errors


@dataclass(frozen=True)
class GradientTiming:
    rows: int
    seconds: tuple[float, ...]  # by nested loops, by NumPy, and from the summary
    disagreement: float  # the largest difference, relative to the terms that were summed


def time_gradients(features: Floats, target: Floats, theta: Floats) -> GradientTiming:
    """Time the unpenalised gradient at `theta` on the first of these rows."""
    rows = min(len(target), max(_MOST_CELLS // features.shape[1], 2))
    X, y = np.ascontiguousarray(features[:rows]), target[:rows]
    lists = X.tolist(), y.tolist(), theta[1:].tolist(), float(theta[0])
    summary = summarize(ArrayRows.of(X, y))
    squares = np.vstack((summary.means, summary.factor))
    matrix, wanted = np.column_stack((np.eye(len(squares), 1), squares[:, :-1])), squares[:, -1]

    def vectorised() -> Floats:
        errors = X @ theta[1:] + theta[0] - y
        return np.append(errors.mean(), errors @ X / rows)

    ways: list[Callable[[], Floats | list[float]]] = [
        lambda: _by_loops(*lists),
        vectorised,
        lambda: (matrix @ theta - wanted) @ matrix,
    ]
    errors = np.abs(X) @ np.abs(theta[1:]) + abs(theta[0]) + np.abs(y)
    terms = errors.max() * max(np.abs(X).max(), 1)
    spread = np.ptp(np.array([way() for way in ways]), axis=0).max()
    seconds = tuple(min(timeit.repeat(way, number=1, repeat=5)) for way in ways)
    return GradientTiming(rows, seconds, float(spread / (terms or 1.0)))


def _by_loops(X: list[list[float]], y: list[float], w: list[float], b: float) -> list[float]:
    dj_db, dj_dw = 0.0, [0.0] * len(w)
    for i in range(len(y)):
        error = b - y[i]
        for j in range(len(w)):
            error += w[j] * X[i][j]
        dj_db += error
        for j in range(len(w)):
            dj_dw[j] += error * X[i][j]
    return [total / len(y) for total in (dj_db, *dj_dw)]
