"""Data frames and Parquet files as grids."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import check_cells
from gd_visualizer.data.reading.archives import DAMAGED
from gd_visualizer.data.reading.grid import FrameGrid
from gd_visualizer.settings import ReadSettings

_PANDAS_INDEX = "__index_level_0__"


def parquet_grid(path: Path, reading: ReadSettings) -> FrameGrid:
    try:
        scan = pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
        check_cells(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        frame = scan.drop(_PANDAS_INDEX, strict=False).collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise InputError(DAMAGED) from None
    return frame_grid(frame, reading)


def frame_grid(frame: Any, reading: ReadSettings) -> FrameGrid:
    if isinstance(frame, pl.DataFrame):
        return columns_grid(((column.name, column) for column in frame), reading)
    if isinstance(frame, Mapping) or (hasattr(frame, "items") and hasattr(frame, "columns")):
        return columns_grid(((str(name), column) for name, column in frame.items()), reading)
    raise InputError(
        f"A {type(frame).__name__} is not a table. Give a dictionary of columns or a data frame."
    )


def columns_grid(columns: Iterable[tuple[str, Any]], reading: ReadSettings) -> FrameGrid:
    """A grid of named columns, each a list, an array or a series. A name may be ""."""
    names: list[str] = []
    cells = []
    for name, column in columns:
        shown = name or str(len(names) + 1)
        series = column if isinstance(column, pl.Series) else _series(shown, column)
        cells.append(_numbers_or_text(shown, series).alias(str(len(names))))
        names.append(name.strip())
        if len(series) != len(cells[0]):
            raise InputError(
                f"Column “{name}” has {len(series):,} rows, but “{names[0]}” has "
                f"{len(cells[0]):,}. Give every column the same length."
            )
    return FrameGrid(pl.DataFrame(cells), reading, names)


def _series(name: str, column: Any) -> pl.Series:
    # As objects, the numbers in a list of mixed cells keep their own spelling.
    array = np.asarray(column, dtype=None if hasattr(column, "dtype") else object)
    if array.dtype.kind == "c":
        raise InputError(
            f"Column “{name}” holds complex numbers. Save their real and imaginary parts as "
            "separate columns."
        )
    if array.ndim != 1 or array.dtype.kind == "V":
        raise _not_cells(name)
    if array.dtype.kind in "biuf":
        is_wide = array.dtype.kind == "f" and array.itemsize > 8
        return pl.Series(
            array.astype(float if is_wide else array.dtype.newbyteorder("="), copy=False)
        )
    if array.dtype.kind == "M":
        return pl.Series(array.astype("datetime64[us]"))
    if array.dtype.kind == "m":
        return pl.Series(array.astype("timedelta64[us]"))
    is_missing = np.asarray(column.isna()) if hasattr(column, "isna") else np.zeros(len(array))
    cells = [
        None if missing or cell is None or cell != cell else cell
        for cell, missing in zip(array.tolist(), is_missing.tolist(), strict=True)
    ]
    if all(cell is None or isinstance(cell, float) for cell in cells):
        return pl.Series(cells, dtype=pl.Float64)
    return pl.Series([None if cell is None else _spelled(cell) for cell in cells], dtype=pl.String)


def _spelled(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _numbers_or_text(name: str, series: pl.Series) -> pl.Series:
    kind = series.dtype
    if kind.is_nested() or kind in (pl.Binary, pl.Object):
        raise _not_cells(name)
    if kind.is_decimal():
        series = series.cast(pl.String)  # by way of text, it is correctly rounded
    if kind.is_numeric():
        return series.cast(pl.Float64).fill_nan(None)
    if kind == pl.Duration:
        return series.dt.total_microseconds() / 1e6
    if kind == pl.Datetime:
        return series.cast(pl.String).str.replace(r"( 00:00:00)?\.0+$", "")
    return series.cast(pl.String)


def _not_cells(name: str) -> InputError:
    return InputError(
        f"Column “{name}” does not hold one real number or one text in each row. "
        "Remove it, or split it into such columns."
    )
