"""The update rules. They follow `torch.optim`, constants included.

Each turns a gradient into the direction to step against, and may keep a memory.
"""

from collections.abc import Callable
from dataclasses import dataclass

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats

DEFAULT_BETA = 0.9

Memory = tuple[Floats, ...]
Rule = Callable[[Floats, Memory, float], tuple[Floats, Memory]]


def _plain(gradient: Floats, memory: Memory, beta: float) -> tuple[Floats, Memory]:
    return gradient, memory


def _momentum(gradient: Floats, memory: Memory, beta: float) -> tuple[Floats, Memory]:
    velocity = beta * memory[0] + gradient
    return velocity, (velocity,)


@dataclass(frozen=True)
class Optimizer:
    name: str
    label: str
    rule: Rule
    memories: int = 0  # how many arrays like θ the rule keeps, starting from zero
    has_beta: bool = False


OPTIMIZERS = {
    optimizer.name: optimizer
    for optimizer in (
        Optimizer("gd", "Plain descent", _plain),
        Optimizer("momentum", "Momentum", _momentum, memories=1, has_beta=True),
    )
}


def optimizer_named(name: str) -> Optimizer:
    if name not in OPTIMIZERS:
        raise InputError(f"There is no optimizer “{name}”. Choose auto, {', '.join(OPTIMIZERS)}.")
    return OPTIMIZERS[name]
