"""Cells -> a column of levels, in which one word is one level however it is spelled."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from gd_visualizer.common.messages import Message, listed
from gd_visualizer.common.types import Floats, Indices, no_progress
from gd_visualizer.common.wording import quoted
from gd_visualizer.data.levels import word_key
from gd_visualizer.data.reading.cells import Cells
from gd_visualizer.data.reading.messages import Text
from gd_visualizer.data.reading.values.spelling import is_marked
from gd_visualizer.data.table import GAP_CODE, TextColumn

_MANY_LEVELS = 10_000  # far more than can be features
_DATE_SHARE = 0.8


def as_categories(
    name: str, cells: Cells, gaps: Sequence[str], gap_numbers: Floats, finds_dates: bool
) -> TextColumn:
    """Only an empty cell, or one of the user's own marks, is a gap."""
    if not np.isnan(cells.values).all():
        cells = Cells.of_text(cells.spelled()).interpret(gaps, no_progress)
    counts = np.bincount(cells.codes, minlength=len(cells.levels))
    is_level = (counts > 0) & ~is_marked(cells.levels, gaps)
    is_level &= ~np.isin(cells.meanings.values("."), gap_numbers)
    recoding = np.where(is_level, np.cumsum(is_level) - 1, GAP_CODE)
    # An identifier may have millions of levels, so those stay in Polars' memory.
    levels = cast(Sequence[str], cells.levels.filter(is_level))
    notes: tuple[Message, ...] = ()
    if len(levels) <= _MANY_LEVELS:
        levels, recoding[is_level], notes = _merged(name, list(levels), counts[is_level])
    codes = np.full(len(cells.values), GAP_CODE, np.int32)
    codes[cells.rows] = recoding[cells.codes]
    dates, filled = (counts[of].sum() for of in (cells.meanings.is_date, ~cells.meanings.is_gap))
    is_date = bool(finds_dates and dates and dates >= _DATE_SHARE * filled)
    return TextColumn(name, codes, levels, is_date, notes)


def _merged(
    name: str, spellings: list[str], counts: Indices
) -> tuple[tuple[str, ...], Indices, tuple[Message, ...]]:
    """The levels, each under its commonest spelling; each spelling's level; and a note."""
    keys = [word_key(spelling) for spelling in spellings]
    commonest: dict[str, str] = {}
    for at in np.argsort(-counts, kind="stable").tolist():
        commonest.setdefault(keys[at], spellings[at])
    places = {key: at for at, key in enumerate(dict.fromkeys(keys))}
    changes = [
        f"{quoted(spelling)} → {quoted(commonest[key])}"
        for spelling, key in zip(spellings, keys, strict=True)
        if spelling != commonest[key]
    ]
    note = Text.MERGED_LEVELS(name=quoted(name), changes=listed(changes))
    levels = tuple(commonest[key] for key in places)
    return levels, np.array([places[key] for key in keys], np.int64), (note,) * bool(changes)
