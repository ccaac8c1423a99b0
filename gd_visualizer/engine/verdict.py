"""One plain sentence on how a run went, and the change of settings that would mend it."""

import math
from dataclasses import dataclass

from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import count, number
from gd_visualizer.engine.causes import (
    Diagnosis,
    Remedy,
    automatic,
    better_alpha,
    floor_cause,
    steady_cause,
    unsteady_cause,
)
from gd_visualizer.engine.exact_run import ExactRun
from gd_visualizer.engine.overfitting import find_overfit
from gd_visualizer.engine.run import Run, Status
from gd_visualizer.engine.stall import is_mostly_noise, is_stalled
from gd_visualizer.engine.steady_tuning import needed_iterations
from gd_visualizer.engine.summary import Summary
from gd_visualizer.settings import DescentSettings

__all__ = ["Remedy", "Verdict", "judge"]


@dataclass(frozen=True)
class Verdict:
    status: Status
    detail: str
    distance: float  # from the optimum, relative to its size
    remedy: Remedy | None = None

    @property
    def sentence(self) -> str:
        return f"{self.status.capitalize()}: {self.detail}"


def judge(
    run: Run, iteration: int, settings: DescentSettings, validation: Summary | None = None
) -> Verdict:
    """Judge `run`, which was planned from `settings`, as it stands at `iteration`."""
    theta = run.theta_at(iteration)
    status, distance = run.status_of(theta), run.problem.distance(theta)
    remedy: Remedy | None = None
    if status is Status.DIVERGED:
        detail, remedy = _divergence(run), better_alpha(settings)
    elif validation and (overfit := find_overfit(run.problem, theta, validation)):
        detail = (
            f"the model overfits, with an RMSE of {number(overfit.validation_rmse, 3)} on the "
            f"validation rows against {number(overfit.training_rmse, 3)} on the training rows."
        )
        remedy = automatic(f"Use ridge, l2 = {number(overfit.l2)}", settings, l2=overfit.l2, l1=0.0)
    elif status is Status.CONVERGED:
        detail = f"θ is at the optimum after {count(iteration, 'iteration')}."
    else:
        outlook, (cause, remedy) = _shortfall(run, iteration, theta, settings)
        detail = f"θ is {_how_far(distance)} the optimum{outlook}, because {cause}."
    return Verdict(status, detail, distance, remedy)


def _divergence(run: Run) -> str:
    alpha = run.plan.base_alpha_at(max(run.last - 1, 0))
    if run.is_past_limit(alpha):
        return (
            f"α = {number(alpha)} overshoots further at every step; "
            f"the largest stable α is {number(run.alpha_limit)}."
        )
    detail = f"α = {number(alpha)} is too large, and the cost blew up at iteration {run.last:,}"
    if run.plan.optimizer.is_adaptive:
        return f"{detail}."
    limit = number(run.problem.alpha_limit)
    return f"{detail}; for plain descent on all the rows, the largest stable α is {limit}."


def _shortfall(
    run: Run, iteration: int, theta: Floats, settings: DescentSettings
) -> tuple[str, Diagnosis]:
    """What lies ahead of an unfinished run, and why."""
    stopped_early = ("the run was stopped early", None)
    if isinstance(run, ExactRun):
        needed = run.iterations_to_converge(after=iteration)
        if needed <= run.last:
            return _outlook(needed, iteration), stopped_early
        return _outlook(needed, iteration), steady_cause(run, iteration, needed, settings)
    if run.is_complete and run.status_of(run.theta_at(run.last)) is Status.CONVERGED:
        return "", stopped_early
    if _is_at_a_floor(run, iteration, theta):
        state = "is stuck at a noise floor" if run.plan.batch_size else "oscillates about it"
        return f" and {state}", floor_cause(run, iteration, settings)
    if iteration < run.last:
        return "", ("the run has not reached its end", None)
    if not run.plan.is_steady:
        return "", unsteady_cause(run, theta, settings)
    # With l1 the count is only an estimate, so it is told only where it is far off.
    needed = needed_iterations(run.problem, run.plan)
    outlook = _outlook(needed, iteration) if needed > 2 * iteration else ""
    return outlook, steady_cause(run, iteration, needed, settings)


def _is_at_a_floor(run: Run, iteration: int, theta: Floats) -> bool:
    problem, plan = run.problem, run.plan
    if plan.is_steady or (plan.schedule != "constant" and iteration < run.last):
        return False  # there is none, or it is still falling
    return is_mostly_noise(problem, plan, iteration, theta) or is_stalled(
        problem, run.trace(), iteration
    )


def _outlook(needed: float, iteration: int) -> str:
    if needed > MAX_ITERATIONS:
        return f" and cannot converge within {MAX_ITERATIONS:,} iterations"
    return f" and needs about {count(_round_up(needed - iteration), 'more iteration')}"


def _how_far(distance: float) -> str:
    if distance >= 0.995:
        return "far from"
    return f"{number(100 * distance, 2 if distance >= 0.095 else 1)}% away from"


def _round_up(amount: float) -> int:
    """To two significant digits."""
    unit = 10 ** max(int(math.log10(amount)) - 1, 0)
    return int(math.ceil(amount / unit) * unit)
