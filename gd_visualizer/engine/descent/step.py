"""Gradient descent, one step at a time. This loop serves every optimizer and batch size."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.descent.batches import Batches, FullBatch
from gd_visualizer.engine.descent.blocked_rows import blocked_epoch, can_block_rows
from gd_visualizer.engine.descent.optimizers import Memory
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.objective.lasso import shrink


class Checkpoint(NamedTuple):
    """All that is needed to carry on from an iteration."""

    iteration: int
    theta: Floats
    memory: Memory


def first_checkpoint(plan: Plan) -> Checkpoint:
    theta = plan.start
    return Checkpoint(0, theta, (np.zeros_like(theta),) * plan.optimizer.memories)


def take_step(
    plan: Plan,
    theta: Floats,
    memory: Memory,
    gradient: Floats,
    alpha: Floats | float,
    step: int,
    l1: float,
) -> tuple[Floats, Memory]:
    """One update of θ, or of a stack of θ with an α for each."""
    direction, memory = plan.optimizer.rule(gradient, memory, plan.beta, step)
    moved = theta - alpha * direction  # θ ← θ − α∇J
    if l1:
        moved[..., 1:] = shrink(moved[..., 1:], alpha * l1)
        if memory:  # a velocity must be the move really made, or it would pile up behind a zero
            memory = ((theta - moved) / alpha,)
    return moved, memory


def descend(
    plan: Plan, batches: Batches | FullBatch, state: Checkpoint
) -> Iterator[Checkpoint | None]:
    """The state after each further iteration, for ever. In between, None is a chance to pause."""
    iteration, theta, memory = state
    l1 = batches.problem.l1
    while True:
        alpha = plan.alpha_at(iteration)
        if isinstance(batches, Batches) and can_block_rows(plan, l1):
            theta = yield from blocked_epoch(batches, iteration, theta, alpha)
        else:
            first_step = iteration * batches.per_epoch + 1
            for step, gradient_at in enumerate(batches.epoch(iteration), first_step):
                if step > first_step:
                    yield None
                theta, memory = take_step(plan, theta, memory, gradient_at(theta), alpha, step, l1)
        iteration += 1
        yield Checkpoint(iteration, theta, memory)


@np.errstate(all="ignore")  # a diverging run may overflow, and is reported as such
def checkpoint_at(
    iteration: int, plan: Plan, batches: Batches | FullBatch, state: Checkpoint
) -> Checkpoint:
    """Descend from `state` as far as `iteration`."""
    steps = descend(plan, batches, state)
    while state.iteration < iteration:
        state = next(steps) or state
    return state
