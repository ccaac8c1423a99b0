"""Brings a column of new numbers into the unit that training had, or says why it cannot."""

import unicodedata
from dataclasses import replace

import numpy as np
import polars as pl

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Indices
from gd_visualizer.common.wording import quoted
from gd_visualizer.data.cells import Cells
from gd_visualizer.data.encoding import NumberFeature
from gd_visualizer.data.reading.columns import unit_remark
from gd_visualizer.data.reading.decimal_mark import HALFWAY, is_open
from gd_visualizer.data.reading.scales import split_unit
from gd_visualizer.data.reading.spelling import interpret, matching
from gd_visualizer.data.table import NumberColumn

_GLANCE = 100  # cells
_SAME_UNITS = {
    **dict.fromkeys(["US$", "USD"], "$"),
    **dict.fromkeys(["元", "CNY", "RMB", "JPY"], "¥"),
    **dict.fromkeys(["平米", "平方米"], "m2"),
    **{"EUR": "€", "GBP": "£", "INR": "₹", "lbs": "lb", "公斤": "kg", "米": "m"},
}


def conformed(column: NumberColumn, feature: NumberFeature, cells: Cells) -> NumberColumn:
    """`column` was read with no regard to training, so “500K” alone is still 500."""
    if not np.fmax(*np.abs(column.extent)) > 0:  # gaps and zeros are the same in every unit
        return replace(column, unit=feature.unit or column.unit)
    if column.unit != feature.unit or column.is_abbreviated:
        column = _in_training_unit(column, feature, cells)
    if cells.is_mark_guessed:
        _refuse_other_mark(column, feature, cells)
    return column


def _in_training_unit(column: NumberColumn, feature: NumberFeature, cells: Cells) -> NumberColumn:
    (measure, power), (own_measure, own_power) = split_unit(column.unit), split_unit(feature.unit)
    sizes = abs(column.values)
    row = int((sizes > 0).argmax())
    typical, top = np.median(sizes[sizes > 0]), max(abs(feature.low), abs(feature.high))

    def refusal(remedy: str) -> InputError:
        unit = f", written in {quoted(feature.unit)}" if feature.unit else ""
        return InputError(
            f"Column {quoted(column.name)} has {_place(column, cells, row)}, but training had "
            f"{feature.low:.7g} to {feature.high:.7g}{unit}. {remedy}"
        )

    if measure and _plain(measure) != _plain(own_measure):
        # With no sign in training, 12% could be 0.12 or 12.
        could_be_points = measure == "%" and top > 1 and 100 * typical <= 10 * top
        if own_measure or (measure == "%" and own_power):
            raise refusal("Units are not converted, so write it in the training unit.")
        if could_be_points:
            raise refusal("Leave off the % sign, and write it on the same scale.")

    has_suffix = bool(power) or column.is_abbreviated
    shift = power - own_power if has_suffix else 0
    is_bare = not has_suffix and (own_power > 0 or (own_measure == "%" and not measure))
    if has_suffix and own_measure == "%":
        raise refusal("Write it as a percentage.")
    if own_power and column.is_abbreviated and len(bare := _bare_rows(column, cells)):
        row = int(bare[0])
        raise refusal(f"Write it with {quoted(feature.unit)} too.")
    if has_suffix and not own_power and typical * 10.0**shift > HALFWAY * top:
        raise refusal("Write it with no suffix, on the same scale.")
    if is_bare and typical > (HALFWAY * top if own_power else max(1, 3 * top)):
        raise refusal(f"Write it with {quoted(feature.unit)} too.")

    values, notes = column.values, column.notes
    if shift:  # rounding makes 1.1K exactly 1100
        values = np.round(values * 10.0**shift, 6) if shift > 0 else values / 10.0**-shift
        notes = tuple(note for note in notes if unit_remark(column.unit) not in note)
    if shift or is_bare:
        unit = f"“{feature.unit}”" if own_power else "full" if shift else "fractions"
        notes += (
            f"In column {quoted(column.name)}, numbers were taken in {unit}, as in training: "
            f"{_place(column, cells, row)} is {values[row]:.15g}.",
        )
    return replace(column, values=values, notes=notes, unit=feature.unit or measure)


def _refuse_other_mark(column: NumberColumn, feature: NumberFeature, cells: Cells) -> None:
    """A few cells like 1.234, all a thousand times off, more likely have the other mark."""
    low, high = column.extent
    top, mean = max(abs(feature.low), abs(feature.high)), abs(feature.fill)
    is_off = HALFWAY * max(-low, high) < mean or max(low, -high) > max(HALFWAY * mean, top)
    written = cells.columns[column.name]
    if not is_off or written.dtype != pl.String:
        return
    rows = np.flatnonzero(~column.is_gap())[:_GLANCE]
    meanings = interpret(written.gather(rows).str.strip_chars())
    if len(rows := rows[is_open(meanings.point, meanings.comma)]):
        raise InputError(
            f"{_place(column, cells, rows[0])} of column {quoted(column.name)} could have decimals "
            f"or thousands, and training had {feature.low:.7g} to {feature.high:.7g}. "
            "Set the decimal mark (--decimal) to “.” or “,”."
        )


def _bare_rows(column: NumberColumn, cells: Cells) -> Indices:
    written = cells.columns[column.name]
    if written.dtype != pl.String:
        return np.empty(0, np.int64)
    return np.flatnonzero(matching(written.fill_null(""), r"\d\s*$") & (abs(column.values) > 0))


def _place(column: NumberColumn, cells: Cells, row: int) -> str:
    return f"{quoted(cells.text(column.name, row))} on {cells.line_word} {cells.lines[row]:,}"


def _plain(unit: str) -> str:
    unit = unicodedata.normalize("NFKC", unit)
    return _SAME_UNITS.get(unit, unit)
