"""Why a run is unfinished, and which remedy suits the cause."""

import math

import numpy as np

from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.common.messages import Message
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.engine.closed_form.forecast import alpha_limit, shown_limit
from gd_visualizer.engine.diagnosis.columns import correlation_fault, is_narrow, scale_fault
from gd_visualizer.engine.diagnosis.remedies import Remedies, Remedy
from gd_visualizer.engine.messages import Cause
from gd_visualizer.engine.problem.problem import Problem
from gd_visualizer.settings import AUTO

_LEAST_DECAY = 12  # iterations, for a schedule to fall far

Diagnosis = tuple[Message, Remedy | None]


def scale_cause(remedies: Remedies) -> Diagnosis | None:
    """Unequal scales come before any other cause, because no α makes up for them."""
    cause = scale_fault(remedies.run.problem)
    return (cause, remedies.standardize()) if cause else None


def steady_cause(remedies: Remedies, iteration: int, needed: float) -> Diagnosis:
    """For a run of equal full-batch steps, which converges at iteration `needed`."""
    problem, plan, settings = remedies.run.problem, remedies.run.plan, remedies.settings
    alpha, limit = plan.base_alpha_at(iteration), alpha_limit(problem, plan)
    is_given, is_counted = remedies.is_alpha_given, settings.iterations != AUTO
    if needed <= min(2 * iteration, MAX_ITERATIONS) and is_counted:
        return Cause.TOO_SHORT(), remedies.run_longer()
    if scales := scale_cause(remedies):
        return scales
    if is_given and alpha > limit:  # which a lasso can survive
        return Cause.OVERSHOOTS(alpha=number(alpha)), remedies.choose_alpha()
    if is_given and limit - alpha < alpha * problem.flattest / problem.steepest:
        return Cause.ZIGZAGS(limit=shown_limit(limit)), remedies.choose_alpha()
    is_ringing = plan.beta > 0.5 and alpha * problem.flattest > 4 * (1 - math.sqrt(plan.beta)) ** 2
    if is_ringing and (is_given or settings.momentum != AUTO):
        return Cause.BETA_TOO_HIGH(beta=number(plan.beta)), remedies.tune_beta()
    if is_narrow(problem):
        return _correlation_cause(remedies)
    if is_given and alpha < 0.25 * limit:
        return Cause.ALPHA_TOO_SMALL(limit=shown_limit(limit)), remedies.choose_alpha()
    cause = Cause.TOO_SHORT() if is_counted else Cause.SLOW_STEPS()
    return cause, remedies.run_longer()


def floor_cause(remedies: Remedies, iteration: int) -> Diagnosis:
    """For a run that has stalled."""
    plan = remedies.run.plan
    if plan.batch_size:
        cause = Cause.ROW_NOISE() if plan.batch_size == 1 else Cause.BATCH_NOISE()
    else:
        cause = Cause.STEPS_STAY_LARGE(optimizer=plan.optimizer.label)
    if plan.schedule != "constant":
        return cause, remedies.simplify()
    return cause, remedies.let_alpha_decay(min(max(2 * iteration, _LEAST_DECAY), MAX_ITERATIONS))


def unsteady_cause(remedies: Remedies, theta: Floats) -> Diagnosis:
    """For a run with no forecast that has not stalled."""
    problem, plan = remedies.run.problem, remedies.run.plan
    if is_narrow(problem, _error_curvature(problem, theta)):
        return _correlation_cause(remedies)
    if plan.batch_size and problem.cost(theta) < 1.01 * problem.optimum_cost:
        return Cause.SLIGHT_NOISE(), remedies.simplify()
    is_given = remedies.is_alpha_given
    cause = Cause.ALPHA_UNSUITED() if is_given else Cause.TOO_SHORT()
    if plan.schedule != "constant":
        cause = Cause.ALPHA_DECAYED()
    return cause, remedies.choose_alpha() if is_given else remedies.run_longer()


def _error_curvature(problem: Problem, theta: Floats) -> float:
    """The mean λ of the directions that θ still has to go along."""
    squares = np.square(problem.modes.directions @ (theta - problem.optimum))
    return float(squares @ problem.modes.curvatures / squares.sum()) if squares.any() else 0.0


def _correlation_cause(remedies: Remedies) -> Diagnosis:
    plan, cause = remedies.run.plan, correlation_fault(remedies.run.problem)
    if not plan.is_steady:
        return cause, remedies.simplify()
    if not plan.optimizer.has_beta:
        return cause, remedies.use_momentum()
    if remedies.is_alpha_given or remedies.settings.momentum != AUTO:
        return cause, remedies.tune_beta()
    return cause, None if remedies.settings.iterations == AUTO else remedies.run_longer()
