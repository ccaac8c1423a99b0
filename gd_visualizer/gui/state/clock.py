"""The clock that says which iteration to show. It knows no run, so runs can share one.

The engine alone would finish within a frame, so the clock slows a run down to be watched.
"""

import math
import time
from collections.abc import Callable

from gd_visualizer.common.messages import gettext

SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×", math.inf: gettext("Instant")}

_SECONDS = 5.0
_SLOWEST_STEP_SECONDS = 0.25
# Time runs evenly over about this many steps and logarithmically after, where less happens.
_EVEN_STEPS = 15


def share_of(iteration: float, last: int) -> float:
    """How far through the viewing `iteration` comes, from 0 to 1."""
    return math.log1p(iteration / _EVEN_STEPS) / math.log1p(last / _EVEN_STEPS) if last else 1.0


def iteration_at(share: float, last: int) -> int:
    if share >= 1:
        return last
    return round(_EVEN_STEPS * math.expm1(share * math.log1p(last / _EVEN_STEPS)))


class Clock:
    def __init__(self, start: int, speed: float, now: Callable[[], float] = time.monotonic) -> None:
        self._speed, self._now, self._ticked = speed, now, now()
        self._iteration, self._last, self._share = start, 0, 0.0

    def tick(self, last: int, reached: int) -> int:
        """The iteration that is due, of `last` in all, but none past those `reached` so far."""
        if last != self._last:  # a run that ends by itself finds its length on the way
            self._last, self._share = last, share_of(self._iteration, last)
        seconds = min(_SECONDS, _SLOWEST_STEP_SECONDS * last) / self._speed
        before, self._ticked = self._ticked, self._now()
        self._share += (self._ticked - before) / seconds if seconds else 1.0
        self._iteration = max(self._iteration, min(iteration_at(self._share, last), reached))
        return self._iteration
