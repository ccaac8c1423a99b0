"""Finds rows that sum up other rows. One such row would outweigh all the rest in a fit.

A label alone does not make a total, as "Total" is also a brand: the figures are checked too.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import Answer, Setting
from gd_visualizer.common.types import Floats, Indices, Mask
from gd_visualizer.data.reading.cells import Cells
from gd_visualizer.data.reading.grid import Body
from gd_visualizer.data.reading.messages import Text

_SUMS = (
    r"(?:grand |sub-? ?)?total(?:s|e|es)?|sum|summe|gesamt(?:summe)?|insgesamt|zwischensumme|"
    r"somme|suma|totaal|итого|всего|[合总總小共]\s*[计計]|합계"
)
_MEANS = r"mean|average|avg|mittelwert|moyenne|平均值?"
_WHOLE_LABEL = rf"(?i)^(?:{_SUMS}|{_MEANS}|median|min|max|std|stdev|count)\s*(?:\(.*\))?[:：.]?$"
_LABEL = rf"(?i)\b(?:{_SUMS}|{_MEANS}|all|overall|全国)\b|{_WHOLE_LABEL}"
_MOST_LABELS = 5_000
_CLOSING_ROWS = 3
_FEWEST_PARTS = 3  # fewer rows can add up by chance


class _Match(Enum):
    NONE = auto()
    TRIVIAL = auto()  # a zero, or a constant column's value: these match in any table
    MEAN = auto()
    SUM = auto()


def find_totals(body: Body, mark: str, *, may_ask: bool) -> Mask:
    """Unless it `may_ask`, a row that could be a total is taken for one."""
    rows = len(body.lines)
    is_total = np.zeros(rows, bool)
    if not (numeric := [cells for cells in body.columns.values() if cells.is_mostly_numbers]):
        return is_total
    columns = [cells.numbers(cells.meanings.values(mark)) for cells in numeric]
    labels: dict[int, Cells] = {}  # the closing rows whose label no row of data has
    for cells in body.columns.values():
        if 0 < len(labelled := cells.rows_matching(_LABEL)) <= _MOST_LABELS:
            is_total[_subtotals(columns, labelled)] = True
            is_closing = labelled == np.arange(rows - len(labelled), rows)
            levels = {cells.text(row) for row in labelled[~is_closing & ~is_total[labelled]]}
            labels |= {row: cells for row in labelled[is_closing] if cells.text(row) not in levels}

    is_data, doubtful = ~is_total, []
    is_data[list(labels)] = False
    for row in range(max(min([rows - _CLOSING_ROWS, *labels]), 2), rows):
        above = slice(row) if is_data[:row].all() else np.flatnonzero(is_data[:row])
        matches = list(_matches(columns, row, above, stops=row not in labels))
        fits = _Match.NONE not in matches and bool({_Match.SUM, _Match.MEAN} & {*matches})
        has_sum = _Match.SUM in matches
        if row in labels:
            is_total[row] |= has_sum or (fits and row >= _FEWEST_PARTS) or labels[row] in numeric
            is_doubtful = row in labels[row].rows_matching(_WHOLE_LABEL) or _has_blank(body, row)
        else:  # a row of means alone changes a fit very little, and can be an experiment's centre
            adds_up = fits and has_sum and row >= _FEWEST_PARTS
            is_total[row] |= (fits and is_total[row - 1]) or (adds_up and _has_blank(body, row))
            telling = len(matches) - matches.count(_Match.TRIVIAL)
            is_doubtful = adds_up and telling > 1 and row >= _FEWEST_PARTS + 2  # unlike 0, 1, 2, 3
        doubtful += [row] * bool(is_doubtful)
        is_data[row] &= not (is_doubtful or is_total[row])
    if doubtful and may_ask and not is_total[doubtful[0] :].any() and not is_total[doubtful[0] - 1]:
        raise _total_or_data(int(body.lines[doubtful[0]]))
    is_total[doubtful] = True
    return is_total


def _subtotals(columns: Sequence[Floats], labelled: Indices) -> list[int]:
    """The labelled rows that sum the rows up to the label before or after, if most of them do."""
    edges = [-1, *labelled.tolist(), len(columns[0])]
    found = []
    for before, row, after in zip(edges, edges[1:], edges[2:], strict=False):
        for part in (slice(before + 1, row), slice(row + 1, after)):
            matches = [*_matches(columns, row, part, stops=False)]
            if 2 * matches.count(_Match.SUM) > len(matches) - matches.count(_Match.TRIVIAL):
                found.append(row)
                break
    return found if 2 * len(found) >= len(labelled) else []


def _matches(
    columns: Sequence[Floats], row: int, over: slice | Indices, *, stops: bool
) -> Iterator[_Match]:
    """How each of a row's figures matches its column. It `stops` at the first that does not."""
    for values in columns:
        if not np.isnan(values[row]):
            yield (match := _match(float(values[row]), values[over]))
            if stops and match is _Match.NONE:
                return


@np.errstate(all="ignore")  # infinite values are refused later, by line
def _match(figure: float, parts: Floats) -> _Match:
    if np.isnan(total := parts.sum()):
        total = (parts := parts[~np.isnan(parts)]).sum()
    decimals = len(np.format_float_positional(figure).partition(".")[2])
    slack = min(0.5 * 10.0**-decimals, 0.05 * abs(figure))  # it may have been rounded
    is_sum = abs(figure - total) <= max(slack, 1e-3 * abs(figure)) < np.inf
    if not (
        len(parts) and (is_sum or abs(figure - total / len(parts)) <= slack + 1e-9 * abs(figure))
    ):
        return _Match.NONE
    if not figure or (parts == figure).all() or (is_sum and np.count_nonzero(parts) < 2):
        return _Match.TRIVIAL
    return _Match.SUM if is_sum else _Match.MEAN


def _has_blank(body: Body, row: int) -> bool:
    return any(
        np.isnan(cells.values[row]) and not cells.text(row) and 2 * cells.filled.sum() > row
        for cells in body.columns.values()
    )


def _total_or_data(line: int) -> InputError:
    message = Text.TOTAL_OR_DATA(line=line)
    return InputError(
        message,
        Answer(Text.AS_TOTAL(), Setting.KEEP_TOTALS, False),
        Answer(Text.AS_DATA(), Setting.KEEP_TOTALS, True),
    )
