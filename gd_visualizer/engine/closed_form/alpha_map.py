"""How far plain batch descent gets on the smooth cost, for every α and iteration count at once."""

import numpy as np
from numpy.typing import ArrayLike

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.closed_form.forecast import initial_residuals, lowest_reachable_cost
from gd_visualizer.engine.closed_form.recurrence import PlainRecurrence
from gd_visualizer.engine.objective.problem import Problem

_WIDEST_EXPONENT = 400.0  # keeps clear of both overflow and the slow subnormal numbers
_BISECTIONS = 30


def alpha_map(
    problem: Problem, initial: ArrayLike | None, alphas: ArrayLike, iterations: ArrayLike
) -> Floats:
    """(J − J*)/(J₀ − J*), of shape (iterations, alphas). Always finite; 0 if J₀ is J* already."""
    start, counts = problem.start_at(initial), np.asarray(iterations, dtype=np.float64)
    excesses = 0.5 * np.square(initial_residuals(problem, start))
    stuck = max(lowest_reachable_cost(problem, start) - problem.smooth_optimum_cost, 0.0)
    total = float(excesses.sum()) + stuck or 1.0
    rates = 2 * PlainRecurrence(np.outer(np.asarray(alphas), problem.eigen.values)).log_rate
    shares, left = np.empty((len(counts), len(rates))), np.empty_like(rates)
    for row, count in zip(shares, counts, strict=True):
        np.multiply(rates, count, out=left).clip(-_WIDEST_EXPONENT, _WIDEST_EXPONENT, out=left)
        np.dot(np.exp(left, out=left), excesses / total, out=row)
    return shares + stuck / total


def best_alphas(problem: Problem, initial: ArrayLike | None, iterations: ArrayLike) -> Floats:
    """The stable α with the lowest cost after each count.

    It lies between 1/λmax and 2/λmax, where the cost is convex in α: bisect on its slope.
    """
    relative = problem.eigen.values / problem.steepest
    squares = np.square(initial_residuals(problem, problem.start_at(initial)))
    log_weights = np.log(np.maximum(squares * relative, np.finfo(np.float64).tiny))
    powers = 2 * np.maximum(np.asarray(iterations, dtype=np.float64), 1)[:, None] - 1
    x = np.full_like(powers, 1.5)
    for halving in range(_BISECTIONS):
        # In logarithms, because after a long run every term underflows.
        logs = log_weights + powers * PlainRecurrence(x * relative).log_rate
        sizes = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -_WIDEST_EXPONENT))
        gain = np.vecdot(sizes, np.sign(1 - x * relative))[:, None]
        x += np.sign(gain) * 0.25 / 2**halving
    return np.asarray(x[:, 0] / problem.steepest)
