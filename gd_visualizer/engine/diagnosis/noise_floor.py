"""Telling a run that wanders about the optimum from one that is still on its way there."""

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.closed_form.recurrence import recurrence, squared_power
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.objective.problem import Problem
from gd_visualizer.engine.runs.run import Run, Trajectory

FIRST_CHECK = 16  # before this, there are too few iterations to tell
_MOST_POINTS = 49


def is_at_noise_floor(run: Run, iteration: int, theta: Floats) -> bool:
    problem, plan = run.problem, run.plan
    if plan.is_stationary or (plan.schedule != "constant" and iteration < run.last):
        return False  # there is no noise, or a falling α is still reducing it
    is_noise = _is_mostly_noise(problem, plan, iteration, theta)
    return is_noise or is_stalled(problem, run.trajectory(), iteration)


@np.errstate(all="ignore")
def is_stalled(problem: Problem, trajectory: Trajectory, iteration: int) -> bool:
    """Whether the last half of the run got no nearer than the quarter before it, yet kept moving.

    A slow run gains little too, but it stays to one side of the optimum: the scatter of its θ
    is small beside their error.
    """
    quarter, half, end = np.searchsorted(
        trajectory.iterations, [iteration / 4, iteration / 2, iteration], "right"
    )
    if iteration < FIRST_CHECK or half == quarter or end == half:
        return False
    # An odd stride sees both sides of a zigzag.
    earlier, later = (
        (trajectory.thetas[start : stop : (stop - start) // _MOST_POINTS | 1] - problem.optimum)
        @ problem.matrix.T
        for start, stop in ((quarter, half), (half, end))
    )
    before, now = np.vecdot(earlier, earlier), np.vecdot(later, later)
    scatter = later.var(axis=0).sum()
    return bool(np.median(now) > 0.8 * np.median(before) and scatter > 0.25 * now.mean())


@np.errstate(all="ignore")
def _is_mostly_noise(problem: Problem, plan: Plan, iteration: int, theta: Floats) -> bool:
    """Whether as many steps on all the rows would have left far less error than mini-batches have.

    This can be told after a single epoch, but not for an adaptive optimizer.
    """
    if not (plan.batch_size and iteration) or plan.optimizer.is_adaptive:
        return False
    samples = np.linspace(0, iteration - 1, min(iteration, _MOST_POINTS))
    alpha = np.mean([plan.alpha_at(int(sample)) for sample in samples])
    eigen, steps = problem.eigen, iteration * problem.summary.rows / plan.batch_size
    log_rate = recurrence(alpha * eigen.values, plan.beta, plan.optimizer.looks_ahead).log_rate
    first, now = np.square((np.array([plan.start, theta]) - problem.optimum) @ eigen.vectors.T)
    expected = first * squared_power(log_rate, steps)
    return bool(expected @ eigen.values < 0.1 * now @ eigen.values)
