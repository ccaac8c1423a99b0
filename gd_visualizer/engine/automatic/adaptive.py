"""Automatic α for the adaptive optimizers. They have no forecast, so many α are tried at once."""

import math
from itertools import chain, count, islice

import numpy as np

from gd_visualizer.common.types import Floats, Progress
from gd_visualizer.engine.automatic.workload import step_seconds
from gd_visualizer.engine.descent.batches import Batches
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.descent.schedules import SCHEDULES
from gd_visualizer.engine.descent.step import take_step
from gd_visualizer.engine.objective.problem import TOLERANCE, Problem

_TRIALS = 20
_SECONDS = 0.2
_MEASUREMENTS = 60  # times that the trial runs are measured
_MOST_GROWTH = 100  # times the starting error's cost: no α that climbs so high is chosen


@np.errstate(all="ignore")
def best_by_trial_runs(
    batches: Batches, plan: Plan, is_open_ended: bool, progress: Progress
) -> Plan:
    """The α that ends lowest after `plan.horizon` iterations.

    If the run `is_open_ended`, the first to converge wins, and the plan gets its count.
    """
    problem, schedule = batches.problem, SCHEDULES[plan.schedule]
    wanted = plan.horizon * batches.per_epoch
    steps = min(wanted, max(int(_SECONDS / step_seconds(problem, plan, _TRIALS)), 4))
    # A trial that is shorter than the run still goes through the whole schedule.
    per_iteration, horizon = (batches.per_epoch, plan.horizon) if steps == wanted else (1, steps)
    alphas = _alpha_grid(problem, plan.start)[:, None]
    thetas = np.tile(plan.start, (_TRIALS, 1))
    memory = (np.zeros_like(thetas),) * plan.optimizer.memories
    gradients = chain.from_iterable(map(batches.epoch, count()))
    measured, stride = [_excess(problem, thetas)], steps // _MEASUREMENTS | 1
    is_stable = np.ones(_TRIALS, dtype=bool)
    for step, gradient_at in enumerate(islice(gradients, steps), 1):
        progress(step / steps)
        alpha = alphas * schedule.share((step - 1) // per_iteration, horizon)
        thetas, memory = take_step(plan, thetas, memory, gradient_at(thetas), alpha, step, 0.0)
        if (steps - step) % stride == 0 or step == 1:
            measured.append(_excess(problem, thetas))
            is_stable &= measured[-1] <= _MOST_GROWTH * measured[0]
            if (
                is_open_ended
                and (done := is_stable & (problem.distances(thetas) <= TOLERANCE)).any()
            ):
                iterations = -(-step // batches.per_epoch)
                return plan.but(alpha=float(alphas[done.argmax(), 0]), iterations=iterations)

    # One last cost may be luck, so judge by the last few, unless the trial is the whole run.
    is_the_run = steps == wanted and not (is_open_ended or plan.batch_size)
    scores = np.log(measured[-1 if is_the_run else -1 - len(measured) // 10 :]).mean(axis=0)
    best = float(alphas[np.argmin(np.where(is_stable, scores, math.inf)), 0])
    if not plan.optimizer.slows_itself:
        best *= math.sqrt(steps / wanted)  # a longer run can afford smaller, quieter steps
    return plan.but(alpha=best)


def _alpha_grid(problem: Problem, start: Floats) -> Floats:
    """These optimizers move each parameter by about α a step, so α is a distance."""
    farthest = float(np.abs(problem.optimum - start).max()) or 1.0
    # The move along the steepest direction that would account for the whole starting error.
    nearest = math.sqrt(float(_excess(problem, start)) / problem.steepest) or farthest
    return np.geomspace(1e-4 * min(nearest, farthest), 3 * farthest, _TRIALS)


def _excess(problem: Problem, thetas: Floats) -> Floats:
    errors = (thetas - problem.optimum) @ problem.matrix.T
    return np.asarray(np.vecdot(errors, errors))
