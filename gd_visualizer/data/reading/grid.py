"""What every format is reduced to: rows of cells, with nothing yet decided about them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from gd_visualizer.common.limits import check_cells
from gd_visualizer.common.types import Indices
from gd_visualizer.data.reading.spelling import as_text
from gd_visualizer.settings import ReadSettings

HEAD_ROWS = 500
_HEAD_CELLS = 10_000
_FEWEST_HEAD_ROWS = 20
_BLOCK_CELLS = 2_000_000


class Row(NamedTuple):
    line: int
    cells: list[str]  # trimmed; "" for an empty cell


@dataclass(frozen=True)
class Block:
    """A run of rows small enough to handle between two reports of progress."""

    cells: pl.DataFrame  # String or Float64 columns; null for an empty cell
    lines: Indices
    done: float  # the share of the source read so far
    cell_counts: Indices | None = None  # of each line, unless all fit the table


class Numeric(NamedTuple):
    """Columns that a source may hand over as numbers, where it can parse them faster."""

    mark: str  # their decimal mark
    gaps: Mapping[int, str]  # by position, each one's usual gap mark, or ""


NOT_NUMERIC = Numeric(".", {})


class Grid:
    """A source of cells, which can be gone through more than once."""

    head: list[Row]  # the first rows that are not empty, from which the layout is guessed
    reading: ReadSettings  # with the format's own guesses filled in
    names: list[str] | None = None  # where the format stores them apart from the cells
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    line_word = "line"
    first_column = 0  # a sheet is loaded without the empty columns at its left
    quotes_first_cells = False  # as R does with row names

    def blocks(self, first_line: int, width: int, numeric: Numeric) -> Iterator[Block]:
        """The rows from `first_line` on."""
        raise NotImplementedError


class FrameGrid(Grid):
    """Cells that are in memory: a sheet, an array or a data frame."""

    line_word = "row"

    def __init__(
        self,
        cells: pl.DataFrame,
        reading: ReadSettings,
        names: list[str] | None = None,
        lines: Indices | None = None,  # where the rows stood, if they were taken from a file
    ) -> None:
        check_cells(*cells.shape)
        self._cells, self._lines = cells, lines
        self.reading = reading
        self.names = names
        rows = (
            Row(start + offset, [(cell or "").strip() for cell in row])
            for start in range(1, cells.height + 1, _FEWEST_HEAD_ROWS * 5)
            for offset, row in enumerate(self._text_rows(start, _FEWEST_HEAD_ROWS * 5))
        )
        self.head = take_head(rows, reading.header_row)

    def _text_rows(self, first_line: int, count: int) -> Iterator[tuple[str | None, ...]]:
        part = self._cells.slice(first_line - 1, count)
        return part.select(as_text(pl.col(pl.Float64)), pl.exclude(pl.Float64))[
            part.columns
        ].iter_rows()

    def blocks(self, first_line: int, width: int, numeric: Numeric) -> Iterator[Block]:
        height = self._cells.height
        step = max(_BLOCK_CELLS // width, 1)
        for start in range(first_line - 1, height, step):
            stop = min(start + step, height)
            lines = np.arange(start, stop) + 1 if self._lines is None else self._lines[start:stop]
            yield Block(self._cells[start:stop], lines, stop / height)


def take_head(rows: Iterable[Row], header_row: int | None) -> list[Row]:
    """Enough rows to judge by, reaching well past the header if its line is given."""
    head: list[Row] = []
    cells = below_header = 0
    for row in rows:
        if any(row.cells):
            head.append(row)
            cells += len(row.cells)
            below_header += row.line > (header_row or 0)
        if below_header >= _FEWEST_HEAD_ROWS and (len(head) >= HEAD_ROWS or cells >= _HEAD_CELLS):
            break
    return head
