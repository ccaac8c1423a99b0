"""One pass over the rows gives a summary that describes the whole cost surface."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats, Progress, RowSource, no_progress
from gd_visualizer.engine.arrays import require_finite

EPSILON = float(np.finfo(np.float64).eps)
# Squares of values within this range, and sums of them, neither overflow nor underflow.
_SMALLEST, _LARGEST = 1e-100, 1e100
# Cross-products lose as many digits as the condition number has; past this, QR takes over.
_WORST_CONDITION = 1e6
# OpenBLAS keeps a product of fewer multiplications on the calling thread, so that our own
# threads can share out the rows. Its threads gain nothing on a narrow table.
_SERIAL_PRODUCT = 430_000
_WIDEST_NARROW = 48
_QR_ROWS = 2048


@dataclass(frozen=True, eq=False)
class Summary:
    """Means and covariances of the features and, in the last place, the target.

    The covariance is held as a factor, `factor.T @ factor`, which keeps twice the digits.
    """

    rows: int
    names: tuple[str, ...]
    means: Floats
    factor: Floats

    @property
    def spreads(self) -> Floats:
        """Population standard deviations."""
        return np.asarray(np.sqrt(np.einsum("ij,ij->j", self.factor, self.factor)))

    def select(self, positions: Sequence[int], names: tuple[str, ...]) -> "Summary":
        """The summary of some of the features, with no new pass over the rows."""
        kept = [*positions, len(self.names)]
        factor = _triangle(self.factor[:, kept])
        return Summary(self.rows, names, self.means[kept], factor)


def summarize(source: RowSource, progress: Progress = no_progress) -> Summary:
    """Summarize `source`, and refuse values that are not finite or cannot be squared."""
    is_tall = source.rows > max(_QR_ROWS, 2 * len(source.names))
    with np.errstate(all="ignore"):
        means, factor = (is_tall and _by_products(source, progress)) or _by_qr(source, progress)
    sizes = np.abs(factor).max(axis=0, initial=0.0)
    # What varies only in its last bit, like 0.3 beside 0.1 + 0.2, is constant.
    factor[:, sizes <= 2 * EPSILON * np.abs(means)] = 0.0
    sizes += np.abs(means)
    usable = (sizes < _LARGEST) & ((sizes > _SMALLEST) | (sizes == 0))
    if not usable.all():
        require_finite(source)
        name = (*source.names, "the target")[np.argmin(usable)]
        raise InputError(
            f"The values of “{name}” are too large or too small to square. Rescale them to "
            f"between {_SMALLEST:g} and {_LARGEST:g} in size."
        )
    return Summary(source.rows, source.names, means, factor)


def _triangle(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def _by_qr(source: RowSource, progress: Progress) -> tuple[Floats, Floats]:
    """Triangularise [1, X, y] block by block. Accurate at any conditioning."""
    width = len(source.names) + 2
    step = max(_QR_ROWS, 4 * width)
    first_features, first_target = source.block(slice(0, 1))
    # Subtracting a row first is exact where offsets are huge, and makes constants exactly zero.
    shift = np.append(first_features, first_target).astype(np.float64)
    triangle: Floats = np.empty((0, width))
    for start in range(0, source.rows, step):
        progress(start / source.rows)
        features, target = source.block(slice(start, start + step))
        stack = np.empty((len(triangle) + len(target), width), order="F")
        stack[: len(triangle)] = triangle
        fresh = stack[len(triangle) :]
        fresh[:, 0] = 1.0
        np.subtract(features, shift[:-1], out=fresh[:, 1:-1])
        np.subtract(target, shift[-1:], out=fresh[:, -1])
        triangle = _triangle(stack)
    return shift + triangle[0, 1:] / triangle[0, 0], triangle[1:, 1:] / np.sqrt(source.rows)


def _by_products(source: RowSource, progress: Progress) -> tuple[Floats, Floats] | None:
    """Factor the cross-products: several times faster than QR. None where they lose digits."""
    head = np.column_stack(source.block(slice(0, 256))).astype(np.float64)
    shift = head[0] + (head - head[0]).mean(axis=0)
    offsets, covariance = _moments(source, shift, None, progress)
    spreads = np.sqrt(np.diag(covariance))
    underflowed = (spreads < _SMALLEST) & ((offsets != 0) | (head != shift).any(axis=0))
    if not np.isfinite(spreads).all() or underflowed.any():
        return None

    varying = np.flatnonzero(spreads[:-1])
    scales = spreads[varying]
    correlation = covariance[np.ix_(varying, varying)] / np.outer(scales, scales)
    eigenvalues, vectors = np.linalg.eigh(correlation)
    if not varying.size or eigenvalues[0] * _WORST_CONDITION < eigenvalues[-1]:
        return None
    roots = np.sqrt(eigenvalues)

    def split_target(covariance: Floats) -> tuple[Floats, float]:
        explained = vectors.T @ (covariance[varying, -1] / scales) / roots
        return explained, covariance[-1, -1] - explained @ explained

    explained, unexplained = split_target(covariance)
    if unexplained * _WORST_CONDITION < covariance[-1, -1]:
        # A near-perfect fit: the remainder has cancelled, so measure the residuals themselves.
        weights = np.zeros(len(source.names))
        weights[varying] = vectors @ (explained / roots) / scales
        correction, unexplained = split_target(_moments(source, shift, weights, progress)[1])
        explained += correction

    factor = np.zeros((len(varying) + 1, len(shift)))
    factor[:-1, varying] = roots[:, None] * vectors.T * scales
    factor[:, -1] = np.append(explained, np.sqrt(max(unexplained, 0.0)))
    return shift + offsets, factor


def _moments(
    source: RowSource, shift: Floats, weights: Floats | None, progress: Progress
) -> tuple[Floats, Floats]:
    """Means less `shift`, and covariances. With `weights`, residuals stand in for the target."""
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
    return offsets, total[:-1, :-1] - np.outer(offsets, offsets)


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
