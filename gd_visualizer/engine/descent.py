"""Gradient descent, one step at a time."""

from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.optimizers import Optimizer
from gd_visualizer.engine.problem import Problem


@dataclass(frozen=True)
class Plan:
    """Settings with nothing left automatic."""

    optimizer: Optimizer
    alpha: float
    beta: float  # zero for an optimizer without momentum
    iterations: int
    notes: tuple[str, ...] = ()


@np.errstate(all="ignore")  # a diverging run may overflow, and is reported as such
def descend(problem: Problem, plan: Plan, steps: int) -> Floats:
    """θ after `steps` steps from zero."""
    theta = np.zeros_like(problem.optimum)
    memory = (theta,) * plan.optimizer.memories
    for _ in range(steps):
        gradient = problem.gradient(theta)
        direction, memory = plan.optimizer.rule(gradient, memory, plan.beta)
        theta = theta - plan.alpha * direction  # θ ← θ − α∇J
    return theta
