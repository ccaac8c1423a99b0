"""Decides whether a column holds numbers or text, and says what that cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np
import polars as pl

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats, Indices
from gd_visualizer.common.wording import SHOWN, count, joined, quoted
from gd_visualizer.data.reading.decimal_mark import is_open
from gd_visualizer.data.reading.draft import Draft
from gd_visualizer.data.reading.scales import FEW_LEVELS
from gd_visualizer.data.reading.spelling import Mask, interpret, is_marked, matching
from gd_visualizer.data.table import GAP_CODE, NumberColumn, TextColumn

_LAZY_LEVELS = 10_000
_DATE_SHARE = 0.8


class Levels(Sequence[str]):
    """Distinct cells left in Polars' memory, as an identifier column may have millions."""

    def __init__(self, cells: pl.Series) -> None:
        self._cells = cells

    def __len__(self) -> int:
        return len(self._cells)

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return self._cells[index].to_list()
        return str(self._cells[int(index)])


def holds_numbers(draft: Draft) -> bool:
    """Whether the words in a column, if any, are strays among numbers rather than its levels."""
    words = draft.count(draft.is_word)
    if not words or _is_boolean(draft):
        return True
    numbers = draft.values[~np.isnan(draft.values)]
    if words == 1 or not len(numbers):
        return len(numbers) > 0
    word_counts = np.bincount(draft.codes, minlength=len(draft.levels)) * draft.is_word
    distinct_words = np.count_nonzero(word_counts)
    distinct_numbers = pl.Series(numbers).n_unique()
    share = words / (words + len(numbers))
    if distinct_words > FEW_LEVELS and share > 0.2:
        return False  # codes, of which some happen to be all digits
    if distinct_numbers <= min(FEW_LEVELS, len(numbers) / 2):
        ranges = word_counts[matching(draft.levels, r"\d")].max(initial=0)
        if ranges >= max(2, 0.05 * len(numbers)) or (distinct_words > 1 and share > 1 / 3):
            return False  # a scale such as 0, 1, 2, 3+
    # A measurement stays one even if "not measured" fills most of it.
    return bool(share <= 0.5 or distinct_numbers > 3 * distinct_words)


@dataclass(frozen=True)
class ColumnMaker:
    lines: Indices
    line_word: str
    gaps: tuple[str, ...]  # the user's own marks
    gap_values: Floats

    def numbers(self, name: str, draft: Draft) -> NumberColumn:
        values = draft.values
        if _is_boolean(draft):
            values[draft.rows] = draft.meanings.truth[draft.codes]
            return NumberColumn(name, values, is_boolean=True)
        draft.mend_slips()
        if len(self.gap_values):
            values[np.isin(values, self.gap_values)] = np.nan
        if (infinite := np.isinf(values)).any():
            raise InputError(
                f"Column {quoted(name)} has an infinite value on {self.line_word} "
                f"{self.lines[infinite.argmax()]:,}. Mend the cell, or make it a gap "
                f"(--gap={values[infinite.argmax()]})."
            )
        notes = tuple(self._number_notes(quoted(name), draft)) if len(draft.rows) else ()
        unit = draft.scaling.currency if draft.scaling else draft.unit
        return NumberColumn(name, values, notes, unit=unit, is_abbreviated=bool(draft.scaling))

    def text(self, name: str, draft: Draft, chosen: bool) -> TextColumn:
        is_level = np.bincount(draft.codes, minlength=len(draft.levels)) > 0
        is_level &= ~is_marked(draft.levels, self.gaps)
        is_level &= ~np.isin(draft.level_values, self.gap_values)
        codes = np.full(len(draft.values), GAP_CODE, np.int32)
        codes[draft.rows] = np.where(is_level, np.cumsum(is_level) - 1, GAP_CODE)[draft.codes]
        cells = draft.levels.filter(is_level)
        if _is_boolean(draft) and cells.str.to_uppercase().is_unique().all():
            cells = cells.str.to_uppercase()
        levels = Levels(cells) if len(cells) > _LAZY_LEVELS else tuple(cells.to_list())
        filled = max(draft.count(~draft.meanings.is_gap), 1)
        is_date = not chosen and draft.count(draft.meanings.is_date) >= _DATE_SHARE * filled
        notes: tuple[str, ...] = ()
        if not chosen and (numbers := draft.count(draft.is_number)) >= filled / 4:
            notes = (
                f"Column {quoted(name)} was read as text for cells such as "
                f"{self._first(draft, draft.is_word)}, though it has {count(numbers, 'number')}. "
                "To make those cells gaps, read it as numbers (--number).",
            )
        if len(cells) <= _LAZY_LEVELS:
            notes += _look_alike_notes(name, cells)
        has_figures = not chosen and 2 * draft.count(draft.meanings.is_number) > filled
        return TextColumn(name, codes, levels, is_date, notes, has_figures)

    def refuse_open_numbers(self, name: str, draft: Draft) -> None:
        is_doubtful = draft.is_number & is_open(draft.meanings.point, draft.meanings.comma)
        if draft.count(is_doubtful):
            raise InputError(
                f"{self._first(draft, is_doubtful)} of column {quoted(name)} could have decimals "
                "or thousands, and no other cell tells which. "
                "Set the decimal mark (--decimal) to “.” or “,”."
            )

    def refuse_mixed_units(self, name: str, draft: Draft) -> None:
        if draft.scaling and draft.scaling.is_doubtful and draft.count(draft.scaling.factors > 1):
            raise InputError(
                f"Column {quoted(name)} mixes units: it has "
                f"{self._first(draft, draft.scaling.factors > 1)}, and far smaller numbers with no "
                "suffix. Write them all alike; or read the column as numbers (--number) to take "
                "each as it stands, or as categories (--category)."
            )

    def refuse_only_words(self, name: str, draft: Draft) -> None:
        if not holds_numbers(draft) and np.isnan(draft.values).all():
            raise InputError(
                f"Column {quoted(name)} cannot be read as numbers (--number): it has only cells "
                f"such as {self._first(draft, draft.is_word)}. Leave just the number in each."
            )

    def _number_notes(self, name: str, draft: Draft) -> Iterator[str]:
        if len(strays := draft.rows_of(draft.is_word)):
            places = [self._place(draft, row) for row in strays[:SHOWN]]
            what = "a cell that is not a number was read as a gap"
            if len(strays) > 1:
                what = f"{len(strays):,} cells that are not numbers were read as gaps"
            yield f"In column {name}, {what}: {joined(places, len(strays))}."
        point, comma = draft.meanings.point, draft.meanings.comma
        has_unit = (draft.meanings.units != "").to_numpy()
        as_marked = point if draft.mark == "." else comma
        read = draft.meanings.values(draft.mark) if draft.scaling else draft.level_values
        has_other_mark = read != as_marked
        is_grouped = (abs(read) > np.minimum(abs(point), abs(comma))) & ~has_other_mark
        unit = unit_remark(draft.unit)
        if draft.scaling:
            has_unit, unit = draft.scaling.factors > 1, "abbreviated numbers were multiplied out"
        for levels, what in (
            (has_unit, unit),
            (is_grouped, "digits are grouped in thousands, going by the decimal mark (--decimal)"),
            (has_other_mark, "decimal points and commas are mixed"),
        ):
            if len(rows := draft.rows_of(levels & draft.is_number)):
                value = draft.level_values[draft.codes[np.searchsorted(draft.rows, rows[0])]]
                yield f"In column {name}, {what}: {self._place(draft, rows[0])} is {value:.15g}."

    def _first(self, draft: Draft, levels: Mask) -> str:
        return self._place(draft, draft.rows_of(levels)[0])

    def _place(self, draft: Draft, row: int) -> str:
        return f"{quoted(draft.cell(row))} on {self.line_word} {self.lines[row]:,}"


def unit_remark(unit: str) -> str:
    if unit == "%":
        return "percentages were read as fractions"
    return f"the unit {quoted(unit)} was left off"


def gap_values(gaps: Sequence[str], mark: str) -> Floats:
    """The numbers among the user's gap marks, which may be typed with either decimal mark."""
    if not gaps:
        return np.empty(0)
    meanings = interpret(pl.Series([gap.strip() for gap in gaps]))
    values = meanings.values(mark)
    return values[~np.isnan(values)]


def _look_alike_notes(name: str, levels: pl.Series) -> tuple[str, ...]:
    """Levels that differ only in case may be slips, or may be meant: only the user knows."""
    keys = levels.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s|\.$", "")
    if not len(repeated := keys.filter(keys.is_duplicated())):
        return ()
    alike = [quoted(level) for level in levels.filter(keys == repeated[0])]
    return (
        f"In column {quoted(name)}, {joined(alike)} count as different categories. "
        "If they are the same, spell them alike in the file.",
    )


def _is_boolean(draft: Draft) -> bool:
    truths = draft.count(~np.isnan(draft.meanings.truth))
    return 0 < truths == draft.count(draft.is_word) and bool(np.isnan(draft.values).all())
