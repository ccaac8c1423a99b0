"""One pass over a grid: plain numbers go straight into arrays, and other cells are set aside."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
import polars as pl

from gd_visualizer.common.limits import MAX_CELLS, check_cells
from gd_visualizer.common.types import Floats, Indices, Progress
from gd_visualizer.data.reading.grid import Grid, Numeric
from gd_visualizer.data.reading.spelling import as_text


class Plain(Enum):
    """Which cells of a column are plain numbers, whose spelling need not be kept."""

    WITH_POINT = "."
    WITH_COMMA = ","
    WHOLE = "whole"  # the decimal mark is not known yet
    NONE = "none"  # the column may be text


@dataclass
class Gathered:
    """One column."""

    values: Floats = field(default_factory=lambda: np.empty(0))  # NaN unless a plain number
    other_rows: list[Indices] = field(default_factory=list)
    other_cells: list[pl.Series] = field(default_factory=list)


@dataclass(frozen=True)
class Body:
    """The rows below the header that are not empty."""

    columns: list[Gathered]
    lines: Indices
    cell_counts: Indices  # of each row's line


def gather(
    grid: Grid, first_line: int, plans: Sequence[Plain], numeric: Numeric, progress: Progress
) -> Body:
    width = len(plans)
    columns = [Gathered() for _ in plans]
    lines, counts = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    start = 0
    for block in grid.blocks(first_line, width, numeric):
        cells, kept = _without_empty_rows(_trimmed(block.cells, plans))
        stop = start + cells.height
        check_cells(stop, width)
        if stop > len(columns[0].values):
            # Room for the forecast rows spares a copy, and pages left untouched cost nothing.
            forecast = min(1.05 * stop / max(block.done, 1e-3), MAX_CELLS / width)
            _reserve(columns, start, max(stop, int(forecast)))
        for column, text, numbers in zip(columns, cells, _plain(cells, plans), strict=True):
            column.values[start:stop] = numbers.to_numpy()
            if numbers.null_count() > text.null_count():
                others = (numbers.is_null() & text.is_not_null()).arg_true()
                column.other_rows.append(others.to_numpy().astype(np.int64) + start)
                column.other_cells.append(text.gather(others))
        lines.append(block.lines[kept])
        found = block.cell_counts
        counts.append(np.full(stop - start, width) if found is None else found[kept])
        start = stop
        progress(block.done)
    for column in columns:
        column.values = column.values[:start]
    return Body(columns, np.concatenate(lines), np.concatenate(counts))


def _reserve(columns: Sequence[Gathered], used: int, size: int) -> None:
    for column in columns:
        values = np.empty(size)
        values[:used] = column.values[:used]
        column.values = values


def _trimmed(cells: pl.DataFrame, plans: Sequence[Plain]) -> pl.DataFrame:
    changes: list[pl.Expr] = []
    for (name, kind), plan in zip(cells.schema.items(), plans, strict=True):
        if kind == pl.String:
            text = pl.col(name).str.strip_chars()
            changes.append(pl.when(text != "").then(text))
        elif plan is Plain.NONE:
            changes.append(as_text(pl.col(name)))
    return cells.with_columns(changes) if changes else cells


def _without_empty_rows(cells: pl.DataFrame) -> tuple[pl.DataFrame, Indices | slice]:
    if not all(column.has_nulls() for column in cells):
        return cells, slice(None)
    is_filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return cells.filter(is_filled), np.flatnonzero(is_filled.to_numpy())


def _plain(cells: pl.DataFrame, plans: Sequence[Plain]) -> pl.DataFrame:
    casts = [
        _cast(pl.col(name), plan).alias(name)
        for (name, kind), plan in zip(cells.schema.items(), plans, strict=True)
        if kind == pl.String
    ]
    return cells.with_columns(casts) if casts else cells


def _cast(text: pl.Expr, plan: Plain) -> pl.Expr:
    match plan:
        case Plain.WITH_POINT:
            return text.cast(pl.Float64, strict=False)
        case Plain.WITH_COMMA:
            numbers = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
            return pl.when(~text.str.contains(".", literal=True)).then(numbers)
        case Plain.WHOLE:
            return text.cast(pl.Int64, strict=False).cast(pl.Float64)
        case Plain.NONE:
            return pl.lit(None, pl.Float64)
