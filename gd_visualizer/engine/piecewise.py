"""The closed form of a run whose α is changed on the way.

Each leg starts with the error and the velocity that the one before it ended with. Both are
held as shares of the run's first error.
"""

from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.engine.decay import Decay, MomentumDecay, decay
from gd_visualizer.engine.plan import Plan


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
        """`steps` has a last axis of length 1, along which the modes will lie."""
        column = steps.reshape(-1, 1)
        left, gone = np.empty((2, len(column), len(self.log_rate)))
        owners = np.searchsorted([leg.start for leg in self._legs], column[:, 0], "right") - 1
        for owner in np.unique(owners):
            leg, own = self._legs[owner], owners == owner
            left[own], gone[own] = leg.split(column[own] - leg.start)
        shape = (*steps.shape[:-1], -1)
        return left.reshape(shape), gone.reshape(shape)

    def left_squared(self, steps: Floats) -> Floats:
        return np.square(self.split(steps)[0])

    def steps_to(self, log_share: Floats) -> Floats:
        last = self._legs[-1]
        size = np.abs(last.left) + np.abs(last.velocity)
        return last.start + np.maximum(last.decay.steps_to(log_share - np.log(size)), 0.0)
