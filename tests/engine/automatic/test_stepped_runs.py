"""Automatic α for stepped runs, their verdicts, the α map and sweeps."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer import DescentSettings, Settings, fit_table
from gd_visualizer.engine.automatic.sweep import alpha_sweep, optimizer_sweep
from gd_visualizer.engine.closed_form.alpha_map import alpha_map, best_alphas
from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from gd_visualizer.engine.diagnosis.verdict import Tone, judge
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.settings import DesignSettings
from tests.engine.diagnosis.remedies import follow_remedies
from tests.problems import problem_of, random_problem, run_of, started

X, y = random_problem(0, rows=96, correlation=0.6)
VALLEY = random_problem(7, correlation=0.999)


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


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (DescentSettings(batch_size=8), "keeps bouncing around"),
        (DescentSettings(0.05, 200, batch_size=1), "each row pulls"),
        (DescentSettings(0.05, optimizer="rmsprop"), "oscillates"),
        (DescentSettings(0.03, 8, batch_size=1), "keeps bouncing around"),
    ],
)
def test_a_stalled_run_stops_and_a_decaying_alpha_lowers_its_floor(settings, words):
    X, y = random_problem(0, rows=400, features=12, correlation=0.6)
    run = run_of(X, y, settings)
    verdict = judge(run, run.last, settings)
    assert words in verdict.sentence
    assert run.last < 5000
    assert excess(run_of(X, y, verdict.remedy.settings)) < excess(run, last=4) / 5


@pytest.mark.parametrize(
    ("table", "settings", "words"),
    [
        ((X, y), DescentSettings(9.0, 50, schedule="cosine"), "blew up"),
        ((X, y), DescentSettings(1e5, 50, optimizer="adam"), "blew up"),
        ((X, y), DescentSettings(0.5, 50, momentum=0.99), "swings to and fro"),
        ((X, y), DescentSettings(1e-3, 50, optimizer="adam"), "α does not suit"),
        ((X, y), DescentSettings(1e-3, 50, schedule="step"), "α decays before"),
        ((X, y), DescentSettings(1e-3, 50, l1=0.1), "α is small"),
        ((X, y), DescentSettings(1e-9, l1=0.1), "cannot converge"),
        ((X, y), DescentSettings(0.3, 50, alpha_changes=((2, 1e-4),), horizon=9), "α is small"),
        ((X, y), DescentSettings(batch_size=8, schedule="cosine"), "pulls its own way"),
        (VALLEY, DescentSettings(0.01, 50, batch_size=8), "move almost together"),
    ],
)
def test_the_verdict_names_the_cause_and_its_remedies_converge(table, settings, words):
    run = run_of(*table, settings)
    verdict = judge(run, run.last, settings)
    assert words in verdict.sentence
    *_, (_, ending) = follow_remedies(*table, settings)
    assert ending.status is Status.CONVERGED


def test_a_run_can_be_judged_before_it_is_complete():
    run = started(X, y, settings := DescentSettings(batch_size=8))
    assert "has not reached its end" in judge(run, 0, settings).sentence


@pytest.mark.parametrize(("rows", "overfits"), [(60, True), (2000, False)])
def test_overfitting_is_named_and_its_ridge_helps(rows, overfits):
    X, y = random_problem(2, rows=rows, features=36, noise=5)
    table = {**{f"x{j}": column for j, column in enumerate(X.T)}, "y": y}
    settings = Settings(design=DesignSettings(validation=0.3))
    fit = fit_table(table, settings)
    assert fit.status is Status.CONVERGED
    assert ("overfits" in fit.verdict.sentence) == overfits
    assert fit.verdict.tone is (Tone.WARNING if overfits else Tone.GOOD)
    if overfits:
        mended = fit_table(table, replace(settings, descent=fit.verdict.remedy.settings))
        assert mended.report["validation"]["cost"] < 0.7 * fit.report["validation"]["cost"]
        assert mended.verdict.remedy is None


@pytest.mark.parametrize("initial", [None, (1.0, -2.0, 3.0, 0.5)])
def test_the_alpha_map_and_its_best_line_agree_with_runs(initial):
    problem, counts = problem_of(X, y, l2=0.1), [0, 1, 4, 15]
    alphas = problem.alpha_limit * np.array([1e-3, 0.5, 0.9, 1.1])
    for alpha, column in zip(alphas, alpha_map(problem, initial, alphas, counts).T, strict=True):
        costs = run_of(X, y, alpha=alpha, iterations=15, l2=0.1, initial=initial).trajectory().costs
        costs = costs - problem.optimum_cost
        assert_allclose(column, costs[counts] / costs[0], rtol=1e-6)
    chosen = [run_of(X, y, iterations=k, l2=0.1, initial=initial).plan.alpha for k in counts[1:]]
    assert_allclose(best_alphas(problem, initial, counts[1:]), chosen, rtol=1e-5)


def test_the_alpha_map_is_finite_at_its_extremes():
    problem = problem_of(X, y)
    assert np.isfinite(alpha_map(problem, None, [1e-12, 1e3], [1, 10**7])).all()
    balanced = 2 / (problem.steepest + problem.flattest)
    assert best_alphas(problem, None, [10**7]) == pytest.approx([balanced])
    assert not alpha_map(problem_of(X, 0 * y), None, [0.1], [3]).any()


def test_a_ladder_has_one_alpha_past_the_limit():
    settings = DescentSettings(optimizer="nesterov")
    run = run_of(X, y, settings)
    rungs = [run_of(X, y, rung) for _, rung in alpha_sweep(run, settings)]
    assert [rung.is_unstable for rung in rungs] == [False] * 6 + [True]
    assert {rung.plan.iterations for rung in rungs} == {run.last}


@pytest.mark.parametrize(("l1", "names"), [(0, list(OPTIMIZERS)), (0.1, ["gd", "momentum"])])
def test_a_lineup_has_every_able_optimizer_for_one_bounded_count(l1, names):
    settings = DescentSettings(0.1, 10**7, momentum=0.5, l1=l1)
    lineup = [entry for _, entry in optimizer_sweep(started(X, y, settings), settings)]
    assert [entry.optimizer for entry in lineup] == names
    (count,) = {entry.iterations for entry in lineup}
    assert 1000 < count < 100_000
    assert not any(run_of(X, y, replace(entry, iterations=20)).is_unstable for entry in lineup)
