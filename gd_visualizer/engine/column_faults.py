"""Which columns make the bowl so narrow that descent is slow."""

from functools import lru_cache

import numpy as np

from gd_visualizer.common.wording import listing
from gd_visualizer.engine.problem import Problem


def scale_fault(problem: Problem) -> str | None:
    """What standardizing would mend, if that is the larger part of the trouble."""
    means, spreads = problem.summary.means[:-1], problem.standard_scales
    sizes = np.hypot(means * problem.intercept, spreads)
    large, small = int(np.argmax(sizes)), int(np.argmin(spreads))
    offset = int(np.argmax(sizes / spreads))
    name = [f"“{name}”" for name in problem.names]
    faults = [(sizes[large] / sizes[small], f"{name[large]} dwarfs {name[small]}")]
    if problem.intercept:
        faults += [
            (sizes[large], f"{name[large]} is so much larger than the intercept's 1"),
            (1 / spreads[small], f"{name[small]} varies so little"),
            (2 * sizes[offset] / spreads[offset], f"{name[offset]} lies far from zero"),
        ]
    # A pair of the user's own columns is the easiest to act on.
    _, fault = faults[0] if faults[0][0] > 30 else max(faults)
    standardized = _standardized(problem)
    gain = problem.steepest / problem.flattest * standardized.flattest / standardized.steepest
    return fault if gain > 10 or not problem.modes.complete else None


@lru_cache(maxsize=1)  # scrubbing asks again and again
def _standardized(problem: Problem) -> Problem:
    return Problem(problem.summary, standardize=True, intercept=problem.intercept, l2=problem.l2)


def correlation_fault(problem: Problem) -> str:
    """The main columns of the flattest direction."""
    modes = problem.modes
    flattest = problem.to_standard_units(modes.directions[np.argmin(modes.curvatures)])
    shares = np.abs(flattest[1:])
    main = np.argsort(-shares)[: max(int(np.count_nonzero(shares > 0.3 * shares.max())), 2)]
    return f"{listing([problem.names[column] for column in sorted(main)], 4)} move almost together"
