"""A column on its way to a type: its plain numbers, and what each of its other cells may mean."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import polars as pl

from gd_visualizer.common.types import Floats, Indices
from gd_visualizer.data.reading.decimal_mark import Evidence, are_slips, is_hundreds, is_open
from gd_visualizer.data.reading.gathering import Gathered
from gd_visualizer.data.reading.scales import find_scaling
from gd_visualizer.data.reading.spelling import (
    CURRENCY,
    SCALES,
    Mask,
    Meanings,
    interpret,
    matching,
    tidied,
)

_LEVELS_AT_ONCE = 50_000


class Draft:
    """Cells that are not plain numbers are held as `rows` and their `codes` into `levels`."""

    def __init__(
        self, gathered: Gathered, gaps: Sequence[str], tick: Callable[[], None], *, is_amount: bool
    ) -> None:
        tick()
        self.values = gathered.values
        self.rows: Indices = np.concatenate([np.empty(0, np.int64), *gathered.other_rows])
        self.plain_count = len(self.values) - int(np.count_nonzero(np.isnan(self.values)))
        if gathered.other_cells:
            self.levels, self.codes = _encoded(pl.concat(gathered.other_cells))
            if not (tidy := tidied(self.levels)).equals(self.levels):
                self.levels, merged = _encoded(tidy)
                self.codes = merged[self.codes]
            gathered.other_cells.clear()
            self.meanings = _interpreted(self.levels, gaps, tick)
        else:
            self.levels, self.codes = pl.Series(dtype=pl.String), np.empty(0, np.int64)
            self.meanings = _no_meanings()
        self.scaling = (
            find_scaling(self.meanings, self.codes, self.values, is_amount)
            if len(self.rows)
            else None
        )
        self.is_number: Mask
        self.unit, self.is_number = (
            ("", ~np.isnan(self.scaling.factors)) if self.scaling else self._unit()
        )
        self.is_word = ~(self.is_number | self.meanings.is_gap)
        self.mark = "."
        self.level_values: Floats = np.empty(0)

    @property
    def is_empty(self) -> bool:
        return not len(self.rows) and bool(np.isnan(self.values).all())

    @property
    def filled(self) -> Mask:
        is_filled = ~np.isnan(self.values)
        is_filled[self.rows] = True
        return is_filled

    @property
    def is_mostly_numbers(self) -> bool:
        numbers = self.plain_count + self.count(self.is_number)
        return numbers >= max(self.count(self.is_word), 1)

    def count(self, levels: Mask) -> int:
        """How many cells are of the chosen levels."""
        return int(levels[self.codes].sum())

    def rows_of(self, levels: Mask) -> Indices:
        return self.rows[levels[self.codes]]

    def rows_matching(self, pattern: str) -> Indices:
        return self.rows_of(matching(self.levels, pattern)) if len(self.rows) else self.rows

    def cell(self, row: int) -> str:
        """The text in a row, or "" if it holds a plain number or nothing."""
        at = int(np.searchsorted(self.rows, row))
        is_held = at < len(self.rows) and self.rows[at] == row
        return str(self.levels[int(self.codes[at])]) if is_held else ""

    def evidence(self) -> Evidence:
        codes = self.codes[self.is_number[self.codes]]
        point, comma = self.meanings.point[codes], self.meanings.comma[codes]
        if not is_open(point, comma).any():
            return Evidence.of(point, comma, is_money=False)
        bare = self.values[is_hundreds(self.values)]
        return Evidence.of(np.r_[point, bare], np.r_[comma, bare], _is_currency(self.unit))

    def read_numbers(self, mark: str) -> None:
        """Fill in the numbers that are not plain. `mark` settles those with two readings."""
        self.mark = mark
        self.level_values = np.where(self.is_number, self.meanings.values(mark), np.nan)
        if self.scaling:
            # Rounding makes 1.1k exactly 1100.
            self.level_values = np.round(self.level_values * self.scaling.factors, 6)
        self.values[self.rows] = self.level_values[self.codes]

    def mend_slips(self) -> None:
        """Read a lone 5.125 among 1,125 and 2,125 as they are read."""
        point, comma = abs(self.meanings.point), abs(self.meanings.comma)
        for levels in () if self.scaling else (point < comma, point > comma):
            rows = self.rows_of(levels & self.is_number)
            if len(rows) and are_slips(self.values[rows], np.delete(self.values, rows)):
                other = self.meanings.values("," if self.mark == "." else ".")
                self.level_values[levels & self.is_number] = other[levels & self.is_number]
                self.values[self.rows] = self.level_values[self.codes]
                return

    def keep(self, is_kept: Mask, new_rows: Indices) -> None:
        """Drop rows. `new_rows` gives each kept row's new position."""
        self.values = self.values[is_kept]
        held = is_kept[self.rows]
        self.rows, self.codes = new_rows[self.rows[held]], self.codes[held]

    def _unit(self) -> tuple[str, Mask]:
        """The column's one unit, and the levels that are numbers in that unit."""
        is_number, units = self.meanings.is_number, self.meanings.units
        if not is_number.any():
            return "", is_number
        is_bare = is_number & (units == "").to_numpy()
        marked = self.codes[(is_number & ~is_bare)[self.codes]]
        if not len(marked):
            return "", is_bare
        unit = str(units.gather(marked).mode().min())
        has_unit = is_number & (units == unit).to_numpy()
        if _is_currency(unit):
            return unit, has_unit | is_bare
        if self.count(has_unit) < self.plain_count + self.count(is_bare):
            return "", is_bare
        if unit in SCALES:
            is_bare &= self.meanings.point == 0
        return unit, has_unit | is_bare

    @property
    def has_unscaled_numbers(self) -> bool:
        """Whether plain numbers stand among cells such as 12% or 5k, so that they are suspect."""
        return self.unit in SCALES and self.plain_count > 0


def _is_currency(unit: str) -> bool:
    return bool(matching(pl.Series([unit]), f"^(?:{CURRENCY})$")[0])


@cache
def _no_meanings() -> Meanings:
    nothing, no_mask = np.empty(0), np.empty(0, bool)
    return Meanings(nothing, nothing, pl.Series(dtype=pl.String), no_mask, no_mask, nothing)


def _encoded(cells: pl.Series) -> tuple[pl.Series, Indices]:
    """The distinct cells in order of appearance, and each cell's position among them."""
    levels = cells.unique(maintain_order=True)
    if len(levels) == len(cells):
        return levels, np.arange(len(cells))
    codes = cells.cast(pl.Enum(levels)).to_physical()
    return levels, codes.to_numpy().astype(np.int64)


def _interpreted(levels: pl.Series, gaps: Sequence[str], tick: Callable[[], None]) -> Meanings:
    """In slices, so that a column of a million prices can be cancelled."""
    parts = []
    for start in range(0, len(levels), _LEVELS_AT_ONCE):
        tick()
        parts.append(interpret(levels.slice(start, _LEVELS_AT_ONCE), gaps))
    return Meanings(
        point=np.concatenate([part.point for part in parts]),
        comma=np.concatenate([part.comma for part in parts]),
        units=pl.concat([part.units for part in parts]),
        is_gap=np.concatenate([part.is_gap for part in parts]),
        is_date=np.concatenate([part.is_date for part in parts]),
        truth=np.concatenate([part.truth for part in parts]),
    )
