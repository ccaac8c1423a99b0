import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer.engine.objective.landscape import Plane, converted, with_lasso
from tests.problems import cost_of, design_matrix, problem_of, random_problem

X, y = random_problem(0, correlation=0.7)


@pytest.mark.parametrize(("l2", "l1"), [(0, 0), (0.3, 0), (0.1, 0.4)])
@pytest.mark.parametrize("make", [Plane.of_extremes, lambda p: Plane.of_parameters(p, 3, 0)])
def test_every_point_of_a_contour_has_its_cost(make, l2, l1):
    problem = problem_of(X, y, standardize=False, l2=l2, l1=l1)
    plane = make(problem)
    for shift, reach in (([0.1, 0.2], [1.0, 5.0]), ([3.0, -2.0], [0.5, 0.5])):
        centre = plane.optimum + shift
        levels, rings = plane.contours(centre, np.array(reach))
        assert len(levels) >= 8
        for level, ring in zip(levels, rings, strict=True):
            seen = ring[(np.abs(ring - centre) < 2 * np.array(reach)).all(axis=1)]
            assert len(seen)
            costs = [cost(plane.theta_at(point), l2, l1) for point in seen]
            assert_allclose(np.array(costs) - problem.optimum_cost, level, rtol=1e-3)


def cost(theta, l2, l1):
    weights = theta[1:]
    penalty = l2 / 2 * weights @ weights + l1 * abs(weights).sum()
    return cost_of(design_matrix(X, False, True), y, theta) + penalty


@pytest.mark.parametrize("size", [1, 30, 3000])
@pytest.mark.parametrize("zoom", [1e-5, 1, 40])
def test_the_rings_enclose_just_the_lower_points_of_any_view(size, zoom):
    plane = Plane.of_parameters(problem_of((X[:, :1] + 3) * size, y, standardize=False), 1, 0)
    rng = np.random.default_rng(0)
    for _ in range(5):
        centre, reach = plane.optimum + rng.normal(size=2), np.array([2.0, 1.0]) * zoom
        points = centre + rng.uniform(-1, 1, (300, 2)) * reach
        levels, rings = plane.contours(centre, reach)
        sides = np.roll(rings, -1, axis=1) - rings
        offsets = points[:, None, None] - rings
        turns = sides[..., 0] * offsets[..., 1] - sides[..., 1] * offsets[..., 0]
        is_enclosed = (turns >= -1e-9 * zoom**2).all(axis=2)
        is_lower = plane.heights(points)[:, None] < levels
        assert (is_enclosed != is_lower).any(axis=1).mean() < 0.03


def test_only_a_valley_too_narrow_to_see_is_stretched():
    def stretch(size):
        plane = Plane.of_parameters(problem_of(X[:, :1] * size, y, standardize=False), 1, 0)
        return plane.legible_stretch(np.array([1e-4, 1.0])).tolist()

    assert stretch(2) == [1, 1]
    assert 100 <= stretch(3000)[0] < 3000 * X[:, 0].std() / 4


def test_a_converted_theta_predicts_the_same():
    scaled, plain = (problem_of(X, y, standardize=flag) for flag in (True, False))
    thetas = np.random.default_rng(0).normal(size=(3, X.shape[1] + 1))
    there = converted(thetas, scaled, plain)
    assert_allclose(
        design_matrix(X, False, True) @ there.T, design_matrix(X, True, True) @ thetas.T
    )
    assert_allclose(converted(there, plain, scaled), thetas)


def test_the_slope_with_a_lasso_is_that_of_the_whole_cost():
    problem = problem_of(X, y, standardize=False, l1=0.4)
    theta = np.random.default_rng(0).normal(size=X.shape[1] + 1)
    nudges = 1e-6 * np.eye(len(theta))
    slopes = [(cost(theta + d, 0, 0.4) - cost(theta - d, 0, 0.4)) / 2e-6 for d in nudges]
    assert_allclose(with_lasso(problem, theta, problem.gradient(theta)), slopes, atol=1e-5)
    best = problem.optimum
    assert_allclose(with_lasso(problem, best, problem.gradient(best)), 0, atol=1e-6)
