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


def solve(matrix: Floats, target: Floats, noise: Floats) -> Solution:
    """Solve for columns of about unit length, each known only to within its `noise`."""
    rows, columns = matrix.shape
    left, singular, right = np.linalg.svd(matrix, full_matrices=rows < columns)
    found = len(singular)
    blur = np.sqrt(np.square(right[:found]) @ np.square(noise))
    real = np.zeros(columns, dtype=bool)
    real[:found] = singular > _FLAT * singular.max(initial=0.0) + blur
    left, singular = left[:, real[:found]], singular[real[:found]]
    reachable = left.T @ target
    remainder = target - left @ reachable
    return Solution(
        weights=(reachable / singular) @ right[real],
        cost=0.5 * float(remainder @ remainder),
        left=left,
        singular=singular,
        right=right[real],
        null=right[~real],
    )
