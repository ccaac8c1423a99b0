"""Cells -> a column of numbers or of categories. Where both are plausible, it holds a question."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import SHOWN, Message, listed
from gd_visualizer.common.types import Floats, Indices, Mask
from gd_visualizer.common.wording import quoted
from gd_visualizer.data.reading.cells import Cells
from gd_visualizer.data.reading.messages import Text
from gd_visualizer.data.reading.values import questions
from gd_visualizer.data.reading.values.categories import as_categories
from gd_visualizer.data.reading.values.decimal_mark import OTHER_MARK, settled_mark
from gd_visualizer.data.reading.values.spelling import gap_numbers, matching
from gd_visualizer.data.reading.values.units import BARE, Unit, are_alike, stays_in_its_unit
from gd_visualizer.data.table import Column, NumberColumn, TextColumn
from gd_visualizer.settings import ReadSettings

_NUMBERS_FOR_EACH_STRAY = 10  # distinct ones: among a few, a word is more likely one more level


@dataclass(frozen=True)
class ColumnReader:
    name: str
    cells: Cells
    lines: Indices
    reading: ReadSettings
    file_mark: str | None
    plain_mark: str | None = None  # with which its plain numbers were parsed, if they were text

    def column(self) -> Column:
        """The column as its own cells suggest."""
        if self._holds_text():
            return self.categories(finds_dates=True)
        if question := self._type_question():
            return replace(self.categories(), question=question)
        try:
            return self.numbers()
        except InputError as error:  # it need not be settled unless the column is used
            return replace(self.categories(), question=error)

    def as_chosen(self) -> NumberColumn:
        """As numbers, which the user has asked for."""
        self._refuse_only_words()
        return self.numbers()

    def as_trained(self, unit: str | None, is_chosen: bool) -> Column:
        """As a model's column: categories if `unit` is None, and otherwise numbers in that unit."""
        if unit is None:
            return self.categories()
        self._check_training_unit(unit, may_ask=not is_chosen)
        return self.numbers(unit)

    def numbers(self, trained_in: str | None = None) -> NumberColumn:
        """A word is a gap. For a model, the values are brought into the unit it was trained in."""
        cells, meanings = self.cells, self.cells.meanings
        if self._mark is None:
            # The rarer of 1.234 and 1,234 is the more likely slip, and so the one to show.
            point, comma = abs(meanings.point), abs(meanings.comma)
            forms = (cells.rows_of(levels) for levels in (point < comma, point > comma))
            row = min(filter(len, forms), key=len)[0]
            readings = self._of_row(meanings.point, row), self._of_row(meanings.comma, row)
            raise questions.about_decimal_mark(self.name, self._place(row), *readings)
        unit = self._own_unit if trained_in is None else trained_in
        of_levels, shift = self._level_values(unit), _shift(cells.unit, unit)
        values = (replace(cells, values=_shifted(cells.values, shift)) if shift else cells).numbers(
            of_levels
        )
        if len(self._gap_numbers):
            values = np.where(np.isin(values, self._gap_numbers), np.nan, values)
        if (is_infinite := np.isinf(values)).any():
            row = int(is_infinite.argmax())
            raise questions.about_infinity(self.name, int(self.lines[row]), values[row])
        strays = cells.rows_of(self._is_word)
        has_truths = cells.count(~np.isnan(meanings.truth)) > 0
        notes = tuple(self._notes(of_levels, strays if trained_in is None else strays[:0]))
        is_boolean = has_truths and not cells.has_number.any()
        return NumberColumn(self.name, values, notes, is_boolean, unit, strays)

    def _check_training_unit(self, trained_in: str, *, may_ask: bool) -> None:
        """New cells must plainly be on the scale that the model knows."""
        known = Unit.of(trained_in)
        if not (self._has_units or known.power or known.measure == "%"):
            return
        is_stored = self.reading.separator is None  # such a number is in the model's unit
        for position, (text, row) in enumerate(self._units.items()):
            unit = Unit.of(text)
            if unit.measure and known.measure and unit.measure != known.measure:
                raise questions.other_unit(self.name, self._place(row), trained_in)
            is_unclear = (unit.measure == "%") != (known.measure == "%")
            is_unclear |= bool(known.power and not unit.power)
            is_unclear |= unit.is_letter and unit.power == 9 != known.power
            is_unclear &= not (is_stored and unit == BARE)
            is_unclear |= not are_alike({*map(Unit.of, [*self._units][: position + 1])})
            if may_ask and is_unclear:
                value = self.numbers(trained_in).values[row]
                raise questions.about_training_unit(self.name, self._place(row), value, trained_in)

    def categories(self, *, finds_dates: bool = False) -> TextColumn:
        return as_categories(
            self.name, self.cells, self.reading.gaps, self._gap_numbers, finds_dates
        )

    def _refuse_only_words(self) -> None:
        if self.cells.count(self._is_word) and not self.cells.has_number.any():
            raise questions.no_numbers(self.name, self._first(self._is_word))

    @cached_property
    def _is_word(self) -> Mask:
        return self.cells.is_word & np.isnan(self.cells.meanings.truth)

    @cached_property
    def _mark(self) -> str | None:
        return settled_mark(self.cells, self.plain_mark or self.file_mark, self.reading)

    @cached_property
    def _gap_numbers(self) -> Floats:
        return gap_numbers(self.reading.gaps, self.file_mark or ".")

    @cached_property
    def _numbers(self) -> Floats:
        """Each row's number, before any multiplier."""
        return self.cells.numbers(self.cells.meanings.values(self._mark or "."))

    @cached_property
    def _distinct_numbers(self) -> int:
        return pl.Series(self._numbers).drop_nans().n_unique()

    @cached_property
    def _units(self) -> dict[str, int]:
        """Each unit as written, and the first row in it. Zero is the same in every unit."""
        cells, units = self.cells, self.cells.meanings.units
        counts = ~np.isin(self._numbers, (0, *self._gap_numbers)) & ~np.isnan(self._numbers)
        rows = {cells.unit: np.flatnonzero(counts & ~np.isnan(cells.values))[:1]}
        for text in units.unique().to_list():
            found = cells.rows_of((units == text).to_numpy())
            rows[text] = np.append(rows.get(text, found[:0]), found[counts[found]][:1])
        firsts = {text: int(found.min()) for text, found in rows.items() if len(found)}
        return dict(sorted(firsts.items(), key=lambda pair: pair[1]))

    @property
    def _has_units(self) -> bool:
        units = self.cells.meanings.units
        return bool(self.cells.unit or (len(units) and (units != "").any()))

    @cached_property
    def _own_unit(self) -> str:
        """The unit that the values are in: "$" for $5k and $1.2M, which are multiplied out."""
        texts = [text for text in self._units if text] if self._has_units else []
        units = [Unit.of(text) for text in texts]
        if not texts or len({unit.measure for unit in units} - {""}) > 1:
            return ""
        if stays_in_its_unit(self._units) or not any(unit.power for unit in units):
            return texts[0]
        return max(unit.measure for unit in units)

    def _level_values(self, unit: str) -> Floats:
        meanings = self.cells.meanings
        values = meanings.values(self._mark or ".")
        for text in self._units if self._has_units else ():
            if shift := _shift(text, unit):
                is_in_unit = (meanings.units == text).to_numpy()
                values[is_in_unit] = _shifted(values[is_in_unit], shift)
        return np.where(np.isnan(values), meanings.truth, values)

    def _holds_text(self) -> bool:
        cells = self.cells
        if cells.stored_as == "category":
            return True
        words = cells.count(self._is_word)
        if not words or words < (numbers := np.count_nonzero(cells.has_number)):
            return False
        distinct = np.count_nonzero(self._is_word)
        return bool(not numbers or (words > 1 and distinct >= self._distinct_numbers))

    def _type_question(self) -> InputError | None:
        """Why the column could be either numbers or categories, if it could."""
        cells, meanings, name = self.cells, self.cells.meanings, self.name
        if not len(cells.rows):
            return None
        if words := cells.count(self._is_word):
            if cells.count(has_digit := self._is_word & matching(cells.levels, r"\d")):
                return questions.about_words(name, self._first(has_digit))
            if words > 1 and words * _NUMBERS_FOR_EACH_STRAY > self._distinct_numbers:
                return questions.about_words(name, self._first(self._is_word))
        if self._has_units and not are_alike({*map(Unit.of, self._units)}):
            rows = [*self._units.values()]
            return questions.about_units(name, [self._place(row) for row in rows])
        if (mark := self.file_mark) and cells.count(other := meanings.needs(OTHER_MARK[mark])):
            is_slip = cells.count(meanings.needs(mark) | meanings.is_ambiguous)
            if not is_slip or (self._mark != mark and not cells.count(meanings.needs(mark))):
                return questions.about_other_mark(name, self._first(other))
        if cells.stored_as == "text" and matching(cells.levels, r"^\d*$").all():
            return questions.about_stored_text(name, self._first(meanings.is_number))
        return None

    def _notes(self, of_levels: Floats, strays: Indices) -> Iterator[Message]:
        cells, meanings, name = self.cells, self.cells.meanings, quoted(self.name)
        if len(strays):
            yield Text.STRAY_WORDS(
                name=name,
                count=len(strays),
                cells=listed([self._place(row) for row in strays[:SHOWN]], len(strays)),
            )
        if not cells.count(meanings.is_number):
            return
        mark = self._mark or "."
        is_respelled = meanings.has_footnote | (meanings.units != "").to_numpy()
        is_respelled |= abs(meanings.values(mark)) > abs(meanings.values(OTHER_MARK[mark]))
        is_respelled |= meanings.needs(OTHER_MARK[mark]) & bool(cells.count(meanings.needs(mark)))
        if len(rows := cells.rows_of(is_respelled & meanings.is_number)):
            yield Text.RESPELLED(
                name=name,
                count=len(rows),
                cell=self._place(rows[0]),
                value=self._of_row(of_levels, rows[0]),
            )

    def _of_row(self, of_levels: Floats, row: int) -> float:
        return float(of_levels[self.cells.codes[np.searchsorted(self.cells.rows, row)]])

    def _first(self, levels: Mask) -> Message:
        return self._place(self.cells.rows_of(levels)[0])

    def _place(self, row: int) -> Message:
        text = self.cells.text(row) or f"{self.cells.values[row]:.15g}"
        return questions.cell_on_line(text, int(self.lines[row]))


def _shift(unit: str, wanted: str) -> int:
    """The power of ten that brings a number into the `wanted` unit. A bare one is in it already."""
    return power - Unit.of(wanted).power if (power := Unit.of(unit).power) else 0


def _shifted(values: Floats, shift: int) -> Floats:
    """Rounding makes 1.1k exactly 1100."""
    return np.round(values * 10.0**shift, 6) if shift > 0 else values / 10.0**-shift
