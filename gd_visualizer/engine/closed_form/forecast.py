"""Any iterate of batch descent, and its cost, without taking the steps before it."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.engine.closed_form.piecewise import PiecewiseDecay
from gd_visualizer.engine.closed_form.recurrence import Decay, MomentumDecay, decay, stability_limit
from gd_visualizer.engine.descent.optimizers import Optimizer
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.problem.problem import Problem

# Automatic runs aim well inside the tolerance, so that small coefficients are right too.
_AIM = 1e-11


def alpha_limit(problem: Problem, plan: Plan) -> float:
    """The largest stable α for steady steps of the plan's optimizer."""
    return stability_limit(plan.beta, plan.optimizer.looks_ahead) / problem.steepest


def rounded_down(value: float, digits: int) -> float:
    unit = 10.0 ** (math.floor(math.log10(value)) + 1 - digits)
    return math.floor(value / unit * (1 + 1e-14)) * unit


def shown_limit(limit: float) -> str:
    """Rounded down, so that the α which is read off the screen is itself stable."""
    return number(rounded_down(limit, 4))


def initial_shares(problem: Problem, start: Floats) -> Floats:
    """The starting residual that lies along each mode."""
    return (problem.target - problem.matrix @ start) @ problem.modes.residuals


def lowest_reachable_cost(problem: Problem, start: Floats) -> float:
    """The smooth cost that is left once every mode has decayed."""
    if problem.modes.complete:
        return problem.smooth_optimum_cost
    removed = problem.modes.residuals @ initial_shares(problem, start)
    stuck = problem.target - problem.matrix @ start - removed
    return 0.5 * float(stuck @ stuck)


def forecast_of(problem: Problem, plan: Plan) -> "Forecast":
    steps = plan.optimizer, plan.alpha, plan.beta, plan.initial, plan.alpha_changes
    return _forecast(problem, *steps)


@lru_cache(maxsize=1)  # planning a run and then running it ask for the same one
def _forecast(
    problem: Problem,
    optimizer: Optimizer,
    alpha: float,
    beta: float,
    initial: tuple[float, ...],
    changes: tuple[tuple[int, float], ...],
) -> "Forecast":
    return Forecast(problem, Plan(optimizer, alpha, beta, 0, initial, alpha_changes=changes))


class Forecast:
    """The whole of a run of steady steps on the smooth cost."""

    @np.errstate(all="ignore")  # here and below: a diverging run may overflow
    def __init__(self, problem: Problem, plan: Plan) -> None:
        self._problem, self._start = problem, plan.start
        self._modes = modes = problem.modes
        self._shares, curvatures = initial_shares(problem, self._start), modes.curvatures
        if not self._shares.all():  # no α makes an error of zero grow, but 0·∞ would be NaN
            calm = np.minimum(curvatures, 1 / plan.largest_alpha)
            curvatures = np.where(self._shares, curvatures, calm)
        self._decay: Decay | PiecewiseDecay = (
            PiecewiseDecay(curvatures, plan)
            if plan.alpha_changes
            else decay(plan.alpha * curvatures, plan.beta, plan.optimizer.looks_ahead)
        )
        self._journey = self._shares / np.sqrt(modes.curvatures)  # how far θ has to go on each
        self._end = problem.smooth_optimum
        if not problem.has_one_optimum:  # no step moves θ along a null direction
            self._end = self._end + self._start - modes.directions @ self._start @ modes.directions

    @np.errstate(all="ignore")
    def theta(self, iterations: Floats | int) -> Floats:
        """θ at one iteration, or a stack of them."""
        left, gone = self._decay.split(np.asarray(iterations, dtype=np.float64)[..., None])
        left, gone = left * self._journey, gone * self._journey
        # Measuring from the nearer end of the journey keeps the most digits.
        is_late = (np.vecdot(left, left) < np.vecdot(gone, gone))[..., None] & self._modes.complete
        moves = np.where(is_late, -left, gone) @ self._modes.directions
        if not self._problem.intercept:
            moves[..., 0] = 0.0
        return np.asarray(moves + np.where(is_late, self._end, self._start))

    @np.errstate(all="ignore")
    def costs(self, iterations: Floats) -> Floats:
        return self._costs_of(self._decay.left_squared(iterations[:, None]))

    @np.errstate(all="ignore")
    def curve(self, iterations: Floats) -> tuple[Floats, Callable[[], Floats]]:
        """The costs, and a way to the θ for drawing, which may be only as exact as the optimum."""
        if not (isinstance(self._decay, MomentumDecay) and self._modes.complete):
            return self.costs(iterations), partial(self.theta, iterations)
        left = self._decay.left(iterations[:, None])  # momentum's `theta` is too slow for a drag
        left[np.abs(left) < 1e-100] = 0.0  # as is arithmetic on subnormal numbers

        @np.errstate(all="ignore")
        def thetas() -> Floats:
            return self._end - left * self._journey @ self._modes.directions

        return self._costs_of(np.square(left)), thetas

    def _costs_of(self, left_squared: Floats) -> Floats:
        """The lowest cost within reach plus a sum of squares, so that nothing cancels."""
        floor = lowest_reachable_cost(self._problem, self._start)
        return floor + 0.5 * left_squared @ np.square(self._shares)

    @np.errstate(all="ignore")
    def ample_iterations(self) -> float:
        """A count by which the run has surely converged; infinite if it never will."""
        if not self._modes.complete or not self._decay.log_rate.max() < 0:
            return math.inf
        errors = self._journey[:, None] * self._modes.directions
        sizes = self._problem.relative_size(errors, strict=True)
        ample = float(self._decay.steps_to(np.log(_AIM / sizes)).max(initial=1.0))
        return math.ceil(ample) if math.isfinite(ample) else math.inf
