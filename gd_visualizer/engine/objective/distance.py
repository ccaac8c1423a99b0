"""How large a change in θ is beside the optimum, whatever the columns' units."""

import math

import numpy as np

from gd_visualizer.common.types import Floats


class RelativeDistance:
    """Holds the weights, the mean prediction and the intercept each to its own size.

    So none hides another. θ is in standardized units here. `offsets` are the columns' means in
    those units, and `null` holds the directions that change no prediction.
    """

    def __init__(
        self, optimum: Floats, offsets: Floats, null: Floats, mean: float, spread: float
    ) -> None:
        self._offsets, self._null = offsets, null
        # Each size has a floor, for an optimum of zero and for what cancellation leaves unknown.
        spread = spread or 1e-3 * abs(mean) or 1.0
        floor = max(spread, 1e-6 * (abs(mean) + float(np.abs(offsets) @ np.abs(optimum[1:]))))
        weights = self._without_null(optimum[1:])
        self.weights_size = max(math.sqrt(weights @ weights), 1e-3 * spread)
        self._level_size = max(abs(mean), floor)
        self._intercept_size = max(abs(float(optimum[0] - offsets @ optimum[1:])), floor)

    def measure(self, change: Floats, *, strict: bool = False) -> Floats:
        """Works on a stack too. `strict` holds the mean prediction to the weights' size."""
        level, weights = change[..., 0], self._without_null(change[..., 1:])
        level_size = min(self.weights_size, self._level_size) if strict else self._level_size
        return np.asarray(
            np.maximum(
                np.sqrt(np.vecdot(weights, weights)) / self.weights_size,
                np.maximum(
                    np.abs(level) / level_size,
                    np.abs(level - weights @ self._offsets) / self._intercept_size,
                ),
            )
        )

    def _without_null(self, weights: Floats) -> Floats:
        return weights - weights @ self._null.T @ self._null if self._null.size else weights
