"""The forecast for many α at once."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer.engine.closed_form.forecast import alpha_map, best_alphas
from tests.problems import problem_of, random_problem, run_of

X, y = random_problem(0, rows=96, correlation=0.6)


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
