"""The closed form of a run whose α is changed on the way.

Each leg starts with the error and the velocity that the one before it ended with. Both are
held as shares of the run's first error.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.closed_form.recurrence import Decay, MomentumDecay, decay
from gd_visualizer.engine.descent.plan import Plan


@dataclass(frozen=True, eq=False)
class _Leg:
    start: int
    decay: Decay
    left: Floats
    gone: Floats
    velocity: Floats

    def split(self, steps: Floats) -> tuple[Floats, Floats]:
        left, gone = self.decay.split(steps)
        left, gone = self.left * left, self.gone + self.left * gone
        if isinstance(self.decay, MomentumDecay):
            coasted = self.decay.coasted(steps, self.velocity)
            return left - coasted, gone + coasted
        return left, gone

    def left_squared(self, steps: Floats) -> Floats:
        if isinstance(self.decay, MomentumDecay):
            return self.decay.left_squared(steps, self.left, self.velocity)
        return np.square(self.left) * self.decay.left_squared(steps)

    def then(self, start: int, following: Decay) -> "_Leg":
        steps, velocity = np.array(float(start - self.start)), self.velocity
        if isinstance(self.decay, MomentumDecay):
            velocity = self.decay.velocity(steps, self.left, velocity)
        return _Leg(start, following, *self.split(steps), velocity)


class PiecewiseDecay:
    def __init__(self, curvatures: Floats, plan: Plan) -> None:
        def decay_at(alpha: float) -> Decay:
            return decay(alpha * curvatures, plan.beta, plan.optimizer.looks_ahead)

        none = np.zeros_like(curvatures)
        self._legs = [_Leg(0, decay_at(plan.alpha), none + 1, none, none)]
        for start, alpha in plan.alpha_changes:
            self._legs.append(self._legs[-1].then(start, decay_at(alpha)))
        self.log_rate = self._legs[-1].decay.log_rate

    def split(self, steps: Floats) -> tuple[Floats, Floats]:
        left, gone = np.empty((2, *steps.shape[:-1], len(self.log_rate)))
        for leg, own in self._owners(steps):
            left[own], gone[own] = leg.split(steps[own] - leg.start)
        return left, gone

    def left_squared(self, steps: Floats) -> Floats:
        squares = np.empty((*steps.shape[:-1], len(self.log_rate)))
        for leg, own in self._owners(steps):
            squares[own] = leg.left_squared(steps[own] - leg.start)
        return squares

    def _owners(self, steps: Floats) -> list[tuple[_Leg, NDArray[np.bool_]]]:
        """Which of `steps` fall in each leg. Their last axis, of length 1, is for the modes."""
        owners = np.searchsorted([leg.start for leg in self._legs], steps[..., 0], "right") - 1
        return [(self._legs[owner], owners == owner) for owner in np.unique(owners)]

    def steps_to(self, log_share: Floats) -> Floats:
        last = self._legs[-1]
        size = np.abs(last.left) + np.abs(last.velocity)
        return last.start + np.maximum(last.decay.steps_to(log_share - np.log(size)), 0.0)
