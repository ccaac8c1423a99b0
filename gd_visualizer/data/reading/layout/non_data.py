"""Leaves out the rows that are not data. A full row is data unless its label says otherwise."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from gd_visualizer.common.messages import SHOWN, Message, Note, listed
from gd_visualizer.common.types import Indices, Mask
from gd_visualizer.common.wording import quoted
from gd_visualizer.data.reading.cells import Cells
from gd_visualizer.data.reading.grid import Body
from gd_visualizer.data.reading.layout.header import COMMENT
from gd_visualizer.data.reading.layout.totals import find_totals
from gd_visualizer.data.reading.messages import Text
from gd_visualizer.data.reading.values.spelling import matching

_SOURCE = r"(?i)^(?:(?:data )?sources?|notes?|quelle|fuente|注|备注|说明|\S{0,2}来源)\s*[:：]"
_MOST_HEADERS = 30


def drop_text_rows(body: Body, names: Sequence[str]) -> Iterator[Message]:
    """Yields a note on each kind of row that it leaves out."""
    numeric = {at: cells for at, cells in body.columns.items() if cells.is_mostly_numbers}
    if not numeric:
        return
    if (is_other := _second_table(body, names, numeric)).any():
        yield Text.SECOND_TABLE(rows=_dropped(body, is_other))
    if (is_text := _text_rows(body, names, numeric)).any():
        yield Text.TEXT_ROWS(rows=_dropped(body, is_text))


def drop_totals(body: Body, mark: str, keep_totals: bool | None) -> Iterator[Message]:
    if not keep_totals and (is_total := find_totals(body, mark, may_ask=keep_totals is None)).any():
        yield Text.TOTALS(rows=_dropped(body, is_total))


def drop_blank_lines(body: Body, width: int) -> None:
    """All that predicting leaves out: blank lines and comments. In one column, a blank is a gap."""
    if width > 1 and body.written and (body.cell_counts < width).any():
        first = body.written[0].fill_null("").str.strip_chars()
        is_blank = (first == "").to_numpy() & (body.cell_counts <= 1)
        body.keep(~(is_blank | (matching(first, COMMENT) & (body.cell_counts < width))))


def _without_numbers(numeric: dict[int, Cells], rows: Indices) -> Indices:
    for cells in numeric.values():
        rows = rows[~cells.has_number[rows]] if len(rows) else rows
    return rows


def _worded(numeric: dict[int, Cells]) -> list[Indices]:
    return [cells.rows_of(cells.is_word) for cells in numeric.values() if len(cells.rows)]


def _second_table(body: Body, names: Sequence[str], numeric: dict[int, Cells]) -> Mask:
    """Everything from a later header that has other names, or a title, after an empty line."""
    is_other, lines = np.zeros(len(body.lines), bool), body.lines
    worded, times = np.unique(np.concatenate([lines[:0], *_worded(numeric)]), return_counts=True)
    headers = _without_numbers(numeric, worded[times >= min(2, len(numeric))])
    for row in headers[(headers > 1) & (headers < len(lines) - 1)][:_MOST_HEADERS].tolist():
        words = [text for cells in numeric.values() if (text := cells.text(row))]
        start = row
        while start > max(row - 3, 1) and len(_without_numbers(numeric, np.array([start - 1]))):
            start -= 1  # a title
        is_apart = lines[row] - lines[start - 1] > row - start + 1
        is_new = start < row or (len(words) > 1 and not set(words) <= set(names))
        has_data = not len(_without_numbers(numeric, np.array([row + 1])))
        if is_apart and is_new and has_data and len(set(words)) == len(words):
            is_other[start:] = True
            break
    return is_other


def _text_rows(body: Body, names: Sequence[str], numeric: dict[int, Cells]) -> Mask:
    """Comments, footnotes and repeated headers: rows with words where the numbers should be."""
    is_text = np.zeros(len(body.lines), bool)
    at, first = next(iter(body.columns.items()))
    rows = _without_numbers(numeric, reduce(np.union1d, _worded(numeric), body.lines[:0]))
    if len(rows):
        is_full = np.logical_and.reduce([cells.filled[rows] for cells in body.columns.values()])
        headers = [c.rows_of((c.levels == names[at]).to_numpy()) for at, c in numeric.items()]
        is_text[rows[~is_full | np.isin(rows, np.concatenate(headers))]] = True

    words = first.rows_of(first.is_word)
    marked = first.rows_of(first.is_word & matching(first.levels, f"{COMMENT}|{_SOURCE}"))
    is_text[marked if at in numeric else _without_numbers(numeric, marked)] = True
    prose = words if at in numeric else marked
    is_text[prose[body.cell_counts[prose] != len(names)]] = True
    return is_text


def _dropped(body: Body, is_dropped: Mask) -> Note:
    """Drop the rows, and list them."""
    rows = np.flatnonzero(is_dropped)
    places = [_place(body, row) for row in rows[:SHOWN].tolist()]
    body.keep(~is_dropped)
    return listed(places, len(rows))


def _place(body: Body, row: int) -> Message:
    line = int(body.lines[row])
    for cells in body.columns.values():
        if row in cells.rows_of(cells.is_word):
            return Text.CELL_ON_LINE(text=quoted(cells.text(row)), line=line)
    return Text.LINE(line=line)
