"""The direct least-squares solution: the reference that descent is judged against."""

from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.types import Floats

# A direction this much flatter than the steepest is rounding error, not data.
_FLAT = 1e-13
# A smaller share in a null direction is rounding error too.
_NO_SHARE = 1e-7


@dataclass(frozen=True, eq=False)
class Solution:
    """The shortest minimiser of ‖Bw − t‖, with the SVD of B, less its null directions."""

    weights: Floats
    cost: float
    left: Floats  # (rows of B, rank)
    singular: Floats  # (rank,), falling
    right: Floats  # (rank, n)
    null: Floats  # (n − rank, n): directions that change no prediction

    @property
    def dependent(self) -> list[int]:
        """The columns whose weights the data does not determine."""
        return [int(j) for j in np.flatnonzero(np.linalg.norm(self.null, axis=0) > _NO_SHARE)]


def solve(matrix: Floats, target: Floats, noise: Floats, *, has_axes: bool = False) -> Solution:
    """Solve for columns of about unit length, each known only to within its `noise`.

    With `has_axes`, the first rows are orthogonal, longest first, and any others are zero.
    """
    rows, columns = matrix.shape
    if has_axes:
        singular = np.sqrt(np.vecdot(matrix, matrix)[:columns])
        left, right = np.eye(rows, columns), matrix[:columns] / singular[:, None]
    else:
        left, singular, right = np.linalg.svd(matrix, full_matrices=rows < columns)
    right, null = right[: len(singular)], right[len(singular) :]
    real = singular > _FLAT * singular[:1] + np.sqrt(np.square(right) @ np.square(noise))
    if np.count_nonzero(real) < len(real):
        null = np.vstack((right[~real], null))
        left, singular, right = left[:, real], singular[real], right[real]
    reachable = target @ left
    remainder = target - left @ reachable
    cost = 0.5 * float(remainder @ remainder)
    return Solution((reachable / singular) @ right, cost, left, singular, right, null)
