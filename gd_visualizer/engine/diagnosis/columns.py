"""What the summary shows about the columns: why descent is slow, and what the user should know."""

from collections.abc import Sequence

import numpy as np

from gd_visualizer.common.messages import Message
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import listing, number
from gd_visualizer.engine.messages import Cause, Text
from gd_visualizer.engine.objective.problem import Problem
from gd_visualizer.engine.objective.summary import Summary
from gd_visualizer.settings import DescentSettings

# Below this ratio of curvatures, the shape of the cost is not what holds a run back.
_ILL_CONDITIONED = 100
_CLEAR_GAIN = 10
_SAME_LINE, _NEAR_COPY, _EXACT_COPY = 0.9, 0.9995, 1 - 1e-12  # correlations with the target
_PREDICTS = 0.25  # adjusted R²
_SPARE_ROWS = 8  # beyond the parameters; with fewer, a good R² may be luck


def is_ill_conditioned(problem: Problem, curvature: float | None = None) -> bool:
    """Whether λmax is so far above λmin, or above this `curvature`, that descent is slow."""
    if curvature is None:
        curvature = problem.flattest if problem.eigen.is_complete else 0.0
    return problem.steepest > _ILL_CONDITIONED * curvature


def scale_fault(problem: Problem) -> Message | None:
    """Name the column whose scale slows descent, if standardizing would clearly help."""
    if problem.standardize or not is_ill_conditioned(problem):
        return None
    means, spreads = problem.summary.means[:-1], problem.standard_scales
    sizes = np.hypot(means * problem.intercept, spreads)
    large, small = int(np.argmax(sizes)), int(np.argmin(spreads))
    offset = int(np.argmax(sizes / spreads))
    names, ratio = problem.names, sizes[large] / sizes[small]
    times = number(float(f"{ratio:.2g}"))
    faults = [(ratio, Cause.UNEQUAL_COLUMNS(large=names[large], small=names[small], ratio=times))]
    # A clear gap between two of the user's own columns is the easiest to act on.
    if problem.intercept and ratio <= 30:
        faults += [
            (sizes[large], Cause.LARGE_COLUMN(name=names[large])),
            (1 / spreads[small], Cause.SMALL_COLUMN(name=names[small])),
            (2 * sizes[offset] / spreads[offset], Cause.OFFSET_COLUMN(name=names[offset])),
        ]
    _, fault = max(faults, key=lambda each: each[0])
    standardized = _standardized(problem)
    gain = problem.steepest / problem.flattest * standardized.flattest / standardized.steepest
    return fault if gain > _CLEAR_GAIN or not problem.eigen.is_complete else None


def scales_lower_the_limit(problem: Problem) -> bool:
    return problem.steepest > _CLEAR_GAIN * _standardized(problem).steepest


def _standardized(problem: Problem) -> Problem:
    settings = DescentSettings(intercept=problem.intercept, l2=problem.l2, l1=problem.l1)
    return problem.variant(settings)


def correlation_fault(problem: Problem) -> Message:
    """Name the columns that have the largest shares in the flattest direction."""
    eigen = problem.eigen
    flattest = problem.to_standard_units(eigen.vectors[np.argmin(eigen.values)])
    shares = np.abs(flattest[1:])
    main = np.argsort(-shares)[: max(int(np.count_nonzero(shares > 0.3 * shares.max())), 2)]
    return Cause.CORRELATED(names=listing([problem.names[at] for at in sorted(main)], 4))


def problem_notes(problem: Problem, columns: Sequence[str] = ()) -> list[Message]:
    """`columns` gives the column behind each feature, where one column can have several."""
    summary, notes = problem.summary, []
    if not problem.target_spread:
        notes.append(Text.CONSTANT_TARGET())
    if dependent := problem.dependent_names:
        is_wide = summary.rows < len(summary.names) + problem.intercept
        text = Text.TOO_FEW_ROWS if is_wide else Text.DEPENDENT_COLUMNS
        notes.append(text(names=listing(dependent, 12)))
    if copies := _leaks(summary, columns or summary.names):
        notes.append(Text.LEAK(names=listing(copies)))
    return notes


def _leaks(summary: Summary, columns: Sequence[str]) -> list[str]:
    """Find the features that seem to be computed from the target, such as a price in cents.

    In a calibration, the target is just as close to one feature. So a feature counts only if the
    copy is exact, or if the other columns can also predict the target without it.
    """
    features, target, spreads = summary.factor[:, :-1], summary.factor[:, -1], summary.spreads
    if summary.rows <= 5 or not spreads[-1]:
        return []
    features = features / np.where(spreads[:-1], spreads[:-1], 1.0)
    closeness = np.abs(target @ features) / spreads[-1]
    is_copy = closeness > _NEAR_COPY
    if not is_copy.any():
        return []
    owners = np.array(columns)
    is_exact = closeness.max() > _EXACT_COPY and not np.isin(owners, owners[is_copy]).all()
    # A run number or a second reading follows the same line, and so is no rival to it.
    rivals = features[:, ~np.isin(owners, owners[closeness > _SAME_LINE])]
    if not (is_exact or _adjusted_r2(rivals, target, summary.rows) > _PREDICTS):
        return []
    return [summary.names[at] for at in np.flatnonzero(is_copy)]


def _adjusted_r2(features: Floats, target: Floats, rows: int) -> float:
    weights, _, rank, _ = np.linalg.lstsq(features, target)
    if rows - 1 - rank < _SPARE_ROWS:
        return 0.0
    unexplained = np.square(target - features @ weights).sum() / np.square(target).sum()
    return float(1 - unexplained * (rows - 1) / (rows - 1 - rank))
