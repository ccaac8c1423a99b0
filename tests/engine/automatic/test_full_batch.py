import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from gd_visualizer import DescentSettings, InputError
from gd_visualizer.common.limits import MAX_ITERATIONS
from gd_visualizer.engine.diagnosis.verdict import judge
from gd_visualizer.engine.runs.run import Status
from tests.engine.diagnosis.remedies import follow_remedies
from tests.problems import (
    HOUSES_X,
    HOUSES_Y,
    cost_of,
    design_matrix,
    problem_of,
    random_problem,
    run_of,
    tables,
    textbook_loop,
)


@given(tables(), st.booleans(), st.sampled_from(["auto", 0.0, 0.5, 0.9]))
def test_automatic_settings_reach_the_optimum(table, intercept, momentum):
    X, y = table
    run = run_of(X, y, intercept=intercept, momentum=momentum)
    Z = design_matrix(X, True, intercept)
    theta = run.theta_at(run.last)
    assert run.status_of(theta) is Status.CONVERGED
    assert_allclose(Z @ theta, Z @ np.linalg.lstsq(Z, y)[0], atol=1e-8 * np.abs(y).max())


@pytest.mark.parametrize("optimizer", ["gd", "momentum"])
def test_the_automatic_run_is_one_that_the_textbook_loop_repeats(optimizer):
    X, y = random_problem(0, correlation=0.95)
    plan = (run := run_of(X, y, optimizer=optimizer)).plan
    looped = textbook_loop(design_matrix(X, True, True), y, plan.alpha, run.last, plan.beta)
    assert_allclose(run.theta_at(run.last), looped, rtol=1e-11)
    assert run.status_of(run.theta_at(run.last // 2)) is Status.UNFINISHED


@pytest.mark.parametrize("iterations", [1, 7, 100])
@pytest.mark.parametrize("beta", [0.0, 0.9])
def test_automatic_alpha_beats_every_other_at_the_given_count(iterations, beta):
    X, y = random_problem(1, features=4, correlation=0.98)
    Z = design_matrix(X, True, True)
    run = run_of(X, y, iterations=iterations, momentum=beta)
    others = np.linspace(0.01, 0.999, 60) * run.alpha_limit
    best = min(cost_of(Z, y, textbook_loop(Z, y, a, iterations, beta)) for a in others)
    assert run.last == iterations
    assert not run.is_unstable
    assert run.trajectory().costs[-1] <= best * (1 + 1e-9)


def test_tuned_momentum_beats_plain_descent_in_a_narrow_valley():
    X, y = random_problem(2, correlation=0.999)
    assert run_of(X, y, optimizer="momentum").last < run_of(X, y).last / 20
    plain, heavy = (run_of(X, y, iterations=300, optimizer=name) for name in ("gd", "momentum"))
    optimum = plain.problem.optimum_cost
    assert heavy.trajectory().costs[-1] - optimum < 0.001 * (plain.trajectory().costs[-1] - optimum)


def test_momentum_is_the_usual_one_when_alpha_is_given():
    assert run_of(*random_problem(3), alpha=0.1, optimizer="momentum").plan.beta == 0.9


def test_momentum_steps_in_only_when_all_is_automatic_and_plain_descent_cannot_finish():
    X, y = random_problem(4, correlation=1 - 1e-8)
    run = run_of(X, y)
    assert run.plan.optimizer.name == "momentum"
    assert "momentum" in str(run.plan.notes[0])
    assert run.status_of(run.theta_at(run.last)) is Status.CONVERGED

    settings = DescentSettings(optimizer="gd")
    plain = run_of(X, y, settings)
    assert plain.last == MAX_ITERATIONS
    assert "cannot converge within 10,000,000" in judge(plain, plain.last, settings).sentence


def test_plain_descent_takes_no_momentum():
    with pytest.raises(InputError, match="takes no momentum"):
        run_of(*random_problem(5), optimizer="gd", momentum=0.5)


ROUND, VALLEY = random_problem(6), random_problem(7, correlation=0.999)
EDGE = problem_of(*ROUND).alpha_limit


@pytest.mark.parametrize(
    ("table", "settings", "words"),
    [
        (ROUND, DescentSettings(5.0, 100), "largest stable α is"),
        (ROUND, DescentSettings(EDGE * 0.9999, 100), "zigzags"),
        (ROUND, DescentSettings(1e-4, 100), "α is small"),
        (ROUND, DescentSettings(0.5, 25), "to about 5 digits; 8 would take about"),
        (VALLEY, DescentSettings(0.3, 100), "move almost together"),
        ((HOUSES_X, HOUSES_Y), DescentSettings(5e-7, 1000, False), "1,100 times as large as “x3”"),
        ((ROUND[0] + [0, 15, 0], ROUND[1]), DescentSettings(1e-3, 99, False), "“x2” lies far"),
    ],
)
def test_the_verdict_names_the_cause_and_its_remedies_work(table, settings, words):
    run = run_of(*table, settings)
    verdict = judge(run, run.last, settings)
    assert words in verdict.sentence
    *_, (_, ending) = follow_remedies(*table, settings)
    assert ending.status is Status.CONVERGED


def test_the_iterations_needed_are_about_right():
    run = run_of(*ROUND, alpha=0.01, iterations=10)
    needed = int(run.iterations_to_converge(after=10))
    assert run.status_of(run.theta_at(needed)) is Status.CONVERGED
    assert run.status_of(run.theta_at(int(needed * 0.98))) is Status.UNFINISHED
