"""Finds rows that sum up other rows. One such row would outweigh all the rest in a fit."""

from collections.abc import Sequence

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.data.reading.draft import Draft
from gd_visualizer.data.reading.spelling import Mask
from gd_visualizer.data.reading.summaries import count_closing_summaries, towers

_SUMS = (
    r"(?:grand |sub-? ?)?total(?:s|e|es)?|sum|summe|gesamt(?:summe)?|insgesamt|zwischensumme|"
    r"somme|suma|totaal|итого|всего|[合总總小共]\s*[计計]|합계"
)
_STATISTICS = r"mean|average|avg|median|min|max|std|stdev|count|mittelwert|moyenne|平均值?"
_SUM_LABEL = rf"(?i)^(?:{_SUMS})\s*(?:\(.*\))?[:：.]?$"
_STATISTIC_LABEL = rf"(?i)^(?:{_STATISTICS})[:：.]?$"
_ANY_LABEL = rf"(?i)\b(?:{_SUMS}|all|overall|全国|mean|average|avg)\b|{_STATISTIC_LABEL}"
_MOST_LABELS = 5_000
_TOLERANCE = 1e-3  # totals are often of figures that were rounded afterwards


def find_totals(drafts: Sequence[Draft]) -> Mask:
    """A word alone does not make a total, as "Total" is also a brand: the figures are checked."""
    rows = len(drafts[0].values)
    is_total = np.zeros(rows, bool)
    columns = [draft.values for draft in drafts if draft.is_mostly_numbers]
    if not columns or rows < 3:
        return is_total
    labelled = {
        int(row): draft
        for draft in reversed(drafts)
        if len(found := draft.rows_matching(_ANY_LABEL)) <= _MOST_LABELS
        for row in found
    }
    start = 0
    for row in sorted(labelled):  # subtotals
        if row - start > 1 and _share_summed(columns, row, slice(start, row)) > 0.5:
            is_total[row] = True
            start = row + 1

    end = rows
    while end - 1 in labelled and end > 2:
        end -= 1
    is_data = ~is_total & (np.arange(rows) < end)
    has_summary = False
    for row in range(end, rows):
        has_summary = has_summary or is_total[row] or _closes(labelled[row], row, columns, is_data)
    is_total[end:] = has_summary
    if 0 in labelled and not is_total.any():
        is_total[0] = _share_summed(columns, 0, slice(1, None)) > 0.5
    is_total[rows - count_closing_summaries(drafts, is_total, labelled) :] = True
    return is_total


def _closes(label: Draft, row: int, columns: Sequence[Floats], is_data: Mask) -> bool:
    """Whether one of the labelled rows at the very end sums up the data."""
    if _share_summed(columns, row, is_data) > 0.5:
        return True
    # A total row often averages the columns that make no sense summed.
    for values in columns:
        parts = values[is_data]
        if _is_sum(values[row], parts, _TOLERANCE) and towers(values[row], parts):
            return True
    sums, statistics = label.rows_matching(_SUM_LABEL), label.rows_matching(_STATISTIC_LABEL)
    if is_data[sums].any() or is_data[statistics].any():
        return False  # the word is one of the column's levels
    if row in statistics:
        return label.is_mostly_numbers or _share_summed(columns, row, is_data, mean=True) > 0.5
    # The total of a table that has since lost rows no longer adds up, but still tops them all.
    return row in sums and (
        label.is_mostly_numbers
        or any(values[row] > np.fmax.reduce(values[is_data], initial=0) for values in columns)
    )


def _share_summed(
    columns: Sequence[Floats], row: int, over: slice | Mask, mean: bool = False
) -> float:
    """The share of a row's figures that are the sum, or the mean, of their column."""
    results = []
    for values in columns:
        if abs(figure := values[row]) > 0:
            parts = values[over]
            count = np.count_nonzero(~np.isnan(parts)) if mean else 1
            results.append(_is_sum(figure * count, parts, 10 * _TOLERANCE if mean else _TOLERANCE))
    return sum(results) / max(len(results), 1)


def _is_sum(figure: float, parts: Floats, tolerance: float) -> bool:
    with np.errstate(all="ignore"):  # infinite values are refused later, by line
        return bool(abs(np.nansum(parts) - figure) <= tolerance * abs(figure) < np.inf)
