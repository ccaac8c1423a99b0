"""The clock that says which moment to show. It knows no run, so runs can share one.

The engine alone would finish within a frame, so the clock slows a run down to be watched. It
counts updates, of which an epoch of mini-batches has `per_epoch`.
"""

import math
import time
from collections.abc import Callable

from gd_visualizer.common.messages import gettext
from gd_visualizer.engine.runs.updates import moment_after

SPEEDS = {0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×", math.inf: gettext("Instant")}

_SECONDS = 5.0
_SECONDS_PER_E_FOLD = 1.25  # of the updates in an epoch, so that the first ones can be followed
_SLOWEST_STEP_SECONDS = 0.25
# Time runs evenly over about this many steps and logarithmically after, where less happens.
_EVEN_STEPS = 15


def share_of(moment: float, last: int, per_epoch: int = 1) -> float:
    """How far through the viewing `moment` comes, from 0 to 1."""
    even = _EVEN_STEPS / per_epoch
    return math.log1p(moment / even) / math.log1p(last / even) if last else 1.0


def moment_at(share: float, last: int, per_epoch: int = 1) -> float:
    if share >= 1:
        return last
    updates = _EVEN_STEPS * math.expm1(share * math.log1p(last * per_epoch / _EVEN_STEPS))
    return moment_after(0, round(updates), per_epoch)


class Clock:
    def __init__(
        self, start: float, speed: float, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._speed, self._now, self._ticked = speed, now, now()
        self._moment, self._last, self._share = start, 0, 0.0

    def tick(self, last: int, reached: float, per_epoch: int = 1) -> float:
        """The moment that is due, in `last` iterations, but none past that `reached` so far."""
        if last != self._last:  # a run that ends by itself finds its length on the way
            self._last, self._share = last, share_of(self._moment, last, per_epoch)
        longest = _SECONDS + _SECONDS_PER_E_FOLD * math.log(per_epoch)
        seconds = min(longest, _SLOWEST_STEP_SECONDS * last * per_epoch) / self._speed
        before, self._ticked = self._ticked, self._now()
        self._share += (self._ticked - before) / seconds if seconds else 1.0
        self._moment = max(self._moment, min(moment_at(self._share, last, per_epoch), reached))
        return self._moment
