"""The cost and its gradient straight from the rows, as a course writes them."""

import numpy as np
from numpy.typing import ArrayLike

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats
from gd_visualizer.engine.arrays import ArrayRows, as_numbers, require_finite
from gd_visualizer.engine.messages import Text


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
