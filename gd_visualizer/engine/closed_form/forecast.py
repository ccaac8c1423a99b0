"""θ and the cost at any iteration of full-batch descent, for one α or for many, with no steps."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.engine.closed_form.recurrence import (
    MomentumRecurrence,
    PiecewiseRecurrence,
    PlainRecurrence,
    Recurrence,
    recurrence,
    stability_limit,
)
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.objective.problem import Problem

# Automatic runs aim well inside the tolerance, so that small coefficients are right too.
_AIM = 1e-11
_WIDEST_EXPONENT = 400.0  # keeps clear of both overflow and the slow subnormal numbers
_BISECTIONS = 30


def has_closed_form(problem: Problem, plan: Plan) -> bool:
    return plan.is_stationary and not problem.l1


def alpha_limit(problem: Problem, plan: Plan) -> float:
    """The largest stable α for stationary steps of the plan's optimizer."""
    return stability_limit(plan.beta, plan.optimizer.looks_ahead) / problem.steepest


def rounded_down(value: float, digits: int) -> float:
    unit = 10.0 ** (math.floor(math.log10(value)) + 1 - digits)
    return math.floor(value / unit * (1 + 1e-14)) * unit


def shown_limit(limit: float) -> str:
    """Rounded down, so that the α which is read off the screen is itself stable."""
    return number(rounded_down(limit, 4))


def initial_residuals(problem: Problem, start: Floats) -> Floats:
    """The part of the starting residual that lies along each eigenvector."""
    return (problem.target - problem.matrix @ start) @ problem.eigen.left_vectors


def lowest_reachable_cost(problem: Problem, start: Floats) -> float:
    """The cost, without l1, that is left once the error along every eigenvector has gone."""
    if problem.eigen.is_complete:
        return problem.smooth_optimum_cost
    removed = problem.eigen.left_vectors @ initial_residuals(problem, start)
    stuck = problem.target - problem.matrix @ start - removed
    return 0.5 * float(stuck @ stuck)


def forecast_of(problem: Problem, plan: Plan) -> "Forecast":
    """Planning a run and then starting it need the same forecast, so the problem keeps it."""
    steps = plan.optimizer, plan.alpha, plan.beta, plan.initial, plan.alpha_changes
    return problem.cache.get("forecast", steps, lambda: Forecast(problem, plan))


class Forecast:
    """θ and the cost at every iteration of a run that has a closed form."""

    @np.errstate(all="ignore")  # here and below: a diverging run may overflow
    def __init__(self, problem: Problem, plan: Plan) -> None:
        self._intercept, self._start = problem.intercept, plan.start
        self._lowest_cost = lowest_reachable_cost(problem, self._start)
        self._eigen = eigen = problem.eigen
        self._residuals, curvatures = initial_residuals(problem, self._start), eigen.values
        if not self._residuals.all():  # no α makes an error of zero grow, but 0·∞ would be NaN
            stable = np.minimum(curvatures, 1 / plan.largest_alpha)
            curvatures = np.where(self._residuals, curvatures, stable)
        self._recurrence: Recurrence | PiecewiseRecurrence = (
            PiecewiseRecurrence(curvatures, plan)
            if plan.alpha_changes
            else recurrence(plan.alpha * curvatures, plan.beta, plan.optimizer.looks_ahead)
        )
        self._first_errors = self._residuals / np.sqrt(eigen.values)  # how far θ has to go on each
        self._end = problem.smooth_optimum
        if not problem.has_one_optimum:  # no step moves θ along a null direction
            self._end = self._end + self._start - eigen.vectors @ self._start @ eigen.vectors

    @np.errstate(all="ignore")
    def theta(self, iterations: Floats | int) -> Floats:
        """θ at one iteration, or a stack of them."""
        left, gone = self._recurrence.split(np.asarray(iterations, dtype=np.float64)[..., None])
        left, gone = left * self._first_errors, gone * self._first_errors
        # Measuring from the start or the end, whichever is nearer, keeps the most digits.
        is_late = (np.vecdot(left, left) < np.vecdot(gone, gone))[
            ..., None
        ] & self._eigen.is_complete
        moves = np.where(is_late, -left, gone) @ self._eigen.vectors
        if not self._intercept:
            moves[..., 0] = 0.0
        return np.asarray(moves + np.where(is_late, self._end, self._start))

    @np.errstate(all="ignore")
    def costs(self, iterations: Floats) -> Floats:
        return self._costs_of(self._recurrence.left_squared(iterations[:, None]))

    @np.errstate(all="ignore")
    def curve(self, iterations: Floats) -> tuple[Floats, Callable[[], Floats]]:
        """Return the costs, and a function that gives each θ precisely enough for drawing."""
        if not (isinstance(self._recurrence, MomentumRecurrence) and self._eigen.is_complete):
            return self.costs(iterations), partial(self.theta, iterations)
        left = self._recurrence.left(
            iterations[:, None]
        )  # momentum's `theta` is too slow for a drag
        left[np.abs(left) < 1e-100] = 0.0  # as is arithmetic on subnormal numbers

        @np.errstate(all="ignore")
        def thetas() -> Floats:
            return self._end - left * self._first_errors @ self._eigen.vectors

        return self._costs_of(np.square(left)), thetas

    def _costs_of(self, left_squared: Floats) -> Floats:
        """Add a sum of squares to the lowest cost, so that no digits are lost by subtraction."""
        return self._lowest_cost + 0.5 * left_squared @ np.square(self._residuals)

    @np.errstate(all="ignore")
    def ample_iterations(self, problem: Problem) -> float:
        """A count by which the run has surely converged; infinite if it never will."""
        if not self._eigen.is_complete or not self._recurrence.log_rate.max() < 0:
            return math.inf
        errors = self._first_errors[:, None] * self._eigen.vectors
        sizes = problem.relative_size(errors, strict=True)
        ample = float(self._recurrence.steps_to(np.log(_AIM / sizes)).max(initial=1.0))
        return math.ceil(ample) if math.isfinite(ample) else math.inf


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
