"""Tells a header from titles, units and data, by how each row fits the columns below it."""

import re

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.data.reading.sample import Kind, Sample
from gd_visualizer.data.reading.spelling import CURRENCY, UNITS, Mask

COMMENT = r"^(?:#+|//|%+)(?:\s|$)|^```"
_COMMENT_MARK = re.compile(r"^[#%](?:\s+(?!of\b)|$)")
_UNIT = rf"^(?:[(\[].*[)\]]|{UNITS}|{CURRENCY}|[-%]+|.*/.*|years?|days?|dollars|(?i:units?))$"
_MOST_HEADER_ROWS = 3
_YEARS = (1800, 2200)


class Rows:
    """The sample's rows, judged by the columns that hold values: numbers, dates or booleans."""

    def __init__(self, sample: Sample, aligned: bool) -> None:
        self.sample = sample
        self._aligned = aligned
        kinds = sample.kinds
        has_number = (kinds == Kind.NUMBER).any(axis=1)
        self._is_comment = sample.matching(COMMENT)[:, 0] & (
            (kinds[:, 0] == Kind.WORD) & (aligned | ~sample.matching("^[#%]$")[:, 0])
        )
        self._is_comment |= sample.matching(r"^#\p{L}")[:, 0] & ~has_number

        # The later rows show what the data looks like, however long the preamble is.
        body = np.flatnonzero((kinds >= Kind.MEASURE).any(axis=1) & ~self._is_comment)
        body = body[min(len(body) // 2, max(len(body) - 5, 0)) :]
        if not len(body):
            body = np.arange(len(kinds))
        measured = 2 * (kinds[body] == Kind.MEASURE).sum(axis=0) > len(body)
        is_value = (kinds > Kind.MEASURE) | ((kinds == Kind.MEASURE) & measured)
        is_word = (kinds >= Kind.WORD) & ~is_value
        self._valued = is_value[body].sum(axis=0) >= np.maximum(is_word[body].sum(axis=0), 1)
        self._used = 2 * sample.filled[body].sum(axis=0) >= len(body)
        self._length = int(np.median(sample.lengths[body]))
        self._values = is_value[:, self._valued].sum(axis=1)
        self._words = is_word[:, self._valued].sum(axis=1)
        self._labels = is_word[:, ~self._valued].sum(axis=1)
        self._filled = sample.filled.sum(axis=1)
        self._is_full = self._filled > np.median(self._filled[body]) / 2
        is_data = (self._values > self._words) & self._is_full & ~self._is_comment
        self._first_data = int(is_data.argmax()) if is_data.any() else len(kinds)

    def guess_header(self) -> int | None:
        if not self._valued.any():
            return int((self._is_full & ~self._is_comment).argmax())
        above = [row for row in range(self._first_data) if self._could_name(row)]
        plain = [row for row in above if not self._is_comment[row]]
        if not plain and self._has_numbers_for_names(self._first_data):
            return self._first_data
        if not plain:
            return above[-1] if above and above[-1] == self._first_data - 1 else None
        # A row with a number in it is more likely data with a stray word, or a "name, value" line.
        plain = [row for row in plain if not self._values[row]] or plain[:1]
        stack = [plain.pop()]
        lines = self.sample.lines
        while plain and len(stack) < _MOST_HEADER_ROWS and lines[plain[-1]] == lines[stack[0]] - 1:
            stack.insert(0, plain.pop())
        # Of equally full rows the first has the names, but two cells may well be a title.
        if self._used.sum() <= 2 and self._is_second_header(stack[-1]):
            stack.reverse()
        return max(stack, key=self._naming_rank)

    def first_below(self, header: int) -> int:
        """The first row of data, past any units or second header."""
        row = header + 1
        last = min(header + _MOST_HEADER_ROWS, len(self._values) - 1)
        while row < last and self._is_second_header(row):
            row += 1
        return row

    def first_without_header(self) -> int:
        """The first row that is not a title or a comment."""
        has_data = self._is_full | ((self._values > 0) & (self._words + self._labels == 0))
        if self._aligned:
            has_data &= (self.sample.lengths == self._length) | (self._values > self._words)
        return int((has_data & ~self._is_comment).argmax())

    def is_mostly_numbers(self, row: int) -> bool:
        return bool(self._values[row] and self._values[row] >= self._words[row])

    def names_in(self, row: int) -> list[str]:
        """A row's cells, less the comment mark that NumPy and gnuplot put before a header."""
        first, *rest = self.sample.rows[row].cells
        if not self._is_comment[row] or (first == "#" and len(rest) < self._length):
            return [first, *rest]
        first = _COMMENT_MARK.sub("", first)
        return [first, *rest] if first else rest

    def _could_name(self, row: int) -> bool:
        names = self.names_in(row)
        if self._is_comment[row]:
            is_remark = any(":" in name or name.startswith("```") for name in names)
            is_whole = sum(map(bool, names)) >= self._used.sum() and len(names) == self._length
            return bool(is_whole and not is_remark and not self._values[row])
        if self._aligned and len(names) not in (self._length, self._length - 1):
            return False
        if len(names) == self._length - 1 > 1 and all(names):
            return not self._values[row]
        covers_values = self.sample.filled[row, self._valued].all()
        is_wide = self._is_full[row] or (covers_values and len(names) > 1 and not names[0])
        return bool(is_wide and self._words[row] >= max(self._values[row], 1))

    def _naming_rank(self, row: int) -> tuple[bool, int]:
        return not self._is_units(row), len(set(self.names_in(row)) - {""})

    def _is_units(self, row: int) -> bool:
        cells = [cell for cell in self.sample.rows[row].cells if cell]
        return bool(2 * self.sample.matching(_UNIT)[row].sum() > len(cells))

    def _is_second_header(self, row: int) -> bool:
        cells = self.sample.rows[row].cells
        if self._is_comment[row] or all(re.fullmatch(r"(:?[-=]{3,}:?)?", cell) for cell in cells):
            return True
        if self._values[row] or not self._words[row]:
            return False
        # One word beside a label is a row of data with a stray word in it.
        return bool(self._words[row] > 1 or not self._labels[row] or self._is_units(row))

    def _has_numbers_for_names(self, row: int) -> bool:
        """Whether a row that looks like data is years, wavelengths or pandas' 0, 1, 2."""
        if row + 1 >= len(self._values):
            return False
        sample = self.sample
        columns = np.flatnonzero(sample.kinds[row] == Kind.NUMBER)
        names = sample.point[row, columns]
        below = np.fmax(sample.point, sample.comma)[row + 1 :, columns]
        steps = np.diff(names) if np.isfinite(names).all() else np.empty(0)
        if not len(steps) or not ((steps > 0).all() or (steps < 0).all()):
            return False
        has_corner = not sample.filled[row, 0] and sample.filled[row + 1 :, 0].all()
        is_even = bool(np.allclose(steps, steps[0]))
        are_years = (_is_year(names) & (names % 1 == 0)).all()
        if self._words[row]:
            # A name stands before or after such numbers; a word among them is a stray.
            if columns[-1] - columns[0] != len(steps):
                return False
            if are_years and _is_year(below).mean() < 0.5:
                return True
            # Any two numbers are evenly spaced, so they must count, and be unlike their columns.
            is_unlike = len(below) > 4 and (10 * abs(names) < abs(below)).all(axis=0).any()
            is_series = is_even if len(steps) > 1 else steps[0] == 1 and is_unlike
            return bool(is_series and not self._words[row + 1 :].any())
        if sample.rows[row].cells[columns[0] :][: len(names)] == list(map(str, range(len(names)))):
            has_fractions = (np.nan_to_num(below, posinf=0, neginf=0) % 1 != 0).any(axis=0)
            return bool(has_corner or (len(names) > 2 and has_fractions.all()))
        if are_years:
            return bool(_is_year(below).mean() < 0.1 and is_even)
        return bool(has_corner and is_even and len(names) > 2)


def _is_year(values: Floats) -> Mask:
    return (values > _YEARS[0]) & (values < _YEARS[1])
