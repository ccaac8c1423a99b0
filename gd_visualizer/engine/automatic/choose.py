"""Chooses whichever of α, β, the optimizer and the iteration count are left automatic."""

import math

from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.common.messages import Message
from gd_visualizer.common.types import Progress, part_of
from gd_visualizer.engine.automatic.adaptive import best_by_trial_runs
from gd_visualizer.engine.automatic.full_batch import lowest_cost_at, needed_iterations, to_converge
from gd_visualizer.engine.automatic.mini_batch import (
    lowest_expected_cost,
    safe_alpha,
    settling_epochs,
)
from gd_visualizer.engine.automatic.workload import iterations_within
from gd_visualizer.engine.closed_form.forecast import forecast_of, has_closed_form
from gd_visualizer.engine.descent.batches import Batches, MiniBatches
from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.descent.schedules import SCHEDULES
from gd_visualizer.engine.diagnosis.noise_floor import FIRST_CHECK
from gd_visualizer.engine.messages import Text
from gd_visualizer.engine.objective.problem import TOLERANCE, Problem
from gd_visualizer.settings import AUTO, DescentSettings

# Seconds of work, by the workload's estimate, for a run that must take every step.
_SHORT_BUDGET = 1.5  # what an automatic run is planned to take, where there is a choice
_BUDGET = 6.0  # the most for a run that may never converge
_LONG_BUDGET = 60.0  # the most for one that the forecast says will
_USUAL_EPOCHS, _USUAL_ADAPTIVE_STEPS = 100, 2000


def choose_settings(
    batches: Batches, plan: Plan, settings: DescentSettings, progress: Progress
) -> Plan:
    """Choose the optimizer, α, β and horizon. Later changes of α have no say in these."""
    if settings.alpha != AUTO and not _is_open_ended(settings):
        return plan
    if plan.optimizer.is_adaptive:
        return _for_adaptive(batches, plan, settings, progress)
    if isinstance(batches, MiniBatches):
        return _for_mini_batches(batches, plan, settings, progress)
    problem = batches.problem
    settled = _for_full_batches(problem, plan, settings)
    is_free = settings.leaves_the_steps_free and plan.is_stationary
    if is_free and _is_open_ended(settings) and (note := _shortfall(problem, settled)):
        momentum = plan.but(optimizer=OPTIMIZERS["momentum"], notes=(*plan.notes, note))
        return _for_full_batches(problem, momentum, settings)
    return settled


def needs_momentum(problem: Problem, settings: DescentSettings) -> bool:
    """Whether `choose_settings` would switch to momentum, for settings that are all automatic."""
    initial = settings.initial or (0.0,) * len(problem.optimum)
    plain = Plan(OPTIMIZERS["gd"], 1.0, 0.0, 0, initial)
    return _shortfall(problem, _for_full_batches(problem, plain, DescentSettings())) is not None


def with_count(problem: Problem, plan: Plan, settings: DescentSettings) -> Plan:
    """Give a plan its iteration count, or an upper limit if the run decides its own end."""
    if settings.iterations != AUTO:
        return plan.but(iterations=int(settings.iterations), cap=None)
    if has_closed_form(problem, plan):
        is_known = not plan.alpha_changes and settings.horizon is None
        needed = plan.horizon if is_known else needed_iterations(problem, plan)
        return plan.but(iterations=int(min(needed, MAX_ITERATIONS)))
    if plan.schedule != "constant":
        return plan.but(iterations=plan.horizon, cap=plan.horizon)
    changed = plan.last_change
    budget = iterations_within(_BUDGET, problem, plan, FIRST_CHECK)
    if plan.is_stationary:
        needed = needed_iterations(problem, plan) - changed
        ahead = _affordable(needed, problem, plan)
        plan = plan.but(iterations=changed + ahead)
        budget = ahead if ahead < needed else iterations_within(_LONG_BUDGET, problem, plan)
    cap = min(changed + budget, MAX_ITERATIONS)
    return plan.but(iterations=min(max(plan.iterations, changed + 1), cap), cap=cap)


def _is_open_ended(settings: DescentSettings) -> bool:
    return settings.iterations == AUTO and settings.horizon is None


def _affordable(needed: float, problem: Problem, plan: Plan) -> int:
    """Return `needed`, or if that would take too long, enough iterations to show the start."""
    if has_closed_form(problem, plan):
        return int(min(needed, MAX_ITERATIONS))
    if needed <= iterations_within(_LONG_BUDGET, problem, plan):
        return math.ceil(needed)
    return iterations_within(_SHORT_BUDGET / 5, problem, plan)


def _for_full_batches(problem: Problem, plan: Plan, settings: DescentSettings) -> Plan:
    tunes_beta = plan.optimizer.has_beta and settings.momentum == AUTO
    if settings.alpha == AUTO:
        plan = to_converge(problem, plan, tunes_beta)
    # A falling α gets about as far as the full α does in this share of the iterations.
    share = SCHEDULES[plan.schedule].mean_share
    needed = needed_iterations(problem, plan) / share
    if _is_open_ended(settings):
        plan = plan.but(horizon=_affordable(needed, problem, plan))
        if problem.l1:
            return plan
    if settings.alpha == AUTO and plan.horizon < needed:
        plan = lowest_cost_at(math.ceil(plan.horizon * share), problem, plan, tunes_beta)
    return plan


def _shortfall(problem: Problem, plan: Plan) -> Message | None:
    """Return the note that says why plain descent is too slow, or None if it is fast enough."""
    if problem.l1:
        is_slow = needed_iterations(problem, plan) > iterations_within(_SHORT_BUDGET, problem, plan)
        return Text.MOMENTUM_FOR_LASSO() if is_slow else None
    if plan.horizon < MAX_ITERATIONS:
        return None
    is_short = problem.distance(forecast_of(problem, plan).theta(MAX_ITERATIONS)) > TOLERANCE
    return Text.MOMENTUM_FOR_LIMIT(limit=MAX_ITERATIONS) if is_short else None


def _for_mini_batches(
    batches: MiniBatches, plan: Plan, settings: DescentSettings, progress: Progress
) -> Plan:
    problem = batches.problem
    if settings.alpha != AUTO:
        usual = FIRST_CHECK if plan.schedule == "constant" else _USUAL_EPOCHS
        return _with_horizon(problem, plan, max(settling_epochs(batches, plan), usual))
    largest_square = batches.largest_square(part_of(progress, 0, 0.7))
    if _is_open_ended(settings):
        fastest = plan.but(alpha=safe_alpha(batches, plan, largest_square))
        epochs = max(4 * settling_epochs(batches, fastest), _USUAL_EPOCHS)
        plan = _with_horizon(problem, plan, epochs)
    tunes_beta = plan.optimizer.has_beta and settings.momentum == AUTO
    searching = part_of(progress, 0.7, 1)
    return lowest_expected_cost(batches, plan, largest_square, tunes_beta, searching)


def _for_adaptive(
    batches: Batches, plan: Plan, settings: DescentSettings, progress: Progress
) -> Plan:
    if _is_open_ended(settings):
        usual = max(_USUAL_ADAPTIVE_STEPS / batches.per_epoch, _USUAL_EPOCHS)
        plan = _with_horizon(batches.problem, plan, usual)
    if settings.alpha != AUTO:
        return plan
    return best_by_trial_runs(batches, plan, _is_open_ended(settings), progress)


def _with_horizon(problem: Problem, plan: Plan, wanted: float) -> Plan:
    iterations = math.ceil(min(wanted, iterations_within(_SHORT_BUDGET, problem, plan, least=3)))
    return plan.but(iterations=iterations, horizon=iterations)
