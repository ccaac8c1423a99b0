"""Settles whether 1,234 and 1.234 hold a decimal mark or a thousands separator.

A cell such as 0,5 or 1,234.5 can be read in one way only, and is. The others follow the telling
cells of their column, else the setting, else the rest of the table, else the separator.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.data.reading.spelling import Mask
from gd_visualizer.settings import ReadSettings

_ENOUGH_CELLS = 3


@dataclass(frozen=True)
class Evidence:
    """Counts of one column's cells."""

    points: int  # can only have a decimal point
    commas: int  # can only have a decimal comma
    open_points: int  # like 1.234
    open_commas: int  # like 1,234

    @classmethod
    def of(cls, point: Floats, comma: Floats) -> "Evidence":
        by_point, by_comma = ~np.isnan(point), ~np.isnan(comma)
        masks = (
            by_point & ~by_comma,
            by_comma & ~by_point,
            abs(point) < abs(comma),
            abs(point) > abs(comma),
        )
        return cls(*(int(mask.sum()) for mask in masks))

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


def table_mark(columns: Sequence[Evidence], reading: ReadSettings) -> str | None:
    """The decimal mark of the table as a whole, or None if nothing tells."""
    if reading.decimal:
        return reading.decimal
    marks = [column.mark for column in columns]
    if lead := marks.count(".") - marks.count(","):
        return "." if lead > 0 else ","
    has_points = any(column.open_points for column in columns)
    has_commas = any(column.open_commas for column in columns)
    # Spreadsheets separate by semicolons where the comma is the decimal mark.
    if reading.separator == ";":
        return "," if has_commas and not has_points else None
    if reading.separator == ",":
        return "." if has_points or has_commas else None
    return "." if has_points and not has_commas else None
