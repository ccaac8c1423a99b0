"""One plain sentence on how a run went, and the change of settings that would mend it."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import count, number
from gd_visualizer.engine.automatic.full_batch import needed_iterations
from gd_visualizer.engine.closed_form.forecast import shown_limit
from gd_visualizer.engine.diagnosis.causes import (
    Diagnosis,
    floor_cause,
    scale_cause,
    steady_cause,
    unsteady_cause,
)
from gd_visualizer.engine.diagnosis.columns import scales_lower_the_limit
from gd_visualizer.engine.diagnosis.noise_floor import is_mostly_noise, is_stalled
from gd_visualizer.engine.diagnosis.overfitting import Overfit, find_overfit
from gd_visualizer.engine.diagnosis.remedies import Remedies, Remedy
from gd_visualizer.engine.problem.problem import TOLERANCE
from gd_visualizer.engine.problem.summary import Summary
from gd_visualizer.engine.runs.closed_form_run import ExactRun
from gd_visualizer.engine.runs.run import Run, Status
from gd_visualizer.settings import AUTO, DescentSettings

__all__ = ["Remedy", "Tone", "Verdict", "judge"]

_NEAR = 1e-4  # from the optimum: as many digits as are usually shown
_FAR_ABOVE = 2  # times the starting cost


class Tone(Enum):
    """How much a verdict should worry the user, which its status alone does not tell."""

    GOOD = auto()
    CALM = auto()  # unfinished, but right to several digits
    WARNING = auto()
    BAD = auto()


@dataclass(frozen=True)
class Verdict:
    status: Status
    tone: Tone
    detail: str
    distance: float  # from the optimum, relative to its size
    remedy: Remedy | None = None

    @property
    def sentence(self) -> str:
        return f"{self.status.capitalize()}: {self.detail}"


@dataclass(frozen=True)
class _Shortfall:
    diagnosis: Diagnosis
    needed: float | None = None  # the iteration at which the run would converge, if that is known
    state: str = ""  # what θ is doing instead


def judge(
    run: Run, iteration: int, settings: DescentSettings, validation: Summary | None = None
) -> Verdict:
    """Judge `run`, which was planned from `settings`, as it stands at `iteration`."""
    theta, remedies = run.theta_at(iteration), Remedies(run, settings)
    status, distance = run.status_of(theta), run.problem.distance(theta)
    if status is Status.DIVERGED:
        tone, (detail, remedy) = Tone.BAD, _divergence(remedies)
    elif validation and (overfit := find_overfit(run.problem, theta, validation)):
        tone, (detail, remedy) = Tone.WARNING, _overfitting(remedies, overfit)
    elif status is Status.CONVERGED:
        is_unasked = run.plan.optimizer.has_beta and settings.optimizer == settings.momentum == AUTO
        steps = count(iteration, "iteration") + " of momentum" * is_unasked
        tone, detail, remedy = Tone.GOOD, f"θ is at the optimum after {steps}.", None
    else:
        shortfall = _shortfall(remedies, iteration, theta)
        tone, describe = (Tone.CALM, _nearly) if distance <= _NEAR else (Tone.WARNING, _short_of)
        detail, remedy = describe(distance, iteration, shortfall), shortfall.diagnosis[1]
    return Verdict(status, tone, detail, distance, remedy)


def _divergence(remedies: Remedies) -> Diagnosis:
    run = remedies.run
    alpha = run.plan.base_alpha_at(max(run.last - 1, 0))
    if run.alpha_limit and run.is_past_limit(alpha):
        detail = (
            f"α = {number(alpha)} overshoots further at every step; "
            f"the largest stable α is {shown_limit(run.alpha_limit)}"
        )
    else:
        detail = f"α = {number(alpha)} is too large, and the cost blew up at iteration {run.last:,}"
        if not run.plan.optimizer.is_adaptive:
            limit = shown_limit(run.problem.alpha_limit)
            detail += f"; for plain descent on all the rows, the largest stable α is {limit}"
    if scales_lower_the_limit(run.problem) and (scales := scale_cause(remedies)):
        return f"{detail}, because {scales[0]}.", scales[1]
    return f"{detail}.", remedies.choose_alpha()


def _overfitting(remedies: Remedies, overfit: Overfit) -> Diagnosis:
    detail = (
        f"the model overfits, with an RMSE of {number(overfit.validation_rmse, 3)} on the "
        f"validation rows against {number(overfit.training_rmse, 3)} on the training rows."
    )
    if overfit.l2 is None:
        return f"{detail} It needs fewer features or more rows.", None
    return detail, remedies.use_ridge(overfit.l2)


def _shortfall(remedies: Remedies, iteration: int, theta: Floats) -> _Shortfall:
    """What lies ahead of an unfinished run, and why."""
    run, stopped_early = remedies.run, ("the run was stopped early", None)
    if isinstance(run, ExactRun):
        needed = run.iterations_to_converge(after=iteration)
        if needed <= run.last:
            return _Shortfall(stopped_early, needed)
        return _Shortfall(steady_cause(remedies, iteration, needed), needed)
    if run.is_complete and run.status_of(run.theta_at(run.last)) is Status.CONVERGED:
        return _Shortfall(stopped_early)
    if (cost := run.problem.cost(theta)) > _FAR_ABOVE * run.starting_cost:
        cause = f"α = {number(run.plan.base_alpha_at(max(iteration - 1, 0)))} is too large"
        state = f"the cost has risen from {number(run.trace().costs[0], 3)} to {number(cost, 3)}"
        return _Shortfall(scale_cause(remedies) or (cause, remedies.choose_alpha()), state=state)
    if _is_at_a_floor(run, iteration, theta):
        state = "keeps bouncing around it" if run.plan.batch_size else "oscillates about it"
        return _Shortfall(scale_cause(remedies) or floor_cause(remedies, iteration), state=state)
    if iteration < run.last:
        return _Shortfall(("the run has not reached its end", None))
    if not run.plan.is_steady:
        return _Shortfall(scale_cause(remedies) or unsteady_cause(remedies, theta))
    # With l1 the count is only an estimate, so it is told only where it is far off.
    needed = needed_iterations(run.problem, run.plan)
    told = needed if needed > 2 * iteration else None
    return _Shortfall(steady_cause(remedies, iteration, needed), told)


def _is_at_a_floor(run: Run, iteration: int, theta: Floats) -> bool:
    problem, plan = run.problem, run.plan
    if plan.is_steady or (plan.schedule != "constant" and iteration < run.last):
        return False  # there is none, or it is still falling
    return is_mostly_noise(problem, plan, iteration, theta) or is_stalled(
        problem, run.trace(), iteration
    )


def _nearly(distance: float, iteration: int, shortfall: _Shortfall) -> str:
    digits, all_digits = (math.floor(-math.log10(each) + 1e-9) for each in (distance, TOLERANCE))
    detail = f"θ already agrees with the optimum to about {min(digits, all_digits - 1)} digits"
    if (needed := shortfall.needed) and needed <= MAX_ITERATIONS:
        return f"{detail}; {all_digits} would take about {_more(needed, iteration)}."
    return f"{detail}; it falls short of {all_digits} because {shortfall.diagnosis[0]}."


def _short_of(distance: float, iteration: int, shortfall: _Shortfall) -> str:
    how_far, state = "far from", shortfall.state
    if distance < 0.995:
        how_far = f"{number(100 * distance, 2 if distance >= 0.095 else 1)}% away from"
    if needed := shortfall.needed:
        state = f"cannot converge within {MAX_ITERATIONS:,} iterations"
        if needed <= MAX_ITERATIONS:
            state = f"needs about {_more(needed, iteration)}"
    outlook = f" and {state}" if state else ""
    return f"θ is {how_far} the optimum{outlook}, because {shortfall.diagnosis[0]}."


def _more(needed: float, iteration: int) -> str:
    return count(_round_up(needed - iteration), "more iteration")


def _round_up(amount: float) -> int:
    """To two significant digits."""
    unit = 10 ** max(int(math.log10(amount)) - 1, 0)
    return int(math.ceil(amount / unit) * unit)
