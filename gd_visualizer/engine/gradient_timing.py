"""One gradient, three ways, timed: the lesson in why vectorising and summarizing pay."""

import timeit
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.arrays import ArrayRows
from gd_visualizer.engine.messages import Label
from gd_visualizer.engine.problem.summary import summarize

_MOST_CELLS = 40_000  # keeps the nested loops to a few milliseconds


@dataclass(frozen=True)
class Race:
    rows: int
    seconds: dict[Label, float]
    disagreement: float  # the largest difference, relative to the terms that were summed


def race_gradients(features: Floats, target: Floats, theta: Floats) -> Race:
    """Time the unpenalised gradient at `theta` on the first of these rows."""
    rows = min(len(target), max(_MOST_CELLS // features.shape[1], 2))
    X, y = np.ascontiguousarray(features[:rows]), target[:rows]
    lists = X.tolist(), y.tolist(), theta[1:].tolist(), float(theta[0])
    summary = summarize(ArrayRows.of(X, y))
    squares = np.vstack((summary.means, summary.factor))
    matrix, wanted = np.column_stack((np.eye(len(squares), 1), squares[:, :-1])), squares[:, -1]

    def vectorised() -> Floats:
        errors = X @ theta[1:] + theta[0] - y
        return np.append(errors.mean(), errors @ X / rows)

    ways: dict[Label, Callable[[], Floats | list[float]]] = {
        Label.BY_LOOPS: lambda: _by_loops(*lists),
        Label.BY_NUMPY: vectorised,
        Label.BY_SUMMARY: lambda: (matrix @ theta - wanted) @ matrix,
    }
    errors = np.abs(X) @ np.abs(theta[1:]) + abs(theta[0]) + np.abs(y)
    terms = errors.max() * max(np.abs(X).max(), 1)
    spread = np.ptp(np.array([way() for way in ways.values()]), axis=0).max()
    seconds = {name: min(timeit.repeat(way, number=1, repeat=5)) for name, way in ways.items()}
    return Race(rows, seconds, float(spread / (terms or 1.0)))


def _by_loops(X: list[list[float]], y: list[float], w: list[float], b: float) -> list[float]:
    dj_db, dj_dw = 0.0, [0.0] * len(w)
    for i in range(len(y)):
        error = b - y[i]
        for j in range(len(w)):
            error += w[j] * X[i][j]
        dj_db += error
        for j in range(len(w)):
            dj_dw[j] += error * X[i][j]
    return [total / len(y) for total in (dj_db, *dj_dw)]
