"""A fit through the Python API at 1,000,000 × 20, validation and the pass included."""

import tracemalloc
from collections.abc import Iterator

import numpy as np
from sklearn import linear_model

from benchmarks.timing import Result, median_seconds, tall_problem
from gd_visualizer import LinearRegression

ALPHA, STEPS = 0.01, 1000


def measure() -> Iterator[Result]:
    X, y = tall_problem()
    looped = np.zeros(X.shape[1] + 1)

    def textbook_loop() -> None:
        for _ in range(STEPS):
            errors = X @ looped[1:] + looped[0] - y
            looped[1:] -= ALPHA * (errors @ X) / len(y)
            looped[0] -= ALPHA * errors.mean()

    stepped, converged = LinearRegression(ALPHA, STEPS, standardize=False), LinearRegression()
    ours = median_seconds(lambda: stepped.fit(X, y), 15)
    yield Result(
        "1,000 steps, against the textbook loop", ours, median_seconds(textbook_loop, 1), 300
    )
    np.testing.assert_allclose(stepped.theta, looped, rtol=1e-9)

    for name, peer, goal, agreement in (
        ("`SGDRegressor`", linear_model.SGDRegressor(random_state=0), 20, 0.1),
        ("scikit-learn's `LinearRegression`", linear_model.LinearRegression(), 5, 1e-9),
        ('`Ridge(solver="cholesky")`', linear_model.Ridge(solver="cholesky"), 2, 1e-4),
    ):
        ours = median_seconds(lambda: converged.fit(X, y), 15)
        theirs = median_seconds(lambda peer=peer: peer.fit(X, y))
        np.testing.assert_allclose(converged.coef_, peer.coef_, atol=agreement)
        yield Result(f"a converged fit, against {name}", ours, theirs, goal)

    tracemalloc.start()
    converged.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    name = "extra memory in a fit, against the data's size"
    yield Result(name, peak / 1e6, (X.nbytes + y.nbytes) / 1e6, 0.25, is_ceiling=True, unit="MB")
