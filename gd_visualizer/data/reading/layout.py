"""Finds the header and the first row of data, below any titles, comments and units."""

import re
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.wording import count, quoted, quoted_row
from gd_visualizer.data.reading.grid import Grid
from gd_visualizer.data.reading.header import COMMENT, Rows
from gd_visualizer.data.reading.sample import Kind, Sample, commonest
from gd_visualizer.data.reading.splitting import BLANKS

_REMEDY = "If that is wrong, set the header row (--header-row)."


@dataclass(frozen=True)
class Layout:
    names: list[str]  # one for each column of the grid; "" where there is none
    first_line: int
    header_row: int | None  # 0 for no header; None where the format stores the names
    notes: tuple[str, ...] = ()

    @property
    def has_header(self) -> bool:
        return self.header_row != 0


def find_layout(grid: Grid, sample: Sample) -> Layout:
    if not sample.rows:
        raise InputError("There is no data: the table is empty.")
    if grid.names is not None:
        return Layout(grid.names, 1, None if any(grid.names) else 0)
    word = grid.line_word
    rows = Rows(sample, aligned=grid.reading.separator == BLANKS)
    header = _header(rows, grid)
    first = rows.first_without_header() if header is None else rows.first_below(header)
    if first >= len(sample.rows):
        raise InputError(
            "There is a header but no rows of data below it. "
            "If the header is data, set the header row (--header-row) to 0."
        )
    top = first if header is None else header
    notes = []
    if above := [row for row in sample.rows[:top] if not re.match("(?i)sep=", row.cells[0])]:
        notes.append(
            f"Skipped {count(len(above), word)} above the table, starting with "
            f"{quoted_row(above[0].cells)}. {_REMEDY}"
        )
    if header is None:
        names = [""] * commonest(sample.lengths[first:].tolist())
        notes += _worded_gap_notes(sample, first, word)
        return Layout(names, sample.rows[first].line, 0, tuple(notes))
    line, cells = sample.rows[header]
    if rows.is_mostly_numbers(header):
        notes.append(f"Took {word} {line}, {quoted_row(cells)}, for the column names. {_REMEDY}")
    notes += [
        f"Skipped {word} {row.line}, {quoted_row(row.cells)}, as units or a second header."
        for row in sample.rows[header + 1 : first]
    ]
    names = _names(rows, header)
    if _lacks_row_label_cell(grid, sample, len(names), first):
        names = ["", *rows.names_in(header)]
        notes.append(
            "The header is one cell short, so the first column was taken for row names. "
            "If it is data, give every column a name."
        )
    return Layout(names, sample.rows[first].line, line, tuple(notes))


def _worded_gap_notes(sample: Sample, first: int, word: str) -> list[str]:
    """In the first row, a word such as "missing" may also be a column's name."""
    line, cells = sample.rows[first]
    is_worded = (sample.kinds[first] == Kind.GAP) & sample.matching(r"\p{L}")[first]
    return [
        f"Took {word} {line} for data, and {quoted(cells[at])} in it for a gap. {_REMEDY}"
        for at in np.flatnonzero(is_worded)[:1]
    ]


def _header(rows: Rows, grid: Grid) -> int | None:
    header_row, word = grid.reading.header_row, grid.line_word
    if header_row is None:
        header = rows.guess_header()
        return (
            _above_split_numbers(rows)
            if header is None and grid.reading.separator == ","
            else header
        )
    if header_row == 0:
        return None
    found = np.flatnonzero(rows.sample.lines == header_row)
    if not len(found):
        raise InputError(
            f"There is nothing on {word} {header_row:,}. Set the header row (--header-row) "
            f"to the {word} that holds the column names, or to 0 if there is none."
        )
    return int(found[0])


def _above_split_numbers(rows: Rows) -> int | None:
    """Names above unquoted 1,5 or 1,234 are too few for the cells, but are not a title."""
    sample, first = rows.sample, rows.first_without_header()
    if not first or sample.lines[first - 1] != sample.lines[first] - 1:
        return None
    cells = sample.rows[first - 1].cells
    are_names = all(cells) and len(cells) > 1 and not re.match(COMMENT, cells[0])
    is_split = (sample.matching(r"^-?\d+$") == sample.filled)[first:].all()
    is_short = len(cells) < sample.lengths[first] <= 2 * len(cells)
    return first - 1 if are_names and is_split and is_short else None


def _names(rows: Rows, header: int) -> list[str]:
    sample = rows.sample
    names = rows.names_in(header)
    # A name merged over two header rows is stored in the upper one.
    upper = header - 1
    if header and sample.lines[upper] == sample.lines[header] - 1:
        cells = sample.rows[upper].cells
        if sample.filled[upper].sum() > 1 and not re.match(COMMENT, cells[0]):
            cells = cells + [""] * len(names)
            return [name or above for name, above in zip(names, cells, strict=False)]
    return names


def _lacks_row_label_cell(grid: Grid, sample: Sample, names: int, first: int) -> bool:
    """R writes no header cell above its row names. An unquoted 1,234 must not pass for that."""
    if commonest(sample.lengths[first:].tolist()) != names + 1:
        return False
    if not sample.filled[first:, names].any():
        return False
    if not grid.quotes_first_cells:
        commas = grid.reading.separator == ","
        if (sample.kinds[first:, 0] == Kind.NUMBER).any():
            # R and pandas print a bare count, which is safe where no number can have been split.
            counts = sample.point[first:, 0]
            return bool(not commas and counts[0] in (0, 1) and (np.diff(counts) == 1).all())
        if commas and sample.matching(r"^\d{3}(?:\.\d+)?$")[first:, 2:].all(axis=0).any():
            return False
    labels = [row.cells[0] for row in sample.rows[first:]]
    return len(set(labels)) == len(labels)
