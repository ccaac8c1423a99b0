"""Grid -> table: the one path that every format takes, for training and for predicting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import Message, listed
from gd_visualizer.common.types import Progress, part_of
from gd_visualizer.common.wording import quoted
from gd_visualizer.data.reading.grid import Body, Extraction, Grid
from gd_visualizer.data.reading.layout.columns import (
    check_cell_counts,
    distinct_names,
    drop_side_notes,
)
from gd_visualizer.data.reading.layout.head import Head, Kind
from gd_visualizer.data.reading.layout.header import Layout, find_layout
from gd_visualizer.data.reading.layout.non_data import drop_blank_lines, drop_text_rows, drop_totals
from gd_visualizer.data.reading.messages import Text
from gd_visualizer.data.reading.values.columns import ColumnReader
from gd_visualizer.data.reading.values.decimal_mark import (
    OTHER_MARK,
    column_mark,
    file_mark,
    told_mark,
)
from gd_visualizer.data.table import Column, Placement, Schema, Table, TextColumn, position_of

_EXTRACTING = 0.85  # of the time


@dataclass(frozen=True, eq=False)
class Reading:
    """A table and, where it was read for a model, every column's cells as they were written."""

    table: Table
    header: Sequence[str] = ()
    written: Sequence[pl.Series] = ()  # String or Float64; null for an empty cell
    distinct: Sequence[pl.Series | None] = ()  # each one's cells other than numbers, if known


def read_grid(grid: Grid, name: str, progress: Progress, schema: Schema | None = None) -> Reading:
    """With a `schema`, the table has just its columns, in its types, and keeps every row."""
    reader = _Reader(grid, schema, progress)
    while (reading := reader.read(name)) is None:
        pass
    progress(1.0)
    return reading


class _Reader:
    def __init__(self, grid: Grid, schema: Schema | None, progress: Progress) -> None:
        self._grid, self._schema, self._progress = grid, schema, progress
        self._told: dict[int, str | None] = {}  # the decimal mark of each column in the head
        self._marks: dict[int, str | None] = {}
        self._usual_gaps: dict[int, str] = {}
        if grid.names is not None:
            self._layout = Layout(grid.names, 1, None if any(grid.names) else 0)
            self._in_head = [*range(len(grid.names))]
            return
        head = Head(grid.head, grid.reading.gaps)
        if schema and grid.reading.header_row is None:
            grid.reading = replace(grid.reading, header_row=_line_naming([*schema.units], head))
        self._layout = layout = find_layout(grid, head, keeps_units=schema is not None)
        is_body = head.lines >= layout.first_line
        filled = np.nonzero(head.filled[is_body])[1]
        self._in_head = [at for at, name in enumerate(layout.names) if name or at in filled]
        if grid.reading.separator:
            self._plan_plain_numbers(head, is_body)

    def _plan_plain_numbers(self, head: Head, is_body: np.ndarray) -> None:
        """Text that is a plain number is parsed at once. A wrong plan costs only a second pass."""
        names, reading = self._layout.names, self._grid.reading
        kinds, point, comma = (cells[is_body].T for cells in (head.kinds, head.point, head.comma))
        numbers = ((kinds == Kind.NUMBER) | (kinds == Kind.MEASURE)).sum(axis=1)
        for at in np.flatnonzero(2 * numbers >= (kinds >= Kind.WORD).sum(axis=1)).tolist():
            if at < len(names) and names[at] not in reading.categories:
                self._told[at] = told_mark(point[at], comma[at])
        mark = file_mark(self._told.values(), reading) or ""
        self._marks = {at: mark if at in self._told else None for at in range(len(names))}
        marked = np.argwhere((head.kinds == Kind.GAP) & is_body[:, None]).tolist()
        self._usual_gaps = {at: head.rows[row].cells[at] for row, at in marked}

    def read(self, name: str) -> Reading | None:
        """The reading; or None, with the plan mended, if a column's text is needed after all."""
        grid, layout, schema = self._grid, self._layout, self._schema
        wanted = self._places_of(schema) if schema else None
        marks = self._marks
        if schema and wanted:
            marks = {
                at: None if schema.units[n] is None else marks.get(at) for at, n in wanted.items()
            }
        extraction = Extraction(
            layout.first_line, len(layout.names), marks, self._usual_gaps, schema is not None
        )
        body = grid.body(extraction, part_of(self._progress, 0, _EXTRACTING))
        reading = grid.reading if schema is None else schema.with_gaps(grid.reading)
        read = {at: body.columns[at] for at in wanted or body.columns}
        for cells in read.values():
            cells.interpret(reading.gaps, part_of(self._progress, 0, _EXTRACTING))
        own = {
            at: column_mark(cells) or self._told.get(at)
            for at, cells in read.items()
            if len(cells.rows) and cells.is_mostly_numbers
        }
        mark = file_mark((self._told | own).values(), reading)
        notes = [*grid.notes, *layout.notes, *self._keep_the_table(body, mark or ".")]
        names, renaming = distinct_names([layout.names[at] for at in body.columns])
        named = wanted or dict(zip(body.columns, names, strict=True))
        readers = {
            at: ColumnReader(named[at], body.columns[at], body.lines, reading, mark, marks.get(at))
            for at in named
        }
        columns = self._typed(readers)
        if unspelled := [
            at
            for at in readers
            if marks.get(at) is not None and self._needs_text(at, body, columns[at])
        ]:
            self._marks |= dict.fromkeys(unspelled)
            return None
        places = tuple(grid.first_column + at for at in columns)
        is_unnamed = layout.header_row != 0 and not layout.names[min(columns)]
        table = Table(
            name,
            tuple(columns.values()),
            body.lines,
            notes=(*notes, *([] if schema else renaming)),
            has_row_labels=grid.has_row_labels or is_unnamed,
            reading=replace(grid.reading, decimal=mark, header_row=layout.header_row),
            sheets=grid.sheets,
            placement=Placement(int(body.lines[0]) - 1, places) if grid.names is None else None,
        )
        return self._with_cells(table, body) if schema else Reading(table)

    def _needs_text(self, at: int, body: Body, column: Column) -> bool:
        cells, mark = body.columns[at], self._marks[at]
        if isinstance(column, TextColumn):
            return bool(at in self._usual_gaps or not np.isnan(cells.values).all())
        if not (mark and len(cells.rows)):
            return False
        # Its plain numbers may have been like 1.234, and its other cells cast doubt on the mark.
        is_in_doubt = not self._told[at] and cells.count(cells.meanings.is_ambiguous) > 0
        is_in_doubt = is_in_doubt and bool((cells.values % 1 > 0).any())
        return is_in_doubt or cells.count(cells.meanings.needs(OTHER_MARK[mark])) > 0

    def _keep_the_table(self, body: Body, mark: str) -> list[Message]:
        """Leave out the rows and columns that are not the table's. A typed source has none."""
        grid, names, notes = self._grid, self._layout.names, []
        if grid.names is None and self._schema:
            drop_blank_lines(body, len(names))
        elif grid.names is None:
            body.drop_empty(names)
            notes += drop_side_notes(body, names) if body.columns else []
            body.drop_empty(names)
            notes += drop_text_rows(body, names)
            body.drop_empty(names)
        if not (body.columns and len(body.lines)):
            raise InputError(Text.NO_ROWS())
        if grid.reading.separator:
            notes += check_cell_counts(body, len(names), grid.reading.separator == " ")
        if grid.names is None and not self._schema:
            notes += drop_totals(body, mark, grid.reading.keep_totals)
        return notes

    def _places_of(self, schema: Schema) -> dict[int, str]:
        """Where the model's columns are. A lone “AREA” stands in for a wanted “area”."""
        names = distinct_names([self._layout.names[at] for at in self._in_head])[0]
        places, spare = dict(zip(names, self._in_head, strict=True)), set(names) - set(schema.units)
        for name in (name for name in schema.units if name not in places):
            alike = [n for n in (*spare, *schema.units) if n.casefold() == name.casefold()]
            if len(alike) == 2 and alike[0] in spare:
                places[name] = places[alike[0]]
        if missing := [quoted(name) for name in schema.units if name not in places]:
            raise InputError(
                Text.MISSING_COLUMNS(
                    missing=listed(missing, most=6),
                    present=listed([quoted(name) for name in names] or ["–"], most=6),
                )
            )
        return {places[name]: name for name in schema.units}

    def _typed(self, readers: Mapping[int, ColumnReader]) -> dict[int, Column]:
        reading, schema = self._grid.reading, self._schema
        names = [reader.name for reader in readers.values()]
        categories, numbers = (
            {names[position_of(key, names)] for key in keys}
            for keys in (reading.categories, reading.numbers)
        )
        if both := categories & numbers:
            raise InputError(Text.TWO_TYPES(name=quoted(min(both))))
        columns: dict[int, Column] = {}
        for at, reader in readers.items():
            self._progress(_EXTRACTING + (1 - _EXTRACTING) * len(columns) / len(readers))
            if schema:
                columns[at] = reader.as_trained(schema.units[reader.name], reader.name in numbers)
            elif reader.name in categories:
                columns[at] = reader.categories()
            else:
                columns[at] = reader.as_chosen() if reader.name in numbers else reader.column()
        return columns

    def _with_cells(self, table: Table, body: Body) -> Reading:
        names = self._layout.names
        written = body.written or {at: cells.written() for at, cells in body.columns.items()}
        kept = [at for at in written if names[at] or written[at].null_count() < table.rows]
        header = [names[at] for at in kept]
        return Reading(
            table,
            header if any(header) else distinct_names(header)[0],
            [written[at] for at in kept],
            [body.columns[at].levels if at in body.columns else None for at in kept],
        )


def _line_naming(wanted: Sequence[str], head: Head) -> int | None:
    """The exact spelling comes first, so that a title “Area” is not taken for the header “area”."""
    for spelled in (str, str.casefold):
        keys = set(map(spelled, wanted))
        for row in head.rows:
            if any(row.cells) and keys <= set(map(spelled, distinct_names(row.cells)[0])):
                return row.line
    return None
