"""Cells -> columns of the types that a model asks for. Imports Polars: import it late."""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import polars as pl

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import no_progress
from gd_visualizer.common.wording import quoted
from gd_visualizer.data.cells import Cells
from gd_visualizer.data.levels import GapMark
from gd_visualizer.data.reading.assembly import assemble
from gd_visualizer.data.reading.columns import Levels, gap_values
from gd_visualizer.data.reading.grid import FrameGrid
from gd_visualizer.data.reading.spelling import interpret
from gd_visualizer.data.table import GAP_CODE, Column, NumberColumn, Table, TextColumn
from gd_visualizer.settings import ReadSettings

_COUNTER = "\0row"
_FEW_MARKS = 20
_GLANCE = 100  # cells


def gap_marks(reading: ReadSettings) -> tuple[GapMark, ...]:
    """The user's own marks, free of the file's dialect: a number, else text in lower case."""
    marks: list[GapMark] = []
    for mark in reading.gaps:
        numbers = gap_values((mark,), reading.decimal or ".").tolist()
        marks += [n for n in numbers if math.isfinite(n)] or [mark.strip().lower()]
    return tuple(dict.fromkeys(marks))


def cast_columns(
    cells: Cells,
    numbers: Sequence[str],
    categories: Mapping[str, tuple[str, ...]],
    gaps: Sequence[GapMark],
) -> dict[str, Column]:
    """Read the named columns as training would have. `categories` gives each one's known levels."""
    marks = (*gap_marks(cells.reading), *gaps)
    reading = ReadSettings(
        separator=cells.reading.separator,
        decimal=cells.reading.decimal,
        # With an exponent, a number reads the same under either decimal mark.
        gaps=tuple(mark if isinstance(mark, str) else f"{mark:.17e}" for mark in marks),
        keep_totals=True,
    )
    is_as_trained = not cells.reading.gaps  # a new gap mark may be one of the known levels
    # Polars works on one column with one core.
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        texts = [
            pool.submit(_categories, name, cells.columns[name], known * is_as_trained, reading)
            for name, known in categories.items()
        ]
        plain = pool.map(lambda name: _plain_numbers(name, cells, marks), numbers)
        columns: dict[str, Column] = {column.name: column for column in plain if column is not None}
        columns |= {name: text.result() for name, text in zip(categories, texts, strict=True)}
    if others := {name: cells.columns[name] for name in numbers if name not in columns}:
        for name, column in others.items():
            _refuse_only_words(name, column, reading)
        columns |= _read(others, replace(reading, numbers=tuple(others)), cells)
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


def _plain_numbers(name: str, cells: Cells, marks: Sequence[GapMark]) -> NumberColumn | None:
    """The column, if it has nothing to interpret. Most have not."""
    column, reading = cells.columns[name], cells.reading
    digits = column
    if column.dtype == pl.String and reading.decimal != ".":
        if column.str.contains(".", literal=True).any():  # which may group thousands
            return None
        digits = column.str.replace(",", ".", literal=True) if reading.decimal == "," else column
    numbers = digits.cast(pl.Float64, strict=False)
    if not _lost_only_gaps(column, numbers):
        return None
    values = numbers.to_numpy()
    if gap_numbers := [mark for mark in marks if not isinstance(mark, str)]:
        values = np.where(np.isin(values, gap_numbers), np.nan, values)
    return None if np.isinf(values).any() else NumberColumn(name, values)


def _lost_only_gaps(cells: pl.Series, numbers: pl.Series) -> bool:
    if numbers.null_count() == cells.null_count():
        return True
    lost = cells.filter(numbers.is_null()).drop_nulls().unique()
    return len(lost) <= _FEW_MARKS and bool(interpret(lost).is_gap.all())


def _refuse_only_words(name: str, cells: pl.Series, reading: ReadSettings) -> None:
    """A word among numbers is a gap, but words with no number among them are the wrong column."""
    filled = cells.drop_nulls().cast(pl.String)
    for part in (filled.head(_GLANCE), filled):
        distinct = part.str.strip_chars().unique(maintain_order=True)
        meanings = interpret(distinct, reading.gaps)
        if (meanings.is_number | ~np.isnan(meanings.truth)).any():
            return
    if len(words := distinct.filter(pl.Series(~meanings.is_gap) & (distinct != ""))):
        raise InputError(f"The model needs a number in {quoted(name)}, not {quoted(words[0])}.")


def _categories(
    name: str, cells: pl.Series, known: Sequence[str], reading: ReadSettings
) -> TextColumn:
    """Only the distinct cells need reading, and none if training spelled them all so."""
    cells = cells.cast(pl.String).str.strip_suffix(".0") if cells.dtype == pl.Float64 else cells
    cells = cells.fill_null("")
    distinct = cells.unique()
    positions = cells.cast(pl.Enum(distinct)).to_physical().to_numpy()
    if len(distinct) <= len(known) and {*distinct} <= {*known} - {""}:
        return TextColumn(name, positions.astype(np.int32), distinct.to_list())
    column = _read({name: distinct}, replace(reading, categories=(name,)))[name]
    assert isinstance(column, TextColumn)
    return TextColumn(name, column.codes[positions], column.levels)


def _read(
    columns: Mapping[str, pl.Series], reading: ReadSettings, origin: Cells | None = None
) -> dict[str, Column]:
    """Notes and refusals cite the lines of `origin`."""
    # Behind a first column of plain numbers, no row passes for empty or for a comment.
    counter = np.arange(len(next(iter(columns.values()))), dtype=np.float64)
    frame = pl.DataFrame({str(at): cells for at, cells in enumerate([counter, *columns.values()])})
    grid = FrameGrid(frame, reading, [_COUNTER, *columns], origin.lines if origin else None)
    if origin:
        grid.line_word = origin.line_word
    table = assemble(grid, "Table", no_progress)
    return dict(zip(columns, table.columns[1:], strict=True))
