"""Finds the header: the fullest row of words just above the first row of values."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import Answer, Message, Setting
from gd_visualizer.common.wording import quoted_row
from gd_visualizer.data.reading.grid import Grid
from gd_visualizer.data.reading.layout.head import Head, Kind, commonest
from gd_visualizer.data.reading.messages import Text
from gd_visualizer.data.reading.values.units import CURRENCY, UNITS

COMMENT = r"^(?:#+|//|%+)(?:\s|$)|^#\p{L}|^```"
_UNIT = rf"^(?:[(\[].*[)\]]|{UNITS}|{CURRENCY}|[-%]+|.*/.*|years?|days?|dollars|(?i:units?))$"
_MOST_HEADER_ROWS = 3
_YEARS = (1800, 2200)


class Layout(NamedTuple):
    names: list[str]  # one for each column of the grid; "" where there is none
    first_line: int
    header_row: int | None  # 0 for no header; None where the source stores the names
    notes: tuple[Message, ...] = ()


def find_layout(grid: Grid, head: Head, *, keeps_units: bool) -> Layout:
    """With `keeps_units`, the rows start right below the header, whatever they hold."""
    if not head.rows:
        raise InputError(Text.NO_CELLS())
    rows = _Rows(head, grid.reading.separator)
    header = _given_header(head, grid.reading.header_row, rows)
    first = rows.first_without_header() if header is None else rows.first_below(header)
    first = header + 1 if keeps_units and header is not None else first
    if first >= len(head.rows):
        raise InputError(Text.HEADER_ONLY())
    notes = [*_skipping_notes(head, header, first)]
    length = commonest(head.lengths[first:].tolist())
    if header is None:
        return Layout([""] * length, head.rows[first].line, 0, tuple(notes))
    names = rows.names_in(header)
    if length == len(names) + 1 and _starts_with_row_names(grid, head, first, length):
        names = ["", *names]
        notes.append(Text.ROW_NAMES())
    elif header and head.lines[header - 1] == head.lines[header] - 1 and rows.is_named[header - 1]:
        above = head.rows[header - 1].cells + [""] * len(names)  # a name that spans both rows
        names = [name or upper for name, upper in zip(names, above, strict=False)]
    line, _, height = head.rows[header]
    return Layout(
        names, line + height if keeps_units else head.rows[first].line, line, tuple(notes)
    )


class _Rows:
    """The head's rows, judged by the columns that hold values: numbers, dates or booleans."""

    def __init__(self, head: Head, separator: str | None) -> None:
        self._head, self._separator, kinds = head, separator, head.kinds
        self._is_aligned = separator == " "
        is_marked = head.matching(COMMENT)[:, 0] & (kinds[:, 0] == Kind.WORD)
        is_marked &= self._is_aligned | ~head.matching("^[#%]$")[:, 0]  # which can be names

        # The later rows show what the data looks like, however long the preamble is.
        has_value = (kinds >= Kind.MEASURE).any(axis=1)
        body = np.flatnonzero(
            has_value & ~is_marked if (has_value > is_marked).any() else has_value
        )
        body = body[min(len(body) // 2, max(len(body) - 5, 0)) :]
        body = body if len(body) else np.arange(len(kinds))
        is_measured = 2 * (kinds[body] == Kind.MEASURE).sum(axis=0) > len(body)
        is_value = (kinds > Kind.MEASURE) | ((kinds == Kind.MEASURE) & is_measured)
        is_word = (kinds >= Kind.WORD) & ~is_value
        self._valued = is_value[body].sum(axis=0) >= np.maximum(is_word[body].sum(axis=0), 1)
        self._length = int(np.median(head.lengths[body]))
        self._values = is_value[:, self._valued].sum(axis=1)
        self._words = is_word[:, self._valued].sum(axis=1)
        self._labels = is_word[:, ~self._valued].sum(axis=1)
        filled = head.filled.sum(axis=1)
        self._usual_filled = np.median(filled[body])
        self._is_full = filled > self._usual_filled / 2
        is_data = (self._values > self._words) & self._is_full
        # In a full row, a first cell such as "# 5 special" is a label.
        self._is_comment = is_marked & ~(
            is_data & (head.lengths == self._length) & ~self._words.astype(bool)
        )
        is_data &= ~self._is_comment
        self._first_data = int(is_data.argmax()) if is_data.any() else len(kinds)
        self.is_named = (filled > 1) & ~self._is_comment

    def header(self) -> int | None:
        if not self._valued.any():
            return int((self._is_full & ~self._is_comment).argmax())
        above = [row for row in range(self._first_data) if self._could_name(row)]
        # A row with a number in it is more likely data with a stray word, or a "name, value" line.
        above = [row for row in above if not self._values[row]] or above[:1]
        if not above:
            if self._has_numbers_for_names(self._first_data):
                return self._first_data
            return self._first_data - 1 if self._is_commented_header(self._first_data - 1) else None
        stack, lines = [above.pop()], self._head.lines
        while above and len(stack) < _MOST_HEADER_ROWS and lines[above[-1]] == lines[stack[0]] - 1:
            stack.insert(0, above.pop())
        # Of equal rows the first has the names, unless it may be a title or a row of groups.
        is_partial = (self._head.filled[stack[0]] < self._valued).any()
        if (self._usual_filled <= 2 or is_partial) and self._is_second_header(stack[-1]):
            stack.reverse()
        return max(stack, key=lambda row: (not self._is_units(row), len({"", *self.names_in(row)})))

    def first_below(self, header: int) -> int:
        """The first row of data, past any units or second header."""
        row, last = header + 1, min(header + _MOST_HEADER_ROWS, len(self._values) - 1)
        while row < last and self._is_second_header(row):
            row += 1
        return row

    def first_without_header(self) -> int:
        """The first row that is not a title or a comment."""
        has_data = self._is_full | ((self._values > 0) & (self._words + self._labels == 0))
        if self._is_aligned:
            has_data &= (self._head.lengths == self._length) | (self._values > self._words)
        return int((has_data & ~self._is_comment).argmax())

    def names_in(self, row: int) -> list[str]:
        """A row's cells, less the comment mark that NumPy and gnuplot put before a header."""
        first, *rest = self._head.rows[row].cells
        if not self._is_comment[row] or (first == "#" and len(rest) < self._length):
            return [first, *rest]
        first = re.sub(r"^[#%](?:\s+(?!of\b)|$)", "", first)
        return [first, *rest] if first else rest

    def _could_name(self, row: int) -> bool:
        cells = self._head.rows[row].cells
        if self._is_comment[row]:
            return False
        if self._is_aligned and len(cells) not in (self._length, self._length - 1):
            return False
        # Row names, or unquoted decimal commas, give the data more cells than there are names.
        is_split = (
            self._separator == "," and row + 1 == self._first_data and self._follows_on(row + 1)
        )
        least = self._length / 2 if is_split else self._length - 1
        if max(least, 2) <= len(cells) < self._length and all(cells):
            return not self._values[row]
        covers_values = self._head.filled[row, self._valued].all()
        is_wide = self._is_full[row] or (covers_values and len(cells) > 1 and not cells[0])
        return bool(is_wide and self._words[row] >= max(self._values[row], 1))

    def _follows_on(self, row: int) -> bool:
        lines = self._head.lines
        return bool(0 < row < len(lines) and lines[row] == lines[row - 1] + 1)

    def _is_commented_header(self, row: int) -> bool:
        """Between blanks any prose has cells, so there the comment must stand alone."""
        if row < 0 or not self._is_comment[row] or self._values[row]:
            return False
        names, is_prose = self.names_in(row), self._is_aligned and self._follows_on(row)
        is_prose = is_prose and len(self._head.rows[row - 1].cells) > 1
        is_prose |= any(":" in name or name[:1] == "`" for name in names)
        is_prose |= self._is_aligned and names[0] == "#"
        return len(names) == self._length and all(names[1:]) and not is_prose

    def _is_units(self, row: int) -> bool:
        return bool(2 * self._head.matching(_UNIT)[row].sum() > self._head.filled[row].sum())

    def _is_second_header(self, row: int) -> bool:
        cells = self._head.rows[row].cells
        if self._is_comment[row] or all(re.fullmatch(r"(:?[-=]{3,}:?)?", cell) for cell in cells):
            return True
        if self._values[row] or not self._words[row]:
            return False
        # One word beside a label is a row of data with a stray word in it.
        return bool(self._words[row] > 1 or not self._labels[row] or self._is_units(row))

    def _has_numbers_for_names(self, row: int) -> bool:
        """Years above other figures are names. Other numbers that count up are asked about."""
        head = self._head
        if row + 1 >= len(head.rows):
            return False
        columns = np.flatnonzero(head.kinds[row] == Kind.NUMBER)
        names, below = head.point[row, columns], np.fmax(head.point, head.comma)[row + 1 :, columns]
        steps = np.diff(names) if np.isfinite(names).all() else names[:0]
        if not len(steps) or not ((steps > 0).all() or (steps < 0).all()):
            return False
        is_even, is_labelled = np.allclose(steps, steps[0]), columns[0] > 0
        if (_is_year(names) & (names % 1 == 0)).all() and (is_even or is_labelled):
            return bool(_is_year(below).mean() < 0.5)
        counts_from_zero = names[0] == 0 and steps[0] == 1  # as pandas names its columns
        if is_even and counts_from_zero and not head.filled[row, 0]:
            return True
        with np.errstate(invalid="ignore"):
            has_fractions = (below % 1 > 0).any(axis=0).all()
            is_unusual = not np.allclose(np.diff(below[0]), below[0, 1] - below[0, 0])
        is_series = self._words[row] > 0 or (is_labelled and len(names) > 2 and is_unusual)
        is_series |= counts_from_zero and has_fractions and not is_labelled
        if is_even and is_series and columns[-1] - columns[0] == len(steps):
            line, cells, _ = head.rows[row]
            raise InputError(
                Text.NAMES_OR_DATA(line=line, cells=quoted_row(cells)),
                Answer(Text.AS_NAMES(), Setting.HEADER_ROW, line),
                Answer(Text.AS_DATA(), Setting.HEADER_ROW, 0),
            )
        return False


def _is_year(values: np.ndarray) -> np.ndarray:
    return (values > _YEARS[0]) & (values < _YEARS[1])


def _given_header(head: Head, header_row: int | None, rows: _Rows) -> int | None:
    if not header_row:
        return rows.header() if header_row is None else None
    if header_row not in head.lines:
        raise InputError(Text.EMPTY_HEADER_ROW(line=header_row))
    return int(np.searchsorted(head.lines, header_row))


def _skipping_notes(head: Head, header: int | None, first: int) -> Iterator[Message]:
    top = first if header is None else header
    if above := [row for row in head.rows[:top] if not re.match("(?i)sep=", row.cells[0])]:
        yield Text.SKIPPED_ABOVE(count=len(above), cells=quoted_row(above[0].cells))
    for line, cells, _ in head.rows[top + 1 : first]:
        yield Text.SKIPPED_UNITS(line=line, cells=quoted_row(cells))


def _starts_with_row_names(grid: Grid, head: Head, first: int, length: int) -> bool:
    """R writes no header cell above its row names. An unquoted 1,234 must not pass for that."""
    labels = [row.cells[0] for row in head.rows[first:]]
    if len(set(labels)) < len(labels) or not head.filled[first:, length - 1].any():
        return False
    if grid.quotes_first_cells:
        return True
    has_commas = grid.reading.separator == ","
    if has_commas and head.matching(r"^\d{3}(?:\.\d+)?$")[first:, 1:].all(axis=0).any():
        return False
    if not (head.kinds[first:, 0] == Kind.NUMBER).any():
        return True
    counts = head.point[first:, 0]
    has_points = head.matching(r"^-?\d+\.\d+$")[first:].any()
    return bool(
        (has_points or not has_commas) and counts[0] in (0, 1) and (np.diff(counts) == 1).all()
    )
