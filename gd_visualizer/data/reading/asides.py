"""Finds the rows among the data that are not data: comments, footnotes and further headers."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from gd_visualizer.common.types import Indices
from gd_visualizer.data.reading.draft import Draft
from gd_visualizer.data.reading.spelling import Mask

_COMMENT = r"^(?:#+|//)\s|^```"
_FOOTNOTE = (
    r"(?i)^(?:[*†©]|\(\d+ rows?\b|"
    r"(?:(?:data )?sources?|notes?|quelle|fuente|注|备注|说明|\S{0,2}来源)\s*[:：])"
)
_LONGEST_FOOTER = 30


def find_asides(drafts: Sequence[Draft], names: Sequence[str], lines: Indices) -> Mask:
    is_aside = np.zeros(len(lines), bool)
    first = drafts[0]
    numeric = [draft for draft in drafts if draft.is_mostly_numbers]
    if not numeric or not any(len(draft.rows) for draft in drafts):
        return is_aside
    has_number = np.zeros(len(lines), bool)
    for draft in numeric:
        has_number |= ~np.isnan(draft.values)

    comments = first.rows_matching(_COMMENT)
    if first.is_mostly_numbers or 2 * len(comments) < len(first.rows):  # not labels like "# 12"
        is_aside[comments] = True
    marked = first.rows_of(first.is_word & first.levels.str.starts_with("#").to_numpy())
    is_aside[marked[~has_number[marked]]] = True
    if not has_number.all() and any(names):
        is_aside |= _repeats_header(drafts, names, len(lines))
    is_aside[_footer_start(drafts, has_number, lines) :] = True
    return is_aside


def find_second_table(drafts: Sequence[Draft], names: Sequence[str], lines: Indices) -> Mask:
    """The rows from an empty line on, where other names head more numbers."""
    is_other = np.zeros(len(lines), bool)
    numeric = {at: draft for at, draft in enumerate(drafts) if draft.is_mostly_numbers}
    if len(numeric) < 2:
        return is_other
    headers = reduce(np.intersect1d, (draft.rows_of(draft.is_word) for draft in numeric.values()))
    for row in headers[(headers > 2) & (headers < len(lines) - 1)][:_LONGEST_FOOTER].tolist():
        cells = {draft.cell(row) for draft in numeric.values()}
        has_title = all(np.isnan(draft.values[row - 1]) for draft in numeric.values())
        start = row - has_title
        is_new = len(cells) == len(numeric) and not cells <= set(names)
        if is_new and lines[row] - lines[start - 1] > 1 + has_title:
            is_other[start:] = True
            break
    return is_other


def _repeats_header(drafts: Sequence[Draft], names: Sequence[str], rows: int) -> Mask:
    """Files that were joined end to end have their header more than once."""
    matches = np.zeros(rows, np.int64)
    for draft, name in zip(drafts, names, strict=True):
        matches[draft.rows_of((draft.levels == name).to_numpy())] += 1
    return np.equal(matches, sum(map(bool, names)))


def _footer_start(drafts: Sequence[Draft], has_number: Mask, lines: Indices) -> int:
    """The first of the closing rows that are prose, or the number of rows."""
    first = drafts[0]
    footnotes = set(first.rows_matching(_FOOTNOTE)[-_LONGEST_FOOTER - 1 :].tolist())
    if 2 * len(footnotes) > min(len(lines), _LONGEST_FOOTER):
        footnotes.clear()
    start = len(lines)
    for row in range(len(lines) - 1, max(len(lines) - _LONGEST_FOOTER, 0), -1):
        if has_number[row] and row not in footnotes:
            break
        is_alone = len(drafts) > 1 and not any(draft.cell(row) for draft in drafts[1:])
        is_word = row in first.rows_of(first.is_word)[-_LONGEST_FOOTER:]
        is_set_apart = lines[row] > lines[row - 1] + 1
        if row in footnotes or (
            is_word and (is_set_apart or (is_alone and first.is_mostly_numbers))
        ):
            start = row
    return start
