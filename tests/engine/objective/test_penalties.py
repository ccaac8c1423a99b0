import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet, Ridge

from gd_visualizer import LinearRegression
from gd_visualizer.engine.arrays import ArrayRows
from gd_visualizer.engine.objective.summary import summarize
from gd_visualizer.engine.runs.run import Status
from tests.problems import cost_of, design_matrix, problem_of, random_problem, run_of, tables


@pytest.mark.parametrize(("l2", "l1"), [(0.3, 0), (0, 0.2), (0.1, 0.2), (0, 50)])
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("intercept", [True, False])
def test_a_fit_and_its_reference_match_scikit_learn(l2, l1, standardize, intercept):
    X, y = random_problem(0, features=8, correlation=0.9)
    X = X * np.linspace(0.5, 3, 8) + 0.5
    if l1:
        peer = ElasticNet(l1 + l2, l1_ratio=l1 / (l1 + l2), tol=1e-14, max_iter=10**5)
    else:
        peer = Ridge(l2 * len(y))
    peer.set_params(fit_intercept=intercept).fit(design_matrix(X, standardize, intercept)[:, 1:], y)
    run = run_of(X, y, l2=l2, l1=l1, standardize=standardize, intercept=intercept)
    assert run.status_of(run.theta_at(run.last)) is Status.CONVERGED
    for theta in (run.problem.optimum, run.theta_at(run.last)):
        assert_allclose(theta, np.append(peer.intercept_, peer.coef_), atol=1e-7)
        assert ((theta[1:] == 0) == (peer.coef_ == 0)).all()


@given(tables(), st.booleans(), st.booleans(), st.sampled_from([1e-6, 1e-2, 1]), st.booleans())
def test_the_lasso_reference_is_optimal_with_dependent_columns(
    table, standardize, intercept, l1, has_ridge
):
    X, y = table
    X = np.column_stack([X, X[:, 0], X.sum(axis=1), X[:, -1] * (1 + 1e-4 * np.cos(y))])
    problem = problem_of(X, y, standardize, intercept, l1=l1, l2=0.01 * has_ridge)
    Z, theta = design_matrix(X, standardize, intercept), problem.optimum
    gradient = Z.T @ (Z @ theta - y) / len(y)
    slack = 1e-11 * np.abs(Z).max(axis=0) * (np.abs(Z) @ np.abs(theta) + np.abs(y)).max()
    pull, signs = gradient[1:] + problem.l2 * theta[1:], np.sign(theta[1:])
    assert abs(gradient[0]) <= slack[0]
    assert (np.abs(pull + l1 * signs) <= l1 * (signs == 0) + slack[1:]).all()


@pytest.mark.parametrize("l1", [1e-3, 0.1])
@pytest.mark.parametrize("optimizer", ["auto", "momentum"])
def test_automatic_lasso_converges_where_the_data_alone_is_flat(l1, optimizer):
    X, y = random_problem(1, features=4, correlation=0.8)
    X = np.column_stack([X, X[:, 0], X[:, 1] + 0.3 * X[:, 2]])
    assert LinearRegression(l1=l1, optimizer=optimizer).fit(X, y).status_ == "converged"


def test_predicting_alike_at_a_higher_penalty_is_not_converged():
    X, y = random_problem(2, features=2)
    problem = problem_of(np.column_stack([X, X[:, 0]]), y, l1=0.01)
    _, first, _, copy = problem.optimum
    swap = np.array([0, 1, 0, -1])
    assert problem.distance(problem.optimum + (copy - first) / 4 * swap) < 1e-12
    assert problem.distance(problem.optimum + 2 * (first + copy) * swap) > 0.1


def test_momentum_steps_in_for_a_slow_lasso_and_says_so():
    model = LinearRegression(l1=1e-6).fit(*random_problem(3, correlation=0.9999))
    assert model.status_ == "converged"
    assert "tuned momentum" in model.notes_[-1]


def test_only_the_training_cost_has_the_penalties():
    X, y = random_problem(4)
    problem, theta = problem_of(X, y, l2=0.5, l1=0.25), np.array([1.0, 2.0, -1.0, 0.0])
    plain, metrics = cost_of(design_matrix(X, True, True), y, theta), problem.metrics(theta)
    assert metrics.cost == pytest.approx(plain + 0.25 * 5 + 0.25 * 3)
    assert metrics.rmse == pytest.approx(np.sqrt(2 * plain))
    assert metrics.r2 == pytest.approx(1 - 2 * plain / y.var())
    held = summarize(ArrayRows.of(X, y))
    assert problem.metrics(theta, held).cost == pytest.approx(plain)
    assert problem.costs(theta[None], held) == pytest.approx([plain])
