"""Cells -> columns of the types that a model asks for. Imports Polars: import it late."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from gd_visualizer.data.cells import Cells
from gd_visualizer.data.levels import GapMark
from gd_visualizer.data.reading import table_from_frame
from gd_visualizer.data.reading.columns import Levels, gap_values
from gd_visualizer.data.table import GAP_CODE, Column, NumberColumn, Table, TextColumn
from gd_visualizer.settings import ReadSettings

_COUNTER = "\0row"


def gap_marks(reading: ReadSettings) -> tuple[GapMark, ...]:
    """The user's own marks, free of the file's dialect: a number, else text in lower case."""
    marks: list[GapMark] = []
    for mark in reading.gaps:
        numbers = gap_values((mark,), reading.decimal or ".").tolist()
        marks += [n for n in numbers if math.isfinite(n)] or [mark.strip().lower()]
    return tuple(dict.fromkeys(marks))


def cast_columns(
    cells: Cells, numbers: Sequence[str], categories: Sequence[str], gaps: Sequence[GapMark]
) -> dict[str, Column]:
    """Read the named columns as training would have read them."""
    marks = (*gap_marks(cells.reading), *gaps)
    reading = ReadSettings(
        separator=cells.reading.separator,
        decimal=cells.reading.decimal,
        # With an exponent, a number reads the same under either decimal mark.
        gaps=tuple(mark if isinstance(mark, str) else f"{mark:.17e}" for mark in marks),
        keep_totals=True,
    )
    columns = _plain_numbers(cells, numbers, marks)
    if others := {name: cells.columns[name] for name in numbers if name not in columns}:
        columns |= _read(others, replace(reading, numbers=tuple(others)))
    for name in categories:
        columns[name] = _categories(name, cells.columns[name], reading)
    return columns


def as_table(cells: Cells, typed: Mapping[str, Column]) -> Table:
    """The `typed` columns, among the others as they were written."""
    columns = [typed.get(name) or _verbatim(name, column) for name, column in cells.columns.items()]
    return Table(
        cells.name, tuple(columns), cells.lines, cells.notes, path=cells.path, reading=cells.reading
    )


def _verbatim(name: str, cells: pl.Series) -> Column:
    if cells.dtype == pl.Float64:
        return NumberColumn(name, cells.to_numpy())
    # These are only shown, so each cell is a level of its own and none need be compared.
    codes = np.arange(len(cells), dtype=np.int32)
    codes[cells.is_null().to_numpy()] = GAP_CODE
    return TextColumn(name, codes, Levels(cells.fill_null("")))


def _plain_numbers(
    cells: Cells, names: Sequence[str], marks: Sequence[GapMark]
) -> dict[str, Column]:
    """The columns with nothing to interpret, which most are."""
    has_points = cells.reading.decimal == "." or (
        cells.reading.decimal is None and cells.reading.separator == ","
    )
    names = [name for name in names if has_points or cells.columns[name].dtype == pl.Float64]
    frame = pl.DataFrame([cells.columns[name].alias(str(at)) for at, name in enumerate(names)])
    gap_numbers = [mark for mark in marks if not isinstance(mark, str)]
    columns: dict[str, Column] = {}
    for name, numbers in zip(names, frame.cast(pl.Float64, strict=False), strict=True):
        if numbers.null_count() == cells.columns[name].null_count():
            values = numbers.to_numpy()
            if gap_numbers:
                values = np.where(np.isin(values, gap_numbers), np.nan, values)
            if not np.isinf(values).any():
                columns[name] = NumberColumn(name, values)
    return columns


def _categories(name: str, cells: pl.Series, reading: ReadSettings) -> TextColumn:
    """Only the distinct cells need reading."""
    cells = cells.cast(pl.String).str.strip_suffix(".0") if cells.dtype == pl.Float64 else cells
    cells = cells.fill_null("")
    distinct = cells.unique()
    column = _read({name: distinct}, replace(reading, categories=(name,)))[name]
    assert isinstance(column, TextColumn)
    positions = cells.cast(pl.Enum(distinct)).to_physical().to_numpy()
    return TextColumn(name, column.codes[positions], column.levels)


def _read(columns: Mapping[str, pl.Series], reading: ReadSettings) -> dict[str, Column]:
    # Behind a first column of plain numbers, no row passes for empty or for a comment.
    counter = np.arange(len(next(iter(columns.values()))), dtype=np.float64)
    table = table_from_frame({_COUNTER: counter, **columns}, settings=reading)
    return dict(zip(columns, table.columns[1:], strict=True))
