"""Any iterate of batch descent, and its cost, without taking the steps before it."""

import math

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.decay import decay, stability_limit
from gd_visualizer.engine.problem import Problem

# Automatic runs aim well inside the tolerance, so that small coefficients are right too.
_AIM = 1e-11


def alpha_limit(problem: Problem, beta: float) -> float:
    """The largest stable α with momentum `beta`."""
    return stability_limit(beta) / problem.steepest


def initial_shares(problem: Problem) -> Floats:
    """The starting residual that lies along each mode."""
    return problem.target @ problem.modes.residuals


class Forecast:
    """The whole run from θ = 0 for one α and β."""

    @np.errstate(all="ignore")  # here and below: a diverging run may overflow
    def __init__(self, problem: Problem, alpha: float, beta: float) -> None:
        self._problem = problem
        self._modes = modes = problem.modes
        self._decay = decay(alpha * modes.curvatures, beta)
        self._shares = initial_shares(problem)
        self._journey = self._shares / np.sqrt(modes.curvatures)  # how far θ has to go on each

    @np.errstate(all="ignore")
    def theta(self, iterations: Floats | int) -> Floats:
        """θ at one iteration, or a stack of them."""
        left, gone = self._decay.split(np.asarray(iterations, dtype=np.float64)[..., None])
        left, gone = left * self._journey, gone * self._journey
        # Measuring from the nearer end of the journey keeps the most digits.
        is_late = (np.vecdot(left, left) < np.vecdot(gone, gone))[..., None] & self._modes.complete
        moves = np.where(is_late, -left, gone) @ self._modes.directions
        return np.asarray(moves + is_late * self._problem.optimum)

    @np.errstate(all="ignore")
    def costs(self, iterations: Floats) -> Floats:
        """The lowest cost within reach plus a sum of squares, so that nothing cancels."""
        if self._modes.complete:
            floor = self._problem.optimum_cost
        else:
            stuck = self._problem.target - self._modes.residuals @ self._shares
            floor = 0.5 * float(stuck @ stuck)
        return floor + 0.5 * self._decay.left_squared(iterations[:, None]) @ np.square(self._shares)

    @np.errstate(all="ignore")
    def ample_iterations(self) -> float:
        """A count by which the run has surely converged; infinite if it never will."""
        if not self._modes.complete or not (self._decay.log_rate < 0).all():
            return math.inf
        errors = self._journey[:, None] * self._modes.directions
        sizes = self._problem.relative_size(errors, strict=True)
        return float(np.ceil(self._decay.steps_to(np.log(_AIM / sizes)).max(initial=1.0)))
