import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from gd_visualizer.engine.descent.batches import FullBatch
from gd_visualizer.engine.descent.step import checkpoint_at, first_checkpoint
from gd_visualizer.engine.runs.run import Status
from tests.problems import (
    cost_of,
    design_matrix,
    problem_of,
    random_problem,
    run_of,
    tables,
    textbook_loop,
)


@given(
    table=tables(),
    standardize=st.booleans(),
    intercept=st.booleans(),
    beta=st.sampled_from([0.0, 0.0, 0.3, 0.9, 0.99]),
    share=st.sampled_from([1e-9, 1e-3, 0.25, 0.5, 0.97, 1.01]),
    steps=st.integers(0, 300),
)
def test_iterates_and_costs_are_the_textbook_loops(
    table, standardize, intercept, beta, share, steps
):
    X, y = table
    Z = design_matrix(X, standardize, intercept)
    alpha = share * 2 * (1 + beta) / np.linalg.eigvalsh(Z.T @ Z / len(y))[-1]
    run = run_of(
        X,
        y,
        alpha=alpha,
        iterations=steps,
        momentum=beta,
        standardize=standardize,
        intercept=intercept,
    )
    expected = textbook_loop(Z, y, alpha, steps, beta)
    slack = 1e-12 * np.abs(expected).max()
    stepped = checkpoint_at(steps, run.plan, FullBatch(run.problem), first_checkpoint(run.plan))
    for theta in (run.forecast.theta(steps), stepped.theta):
        assert_allclose(theta, expected, rtol=1e-9, atol=slack)
    cost = pytest.approx(cost_of(Z, y, expected), rel=1e-9, abs=1e-18 * np.mean(y**2))
    assert run.problem.cost(expected) == cost
    assert run.forecast.costs(np.array([float(steps)]))[0] == cost
    assert run.is_unstable == (share > 1)


@pytest.mark.parametrize("beta", [0.0, 0.25, 0.81])
@pytest.mark.parametrize("side", [-1, 1])
def test_the_closed_form_holds_at_critical_damping(beta, side):
    X, y = np.array([[-1.0], [1.0]]), np.array([1.0, 4.0])
    alpha = (1 + side * np.sqrt(beta)) ** 2
    run = run_of(X, y, alpha=alpha, iterations=40, momentum=beta)
    for steps in range(40):
        expected = textbook_loop(design_matrix(X, True, True), y, alpha, steps, beta)
        assert_allclose(run.forecast.theta(steps), expected, rtol=1e-10, atol=1e-12)
        assert run.trajectory().costs[steps] == pytest.approx(run.problem.cost(expected), rel=1e-9)


def test_a_tiny_column_beside_a_huge_one_keeps_its_own_digits():
    X, y = random_problem(0)
    X = X * [1, 1e-6, 1e3] + [1e6, 1e-5, 0]
    run = run_of(X, y, alpha=1e-12, iterations=200, standardize=False)
    expected = textbook_loop(design_matrix(X, False, True), y, 1e-12, 200)
    assert_allclose(run.theta_at(200)[:3], expected[:3], rtol=1e-5)
    assert run.status_of(run.theta_at(200)) is Status.UNFINISHED


def test_a_flat_curve_is_not_convergence():
    X, y = random_problem(1)
    run = run_of(X * [1e4, 1, 1], y, alpha=1e-8, iterations=2000, standardize=False)
    costs = run.trajectory().costs
    assert costs[-1] == pytest.approx(costs[-2], rel=1e-6)
    assert run.status_of(run.theta_at(2000)) is Status.UNFINISHED


def test_a_huge_intercept_does_not_hide_wrong_weights():
    X, y = random_problem(2, correlation=0.9)
    run = run_of(X, y + 1e12, alpha=0.6, iterations=40)
    theta = run.theta_at(40)
    assert np.linalg.norm(theta - run.problem.optimum) < 1e-11 * np.linalg.norm(theta)
    assert run.status_of(theta) is Status.UNFINISHED


def test_an_unstable_alpha_has_diverged_before_the_cost_rises():
    X, y = random_problem(3)
    run = run_of(X, y, alpha=problem_of(X, y).alpha_limit * 1.0001, iterations=3)
    assert run.trajectory().costs[-1] < run.trajectory().costs[0]
    assert run.status_of(run.theta_at(3)) is Status.DIVERGED


@pytest.mark.parametrize("alpha", [3.0, 1e6, 1e308])
@pytest.mark.parametrize("momentum", [0.0, 0.1])
def test_a_blow_up_ends_the_run_early(alpha, momentum):
    run = run_of(*random_problem(4), alpha=alpha, iterations=10_000, momentum=momentum)
    assert 1 <= run.last < 30
    assert not run.trajectory().costs[-1] < 1e6 * run.trajectory().costs[0]


def test_the_curve_of_a_long_run_is_bounded_and_spans_it():
    run = run_of(*random_problem(5), alpha=1e-7, iterations=10_000_000)
    iterations, costs = run.trajectory().iterations, run.trajectory().costs
    assert len(iterations) < 2000
    assert list(iterations[:3]) == [0, 1, 2]
    assert iterations[-1] == 10_000_000
    assert (np.diff(costs) < 0).all()
