"""What every benchmark shares: the clock, the data and the shape of a result."""

import statistics
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Result:
    """`peer / ours` should be at least `goal`; or, for a ceiling, `ours / peer` at most `goal`."""

    name: str
    ours: float
    peer: float
    goal: float
    is_ceiling: bool = False
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.ours / self.peer if self.is_ceiling else self.peer / self.ours

    @property
    def is_met(self) -> bool:
        return self.ratio <= self.goal if self.is_ceiling else self.ratio >= self.goal


def median_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median of at least `repeats` calls. Quick work is repeated for half a second."""
    time.sleep(0.3)  # BLAS threads spin for a while after the last contestant's work
    times, deadline = [], time.perf_counter() + 0.5
    while len(times) < repeats or time.perf_counter() < deadline:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def problem(
    rows: int = 1_000_000, features: int = 20, correlation: float = 0
) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, features))
    if correlation:
        X *= (1 - correlation) ** 0.5
        X += correlation**0.5 * rng.normal(size=(rows, 1))
    return X, 4 + X @ rng.normal(size=features) + rng.normal(size=rows)
