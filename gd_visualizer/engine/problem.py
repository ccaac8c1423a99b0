"""The bowl that descent goes down: its cost, gradient, optimum and principal directions."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats
from gd_visualizer.engine.exact import solve
from gd_visualizer.engine.summary import EPSILON, Summary

TOLERANCE = 1e-8


@dataclass(frozen=True, eq=False)
class Modes:
    """The bowl's axes. Along each, descent is a one-dimensional problem of its own."""

    curvatures: Floats  # λ: the Hessian's eigenvalues, without the null ones
    directions: Floats  # (modes, parameters): its eigenvectors
    residuals: Floats  # (rows of the problem's matrix, modes): the residual that each one removes
    complete: bool  # False if some are too flat for any run to move along


@dataclass(frozen=True)
class Metrics:
    rows: int
    cost: float
    rmse: float
    r2: float | None  # None for a constant target


class Problem:
    """J(θ) = ½‖Aθ − c‖², where A and c are a tiny data set with the same cost as the real one.

    θ is (b, w) as descent sees it: in standardized units, if the features are standardized.
    With no intercept, b keeps its place and stays zero.
    """

    def __init__(self, summary: Summary, *, standardize: bool, intercept: bool) -> None:
        self.summary = summary
        self.standardize = standardize
        self.intercept = intercept
        means, spreads = summary.means[:-1], summary.spreads
        self.target_mean, self.target_spread = float(summary.means[-1]), float(spreads[-1])

        sizes = spreads[:-1] if intercept else np.hypot(means, spreads[:-1])
        if not (intercept or sizes.any()):
            raise InputError("Every feature is zero and there is no intercept: nothing can be fit.")
        self.standard_centres = means * intercept
        self.standard_scales = np.where(sizes > 0, sizes, 1.0)
        self.centres = self.standard_centres * standardize
        self.scales = self.standard_scales if standardize else np.ones_like(sizes)
        self.matrix, self.target = self.squares_of(summary)

        # The intercept can always zero the first row, which then says nothing about the weights.
        rows = slice(int(intercept), None)
        self._lengths = self.standard_scales / self.scales
        noise = 2 * EPSILON * np.abs(means) / self.standard_scales * (sizes > 0)
        self._solution = solve(self.matrix[rows, 1:] / self._lengths, self.target[rows], noise)
        self.optimum_cost = self._solution.cost
        self.optimum = self._levelled(self._solution.weights / self._lengths)
        if self._solution.null.size and not standardize:
            self.optimum = self._shortest_optimum()

    def _levelled(self, weights: Floats) -> Floats:
        """θ for these weights and the intercept that suits them best."""
        level = self.target_mean - self.matrix[0, 1:] @ weights if self.intercept else 0.0
        return np.append(level, weights)

    def _shortest_optimum(self) -> Floats:
        """Of many optima, the one that descent from zero arrives at."""
        solution = self._solution
        null = np.zeros((len(solution.null), len(self.optimum)))
        null[:, 1:][:, solution.dependent] = (solution.null / self._lengths)[:, solution.dependent]
        null[:, 0] = -(null @ self.matrix[0]) * self.intercept
        basis = np.linalg.qr(null.T)[0]
        weights = (self.optimum - basis @ (self.optimum @ basis))[1:]
        # Unequal scales magnify the rounding in that step: put the fit right again.
        drift = solution.right @ (solution.weights - weights * self._lengths)
        return self._levelled(weights + drift @ solution.right / self._lengths)

    @property
    def names(self) -> tuple[str, ...]:
        return self.summary.names

    def squares_of(self, summary: Summary) -> tuple[Floats, Floats]:
        """A and c for any rows: the first row is their means, the rest their covariance."""
        matrix = np.zeros((len(summary.factor) + 1, len(summary.means)))
        matrix[0, 0] = self.intercept
        matrix[0, 1:] = (summary.means[:-1] - self.centres) / self.scales
        matrix[1:, 1:] = summary.factor[:, :-1] / self.scales
        return matrix, np.concatenate((summary.means[-1:], summary.factor[:, -1]))

    def gradient(self, theta: Floats) -> Floats:
        return (theta @ self.matrix.T - self.target) @ self.matrix

    def cost(self, theta: Floats) -> float:
        return self.metrics(theta).cost

    @np.errstate(all="ignore")  # a diverged θ may overflow
    def metrics(self, theta: Floats, rows: Summary | None = None) -> Metrics:
        """How well θ predicts the training rows, or other `rows`."""
        matrix, target = (self.matrix, self.target) if rows is None else self.squares_of(rows)
        residual = matrix @ theta - target
        error, variance = float(residual @ residual), float(target[1:] @ target[1:])
        r2 = 1 - error / variance if variance else None
        return Metrics((rows or self.summary).rows, error / 2, math.sqrt(error), r2)

    @np.errstate(all="ignore")
    def to_data_units(self, theta: Floats) -> Floats:
        weights = theta[1:] / self.scales
        return np.concatenate(([theta[0] - self.centres @ weights], weights))

    @np.errstate(all="ignore")
    def to_standard_units(self, theta: Floats) -> Floats:
        """Works on a stack of θ too."""
        standard = np.empty_like(theta)
        level = self.matrix[0, 1:] * self.intercept
        standard[..., 0] = theta[..., 0] + theta[..., 1:] @ level
        standard[..., 1:] = theta[..., 1:] * self._lengths
        return standard

    @property
    def dependent_names(self) -> list[str]:
        return [self.names[column] for column in self._solution.dependent]

    @property
    def rank(self) -> int:
        return len(self._solution.singular) + self.intercept

    def distance(self, theta: Floats) -> float:
        """How far θ is from the nearest optimum, relative to the optimum's size."""
        with np.errstate(all="ignore"):
            distance = float(self.relative_size(theta - self.optimum))
        return math.inf if math.isnan(distance) else distance

    def relative_size(self, change: Floats, *, strict: bool = False) -> Floats:
        """The size of a change in θ, or of each in a stack, whatever the columns' units.

        The weights, the mean prediction and the intercept are each held to their own size, so
        that none hides another. `strict` holds the mean prediction to the weights' size.
        """
        standard = self.to_standard_units(change)
        level, weights = standard[..., 0], standard[..., 1:]
        if (null := self._solution.null).size:
            weights = weights - weights @ null.T @ null
        intercept = level - weights @ (self.standard_centres / self.standard_scales)
        weights_size, level_size, intercept_size = self._optimum_sizes
        return np.asarray(
            np.maximum(
                np.sqrt(np.square(weights).sum(axis=-1)) / weights_size,
                np.maximum(
                    np.abs(level) / (min(weights_size, level_size) if strict else level_size),
                    np.abs(intercept) / intercept_size,
                ),
            )
        )

    @cached_property
    def _optimum_sizes(self) -> tuple[float, float, float]:
        """Each has a floor, for an optimum of zero and for what cancellation leaves unknown."""
        spread = self.target_spread or 1e-3 * abs(self.target_mean) or 1.0
        optimum = self.to_data_units(self.optimum)
        cancelled = abs(self.target_mean) + np.abs(self.standard_centres) @ np.abs(optimum[1:])
        floor = max(spread, 1e-6 * float(cancelled))
        weights = self._solution.weights
        return (
            max(math.sqrt(weights @ weights), 1e-3 * spread),
            max(abs(self.target_mean), floor),
            max(abs(float(optimum[0])), floor),
        )

    @cached_property
    def modes(self) -> Modes:
        if self.standardize and self.intercept:
            # The intercept is a mode of its own. Keeping it apart stops a huge one from leaking
            # rounding error into the weights.
            directions = np.zeros((self.rank, len(self.optimum)))
            residuals = np.zeros((len(self.matrix), self.rank))
            directions[0, 0] = residuals[0, 0] = 1.0
            directions[1:, 1:], residuals[1:, 1:] = self._solution.right, self._solution.left
            singular = np.concatenate(([1.0], self._solution.singular))
        else:
            residuals, singular, directions = np.linalg.svd(self.matrix, full_matrices=False)
            kept = min(self.rank, int(np.count_nonzero(singular > EPSILON * singular[0])))
            residuals, singular, directions = (
                residuals[:, :kept],
                singular[:kept],
                directions[:kept],
            )
            # The SVD blurs a small column's share in a steep direction; Aᵀu/σ does not.
            is_small = np.abs(self.matrix).max(axis=0) < 1e-3 * singular[:, None]
            shares = residuals.T @ self.matrix / singular[:, None]
            directions = np.where(is_small, shares, directions)
        complete = len(singular) == self.rank and singular.min() > 1e-9 * singular.max()
        return Modes(np.square(singular), directions, residuals, bool(complete))

    @cached_property
    def steepest(self) -> float:
        """λmax."""
        return float(self.modes.curvatures.max())

    @cached_property
    def flattest(self) -> float:
        """λmin, null directions aside."""
        return float(self.modes.curvatures.min())

    @property
    def alpha_limit(self) -> float:
        """The largest stable α for plain batch descent."""
        return 2 / self.steepest
