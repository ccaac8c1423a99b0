import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer.engine.objective.landscape import Plane
from tests.problems import cost_of, design_matrix, problem_of, random_problem

X, y = random_problem(0, correlation=0.7)


@pytest.mark.parametrize(("l2", "l1"), [(0, 0), (0.3, 0), (0.1, 0.4)])
@pytest.mark.parametrize("make", [Plane.of_extremes, lambda p: Plane.of_parameters(p, 3, 0)])
def test_every_point_of_a_contour_has_its_cost(make, l2, l1):
    problem = problem_of(X, y, standardize=False, l2=l2, l1=l1)
    plane, levels = make(problem), np.array([0.05, 2.0])
    for level, ring in zip(levels, plane.contours(levels, np.array([1.0, 5.0])), strict=True):
        thetas = [plane.theta_at(point) for point in ring]
        costs = [
            cost_of(design_matrix(X, False, True), y, t)
            + l2 / 2 * t[1:] @ t[1:]
            + l1 * abs(t[1:]).sum()
            for t in thetas
        ]
        assert_allclose(np.array(costs) - problem.optimum_cost, level, rtol=2e-3)
