"""How the error along one mode decays, in closed form.

With x = αλ, plain descent multiplies the error by 1 − x each step. With momentum the error
obeys e[k+1] = (1 + β − x)·e[k] − β·e[k−1], whose two roots give e[k] directly; Nesterov's is
e[k+1] = (1 − x)·((1 + β)·e[k] − β·e[k−1]). Everything here broadcasts, and stays accurate for
tiny x and for the double root of tuned momentum.
"""

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.types import Floats

_LOG_ZERO = -700.0  # stands in for log 0, so that 0 steps of it is still a factor of 1

Complex = NDArray[np.complex128]


def stability_limit(beta: float, looks_ahead: bool) -> float:
    """The x past which the error grows."""
    return 2 * (1 + beta) / (1 + 2 * beta * looks_ahead)


class PlainDecay:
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


class MomentumDecay:
    def __init__(self, x: Floats, beta: Floats | float, looks_ahead: bool) -> None:
        # A step removes `push` times the error, and `coast` times the velocity over λ.
        push, self._coast = (x + beta * x, beta * beta * x) if looks_ahead else (x, beta * x)
        # The roots are 1 − s, where s² − 2·half·s + x = 0. The dominant one is the slower.
        half = (1 - beta + push) / 2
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
        self._lag = s - push  # the first step's error less the dominant root
        self.log_rate: Floats = self._log_root.real

    def split(self, steps: Floats) -> tuple[Floats, Floats]:
        power, echo = self._powers(steps)
        lagging = self._lag * echo
        return (power + lagging).real, (-np.expm1(steps * self._log_root) - lagging).real

    def coasted(self, steps: Floats, velocity: Floats) -> Floats:
        """The further error that is removed for starting with a velocity of λ·`velocity`."""
        return self._coast * velocity * self._powers(steps)[1].real

    def velocity(self, steps: Floats, error: Floats, velocity: Floats) -> Floats:
        """The velocity over λ after `steps`, from this error and velocity."""
        power, echo = self._powers(steps)
        return (power * velocity + echo * (error + self._velocity_lag * velocity)).real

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
        """In real numbers, which is several times quicker: a whole curve needs many of these."""
        root, lag = self._root, self._lag.real * error - self._coast * velocity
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


Decay = PlainDecay | MomentumDecay


def decay(x: Floats, beta: Floats | float, looks_ahead: bool) -> Decay:
    return MomentumDecay(x, beta, looks_ahead) if np.count_nonzero(beta) else PlainDecay(x)


def squared_power(log_rate: Floats, steps: Floats | float) -> Floats:
    """Held above the subnormal numbers, on which arithmetic is very slow."""
    return np.exp(np.maximum(2 * steps * log_rate, -400.0))


def _log_near_one(value: Complex, offset: Complex) -> Complex:
    """log(value), where value = 1 + offset. NumPy's complex log1p loses small offsets."""
    with np.errstate(all="ignore"):
        near = 0.5 * np.log1p(2 * offset.real + np.square(np.abs(offset)))
        size = np.where(np.abs(offset) < 0.5, near, np.log(np.abs(value)))
    return np.asarray(np.maximum(size, _LOG_ZERO) + 1j * np.angle(value))
