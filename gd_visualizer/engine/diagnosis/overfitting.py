"""Whether a fit does much worse on held-out rows, and the ridge strength that would mend it."""

from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.objective.problem import Problem
from gd_visualizer.engine.objective.summary import EPSILON, Summary

_MUCH_WORSE, _FAR_WORSE = 1.25, 2  # validation RMSE over training RMSE
_FEW_ROWS = 4  # for each parameter
_CLEARLY_BETTER = 0.9  # of the validation cost


@dataclass(frozen=True)
class Overfit:
    training_rmse: float
    validation_rmse: float
    l2: float | None  # None if no ridge would help


def find_overfit(problem: Problem, theta: Floats, validation: Summary) -> Overfit | None:
    """A gap alone does not count, because a few held-out rows can be hard by luck.

    Either a stronger ridge narrows it, or it is wide and there are few rows for each parameter.
    """
    trained, held = problem.metrics(theta), problem.metrics(theta, validation)
    if not held.rmse > max(_MUCH_WORSE * trained.rmse, 1e-6 * problem.target_spread):
        return None
    at_optimum = problem.metrics(problem.optimum, validation).cost
    if at_optimum < _CLEARLY_BETTER * held.cost:  # running on would help, so this is not it
        return None
    l2, cost = problem.cache.get("ridge", validation, lambda: _best_ridge(problem, validation))
    if l2 > problem.l2 and cost < _CLEARLY_BETTER * min(held.cost, at_optimum):
        return Overfit(trained.rmse, held.rmse, l2)
    if held.rmse > _FAR_WORSE * trained.rmse and trained.rows < _FEW_ROWS * problem.rank:
        return Overfit(trained.rmse, held.rmse, None)
    return None


def _best_ridge(problem: Problem, validation: Summary) -> tuple[float, float]:
    """The round l2 whose optimum has the lowest validation cost, and that cost."""
    matrix, target = problem.system_of(problem.summary)
    rows = slice(int(problem.intercept), None)
    left, singular, right = np.linalg.svd(matrix[rows, 1:], full_matrices=False)
    top = np.ceil(2 * np.log10(max(singular.max(initial=0.0), EPSILON)))
    strengths = np.outer(10.0 ** np.arange(top - 12, top + 2), (1, 2, 5)).ravel()
    shrunk = singular / (np.square(singular) + strengths[:, None]) * (target[rows] @ left)
    costs = problem.costs(
        np.array([problem.with_best_intercept(w) for w in shrunk @ right]), validation
    )
    return float(f"{strengths[costs.argmin()]:.0e}"), float(costs.min())
