"""Why a run is unfinished, and the change of settings that would mend it."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.engine.column_faults import correlation_fault, scale_fault
from gd_visualizer.engine.problem import Problem
from gd_visualizer.engine.run import Run
from gd_visualizer.settings import AUTO, DescentSettings

# Below this ratio of curvatures, the shape of the bowl is not what holds a run back.
_NARROW = 100
_LEAST_DECAY = 12  # iterations, for a schedule to fall far
_AUTOMATIC: dict[str, Any] = {"alpha": AUTO, "iterations": AUTO, "momentum": AUTO}
_STEADY: dict[str, Any] = {**_AUTOMATIC, "batch_size": None, "schedule": "constant"}


@dataclass(frozen=True)
class Remedy:
    label: str
    settings: DescentSettings


Diagnosis = tuple[str, Remedy | None]


def remedy(label: str, settings: DescentSettings, **changes: Any) -> Remedy:
    """A remedy is a fresh run, so it drops what only carried an earlier one on."""
    return Remedy(label, replace(settings, alpha_changes=(), horizon=None, **changes))


def automatic(label: str, settings: DescentSettings, **changes: Any) -> Remedy:
    """Leave the whole method to the program, which is sure to converge where anything can."""
    return remedy(label, settings, **_STEADY, optimizer=AUTO, **changes)


def better_alpha(settings: DescentSettings) -> Remedy:
    return remedy("Choose α for me", settings, alpha=AUTO, iterations=AUTO)


def steady_cause(run: Run, iteration: int, needed: float, settings: DescentSettings) -> Diagnosis:
    """For a run with a stability limit, which converges at iteration `needed`."""
    problem, plan = run.problem, run.plan
    alpha, limit = plan.base_alpha_at(iteration), run.alpha_limit or math.inf
    is_chosen = settings.alpha != AUTO or bool(settings.alpha_changes)
    too_short = "the run is too short", remedy("Run to convergence", settings, iterations=AUTO)
    if needed <= min(2 * iteration, MAX_ITERATIONS) and settings.iterations != AUTO:
        return too_short
    if is_chosen and limit - alpha < alpha * problem.flattest / problem.steepest:
        return f"α is so near the limit of {number(limit)} that θ zigzags", better_alpha(settings)
    is_ringing = plan.beta > 0.5 and alpha * problem.flattest > 4 * (1 - math.sqrt(plan.beta)) ** 2
    if is_ringing and (is_chosen or settings.momentum != AUTO):
        cause = f"β = {number(plan.beta)} is so high that θ swings to and fro"
        return cause, remedy("Tune β and α", settings, **_AUTOMATIC, optimizer=plan.optimizer.name)
    if problem.steepest > _NARROW * problem.flattest or not problem.modes.complete:
        return _blame_columns(run, settings)
    if is_chosen and alpha < 0.25 * limit:
        return f"α is small beside the limit of {number(limit)}", better_alpha(settings)
    if settings.iterations == AUTO:
        return "the steps make too little headway", _fall_back(run, settings)
    return too_short


def floor_cause(run: Run, iteration: int, settings: DescentSettings) -> Diagnosis:
    """For a run that has stalled."""
    plan = run.plan
    if plan.batch_size:
        cause = f"each {'row' if plan.batch_size == 1 else 'mini-batch'} pulls its own way"
    else:
        cause = f"{plan.optimizer.label}'s steps do not shrink near the optimum"
    if plan.schedule != "constant":
        return cause, _fall_back(run, settings)
    kept: dict[str, Any] = {
        "alpha": plan.base_alpha_at(iteration),
        "momentum": plan.beta if plan.optimizer.has_beta else AUTO,
        "iterations": min(max(2 * iteration, _LEAST_DECAY), MAX_ITERATIONS),
    }
    return cause, remedy("Let α decay", settings, schedule="cosine", **kept)


def unsteady_cause(run: Run, theta: Floats, settings: DescentSettings) -> Diagnosis:
    """For a run with no forecast that has not stalled."""
    problem, plan = run.problem, run.plan
    if _error_curvature(problem, theta) * _NARROW < problem.steepest:
        return _blame_columns(run, settings)
    if plan.batch_size and problem.cost(theta) < 1.01 * problem.optimum_cost:
        return "batches leave some noise, though the cost is within 1%", _fall_back(run, settings)
    cause = "the run is too short" if settings.alpha == AUTO else "α does not suit so short a run"
    if plan.schedule != "constant":
        cause = "α decays before θ arrives"
    if settings.alpha != AUTO:
        return cause, better_alpha(settings)
    if settings.iterations != AUTO:
        return cause, remedy("Run for longer", settings, iterations=AUTO)
    return cause, _fall_back(run, settings)


def _error_curvature(problem: Problem, theta: Floats) -> float:
    """The mean λ of the directions that θ still has to go along."""
    squares = np.square(problem.modes.directions @ (theta - problem.optimum))
    return float(squares @ problem.modes.curvatures / squares.sum()) if squares.any() else 0.0


def _fall_back(run: Run, settings: DescentSettings) -> Remedy | None:
    if settings.is_automatic:
        return None
    label = "Use full batches" if run.plan.batch_size else "Use automatic settings"
    return automatic(label, settings)


def _blame_columns(run: Run, settings: DescentSettings) -> Diagnosis:
    problem, plan = run.problem, run.plan
    if not problem.standardize and (cause := scale_fault(problem)):
        # A starting point is in the old units.
        changes = {**_AUTOMATIC, "standardize": True, "initial": None}
        return cause, remedy("Standardize", settings, **changes)
    cause = correlation_fault(problem)
    if plan.is_steady and plan.beta and settings.alpha == AUTO and not settings.alpha_changes:
        if settings.iterations == AUTO and settings.momentum == AUTO:
            return cause, None
        return cause, remedy("Run to convergence", settings, **_AUTOMATIC)
    return cause, remedy("Use tuned momentum", settings, **_STEADY, optimizer="momentum")
