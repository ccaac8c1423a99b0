"""Automatic α and β for mini-batches of plain descent, momentum and Nesterov.

A larger α removes the starting error sooner, but leaves more of the batches' noise. The expected
size of both is known along each eigenvector, so no trial run is needed.
"""

import math

import numpy as np

from gd_visualizer.common.types import Floats, Progress, part_of
from gd_visualizer.engine.closed_form.forecast import initial_residuals
from gd_visualizer.engine.closed_form.recurrence import recurrence, squared_power, stability_limit
from gd_visualizer.engine.descent.batches import MiniBatches
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.descent.schedules import SCHEDULES

_BETAS = (0.9, 0.5, 0.97)
_PHASES = 12  # a schedule is taken as so many constant stretches


def safe_alpha(batches: MiniBatches, plan: Plan, largest_square: float) -> float:
    """An α that is stable for the whole cost, for the largest row and for a short last batch."""
    problem = batches.problem
    row_curvature = largest_square / batches.size + problem.eigen.values.sum() / batches.last_size
    limit = stability_limit(plan.beta, plan.optimizer.looks_ahead)
    return float(0.8 / (problem.steepest / limit + row_curvature / (2 * (1 - plan.beta))))


def settling_epochs(batches: MiniBatches, plan: Plan) -> float:
    """Estimate the epochs after which the starting error is smaller than the batches' noise."""
    rate = plan.alpha / (1 - plan.beta) * batches.problem.flattest * batches.per_epoch
    return 8 / max(rate * SCHEDULES[plan.schedule].mean_share, 1e-300)


def lowest_expected_cost(
    batches: MiniBatches, plan: Plan, largest_square: float, tunes_beta: bool, progress: Progress
) -> Plan:
    """The α, and β if it is free, that should end lowest after `plan.horizon` epochs."""
    best, lowest = plan, math.inf
    betas = _BETAS if tunes_beta else (plan.beta,)
    for done, beta in enumerate(betas):
        trial = plan.but(beta=beta)
        alphas = safe_alpha(batches, trial, largest_square) * np.geomspace(1, 1e-7, 48)
        part = part_of(progress, done / len(betas), (done + 1) / len(betas))
        excess = _expected_excess(batches, trial, alphas[:, None], part)
        if excess.min() < 0.9 * lowest:  # the usual β stays, unless another is clearly better
            best, lowest = trial.but(alpha=float(alphas[excess.argmin()])), excess.min()
    return best


def _expected_excess(
    batches: MiniBatches, plan: Plan, alphas: Floats, progress: Progress
) -> Floats:
    """Return twice the expected cost above the optimum's, for each of the `alphas`."""
    problem, schedule = batches.problem, SCHEDULES[plan.schedule]
    variance = problem.metrics(problem.optimum).rmse ** 2
    excess = np.square(initial_residuals(problem, plan.start))
    phases = 1 if plan.schedule == "constant" else min(_PHASES, plan.horizon)
    steps = plan.horizon * batches.per_epoch / phases
    for phase in range(phases):
        progress(phase / phases)
        share = schedule.share(int((phase + 0.5) * plan.horizon / phases), plan.horizon)
        x = share * alphas * problem.eigen.values
        with np.errstate(all="ignore"):
            log_rate = recurrence(x, plan.beta, plan.optimizer.looks_ahead).log_rate
        left = squared_power(log_rate, steps)
        # An epoch uses every row once, so its noise cancels unless θ forgets the early rows.
        forgetting = np.maximum(-log_rate * batches.per_epoch / 2, 1e-4)
        uncancelled = 1 - np.tanh(forgetting) / forgetting
        gain = x / (1 - plan.beta)
        short_batch = gain * gain * (1 / batches.last_size - 1 / batches.size)
        floor = variance * (gain * uncancelled / (2 * batches.size) + short_batch)
        excess = excess * left + floor * (1 - left)
    return np.asarray(excess.sum(axis=-1))
