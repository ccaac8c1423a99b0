"""The job that runs several settings side by side, and ranks them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.messages import for_window
from gd_visualizer.common.types import Floats, Progress
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.gui.state.run_entry import SERIES, RunEntry
from gd_visualizer.gui.state.snapshots import Lineup, RunSnapshot

_ARRIVED = 1e-12  # of the starting excess; past it, a difference in cost is mostly rounding


@dataclass(frozen=True, eq=False)
class Ranking:
    runs: tuple[RunEntry, ...] = ()  # best first
    optimum: float = 0.0
    floor: float = 0.0

    def excess(self, run: RunEntry) -> Floats:
        """J − J*, from `floor` up."""
        return np.asarray(np.fmax(np.fmin(run.costs, 1e250) - self.optimum, self.floor))

    def arrival(self, run: RunEntry) -> float:
        """The iteration from which the cost stays at the optimum's; infinite if there is none."""
        away = np.flatnonzero(self.excess(run) > self.floor)
        return float(np.append(run.iterations, np.inf)[away[-1] + 1]) if away.size else 0.0

    def including(self, new: RunEntry) -> "Ranking":
        def rank(run: RunEntry) -> tuple[bool, float, float]:
            return run.status is Status.DIVERGED, self.arrival(run), float(self.excess(run)[-1])

        return Ranking(tuple(sorted((*self.runs, new), key=rank)), self.optimum, self.floor)


def sweep(current: RunSnapshot, lineup: Lineup, progress: Progress) -> Iterator[Ranking]:
    """Yields the ranking so far after each run."""
    start, optimum = current.problem.cost(current.plan.start), current.problem.optimum_cost
    ranking = Ranking((), optimum, max(_ARRIVED * (start - optimum), 1e-14 * optimum, 1e-300))
    for (label, settings), colour in zip(current.alternatives(lineup), SERIES, strict=False):
        request = current.request.with_descent(settings)
        run = RunSnapshot.start(request, current.data, None, progress).grown(math.inf, progress)
        entry = RunEntry.of(run.frame_at(run.last, judged=False))
        entry.colour, entry.name = colour, for_window(label)
        yield (ranking := ranking.including(entry))
