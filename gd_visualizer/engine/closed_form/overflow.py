"""When a plain loop in 64-bit floats overflows, if α is past the stability limit.

The loop meant is `errors = X @ θ - y`, `J = errors @ errors / (2 * m)` and
`θ = θ - α * (X.T @ errors / m)`. Its sums overflow first, since they are m times the means. Sizes
are handled as logarithms here, so that nothing overflows on the way to the answer.
"""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.common.types import Floats
from gd_visualizer.engine.closed_form.forecast import forecast_of, initial_residuals
from gd_visualizer.engine.closed_form.recurrence import recurrence
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.objective.problem import Problem

_LOG_LARGEST = math.log(sys.float_info.max)
_LOG_GROWTH = 60.0  # once the error has grown this much, only its unstable part counts
_ROUNDING = 1e-14


class Overflow(NamedTuple):
    inf_at: int  # the first iteration whose cost is inf
    is_exact: bool  # False if rounding, or how the penalty is written, could move `inf_at`
    nan_at: int  # about the first at which θ has a nan; the order of a sum's terms can move it
    known: int  # an iteration at which θ is far from the optimum, but far from overflowing
    errors: Floats  # at that iteration, along each eigenvector
    log_rates: Floats

    @np.errstate(all="ignore")
    def theta(self, problem: Problem, iteration: int) -> Floats:
        """θ after `known`. It overflows when the loop's would, which the forecast's does not."""
        steps = min(iteration, self.nan_at - 2) - self.known
        errors = (-1) ** (iteration - self.known) * self.errors * np.exp(steps * self.log_rates)
        theta: Floats = problem.optimum + errors @ problem.eigen.vectors
        if iteration >= self.nan_at - 1:
            theta *= math.nan if iteration >= self.nan_at else math.inf
        return np.append(theta[0] if problem.intercept else 0.0, theta[1:])


@np.errstate(all="ignore")
def forecast_overflow(problem: Problem, plan: Plan) -> Overflow | None:
    """For an unstable run with a closed form. None if it is too far off, or rounding decides it."""
    eigen, rows, alpha = problem.eigen, problem.summary.rows, plan.base_alpha_at(plan.last_change)
    rates = recurrence(alpha * eigen.values, plan.beta, plan.optimizer.looks_ahead).log_rate
    rate, steepest = float(rates.max()), int(eigen.values.argmax())
    # Rounding blurs the starting error along the steepest direction by about this share.
    size = np.linalg.norm(problem.target) + np.linalg.norm(problem.matrix @ plan.start)
    blur = _ROUNDING * size / abs(initial_residuals(problem, plan.start)[steepest])
    if not (_LOG_GROWTH / MAX_ITERATIONS < rate < math.inf and blur < 1e-2):
        return None
    known = plan.last_change + int(_LOG_GROWTH / rate)
    errors = eigen.vectors @ (forecast_of(problem, plan).theta(known) - problem.optimum)
    largest, matrix = np.abs(errors).max(), problem.system_of(problem.summary)[0]

    def crossing(log_size: Callable[[Floats], float], power: int) -> float:
        """When a size that goes as the error to this power passes the largest float."""
        steps = 0.0
        for _ in range(5):  # Newton's method: the logarithm is all but a straight line
            error = errors / largest * np.exp(max(steps, 0) * (rates - rate)) @ eigen.vectors
            steps = ((_LOG_LARGEST - log_size(error)) / power - np.log(largest)) / rate
        return known + float(steps)

    def log_squares(error: Floats) -> float:
        return float(np.log(rows * np.square(matrix @ error).sum()))

    def log_step(error: Floats) -> float:
        gradient = np.abs(problem.matrix @ error @ problem.matrix).max()
        return float(np.log(gradient) + np.log(max(rows, alpha)))

    cost, step = crossing(log_squares, 2), crossing(log_step, 1)
    if not plan.last_change <= cost <= step < MAX_ITERATIONS - 3:
        return None
    doubt = (blur + _ROUNDING * cost) / rate + 1e-6
    is_exact = not problem.l2 and abs(cost - round(cost)) > doubt
    # The step that overflows makes θ infinite, and the one after it finds inf − inf.
    return Overflow(math.ceil(cost), bool(is_exact), math.ceil(step) + 2, known, errors, rates)
