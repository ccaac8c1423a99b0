"""How α falls during a run. Each schedule is stretched over the run's horizon."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from gd_visualizer.common.messages import Message
from gd_visualizer.engine.messages import Label


@dataclass(frozen=True)
class Schedule:
    label: Message
    shape: Callable[[float], float]  # the share of α in use, from the share of the horizon done

    def share(self, iteration: int, horizon: int) -> float:
        """Past the horizon, the last step's share holds."""
        return self.shape(min(iteration, horizon - 1) / horizon)

    @cached_property
    def mean_share(self) -> float:
        return sum(self.share(iteration, 100) for iteration in range(100)) / 100


SCHEDULES = {
    "constant": Schedule(Label.CONSTANT(), lambda t: 1.0),
    "step": Schedule(Label.STEP(), lambda t: 0.5 ** math.floor(10 * t)),
    "inverse-time": Schedule(Label.INVERSE_TIME(), lambda t: 1 / (1 + 20 * t)),
    "cosine": Schedule(Label.COSINE(), lambda t: (1 + math.cos(math.pi * t)) / 2),
}
