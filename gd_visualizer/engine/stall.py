"""Telling a run that wanders about the optimum from one that is still on its way there."""

import numpy as np

from gd_visualizer.engine.problem import Problem
from gd_visualizer.engine.run import Trace

FIRST_CHECK = 16  # before this, there are too few iterations to tell
_MOST_POINTS = 49


@np.errstate(all="ignore")
def is_stalled(problem: Problem, trace: Trace, iteration: int) -> bool:
    """Whether the last half of the run got no nearer than the quarter before it, yet kept moving.

    A slow run gains little too, but it stays to one side of the optimum: the scatter of its θ
    is small beside their error.
    """
    quarter, half, end = np.searchsorted(
        trace.iterations, [iteration / 4, iteration / 2, iteration], "right"
    )
    if iteration < FIRST_CHECK or half == quarter or end == half:
        return False
    # An odd stride sees both sides of a zigzag.
    earlier, later = (
        (trace.thetas[start : stop : (stop - start) // _MOST_POINTS | 1] - problem.optimum)
        @ problem.matrix.T
        for start, stop in ((quarter, half), (half, end))
    )
    before, now = np.vecdot(earlier, earlier), np.vecdot(later, later)
    scatter = later.var(axis=0).sum()
    return bool(np.median(now) > 0.8 * np.median(before) and scatter > 0.25 * now.mean())
