"""How the error along one eigenvector shrinks, in closed form.

With x = αλ, plain descent multiplies the error by 1 − x each step. With momentum the error
obeys e[k+1] = (1 + β − x)·e[k] − β·e[k−1], whose two roots give e[k] directly; Nesterov's is
e[k+1] = (1 − x)·((1 + β)·e[k] − β·e[k−1]). Everything here broadcasts, and stays accurate for
tiny x and for the double root of tuned momentum.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.types import Floats, Mask
from gd_visualizer.engine.descent.plan import Plan

_LOG_ZERO = -700.0  # stands in for log 0, so that 0 steps of it is still a factor of 1

Complex = NDArray[np.complex128]


def stability_limit(beta: float, looks_ahead: bool) -> float:
    """The value of x = αλ above which the error grows."""
    return 2 * (1 + beta) / (1 + 2 * beta * looks_ahead)


class PlainRecurrence:
    def __init__(self, x: Floats) -> None:
        self._flips = x > 1
        with np.errstate(divide="ignore"):
            self.log_rate = np.maximum(np.log1p(np.where(self._flips, x - 2, -x)), _LOG_ZERO)

    def split(self, steps: Floats) -> tuple[Floats, Floats]:
        """The shares of the first error that are left and that are gone after `steps`."""
        exponent = steps * self.log_rate
        size = np.exp(exponent)
        flipped = self._flips & (steps % 2 == 1)
        return np.where(flipped, -size, size), np.where(flipped, 1 + size, -np.expm1(exponent))

    def left_squared(self, steps: Floats) -> Floats:
        return squared_power(self.log_rate, steps)

    def steps_to(self, log_share: Floats) -> Floats:
        """Steps after which at most exp(`log_share`) of the error is left."""
        return log_share / self.log_rate


class MomentumRecurrence:
    def __init__(self, x: Floats, beta: Floats | float, looks_ahead: bool) -> None:
        # A step removes one multiple of the error, and another of the velocity over λ.
        error_gain, self._velocity_gain = (
            (x + beta * x, beta * beta * x) if looks_ahead else (x, beta * x)
        )
        # The roots are 1 − s, where s² − 2·half·s + x = 0. The dominant one is the slower.
        half = (1 - beta + error_gain) / 2
        spread = np.sqrt(half * half - x + 0j)
        spread = np.where(spread == 0, 1e-150, spread)
        is_positive = half <= 1
        spread_out = np.where(is_positive, spread, -spread)
        self._root = np.asarray(1 - half + spread_out, dtype=np.complex128)
        s = np.where(is_positive, x / (half + spread), half + spread)
        self._log_root = _log_near_one(self._root, -s)
        self._gap = -2 * spread_out  # the other root less the dominant one
        self._log_ratio = _log_near_one(1 + self._gap / self._root, self._gap / self._root)
        self._velocity_lag = beta - self._root
        self._lag = s - error_gain  # the first step's error less the dominant root
        self.log_rate: Floats = self._log_root.real

    def split(self, steps: Floats) -> tuple[Floats, Floats]:
        power, quotient = self._powers(steps)
        lagging = self._lag * quotient
        return (power + lagging).real, (-np.expm1(steps * self._log_root) - lagging).real

    def carried(self, steps: Floats, velocity: Floats) -> Floats:
        """The extra error that is removed because the run began with a velocity of λ·`velocity`."""
        return self._velocity_gain * velocity * self._powers(steps)[1].real

    def velocity(self, steps: Floats, error: Floats, velocity: Floats) -> Floats:
        """The velocity over λ after `steps`, from this error and velocity."""
        power, quotient = self._powers(steps)
        return (power * velocity + quotient * (error + self._velocity_lag * velocity)).real

    def _powers(self, steps: Floats) -> tuple[Complex, Complex]:
        """rᵏ for the dominant root r, and (qᵏ − rᵏ)/(q − r) for the other root q."""
        power = np.exp(steps * self._log_root)
        return power, power * np.expm1(steps * self._log_ratio) / self._gap

    def left_squared(
        self, steps: Floats, error: Floats | float = 1.0, velocity: Floats | float = 0.0
    ) -> Floats:
        return np.asarray(np.square(self.left(steps, error, velocity)))

    def left(
        self, steps: Floats, error: Floats | float = 1.0, velocity: Floats | float = 0.0
    ) -> Floats:
        """The error after `steps`, computed in real numbers, which is quicker than `split`."""
        root, lag = self._root, self._lag.real * error - self._velocity_gain * velocity
        swings = root.imag != 0
        with np.errstate(all="ignore"):
            # Complex roots give a sine wave under the dominant root's envelope...
            sine = lag / root.imag
            turn = np.where(swings, np.arctan(root.imag / root.real), 0.0)
            phase = np.where(swings & (sine != 0), np.arctan(error / sine), np.pi / 2)
            height = np.where(swings & (sine != 0), np.copysign(np.hypot(error, sine), sine), error)
            # ...and real ones give a second, quicker decay.
            weight = np.where(swings, 0.0, lag / self._gap.real)
        faded = np.expm1(np.maximum(steps * self._log_ratio.real, -40.0))
        is_odd = steps % 2 == 1
        faded = np.where((self._log_ratio.imag != 0) & is_odd, -2 - faded, faded)
        shape = height * np.sin(steps * turn + phase) + weight * faded
        left = np.exp(np.maximum(steps * self.log_rate, _LOG_ZERO)) * shape
        return np.asarray(np.where((root.real < 0) & is_odd, -left, left))

    def steps_to(self, log_share: Floats) -> Floats:
        steps = np.maximum(log_share / self.log_rate, 1.0)
        for _ in range(3):  # the lagging term grows with the steps, but only slowly
            reach = np.minimum(steps / np.abs(self._root), 2 / np.abs(self._gap))
            steps = np.maximum((log_share - np.log1p(np.abs(self._lag) * reach)) / self.log_rate, 1)
        return steps


Recurrence = PlainRecurrence | MomentumRecurrence


def recurrence(x: Floats, beta: Floats | float, looks_ahead: bool) -> Recurrence:
    return (
        MomentumRecurrence(x, beta, looks_ahead) if np.count_nonzero(beta) else PlainRecurrence(x)
    )


@dataclass(frozen=True, eq=False)
class _Segment:
    start: int
    recurrence: Recurrence
    left: Floats
    gone: Floats
    velocity: Floats

    def split(self, steps: Floats) -> tuple[Floats, Floats]:
        left, gone = self.recurrence.split(steps)
        left, gone = self.left * left, self.gone + self.left * gone
        if isinstance(self.recurrence, MomentumRecurrence):
            carried = self.recurrence.carried(steps, self.velocity)
            return left - carried, gone + carried
        return left, gone

    def left_squared(self, steps: Floats) -> Floats:
        if isinstance(self.recurrence, MomentumRecurrence):
            return self.recurrence.left_squared(steps, self.left, self.velocity)
        return np.square(self.left) * self.recurrence.left_squared(steps)

    def then(self, start: int, following: Recurrence) -> "_Segment":
        steps, velocity = np.array(float(start - self.start)), self.velocity
        if isinstance(self.recurrence, MomentumRecurrence):
            velocity = self.recurrence.velocity(steps, self.left, velocity)
        return _Segment(start, following, *self.split(steps), velocity)


class PiecewiseRecurrence:
    """For an α that changes: each segment starts with the last one's error and velocity."""

    def __init__(self, curvatures: Floats, plan: Plan) -> None:
        def recurrence_at(alpha: float) -> Recurrence:
            return recurrence(alpha * curvatures, plan.beta, plan.optimizer.looks_ahead)

        none = np.zeros_like(curvatures)
        self._segments = [_Segment(0, recurrence_at(plan.alpha), none + 1, none, none)]
        for start, alpha in plan.alpha_changes:
            self._segments.append(self._segments[-1].then(start, recurrence_at(alpha)))
        self.log_rate = self._segments[-1].recurrence.log_rate

    def split(self, steps: Floats) -> tuple[Floats, Floats]:
        left, gone = np.empty((2, *steps.shape[:-1], len(self.log_rate)))
        for segment, own in self._owners(steps):
            left[own], gone[own] = segment.split(steps[own] - segment.start)
        return left, gone

    def left_squared(self, steps: Floats) -> Floats:
        squares = np.empty((*steps.shape[:-1], len(self.log_rate)))
        for segment, own in self._owners(steps):
            squares[own] = segment.left_squared(steps[own] - segment.start)
        return squares

    def _owners(self, steps: Floats) -> list[tuple[_Segment, Mask]]:
        """Which of `steps` fall in each segment. Their last axis has length 1."""
        owners = (
            np.searchsorted([segment.start for segment in self._segments], steps[..., 0], "right")
            - 1
        )
        return [(self._segments[owner], owners == owner) for owner in np.unique(owners)]

    def steps_to(self, log_share: Floats) -> Floats:
        last = self._segments[-1]
        size = np.abs(last.left) + np.abs(last.velocity)
        return last.start + np.maximum(last.recurrence.steps_to(log_share - np.log(size)), 0.0)


def squared_power(log_rate: Floats, steps: Floats | float) -> Floats:
    """Return rate^(2·steps), kept above the subnormal numbers, on which arithmetic is slow."""
    return np.exp(np.maximum(2 * steps * log_rate, -400.0))


def _log_near_one(value: Complex, offset: Complex) -> Complex:
    """log(value), where value = 1 + offset. NumPy's complex log1p loses small offsets."""
    with np.errstate(all="ignore"):
        near = 0.5 * np.log1p(2 * offset.real + np.square(np.abs(offset)))
        size = np.where(np.abs(offset) < 0.5, near, np.log(np.abs(value)))
    return np.asarray(np.maximum(size, _LOG_ZERO) + 1j * np.angle(value))
