"""Type names that every layer uses."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

# Long jobs call this with the fraction done. It cancels the job by raising.
Progress = Callable[[float], None]


def no_progress(fraction: float) -> None:
    """The progress callback for callers that show none."""
