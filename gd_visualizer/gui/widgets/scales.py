"""How a slider's share, from 0 to 1, stands for a number."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    is_log: bool = False
    is_whole: bool = False
    has_zero: bool = False  # the left end of a log scale stands for 0

    @property
    def step(self) -> float:
        """The share that an arrow key moves, which is enough to reach another value."""
        return 1 / (self.high - self.low) if self.is_whole and not self.is_log else 0.025

    def value_at(self, share: float) -> float:
        if self.has_zero and share < self.step / 2:
            return 0.0
        if self.is_log:
            value = float(f"{self.low * (self.high / self.low) ** share:.2g}")
        else:
            value = round(self.low + (self.high - self.low) * share, 2)
        return round(value) if self.is_whole else value

    def share_of(self, value: float) -> float:
        if self.is_log:
            return math.log(max(value / self.low, 1)) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)
