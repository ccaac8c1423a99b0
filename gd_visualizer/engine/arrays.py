"""Whatever a Python caller passes as X and y, checked and served as rows."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import check_design
from gd_visualizer.common.types import Indices, RowSource

_SCAN_ROWS = 4096


@dataclass(frozen=True, eq=False)
class ArrayRows:
    features: NDArray[Any]  # kept in the caller's own dtype, so that nothing is copied
    target: NDArray[Any]
    names: tuple[str, ...]

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike) -> Self:
        if y is None:
            raise InputError("Fitting requires y to be passed, but the target y is None.")
        features, target = as_features(X), as_numbers(y, "y")
        if target.ndim == 2 and target.shape[1] == 1:
            target = target[:, 0]
        if target.ndim != 1:
            raise InputError(f"y must be one column, but its shape is {target.shape}.")
        if len(features) != len(target):
            raise InputError(f"X has {len(features):,} rows, but y has {len(target):,}.")
        if not features.size:
            raise InputError(f"X is empty: its shape is {features.shape}.")
        check_design(*features.shape)
        names = column_names(X) or tuple(f"x{j + 1}" for j in range(features.shape[1]))
        return cls(features, target, names)

    @property
    def rows(self) -> int:
        return len(self.target)

    def block(self, rows: slice | Indices) -> tuple[NDArray[Any], NDArray[Any]]:
        if isinstance(rows, slice) or not self.features.flags.c_contiguous:
            return self.features[rows], self.target[rows]
        return self.features.take(rows, axis=0), self.target.take(rows)  # quicker than indexing


def column_names(X: object) -> tuple[str, ...] | None:
    """A data frame's column names, if they are all text."""
    names = tuple(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def as_features(X: ArrayLike, *, flat_is_row: bool = False) -> NDArray[Any]:
    """X as a matrix. A flat list is one feature, unless the caller expects several."""
    features = as_numbers(X, "X")
    if features.ndim not in (1, 2):
        raise InputError(f"X must have the shape (rows, features), not {features.shape}.")
    if features.ndim == 1:
        return features[None, :] if flat_is_row else features[:, None]
    return features


def as_numbers(values: ArrayLike, label: str) -> NDArray[Any]:
    if hasattr(values, "toarray"):
        raise InputError(f"{label} is sparse, which is not supported. Pass {label}.toarray().")
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(np.ma.asarray(values, dtype=np.float64), np.nan)
    try:
        array = np.asarray(values)
        if array.dtype.kind in "OUS" or array.dtype == np.longdouble:
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{label} must be a regular table of numbers ({error}). "
            "For a table with text or gaps, use gd_visualizer.fit_table."
        ) from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{label} must hold real numbers, not {array.dtype}.")
    return array


def require_finite(source: RowSource) -> None:
    """Name the first value that is NaN or infinite. A slow scan, for when one is suspected."""
    labels = [*(f"“{name}”" for name in source.names), "the target"]
    for start in range(0, source.rows, _SCAN_ROWS):
        values = np.column_stack(source.block(slice(start, start + _SCAN_ROWS)))
        for row, column in np.argwhere(~np.isfinite(values))[:1]:
            raise InputError(
                f"Row {start + row + 1:,} (counting from 1) of {labels[column]} is "
                f"{'NaN' if np.isnan(values[row, column]) else 'infinite'}. Every value must be "
                "finite; gd_visualizer.fit_table fills or drops gaps."
            )
