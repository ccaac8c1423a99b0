"""How α falls during a run. Each schedule is stretched over the run's horizon."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from gd_visualizer.common.messages import Message
from gd_visualizer.engine.messages import Label


def _constant(done: float) -> float:
    return 1.0


def _step(done: float) -> float:
    return 0.5 ** math.floor(10 * done)


def _inverse_time(done: float) -> float:
    return 1 / (1 + 20 * done)


def _cosine(done: float) -> float:
    return (1 + math.cos(math.pi * done)) / 2


@dataclass(frozen=True)
class Schedule:
    name: str
    label: Message
    shape: Callable[[float], float]  # the share of α in use, from the share of the horizon done

    def share(self, iteration: int, horizon: int) -> float:
        """Past the horizon, the last step's share holds."""
        return self.shape(min(iteration, horizon - 1) / horizon)

    @cached_property
    def mean_share(self) -> float:
        return sum(self.share(iteration, 100) for iteration in range(100)) / 100


SCHEDULES = {
    schedule.name: schedule
    for schedule in (
        Schedule("constant", Label.CONSTANT(), _constant),
        Schedule("step", Label.STEP(), _step),
        Schedule("inverse-time", Label.INVERSE_TIME(), _inverse_time),
        Schedule("cosine", Label.COSINE(), _cosine),
    )
}
