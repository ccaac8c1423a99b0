"""Automatic α, β and iteration count, chosen from the forecast."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.common.types import Floats
from gd_visualizer.engine.decay import decay, stability_limit
from gd_visualizer.engine.descent import Plan
from gd_visualizer.engine.forecast import Forecast, initial_shares
from gd_visualizer.engine.optimizers import DEFAULT_BETA, OPTIMIZERS, Optimizer, optimizer_named
from gd_visualizer.engine.problem import TOLERANCE, Problem
from gd_visualizer.settings import AUTO, DescentSettings

# Nearer the stability limit, the steepest direction would zigzag for the whole run.
_CALM = 0.9


def make_plan(problem: Problem, settings: DescentSettings) -> Plan:
    """Settle everything that `settings` leaves automatic."""
    plan = _plan_with(_chosen_optimizer(settings), problem, settings)
    if settings.is_automatic and plan.iterations == MAX_ITERATIONS and not _ends(problem, plan):
        note = (
            f"Plain descent cannot converge within {MAX_ITERATIONS:,} iterations on this data, "
            "so tuned momentum ran instead."
        )
        return replace(_plan_with(OPTIMIZERS["momentum"], problem, settings), notes=(note,))
    return plan


def _chosen_optimizer(settings: DescentSettings) -> Optimizer:
    if settings.optimizer == AUTO:
        return OPTIMIZERS["gd" if settings.momentum == AUTO else "momentum"]
    optimizer = optimizer_named(settings.optimizer)
    if settings.momentum != AUTO and not optimizer.has_beta:
        raise InputError(f"The optimizer “{optimizer.name}” takes no momentum.")
    return optimizer


def _plan_with(optimizer: Optimizer, problem: Problem, settings: DescentSettings) -> Plan:
    given_beta = None if settings.momentum == AUTO else float(settings.momentum)
    if not optimizer.has_beta:
        given_beta = 0.0
    if settings.alpha == AUTO:
        alpha, beta = _to_converge(problem, given_beta)
    else:
        alpha, beta = float(settings.alpha), DEFAULT_BETA if given_beta is None else given_beta
    if settings.alpha != AUTO and settings.iterations != AUTO:
        return Plan(optimizer, alpha, beta, int(settings.iterations))

    ample = Forecast(problem, alpha, beta).ample_iterations()
    iterations = int(
        min(ample, MAX_ITERATIONS) if settings.iterations == AUTO else settings.iterations
    )
    if settings.alpha == AUTO and iterations < ample:
        alpha, beta = _lowest_cost_at(iterations, problem, given_beta)
    return Plan(optimizer, alpha, beta, iterations)


def _ends(problem: Problem, plan: Plan) -> bool:
    final = Forecast(problem, plan.alpha, plan.beta).theta(plan.iterations)
    return problem.distance(final) <= TOLERANCE


def _to_converge(problem: Problem, beta: float | None) -> tuple[float, float]:
    """α and β that converge nearly as fast as any can, without wild swings on the way."""
    steepest, flattest = problem.steepest, problem.flattest
    if beta is None:
        # Polyak's α, capped: uncapped, the cost first climbs by about the condition number.
        alpha = min(4 / (math.sqrt(steepest) + math.sqrt(flattest)) ** 2, 2 / steepest)
        return alpha, (1 - math.sqrt(alpha * flattest)) ** 2
    # Once the flattest direction is critically damped, a larger α gains nothing.
    enough = max((1 - math.sqrt(beta)) ** 2 / flattest, 1 / steepest)
    limit = stability_limit(beta)
    return min(enough, limit / (steepest + flattest), _CALM * limit / steepest), beta


def _lowest_cost_at(iterations: int, problem: Problem, beta: float | None) -> tuple[float, float]:
    """Search the forecast for the stable α, and β if it is free, with the lowest final cost."""
    relative = problem.modes.curvatures / problem.steepest
    squares = np.square(initial_shares(problem))
    steps = np.array(float(iterations))

    def excess(x: Floats, beta: Floats | float) -> Floats:
        with np.errstate(all="ignore"):
            return decay(x[:, None] * relative, beta).left_squared(steps) @ squares

    if beta is not None:
        # With no momentum every mode gains up to x = 1, and the cost is convex in x.
        lowest, limit = 1e-3 * (1 - beta) if beta else 1.0, stability_limit(beta) * (1 - 1e-9)
        return _argmin(lambda x: excess(x, beta), lowest, limit) / problem.steepest, beta

    # From no momentum to momentum that outlasts the run, each at a few shares of its limit.
    betas = 1 - np.geomspace(1, 1 / (iterations + 1), 32)
    shares = np.array([0.15, 0.3, 0.45, 0.6, 0.75, 0.85, 0.92, 0.97])
    trials = [
        excess(share * stability_limit(0.0) * (1 + betas), betas[:, None]) for share in shares
    ]
    return _lowest_cost_at(iterations, problem, float(betas[np.min(trials, axis=0).argmin()]))


def _argmin(costs: Callable[[Floats], Floats], low: float, high: float) -> float:
    """Zoom in on the lowest of a row of trial points. Momentum's cost has many dips."""
    for trials in (192, 24, 24, 24, 24, 24):
        points = np.linspace(low, high, trials)
        best = int(np.argmin(costs(points)))
        low, high = points[max(best - 1, 0)], points[min(best + 1, trials - 1)]
    return float(points[best])
