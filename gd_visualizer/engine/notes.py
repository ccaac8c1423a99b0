"""What the summary shows about the columns that the user should know."""

import numpy as np

from gd_visualizer.common.wording import listing
from gd_visualizer.engine.problem import Problem

_NEAR_COPY = 0.9995  # correlation with the target


def problem_notes(problem: Problem) -> list[str]:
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
    if summary.rows > 5 and len(summary.names) > 1 and problem.target_spread:
        products = np.abs(summary.factor[:, -1] @ summary.factor[:, :-1])
        is_copy = products > _NEAR_COPY * summary.spreads[:-1] * problem.target_spread
        if is_copy.any():
            copies = listing([summary.names[at] for at in np.flatnonzero(is_copy)])
            notes.append(
                f"The target is all but equal to {copies}, apart from units. If that would not be "
                "known when predicting, leave it out."
            )
    return notes
