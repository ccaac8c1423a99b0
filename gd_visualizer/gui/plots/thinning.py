"""Thin a curve to about the pixel width. pyqtgraph's own thinning drops the newest points."""

from collections.abc import Sequence

import numpy as np

from gd_visualizer.common.types import Floats, Indices


def thinned(x: Floats, y: Floats, in_view: Sequence[float], buckets: int) -> Indices:
    """Indices of the ends, and of the lowest and highest point in each bucket of rising `x`.

    The buckets divide the span `in_view`, and grow ever wider beyond it.
    """
    if len(x) <= buckets:
        return np.arange(len(x))
    shares = (x - in_view[0]) / (in_view[1] - in_view[0])
    inside = np.clip(shares, 0, 1)
    bucket = np.floor(buckets * inside + 4 * np.arcsinh(buckets * (shares - inside)))
    is_falling = (y[1:] <= y[:-1]).all()  # as most costs are; its extremes need no sorting
    order = np.arange(len(x)) if is_falling else np.lexsort((y, bucket))
    firsts = np.flatnonzero(bucket[1:] != bucket[:-1]) + 1
    is_kept = np.zeros(len(x), bool)
    is_kept[order[firsts]] = is_kept[order[firsts - 1]] = True
    is_kept[[0, order[0], order[-1], -1]] = True
    return np.flatnonzero(is_kept)


def thinned_path(points: Floats, step: float = 0.01, most: int = 300) -> Indices:
    """Indices of the points of a path, of shape (k, 2), that lie about `step` apart along it."""
    travelled = np.append(0.0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    kept = np.flatnonzero(np.diff(travelled // step, prepend=-1))
    if len(kept) > most:  # a zigzag: an odd stride still shows both of its sides
        kept = np.append(kept[: most // 2], kept[most // 2 :: 2 * (len(kept) // most) + 1])
    return np.append(kept[kept < len(points) - 1], len(points) - 1)
