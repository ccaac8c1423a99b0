"""Knows closing rows of sums and means by their figures alone, whatever their labels."""

from collections.abc import Container, Sequence
from enum import IntEnum

import numpy as np

from gd_visualizer.common.types import Floats, Indices
from gd_visualizer.data.reading.draft import Draft
from gd_visualizer.data.reading.spelling import Mask

_MOST_ROWS = 3
_FEWEST_ABOVE = 5  # in fewer rows, the last can equal the sum by chance
_FEWEST_ABOVE_MARKED = 3  # for a row with a label or a blank


class _Match(IntEnum):
    NONE = 0
    TRIVIAL = 1  # a zero, or a constant column's value: these match in any table
    POSSIBLE = 2
    MEAN = 3  # and unlike the data, being a fraction below whole numbers
    SUM = 4  # and far above the data


def count_closing_summaries(
    drafts: Sequence[Draft], is_total: Mask, labelled: Container[int]
) -> int:
    """How many last rows hold nothing but the sums and means of the rows above them."""
    rows = len(is_total)
    columns = [draft.values for draft in drafts if draft.is_mostly_numbers]
    for start in range(max(rows - _MOST_ROWS, _FEWEST_ABOVE_MARKED), rows):
        above = np.flatnonzero(~is_total[:start]) if is_total[:start].any() else slice(start)
        is_proven = False
        for row in range(start, rows):
            if not (matches := _matches(columns, row, above)):
                break
            is_proven |= _proves(matches, start, row in labelled, _has_blank(drafts, row))
        else:
            if is_proven:
                return rows - start
    return 0


def towers(figure: float, parts: Floats) -> bool:
    """Whether a sum is larger than any of its parts, of which there are more than a couple."""
    sizes = abs(parts[~np.isnan(parts)])
    return bool(np.count_nonzero(sizes) > 2 and abs(figure) > sizes.max())


def _proves(matches: Sequence[_Match], above: int, is_labelled: bool, has_blank: bool) -> bool:
    telling = sum(match > _Match.TRIVIAL for match in matches)
    if is_labelled:
        return telling > 1 or max(matches) >= _Match.MEAN
    if has_blank and max(matches) is _Match.SUM:
        return True
    return above >= _FEWEST_ABOVE and telling > 1 and max(matches) >= _Match.MEAN


def _has_blank(drafts: Sequence[Draft], row: int) -> bool:
    return any(
        np.isnan(draft.values[row]) and not draft.cell(row) and not draft.is_empty
        for draft in drafts
    )


def _matches(columns: Sequence[Floats], row: int, above: slice | Indices) -> list[_Match]:
    """How each of a row's figures matches its column; nothing, as soon as one does not."""
    matches = []
    for values in columns:
        if not np.isnan(values[row]):
            matches.append(_match(float(values[row]), values[above]))
            if not matches[-1]:
                return []
    return matches


def _match(figure: float, parts: Floats) -> _Match:
    with np.errstate(all="ignore"):  # infinite values are refused later, by line
        if np.isnan(total := parts.sum()):
            parts = parts[~np.isnan(parts)]
            total = parts.sum()
    if not len(parts) or not np.isfinite([total, figure]).all():
        return _Match.NONE
    is_sum = _is_rounded(figure, total)
    if not is_sum and not _is_rounded(figure, total / len(parts)):
        return _Match.NONE
    if not figure or parts.min() == parts.max() == figure:
        return _Match.TRIVIAL
    if is_sum:
        return _Match.SUM if towers(figure, parts) else _Match.POSSIBLE
    # The centre point of an experiment at two levels is a mean too, and is data.
    is_unlike = figure % 1 and (np.trunc(parts) == parts).all() and len(np.unique(parts)) > 2
    return _Match.MEAN if is_unlike else _Match.POSSIBLE


def _is_rounded(figure: float, exact: float) -> bool:
    """Whether `figure` is `exact`, to the decimals that it shows."""
    decimals = len(np.format_float_positional(figure).partition(".")[2])
    slack = min(0.5 * 10.0**-decimals, (0.05 if decimals else 0.01) * abs(figure))
    return abs(figure - exact) <= slack + 1e-9 * abs(figure)
