"""Which columns make the bowl so narrow that descent is slow."""

import numpy as np

from gd_visualizer.common.wording import listing, number
from gd_visualizer.engine.problem.problem import Problem, variant_of

# Below this ratio of curvatures, the shape of the bowl is not what holds a run back.
_NARROW = 100
_CLEAR_GAIN = 10


def is_narrow(problem: Problem, curvature: float | None = None) -> bool:
    """Whether the flattest direction, or one of this `curvature`, is slow beside the steepest."""
    if curvature is None:
        curvature = problem.flattest if problem.modes.complete else 0.0
    return problem.steepest > _NARROW * curvature


def scale_fault(problem: Problem) -> str | None:
    """What standardizing would mend, if that is the larger part of the trouble."""
    if problem.standardize or not is_narrow(problem):
        return None
    means, spreads = problem.summary.means[:-1], problem.standard_scales
    sizes = np.hypot(means * problem.intercept, spreads)
    large, small = int(np.argmax(sizes)), int(np.argmin(spreads))
    offset = int(np.argmax(sizes / spreads))
    name, ratio = [f"“{name}”" for name in problem.names], sizes[large] / sizes[small]
    times = number(float(f"{ratio:.2g}"))
    faults = [(ratio, f"{name[large]} is about {times} times as large as {name[small]}")]
    if problem.intercept:
        faults += [
            (sizes[large], f"{name[large]} is so much larger than the intercept's 1"),
            (1 / spreads[small], f"{name[small]} varies so little"),
            (2 * sizes[offset] / spreads[offset], f"{name[offset]} lies far from zero"),
        ]
    # A pair of the user's own columns is the easiest to act on.
    _, fault = faults[0] if ratio > 30 else max(faults)
    standardized = _standardized(problem)
    gain = problem.steepest / problem.flattest * standardized.flattest / standardized.steepest
    return fault if gain > _CLEAR_GAIN or not problem.modes.complete else None


def scales_lower_the_limit(problem: Problem) -> bool:
    return problem.steepest > _CLEAR_GAIN * _standardized(problem).steepest


def _standardized(problem: Problem) -> Problem:
    return variant_of(problem, standardize=True, l2=problem.l2, l1=problem.l1)


def correlation_fault(problem: Problem) -> str:
    """The main columns of the flattest direction."""
    modes = problem.modes
    flattest = problem.to_standard_units(modes.directions[np.argmin(modes.curvatures)])
    shares = np.abs(flattest[1:])
    main = np.argsort(-shares)[: max(int(np.count_nonzero(shares > 0.3 * shares.max())), 2)]
    return f"{listing([problem.names[column] for column in sorted(main)], 4)} move almost together"
