"""Every row of a table with its cells as they were written. Imports Polars: import it late.

Reading for training types every column and leaves rows out. Predicting must hand the user's rows
back whole, and takes each column's type from the model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats, Indices, Progress, no_progress
from gd_visualizer.common.wording import count
from gd_visualizer.data.reading.files import explaining_failures, open_grid
from gd_visualizer.data.reading.frames import frame_grid
from gd_visualizer.data.reading.grid import NOT_NUMERIC, Grid, Row
from gd_visualizer.data.reading.layout import find_layout
from gd_visualizer.data.reading.naming import distinct_names
from gd_visualizer.data.reading.options import checked
from gd_visualizer.data.reading.planning import make_plan
from gd_visualizer.data.reading.ragged import check_cell_counts
from gd_visualizer.data.reading.sample import Sample
from gd_visualizer.data.table import Column, NumberColumn, Table
from gd_visualizer.settings import ReadSettings

_EXACT_WHOLE = 2**53


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    columns: dict[str, pl.Series]  # String or Float64; null for an empty cell
    header: Sequence[str]  # the names as written, which may be empty or repeat
    lines: Indices
    reading: ReadSettings = field(default_factory=ReadSettings)
    notes: tuple[str, ...] = ()
    path: Path | None = None
    line_word: str = "row"
    is_mark_guessed: bool = False  # neither the setting nor the cells tell the decimal mark

    def with_names(self, wanted: Sequence[str]) -> "Cells":
        """A lone “AREA” stands in for a wanted “area”. The header stays as it was written."""
        spare = [name for name in self.columns if name not in wanted]
        renamed = {}
        for name in (name for name in wanted if name not in self.columns):
            alike = [other for other in spare if other.casefold() == name.casefold()]
            rivals = [other for other in wanted if other.casefold() == name.casefold()]
            if len(alike) == len(rivals) == 1:
                renamed[alike[0]] = name
        return replace(self, columns={renamed.get(n, n): c for n, c in self.columns.items()})

    def text(self, column: str, row: int) -> str:
        cell = self.columns[column][int(row)]
        return f"{cell:.15g}" if isinstance(cell, float) else (cell or "").strip()


def file_cells(
    path: Path, reading: ReadSettings, wanted: Sequence[str], progress: Progress
) -> Cells:
    """`wanted` are names that the header should have, by which it can be found."""
    with explaining_failures(path):
        grid = open_grid(path, checked(reading), progress)
        if grid.names is not None and _is_parquet(path):
            stored = pl.read_parquet(path.absolute(), glob=False, hive_partitioning=False)
            shown = stored.select(name for name in stored.columns if name.strip() in grid.names)
            return replace(frame_cells(shown, reading), name=path.name, path=path)
        if grid.names is None and reading.header_row is None:
            grid.reading = replace(grid.reading, header_row=_line_naming(wanted, grid.head))
        return replace(_grid_cells(grid, path.name, progress), path=path)


def frame_cells(frame: Any, reading: ReadSettings) -> Cells:
    columns = frame.to_dict() if isinstance(frame, pl.DataFrame) else frame
    if isinstance(columns, Mapping) or hasattr(columns, "items"):
        columns = {name: _with_every_digit(column) for name, column in columns.items()}
    return _grid_cells(frame_grid(columns, checked(reading)), "Table", no_progress)


def table_cells(table: Table) -> Cells:
    columns = {column.name: _series(column) for column in table.columns}
    return Cells(
        table.name, columns, table.names, np.asarray(table.lines), table.reading, path=table.path
    )


def _line_naming(wanted: Sequence[str], head: Sequence[Row]) -> int | None:
    """The exact spelling comes first, so that a title “Area” is not taken for the header “area”."""
    for spelled in (str, str.casefold):
        keys = set(map(spelled, wanted))
        for row in head:
            if keys <= set(map(spelled, distinct_names(row.cells)[0])):
                return row.line
    return None


def _series(column: Column) -> pl.Series:
    if isinstance(column, NumberColumn):
        return pl.Series(column.values, nan_to_null=True)
    return pl.Series([*column.levels, None], dtype=pl.String).gather(column.codes)


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _with_every_digit(column: Any) -> Any:
    """Long identifiers as text, since a grid holds numbers as floats."""
    if getattr(getattr(column, "dtype", None), "kind", "") in ("i", "u") and column.ndim == 1:
        is_long = bool((abs(column) > _EXACT_WHOLE).any())
        return column.astype(str) if is_long else column
    if isinstance(column, pl.Series) and column.dtype.is_integer():
        is_long = (column.cast(pl.Float64).abs() >= _EXACT_WHOLE).any()
        return column.cast(pl.String) if is_long else column
    return column


def _grid_cells(grid: Grid, name: str, progress: Progress) -> Cells:
    header, first_line, has_header_line = grid.names or [], 1, False
    plan, notes = None, []
    if grid.names is None or grid.head:  # a frame of nothing but gaps has no layout to find
        sample = Sample(grid.head, grid.reading.gaps)
        layout = find_layout(grid, sample)
        # From the header on, since a first row of words or gaps is a row here, and not units.
        header, first_line = layout.names, layout.header_row or layout.first_line
        has_header_line, plan = bool(layout.header_row), make_plan(sample, layout, grid.reading)
        if above := sum(row.line < first_line for row in grid.head):
            notes.append(f"Skipped {count(above, grid.line_word)} above the table.")
    frame, lines, counts = _body(grid, first_line, len(header), has_header_line, progress)
    notes += check_cell_counts(counts, lines, len(header), len(header), grid.reading.separator)
    if plan:
        plan.reconsider({at: _numbers(frame.to_series(at)) for at in plan.assumed})
    kept = [at for at, cells in enumerate(frame) if header[at] or _has_content(cells)]
    names = distinct_names([header[at] for at in kept])[0]
    return Cells(
        name,
        {name: frame.to_series(at) for name, at in zip(names, kept, strict=True)},
        [header[at] for at in kept] if any(header) else names,
        lines,
        replace(grid.reading, decimal=plan.mark if plan else grid.reading.decimal),
        (*grid.notes, *notes),
        line_word=grid.line_word,
        is_mark_guessed=plan is not None and not plan.is_told,
    )


def _numbers(cells: pl.Series) -> Floats:
    return cells.cast(pl.Float64, strict=False).to_numpy()


def _has_content(cells: pl.Series) -> bool:
    return bool((cells.cast(pl.String).str.strip_chars() != "").any())


def _body(
    grid: Grid, first_line: int, width: int, has_header_line: bool, progress: Progress
) -> tuple[pl.DataFrame, Indices, Indices]:
    """The rows, their lines, and how many cells each line has."""
    frames, lines, counts = [], [], []
    for block in grid.blocks(first_line, width, NOT_NUMERIC) if width else ():
        cells, found = block.cells, block.cell_counts
        kept = block.lines >= first_line + has_header_line
        if found is None:
            found = np.full(cells.height, width)
        else:  # only such a block can have "" for an empty cell
            cells = cells.with_columns(pl.when(pl.all() != "").then(pl.all()).name.keep())
        if width > 1 and (found < width).any():
            # Blank lines and comments are not rows. With one column, a blank line is a gap.
            first = cells.to_series(0).fill_null("").str.strip_chars()
            kept &= ~((first == "").to_numpy() & (found <= 1))
            kept &= ~(first.str.contains(r"^(?:#|//\s)").to_numpy() & (found < width))
        frames.append(cells if kept.all() else cells.filter(kept))
        lines.append(block.lines[kept])
        counts.append(found[kept])
        progress(block.done)
    if not any(frame.height for frame in frames):
        raise InputError("There is no data: the table has no rows.")
    return pl.concat(frames), np.concatenate(lines), np.concatenate(counts)
