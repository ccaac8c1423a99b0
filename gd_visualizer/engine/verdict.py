"""One plain sentence on how a run went, and the change of settings that would mend it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import count, listing, number
from gd_visualizer.engine.problem import Problem
from gd_visualizer.engine.run import Run, Status
from gd_visualizer.settings import AUTO, DescentSettings

# Below this ratio of curvatures, the shape of the bowl is not what holds a run back.
_NARROW = 100


@dataclass(frozen=True)
class Remedy:
    label: str
    settings: DescentSettings


@dataclass(frozen=True)
class Verdict:
    status: Status
    detail: str
    distance: float  # from the optimum, relative to its size
    remedy: Remedy | None = None

    @property
    def sentence(self) -> str:
        return f"{self.status.capitalize()}: {self.detail}"


def judge(run: Run, iteration: int, settings: DescentSettings) -> Verdict:
    """Judge `run`, which was planned from `settings`, as it stands at `iteration`."""
    theta = run.theta_at(iteration)
    status, distance = run.status_of(theta), run.problem.distance(theta)
    if status is Status.CONVERGED:
        detail = f"θ is at the optimum after {count(iteration, 'iteration')}."
        return Verdict(status, detail, distance)
    if status is Status.DIVERGED:
        detail = (
            f"α = {number(run.plan.alpha)} overshoots further at every step; "
            f"the largest stable α is {number(run.alpha_limit)}."
        )
        return Verdict(status, detail, distance, _better_alpha(settings))

    needed = run.iterations_to_converge(after=iteration)
    if needed <= MAX_ITERATIONS:
        outlook = f"needs about {count(_round_up(needed - iteration), 'more iteration')}"
    else:
        outlook = f"cannot converge within {MAX_ITERATIONS:,} iterations"
    cause, remedy = _diagnose(run, iteration, needed, settings)
    detail = f"θ is {_how_far(distance)} the optimum and {outlook}{cause}."
    return Verdict(status, detail, distance, remedy)


def _diagnose(
    run: Run, iteration: int, needed: float, settings: DescentSettings
) -> tuple[str, Remedy | None]:
    problem, plan = run.problem, run.plan
    if needed <= run.last:
        return ", because the run was stopped early", None
    longer = Remedy("Run to convergence", replace(settings, iterations=AUTO))
    if needed <= min(2 * iteration, MAX_ITERATIONS):
        return ", because the run is too short", longer
    is_at_the_edge = run.alpha_limit - plan.alpha < plan.alpha * problem.flattest / problem.steepest
    if is_at_the_edge and settings.alpha != AUTO:
        cause = f", because α is so near the limit of {number(run.alpha_limit)} that θ zigzags"
        return cause, _better_alpha(settings)
    if problem.steepest > _NARROW * problem.flattest or not problem.modes.complete:
        return _blame_columns(problem, run, settings)
    if plan.alpha < 0.25 * run.alpha_limit and settings.alpha != AUTO:
        cause = f", because α is small beside the limit of {number(run.alpha_limit)}"
        return cause, _better_alpha(settings)
    return ", because the run is too short", longer


def _blame_columns(
    problem: Problem, run: Run, settings: DescentSettings
) -> tuple[str, Remedy | None]:
    automatic = replace(settings, alpha=AUTO, iterations=AUTO, momentum=AUTO)
    if not problem.standardize and (cause := _scale_fault(problem)):
        return cause, Remedy("Standardize", replace(automatic, standardize=True))
    modes = problem.modes
    flattest = problem.to_standard_units(modes.directions[np.argmin(modes.curvatures)])
    cause = f", because {listing(_main_columns(problem, flattest), 4)} move almost together"
    if run.plan.beta and settings.alpha == AUTO:
        if settings.iterations == AUTO:
            return cause, None
        return cause, Remedy("Run to convergence", automatic)
    return cause, Remedy("Use tuned momentum", replace(automatic, optimizer="momentum"))


def _scale_fault(problem: Problem) -> str | None:
    """What standardizing would mend, if that is the larger part of the trouble."""
    means, spreads = problem.summary.means[:-1], problem.standard_scales
    sizes = np.hypot(means * problem.intercept, spreads)
    large, small = int(np.argmax(sizes)), int(np.argmin(spreads))
    offset = int(np.argmax(sizes / spreads))
    name = [f"“{name}”" for name in problem.names]
    faults = [(sizes[large] / sizes[small], f"{name[large]} dwarfs {name[small]}")]
    if problem.intercept:
        faults += [
            (sizes[large], f"{name[large]} is so much larger than the intercept's 1"),
            (1 / spreads[small], f"{name[small]} varies so little"),
            (2 * sizes[offset] / spreads[offset], f"{name[offset]} lies far from zero"),
        ]
    # A pair of the user's own columns is the easiest to act on.
    _, fault = faults[0] if faults[0][0] > 30 else max(faults)
    standardized = Problem(problem.summary, standardize=True, intercept=problem.intercept)
    gain = problem.steepest / problem.flattest * standardized.flattest / standardized.steepest
    return f", because {fault}" if gain > 10 or not problem.modes.complete else None


def _main_columns(problem: Problem, direction: Floats) -> list[str]:
    shares = np.abs(direction[1:])
    order = np.argsort(-shares)
    main = max(int(np.count_nonzero(shares > 0.3 * shares.max())), 2)
    return [problem.names[column] for column in sorted(order[:main])]


def _better_alpha(settings: DescentSettings) -> Remedy:
    return Remedy("Choose α for me", replace(settings, alpha=AUTO, iterations=AUTO))


def _how_far(distance: float) -> str:
    if distance >= 1.5:
        return "far from"
    return f"{distance:.0%} away from" if distance >= 0.01 else f"{number(distance, 1)} away from"


def _round_up(amount: float) -> int:
    """To two significant digits."""
    unit = 10 ** max(int(math.log10(amount)) - 1, 0)
    return int(math.ceil(amount / unit) * unit)
