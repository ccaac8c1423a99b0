import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer import InputError, LinearRegression
from gd_visualizer.engine.arrays import ArrayRows
from gd_visualizer.engine.objective.summary import summarize
from tests.problems import least_squares, problem_of, random_problem


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("shape", [(5, 9), (30, 90), (700, 4), (70_001, 20), (5000, 70)])
def test_means_and_covariances_match_numpy(shape, order):
    X, y = random_problem(0, *shape, correlation=0.5)
    X = np.asarray(X + 1e6, order=order)
    summary = summarize(ArrayRows.of(X, y))
    both = np.column_stack([X, y])
    assert_allclose(summary.means, both.mean(0), rtol=1e-12)
    assert_allclose(summary.factor.T @ summary.factor, np.cov(both.T, bias=True), atol=1e-11)


@pytest.mark.parametrize("correlation", [0, 0.9999, 1 - 1e-12])
@pytest.mark.parametrize("noise", [1, 1e-7])
@pytest.mark.parametrize("rows", [150, 6000, 20_000])
def test_a_tall_table_keeps_its_digits_at_any_conditioning(correlation, noise, rows):
    X, y = random_problem(1, rows, 4, correlation, noise)
    problem, expected = problem_of(X, y), least_squares(X, y)
    assert_allclose(problem.to_data_units(problem.optimum), expected, rtol=1e-7)
    residuals = y - expected[0] - X @ expected[1:]
    assert problem.optimum_cost == pytest.approx(np.mean(residuals**2) / 2, rel=1e-7, abs=0)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int64, np.float32, bool])
@pytest.mark.parametrize("rows", [50, 5000])
def test_narrow_types_are_summed_in_double_precision(dtype, rows):
    rng = np.random.default_rng(2)
    X = (rng.integers(0, 120, (rows, 3)) * rng.integers(0, 2, (rows, 3))).astype(dtype)
    y = rng.integers(0, 120, rows).astype(dtype if dtype is not bool else int)
    expected = least_squares(X.astype(float), y.astype(float))
    assert_allclose(LinearRegression().fit(X, y).exact_theta_, expected, rtol=1e-10)


@pytest.mark.parametrize("rows", [200, 6000, 70_000])
def test_a_small_spread_under_a_huge_offset_is_not_taken_for_constant(rows):
    steps = np.arange(rows) % 7
    assert LinearRegression().fit(1e15 + steps, 2.0 * steps).coef_ == pytest.approx([2])


def test_selecting_columns_equals_summarizing_them():
    X, y = random_problem(3, 5000, 5, correlation=0.4)
    selected = summarize(ArrayRows.of(X, y)).select([0, 3], ("a", "b"))
    expected = np.cov(np.column_stack([X[:, [0, 3]], y]).T, bias=True)
    assert_allclose(selected.factor.T @ selected.factor, expected, rtol=1e-12)


@pytest.mark.parametrize("rows", [20, 300_000])
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (-np.inf, "infinite")])
def test_a_value_that_is_not_finite_is_located(rows, value, word):
    X, y = random_problem(4, rows, 20)
    X[rows - 2, 1] = value
    with pytest.raises(InputError, match=f"Row {rows - 1:,} .* “x2” is {word}"):
        summarize(ArrayRows.of(X, y))


@pytest.mark.parametrize("rows", [20, 5000])
@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_values_that_cannot_be_squared_are_refused(rows, scale):
    X, y = random_problem(5, rows)
    with pytest.raises(InputError, match=r"“x2” are too large or too small"):
        summarize(ArrayRows.of(X * [1, scale, 1], y))


def test_the_table_is_never_copied():
    X, y = random_problem(6, 200_000, 20)
    tracemalloc.start()
    summarize(ArrayRows.of(X, y))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4


def test_progress_can_cancel():
    def cancel(fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        summarize(ArrayRows.of(*random_problem(7, 100_000, 20)), cancel)
