"""What the summary shows about the columns that the user should know."""

from collections.abc import Sequence

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import listing
from gd_visualizer.engine.problem.problem import Problem
from gd_visualizer.engine.problem.summary import Summary

_SAME_LINE, _NEAR_COPY, _EXACT_COPY = 0.9, 0.9995, 1 - 1e-12  # correlations with the target
_PREDICTS = 0.25  # adjusted R²
_SPARE_ROWS = 8  # beyond the parameters; with fewer, a good R² may be luck


def problem_notes(problem: Problem, columns: Sequence[str] = ()) -> list[str]:
    """`columns` gives the column behind each feature, where one column can have several."""
    summary, notes = problem.summary, []
    if not problem.target_spread:
        notes.append("The target is constant, so R² is undefined.")
    if dependent := problem.dependent_names:
        cause = (
            "There are more parameters than rows"
            if summary.rows < len(summary.names) + problem.intercept
            else "Some columns are constant or combinations of others"
        )
        notes.append(
            f"{cause}, so the weights of {listing(dependent, 12)} are not unique: "
            "other values predict the training rows equally well."
        )
    if copies := _leaks(summary, columns or summary.names):
        notes.append(
            f"The target is all but equal to {listing(copies)}, apart from units. If that would "
            "not be known when predicting, leave it out."
        )
    return notes


def _leaks(summary: Summary, columns: Sequence[str]) -> list[str]:
    """The features that look as if they had been worked out from the target.

    A calibration line is as close to its one feature. But it is not exact, and its other columns
    are idle, where a leak takes the place of columns that do predict the target.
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
