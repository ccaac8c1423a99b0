"""The update rules. They follow `torch.optim`, constants included.

Each turns a gradient into the direction to step against, and may keep a memory. `step` counts
the updates from 1.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np

from gd_visualizer.common.messages import Message
from gd_visualizer.common.types import Floats
from gd_visualizer.engine.messages import Label
from gd_visualizer.settings import ADAM_BETAS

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


def _adam_rule(beta1: float, beta2: float) -> Rule:
    # In decimal, since 1 − 0.9 is not quite 0.1 in binary.
    rest1, rest2 = (float(1 - Decimal(str(each))) for each in (beta1, beta2))

    def rule(gradient: Floats, memory: Memory, beta: float, step: int) -> Update:
        mean = beta1 * memory[0] + rest1 * gradient
        mean_square = beta2 * memory[1] + rest2 * gradient * gradient
        # Both means start from zero; the divisions undo that bias.
        size = np.sqrt(mean_square / (1 - beta2**step)) + 1e-8
        return mean / (1 - beta1**step) / size, (mean, mean_square)

    return rule


@dataclass(frozen=True)
class Optimizer:
    name: str
    label: Message
    rule: Rule = field(compare=False)
    memories: int = 0  # how many arrays like θ the rule keeps, starting from zero
    has_beta: bool = False
    looks_ahead: bool = False  # the new velocity counts once more in the same step
    is_adaptive: bool = False  # it divides by the gradient's size, so has no closed form or limit
    slows_itself: bool = False  # its steps shrink for ever, as if on a schedule
    takes_l1: bool = False  # a proximal step after it leads to the lasso's optimum
    betas: tuple[float, float] | None = None  # Adam's β₁ and β₂


def adam(beta1: float, beta2: float) -> Optimizer:
    rule = _adam_rule(beta1, beta2)
    return Optimizer("adam", Label.ADAM(), rule, 2, is_adaptive=True, betas=(beta1, beta2))


OPTIMIZERS = {
    optimizer.name: optimizer
    for optimizer in (
        Optimizer("gd", Label.GD(), _plain, takes_l1=True),
        Optimizer("momentum", Label.MOMENTUM(), _momentum, 1, has_beta=True, takes_l1=True),
        Optimizer("nesterov", Label.NESTEROV(), _nesterov, 1, has_beta=True, looks_ahead=True),
        Optimizer("adagrad", Label.ADAGRAD(), _adagrad, 1, is_adaptive=True, slows_itself=True),
        Optimizer("rmsprop", Label.RMSPROP(), _rmsprop, 1, is_adaptive=True),
        adam(*ADAM_BETAS),
    )
}
