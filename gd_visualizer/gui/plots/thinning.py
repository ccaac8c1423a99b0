"""Thin a curve to about the pixel width. pyqtgraph's own thinning drops the newest points."""

import numpy as np

from gd_visualizer.common.types import Floats, Indices


def thinned(x: Floats, y: Floats, buckets: int) -> Indices:
    """Indices of the ends, and of the lowest and highest point in each bucket of rising `x`."""
    if len(x) <= buckets or x[-1] == x[0]:
        return np.arange(len(x))
    bucket = ((x - x[0]) * (buckets / (x[-1] - x[0]))).astype(np.intp)
    order = np.lexsort((y, bucket))
    firsts = np.flatnonzero(np.diff(bucket, prepend=-1))
    return np.unique(np.concatenate((order[firsts], order[firsts - 1], [0, len(x) - 1])))


def thinned_path(points: Floats, step: float = 0.01, most: int = 300) -> Indices:
    """Indices of the points of a path, of shape (k, 2), that lie about `step` apart along it."""
    travelled = np.append(0.0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    kept = np.flatnonzero(np.diff(travelled // step, prepend=-1))
    if len(kept) > most:  # a zigzag: an odd stride still shows both of its sides
        kept = np.append(kept[: most // 2], kept[most // 2 :: 2 * (len(kept) // most) + 1])
    return np.union1d(kept, [len(points) - 1])
