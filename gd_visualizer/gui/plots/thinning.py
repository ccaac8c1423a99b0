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
