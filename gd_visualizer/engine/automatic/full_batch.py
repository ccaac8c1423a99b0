"""Automatic α and β for full batches of plain descent, momentum and Nesterov, by the forecast."""

import math
from collections.abc import Callable

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.closed_form.forecast import forecast_of, initial_residuals, rounded_down
from gd_visualizer.engine.closed_form.recurrence import recurrence, stability_limit
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.objective.problem import Problem

# Nearer the stability limit, the steepest direction would zigzag for the whole run.
_SHARE_OF_LIMIT = 0.9
_NEGLIGIBLE = 1e-6  # of l1: a weaker pull is rounding error
_E_FOLDS = 23  # from the start to well inside the tolerance


def needed_iterations(problem: Problem, plan: Plan) -> float:
    """The iterations that full batches need to converge. With l1, this is only an estimate."""
    if not problem.l1:
        return forecast_of(problem, plan).ample_iterations(problem)
    start, alpha = plan.alpha_changes[-1] if plan.alpha_changes else (0, plan.alpha)
    # Once the other weights rest at zero, only those in use can overshoot.
    curvatures = np.array([_slowest_curvature(problem, plan), problem.active_eigenvalues[1]])
    with np.errstate(all="ignore"):
        rate = -float(recurrence(alpha * curvatures, plan.beta, False).log_rate.max())
    return start + math.ceil(_E_FOLDS / rate) if rate > 1e-300 else math.inf


def _slowest_curvature(problem: Problem, plan: Plan) -> float:
    """The λ that sets the pace. With l1, only the weights that end up in use count."""
    if not problem.l1:
        return problem.flattest
    slowest, _ = problem.active_eigenvalues
    if not problem.dependent_names:
        return slowest
    # Where the data is flat, only the penalty moves θ, at a constant speed. The longest such
    # drift of a weight to zero takes as long as a quadratic of this curvature would.
    move, directions = problem.optimum - plan.start, problem.eigen.vectors
    drifts = np.abs(move - directions @ move @ directions)[1:]
    margins = problem.l1 - np.abs(problem.gradient(problem.optimum)[1:])
    speeds = margins * (1 - np.square(directions).sum(axis=0))[1:]
    is_drifting = speeds > _NEGLIGIBLE * problem.l1
    time = float((drifts[is_drifting] / speeds[is_drifting]).max(initial=0.0))
    return 1 / (1 / slowest + 2 * time / _E_FOLDS)


def to_converge(problem: Problem, plan: Plan, tunes_beta: bool, within: float = math.inf) -> Plan:
    """Choose α and β that converge nearly as fast as any can, without large swings of the cost.

    A direction that is too flat for any progress `within` that many iterations is ignored.
    """
    steepest, looks_ahead = problem.steepest, plan.optimizer.looks_ahead
    flattest = max(_slowest_curvature(problem, plan), steepest * (3 / max(within, 3)) ** 2)
    if tunes_beta and looks_ahead:
        root = math.sqrt(flattest / steepest)
        return plan.but(alpha=1 / steepest, beta=max((1 - root) / (1 + root), 0.0))
    if tunes_beta:
        # Polyak's α, capped: uncapped, the cost first climbs by about the condition number. The
        # proximal step is outside that theory, so with l1 there is a wider margin.
        most = 1 if problem.l1 else 2
        alpha = min(4 / (math.sqrt(steepest) + math.sqrt(flattest)) ** 2, most / steepest)
        return plan.but(alpha=alpha, beta=(1 - math.sqrt(alpha * flattest)) ** 2)
    # Once the flattest direction is critically damped, a larger α gains nothing.
    enough = (1 - math.sqrt(plan.beta)) ** 2 / flattest
    limit = stability_limit(0.0 if problem.l1 else plan.beta, looks_ahead)
    alpha = min(enough, limit / (steepest + flattest), _SHARE_OF_LIMIT * limit / steepest)
    return plan.but(alpha=max(alpha, 1 / steepest))


def lowest_cost_at(iterations: int, problem: Problem, plan: Plan, tunes_beta: bool) -> Plan:
    """Search the forecast for the stable α, and β if it is free, with the lowest final cost."""
    if problem.l1:  # which has no forecast
        return to_converge(problem, plan, tunes_beta, within=iterations)
    relative, looks_ahead = problem.eigen.values / problem.steepest, plan.optimizer.looks_ahead
    squares = np.square(initial_residuals(problem, plan.start))
    steps = np.array(float(iterations))

    def excess(x: Floats, beta: Floats | float) -> Floats:
        with np.errstate(all="ignore"):
            return (
                recurrence(x[:, None] * relative, beta, looks_ahead).left_squared(steps) @ squares
            )

    beta = plan.beta
    if tunes_beta:
        # From no momentum to momentum that outlasts the run, each at a few shares of its limit.
        betas = 1 - np.geomspace(1, 1 / (iterations + 1), 32)
        limits = np.array([stability_limit(beta, looks_ahead) for beta in betas])
        shares = (0.15, 0.3, 0.45, 0.6, 0.75, 0.85, 0.92, 0.97)
        trials = [excess(share * limits, betas[:, None]) for share in shares]
        beta = float(betas[np.min(trials, axis=0).argmin()])
    # With no momentum every direction gains up to x = 1, and the cost is convex in x.
    lowest = 1e-3 * (1 - beta) if beta else 1.0
    # α is shown to three digits, and must still be stable when it is typed in that way.
    limit = stability_limit(beta, looks_ahead) / problem.steepest
    highest = rounded_down(limit * (1 - 1e-9), 3) * problem.steepest
    x = _argmin(lambda x: excess(x, beta), lowest, highest)
    return plan.but(alpha=x / problem.steepest, beta=beta)


def _argmin(costs: Callable[[Floats], Floats], low: float, high: float) -> float:
    """Find the minimum on finer and finer grids, because momentum's cost has many local minima."""
    for trials in (192, 24, 24, 24, 24, 24):
        points = np.linspace(low, high, trials)
        best = int(np.argmin(costs(points)))
        low, high = points[max(best - 1, 0)], points[min(best + 1, trials - 1)]
    return float(points[best])
