"""The job that runs several settings side by side, and ranks them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.types import Floats, Progress
from gd_visualizer.engine.automatic.sweep import Entry
from gd_visualizer.engine.runs.run import Run, Status
from gd_visualizer.engine.runs.start import start_run
from gd_visualizer.gui.state.scene import Stage
from gd_visualizer.gui.theme import SERIES
from gd_visualizer.settings import DescentSettings

ARRIVED = 1e-12  # of the starting excess; past it, a difference in cost is mostly rounding

Lineup = Callable[[Run, DescentSettings], list[Entry]]


@dataclass(frozen=True, eq=False)
class Contender:
    label: str
    colour: str
    settings: DescentSettings
    alpha: float
    status: Status
    iterations: Floats
    excess: Floats  # J − J*, from `floor` up
    floor: float

    @property
    def arrival(self) -> float:
        """The iteration from which the cost stays at the optimum's; infinite if there is none."""
        away = np.flatnonzero(self.excess > self.floor)
        if not away.size:
            return 0.0
        return float(np.append(self.iterations, np.inf)[away[-1] + 1])

    @property
    def rank(self) -> tuple[bool, float, float]:
        return self.status is Status.DIVERGED, self.arrival, float(self.excess[-1])


def sweep(stage: Stage, lineup: Lineup, progress: Progress) -> Iterator[list[Contender]]:
    """Yields the ranking so far after each run."""
    dataset, problem = stage.scene.dataset, stage.run.problem
    with stage.lock:
        entries = lineup(stage.run, stage.request.settings.descent)
    start = problem.cost(stage.run.plan.start)
    floor = max(ARRIVED * (start - problem.optimum_cost), 1e-14 * problem.optimum_cost, 1e-300)
    done: list[Contender] = []
    for (label, settings), colour in zip(entries, SERIES, strict=False):
        run = start_run(problem, settings, dataset.training, progress).finish(progress)
        trace, status = run.trace(), run.status_of(run.theta_at(run.last))
        excess = np.fmax(np.fmin(trace.costs, 1e250) - problem.optimum_cost, floor)
        done.append(
            Contender(
                label, colour, settings, run.plan.alpha, status, trace.iterations, excess, floor
            )
        )
        yield sorted(done, key=lambda contender: contender.rank)
