"""Guesses the separator, by which candidate yields a regular table of numbers."""

import re
from collections.abc import Callable

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.reading.formats.splitting import BLANKS
from gd_visualizer.data.reading.grid import Row
from gd_visualizer.data.reading.layout.head import Head, Kind, commonest

# Those that are rarer inside a cell come first, and win a near tie.
_CANDIDATES = ("\t", ";", "|", ",", BLANKS, "，")
_NEAR_TIE = 0.9
_DECLARATION = re.compile(rb'"?sep=([^\w"\n])"?\r?\n', re.IGNORECASE)  # for Excel
_RUN_OF_NUMBERS = r"\d[\s,;|，]+[-+]?\d.*[\s,;|，]|^[-+\d.,eE]+[\s,;|，]+[-+\d.,eE]+$"


def guess_separator(block: bytes, head_by: Callable[[str], list[Row]]) -> str:
    """`head_by(separator)` gives the first rows of `block`, split in that way."""
    if declared := _DECLARATION.match(block):
        return declared[1].decode()
    heads = {}
    failure = None
    for candidate in _CANDIDATES:
        if candidate.encode() in block or (candidate == BLANKS and b"\t" in block):
            try:
                heads[candidate] = head_by(candidate)
            except InputError as error:
                failure = failure or error
    splitting = {mark: rows for mark, rows in heads.items() if _splits(rows)}
    if not splitting:
        if failure:
            raise failure
        return ","
    if _is_one_column(splitting, head_by):
        return ";"
    regular = [mark for mark, rows in splitting.items() if _is_regular(rows)]
    if regular and BLANKS in splitting and not _is_regular(splitting[BLANKS][1:]):
        splitting.pop(BLANKS, None)  # they are the spaces in prose, numbers and all
    if set(regular) - {BLANKS}:
        # Commas and blanks that the header lacks are within the cells, as in 1,5 kg.
        splitting = {
            mark: rows
            for mark, rows in splitting.items()
            if mark not in (",", BLANKS) or len(rows[0].cells) >= len(rows[-1].cells)
        }
    if len(splitting) == 1 and not failure:
        return next(iter(splitting))
    scores = {mark: _score(Head(rows)) for mark, rows in splitting.items()}
    best = next(mark for mark, score in scores.items() if score >= _NEAR_TIE * max(scores.values()))
    if failure and scores[best] < _NEAR_TIE:
        raise failure
    return best


def _splits(rows: list[Row]) -> bool:
    """Whether more is split than a title or a name with a space in it."""
    lower_half = rows[len(rows) // 2 :]
    return 3 * sum(len(row.cells) > 1 for row in lower_half) > len(lower_half)


def _is_regular(rows: list[Row]) -> bool:
    return len(rows) > 1 and len({len(row.cells) for row in rows}) == 1


def _is_one_column(splitting: dict[str, list[Row]], head_by: Callable[[str], list[Row]]) -> bool:
    """Whether this is one name above numbers such as 1,5 or 1 234."""
    for separator, (first, *rest) in splitting.items():
        is_title = " " in first.cells[0] and len({len(row.cells) for row in rest}) == 1
        if len(first.cells) > 1 or is_title or separator == ";":
            return False
    kinds = Head(head_by(";")).kinds[:, 0]
    return bool(kinds[0] == Kind.WORD and (kinds[1:] != Kind.WORD).all())


def _score(head: Head) -> float:
    """From 0 to 1: how much the rows look like those of a table."""
    has_number = (head.kinds == Kind.NUMBER).any(axis=1)
    lengths = head.lengths
    usual = commonest(lengths[has_number if has_number.any() else slice(None)].tolist())
    has_unsplit = (head.matching(_RUN_OF_NUMBERS) & (head.kinds == Kind.WORD)).any(axis=1)
    scores = (
        np.where(lengths == usual, 1.0, 0.3)
        * np.where(has_number, 1.0, 0.4)
        * np.where(has_unsplit, 0.5, 1.0)
        * (lengths > 1)
    )
    # Titles and comments count for nothing, but a header that is not split tells against.
    first = int(has_number.argmax())
    header_is_split = first == 0 or lengths[first - 1] > 1
    later = slice(len(scores) // 2, None)
    regularity = 0.2 + 0.8 * (lengths[later] == usual).mean()
    return float(scores[later].mean() * regularity) * (1.0 if header_is_split else 0.85)
