"""Settles whether 1,234 and 1.234 hold a decimal mark or a thousands separator.

A cell such as 0,5 or 1,234.5 can be read in one way only, and is. The others follow the telling
cells of their column, else the setting, else the rest of the table, else the whole numbers
beside them, else the separator.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.data.gap_marks import is_typical_mark
from gd_visualizer.data.reading.spelling import Mask
from gd_visualizer.settings import ReadSettings

_ENOUGH_CELLS = 3
HALFWAY = 1000**0.5  # a ratio past this is nearer to a thousand than to one


@dataclass(frozen=True)
class Evidence:
    """Counts of one column's cells."""

    points: int  # can only have a decimal point
    commas: int  # can only have a decimal comma
    open_points: int  # like 1.234
    open_commas: int  # like 1,234
    looks_grouped: bool  # cells like those make better sense as thousands

    @classmethod
    def of(cls, point: Floats, comma: Floats, is_money: bool) -> "Evidence":
        by_point, by_comma = ~np.isnan(point), ~np.isnan(comma)
        masks = (
            by_point & ~by_comma,
            by_comma & ~by_point,
            abs(point) < abs(comma),
            abs(point) > abs(comma),
        )
        points, commas, open_points, open_commas = (int(mask.sum()) for mask in masks)
        is_told = points + commas > 0 or bool(open_points) == bool(open_commas)
        looks_grouped = not is_told and _looks_grouped(point, comma, is_money)
        return cls(points, commas, open_points, open_commas, looks_grouped)

    @property
    def open(self) -> int:
        return self.open_points + self.open_commas

    @property
    def mark(self) -> str | None:
        """The column's own mark. One slip among many cells like 1,234 settles nothing."""
        lead = abs(self.points - self.commas)
        if not lead or (lead < _ENOUGH_CELLS and 4 * lead < self.open):
            return None
        return "." if self.points > self.commas else ","


def is_open(point: Floats, comma: Floats) -> Mask:
    """Which cells have two readings."""
    return np.logical_or(point < comma, point > comma)


def _looks_grouped(point: Floats, comma: Floats, is_money: bool) -> bool:
    """Whether this is 620, 850, 1.050, or 120.000 €, 95.000 €."""
    as_thousands = np.maximum(abs(point), abs(comma))[is_open(point, comma)]
    ends_in_zero = as_thousands % 10 == 0
    if is_money and ends_in_zero.all():
        return True
    bare = np.unique(point[(point == comma) & is_hundreds(point)]).tolist()
    hundreds = [abs(value) for value in bare if not is_typical_mark(value)]
    if not hundreds:
        return False
    # Whatever pads 1.05 to three decimals would have padded 620 too, though not 100 beside 99.500.
    least_ratio = 3 if ends_in_zero.any() else HALFWAY
    return bool(np.median(hundreds) > least_ratio * np.median(as_thousands) / 1000)


def is_hundreds(values: Floats) -> Mask:
    """Which values are whole numbers of three digits."""
    sizes = abs(values)
    return np.asarray((sizes >= 100) & (sizes < 1000) & (sizes == np.floor(sizes)))


def are_slips(suspects: Floats, others: Floats) -> bool:
    """Whether a few cells, as read, are a thousand times off because their mark was mistyped."""
    suspects, others = abs(suspects), abs(others[np.isfinite(others) & (others != 0)])
    if len(others) < _ENOUGH_CELLS or not 0 < len(suspects) <= max(1, len(others) / 5):
        return False
    if suspects.min() > 10 * others.max():
        # Nobody types three decimals in a column that has fewer: there, it is an outlier.
        return bool((np.round(others, 2) != others).any())
    return bool(10 * suspects.max() < others.min() and (others % 1 == 0).all())


def told_mark(columns: Sequence[Evidence], reading: ReadSettings) -> str | None:
    """The table's decimal mark, if the setting or the cells tell it."""
    if reading.decimal:
        return reading.decimal
    marks = [column.mark for column in columns]
    if marks.count(".") == marks.count(",") and reading.separator:  # sheets store true numbers
        marks = ["," if found.open_points else "." for found in columns if found.looks_grouped]
    if lead := marks.count(".") - marks.count(","):
        return "." if lead > 0 else ","
    return None


def table_mark(columns: Sequence[Evidence], reading: ReadSettings) -> str | None:
    """The decimal mark of the table as a whole, or None if not even the separator tells."""
    if mark := told_mark(columns, reading):
        return mark
    has_points = any(column.open_points for column in columns)
    has_commas = any(column.open_commas for column in columns)
    # Spreadsheets separate by semicolons where the comma is the decimal mark.
    if reading.separator == ";":
        return "," if has_commas and not has_points else None
    if reading.separator == ",":
        return "." if has_points or has_commas else None
    return "." if has_points and not has_commas else None
