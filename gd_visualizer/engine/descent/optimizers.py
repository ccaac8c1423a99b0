"""The update rules. They follow `torch.optim`, constants included.

Each turns a gradient into the direction to step against, and may keep a memory. `step` counts
the updates from 1.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.messages import Message
from gd_visualizer.common.types import Floats
from gd_visualizer.engine.messages import Label

DEFAULT_BETA = 0.9

Memory = tuple[Floats, ...]
Update = tuple[Floats, Memory]
Rule = Callable[[Floats, Memory, float, int], Update]


def _plain(gradient: Floats, memory: Memory, beta: float, step: int) -> Update:
    return gradient, memory


def _momentum(gradient: Floats, memory: Memory, beta: float, step: int) -> Update:
    velocity = beta * memory[0] + gradient
    return velocity, (velocity,)


def _nesterov(gradient: Floats, memory: Memory, beta: float, step: int) -> Update:
    velocity = beta * memory[0] + gradient
    return gradient + beta * velocity, (velocity,)


def _adagrad(gradient: Floats, memory: Memory, beta: float, step: int) -> Update:
    total_square = memory[0] + gradient * gradient
    return gradient / (np.sqrt(total_square) + 1e-10), (total_square,)


def _rmsprop(gradient: Floats, memory: Memory, beta: float, step: int) -> Update:
    mean_square = 0.99 * memory[0] + 0.01 * gradient * gradient
    return gradient / (np.sqrt(mean_square) + 1e-8), (mean_square,)


def _adam(gradient: Floats, memory: Memory, beta: float, step: int) -> Update:
    mean = 0.9 * memory[0] + 0.1 * gradient
    mean_square = 0.999 * memory[1] + 0.001 * gradient * gradient
    # Both means start from zero; the divisions undo that bias.
    size = np.sqrt(mean_square / (1 - 0.999**step)) + 1e-8
    return mean / (1 - 0.9**step) / size, (mean, mean_square)


@dataclass(frozen=True)
class Optimizer:
    name: str
    label: Message
    rule: Rule
    memories: int = 0  # how many arrays like θ the rule keeps, starting from zero
    has_beta: bool = False
    looks_ahead: bool = False  # the new velocity counts once more in the same step
    is_adaptive: bool = False  # it divides by the gradient's size, so has no closed form or limit
    slows_itself: bool = False  # its steps shrink for ever, as if on a schedule
    takes_l1: bool = False  # a proximal step after it leads to the lasso's optimum


OPTIMIZERS = {
    optimizer.name: optimizer
    for optimizer in (
        Optimizer("gd", Label.GD(), _plain, takes_l1=True),
        Optimizer("momentum", Label.MOMENTUM(), _momentum, 1, has_beta=True, takes_l1=True),
        Optimizer("nesterov", Label.NESTEROV(), _nesterov, 1, has_beta=True, looks_ahead=True),
        Optimizer("adagrad", Label.ADAGRAD(), _adagrad, 1, is_adaptive=True, slows_itself=True),
        Optimizer("rmsprop", Label.RMSPROP(), _rmsprop, 1, is_adaptive=True),
        Optimizer("adam", Label.ADAM(), _adam, 2, is_adaptive=True),
    )
}
