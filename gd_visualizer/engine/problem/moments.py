"""The pass over the rows: means and covariances of the features and, last, the target."""

import math
import os
from collections.abc import Callable, Iterator

import numpy as np

from gd_visualizer.common.types import Floats, Progress, RowSource

_CACHED_CELLS = 60_000  # a table this small is centred whole
# OpenBLAS keeps a product of fewer multiplications on the calling thread, so that our own
# threads can share out the rows. Its threads gain nothing on a narrow table.
_SERIAL_PRODUCT = 430_000
_WIDEST_NARROW = 48


def moments(
    source: RowSource, progress: Progress, weights: Floats | None = None
) -> tuple[Floats, Floats]:
    """With `weights`, the covariances are those of their residuals in place of the target."""
    if source.rows * len(source.names) > _CACHED_CELLS:
        return _by_blocks(source, weights, progress)
    means, factor = centred(source)
    if weights is not None:
        factor[:, -1] -= factor[:, :-1] @ weights
    return means, factor.T @ factor


def centred(source: RowSource) -> tuple[Floats, Floats]:
    """The means, and the rows less their means, scaled to be a factor of the covariance."""
    columns = np.empty((len(source.names) + 1, source.rows))
    columns.T[:, :-1], columns[-1] = source.block(slice(None))
    # Subtracting a row first is exact where offsets are huge, and makes constants exactly zero.
    shift = columns[:, :1].copy()
    columns -= shift
    offsets = columns.sum(axis=1, keepdims=True) / source.rows
    columns -= offsets
    columns /= math.sqrt(source.rows)
    return (shift + offsets)[:, 0], columns.T


def _by_blocks(
    source: RowSource, weights: Floats | None, progress: Progress
) -> tuple[Floats, Floats]:
    """Sum products about a guess at the means, which keeps large offsets from cancelling."""
    head = np.column_stack(source.block(slice(0, 256))).astype(np.float64, copy=False)
    shift = head[0] + (head - head[0]).mean(axis=0)
    n = len(source.names)
    is_narrow = n <= _WIDEST_NARROW
    block_rows = min(_SERIAL_PRODUCT // (n * (n + 1)), 8192) if is_narrow else 2048
    chunk_rows = block_rows * (16 if is_narrow else 1)
    # A full block of shifts subtracts in one long loop, twice as fast as broadcasting one row.
    shifts = np.empty_like(source.block(slice(0, block_rows))[0], dtype=np.float64)
    shifts[:] = shift[:-1]

    @np.errstate(all="ignore")
    def products_of(start: int) -> Floats:
        features, target = source.block(slice(start, start + chunk_rows))
        buffer = np.empty_like(shifts)
        sides = np.ones((2, len(target)))  # the shifted target, and ones to sum by
        np.subtract(target, shift[-1:], out=sides[0])
        products = np.zeros((n + 2, n + 2))
        square, cross = products[:n, :n], products[n:, :n]
        for at in range(0, len(target), block_rows):
            rows, side = features[at : at + block_rows], sides[:, at : at + block_rows]
            shifted = np.subtract(rows, shifts[: len(rows)], out=buffer[: len(rows)])
            if weights is not None:
                side[0] -= np.dot(shifted, weights)
            # np.dot releases the GIL even for a small result, which `@` does not.
            square += np.dot(shifted.T, shifted)
            cross += np.dot(side, shifted)
        products[n:, n] = np.einsum("ij,j->i", sides, sides[0])
        return products

    starts = range(0, source.rows, chunk_rows)
    total = np.zeros((n + 2, n + 2))
    for done, products in enumerate(_map(products_of, starts, threaded=is_narrow), 1):
        total += products
        progress(done / len(starts))
    total /= source.rows
    total[:n, n] = total[n, :n]
    offsets = total[-1, :-1]
    return shift + offsets, total[:-1, :-1] - np.outer(offsets, offsets)


def _map(work: Callable[[int], Floats], starts: range, *, threaded: bool) -> Iterator[Floats]:
    """Results come in order, so that sums do not depend on the number of cores."""
    if not threaded or len(starts) < 4:
        yield from map(work, starts)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        yield from pool.map(work, starts)
    finally:
        pool.shutdown(cancel_futures=True)
