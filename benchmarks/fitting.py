"""Fits of arrays through the Python API. Checking the input is timed, and imports are not."""

import statistics
import time
from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

import numpy as np
from sklearn import linear_model

from benchmarks.timing import Result, median_seconds, peak_megabytes, problem
from gd_visualizer import LinearRegression
from gd_visualizer.engine.objective import summary

ALPHA, STEPS = 0.01, 1000
SHAPES = (
    (100, 3),
    (500, 12),
    (3000, 40),
    (1500, 300),
    (100_000, 8),
    (20_000, 500),
    (1_000_000, 100),
)


def measure() -> Iterator[Result]:
    yield from _tall()
    yield _stepped(*problem(100, 3), goal=2)
    for shape in SHAPES:
        peer, name = linear_model.LinearRegression(), "`LinearRegression`"
        results = [_converged(*problem(*shape, each), peer, name, 2) for each in (0, 0.95)]
        yield min(results, key=lambda result: result.ratio)
    yield from _growth()


def _tall() -> Iterator[Result]:
    X, y = problem()
    yield _stepped(X, y, goal=300)
    for name, peer, goal, agreement, penalty in (
        ("`SGDRegressor`", linear_model.SGDRegressor(random_state=0), 20, 0.1, {}),
        ("`LinearRegression`", linear_model.LinearRegression(), 5, 1e-9, {}),
        ('`Ridge(solver="cholesky")`', linear_model.Ridge(solver="cholesky"), 2, 1e-4, {}),
        ("`Lasso`, with l1", linear_model.Lasso(0.05, precompute=True), 2, 1e-3, {"l1": 0.05}),
    ):
        yield _converged(X, y, peer, name, goal, agreement, **penalty)
    whole, in_pass = _fit_and_its_pass(X, y)
    name = f"the pass over the rows within a fit at {_shape(X)}, against"
    yield Result(f"{name} that whole fit", in_pass, whole, 1, is_ceiling=True)
    bare = median_seconds(lambda: X.T @ X, 15)
    yield Result(f"{name} a bare `X.T @ X`", in_pass, bare, 1.5, is_ceiling=True)
    extra = peak_megabytes(partial(LinearRegression().fit, X, y))
    name = "extra memory in that fit, against the data's size"
    yield Result(name, extra, (X.nbytes + y.nbytes) / 1e6, 0.25, is_ceiling=True, unit="MB")


def _fit_and_its_pass(X: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    """The pass is timed inside the same fits, so that both meet the same load on the machine."""
    moments, passes = summary.moments, []

    def timed(*arguments):
        start = time.perf_counter()
        result = moments(*arguments)
        passes.append(time.perf_counter() - start)
        return result

    with patch.object(summary, "moments", timed):
        whole = median_seconds(partial(LinearRegression().fit, X, y), 15)
    return whole, statistics.median(passes)


def _stepped(X: np.ndarray, y: np.ndarray, goal: float) -> Result:
    theta = np.empty(X.shape[1] + 1)

    def textbook_loop() -> None:
        b, w = 0.0, np.zeros(X.shape[1])
        for _ in range(STEPS):
            errors = X @ w + b - y
            b, w = b - ALPHA * errors.mean(), w - ALPHA * (errors @ X) / len(y)
        theta[:] = b, *w

    model = LinearRegression(ALPHA, STEPS, standardize=False)
    seconds = median_seconds(partial(model.fit, X, y), 15), median_seconds(textbook_loop, 3)
    np.testing.assert_allclose(model.theta, theta, rtol=1e-9)
    return Result(f"1,000 steps at {_shape(X)}, against the textbook loop", *seconds, goal)


def _converged(X, y, peer, name: str, goal: float, agreement: float = 1e-7, **penalty) -> Result:
    model = LinearRegression(**penalty)
    ours, theirs = (median_seconds(partial(each.fit, X, y), 3) for each in (model, peer))
    assert model.status_ == "converged"
    np.testing.assert_allclose(model.coef_, peer.coef_, atol=agreement)
    return Result(f"a converged fit at {_shape(X)}, against {name}", ours, theirs, goal)


def _growth() -> Iterator[Result]:
    X, y = problem(10_000_000)
    fits = [partial(LinearRegression().fit, X[:rows], y[:rows]) for rows in (len(y), len(y) // 10)]
    name = f"a fit at {_shape(X)}, against a tenth of the rows"
    yield Result(f"{name}: time", *map(median_seconds, fits), 10, is_ceiling=True)
    yield Result(f"{name}: memory", *map(peak_megabytes, fits), 10, is_ceiling=True, unit="MB")


def _shape(X: np.ndarray) -> str:
    return f"{len(X):,} × {X.shape[1]}"
