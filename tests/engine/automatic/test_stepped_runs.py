"""Automatic α for runs that take their steps."""

from dataclasses import replace

import numpy as np
import pytest

from gd_visualizer import DescentSettings
from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from gd_visualizer.engine.runs.run import Status
from tests.problems import random_problem, run_of

X, y = random_problem(0, rows=96, correlation=0.6)


def excess(run, last=1):
    return run.trajectory().costs[-last:].mean() - run.problem.optimum_cost


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("schedule", ["constant", "cosine"])
@pytest.mark.parametrize("batch_size", [None, 12])
def test_no_alpha_far_from_the_automatic_one_does_much_better(name, schedule, batch_size):
    settings = DescentSettings(iterations=30, optimizer=name, schedule=schedule)
    run = run_of(X, 1000 * y, settings := replace(settings, batch_size=batch_size))
    beta = run.plan.beta if OPTIMIZERS[name].has_beta else "auto"
    chosen = replace(settings, alpha=run.plan.alpha, momentum=beta)

    def mean_excess(settings):
        seeded = (replace(settings, shuffle_seed=seed) for seed in range(4))
        return np.mean([excess(run_of(X, 1000 * y, each)) for each in seeded])

    for factor in (0.1, 10):
        other = replace(chosen, alpha=factor * chosen.alpha)
        assert not mean_excess(other) < mean_excess(chosen) / 2


@pytest.mark.parametrize("name", ["nesterov", "adagrad", "adam"])
def test_full_batches_converge_with_automatic_settings(name):
    run = run_of(X, y, optimizer=name)
    assert run.status_of(run.theta_at(run.last)) is Status.CONVERGED


def test_per_row_descent_converges_where_there_is_no_noise():
    run = run_of(*random_problem(1, noise=0), batch_size=1)
    assert run.status_of(run.theta_at(run.last)) is Status.CONVERGED
