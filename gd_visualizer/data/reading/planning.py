"""Decides from the first rows how each column is best gathered."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats
from gd_visualizer.data.reading.decimal_mark import Evidence, is_hundreds, table_mark, told_mark
from gd_visualizer.data.reading.gathering import Plain
from gd_visualizer.data.reading.grid import Numeric
from gd_visualizer.data.reading.layout import Layout
from gd_visualizer.data.reading.naming import distinct_names
from gd_visualizer.data.reading.sample import Kind, Sample
from gd_visualizer.data.reading.spelling import CURRENCY
from gd_visualizer.data.table import position_of
from gd_visualizer.settings import ReadSettings


@dataclass
class Plan:
    columns: list[Plain]
    mark: str | None  # the table's decimal mark, if the first rows tell it
    gaps: dict[int, str]  # a gap mark seen in each column that has one
    assumed: list[int]  # columns of cells like 1.234, whose mark only the separator suggests
    is_told: bool  # the setting or the cells tell the mark
    numbers: set[int]  # the columns that were chosen as numbers

    def reconsider(self, values: Mapping[int, Floats]) -> bool:
        """Take back an assumed mark if later rows may hold 620 beside 1.050, and say so."""
        if not any(_has_many_hundreds(values[at]) for at in self.assumed if at in values):
            return False
        for at in self.assumed:
            self.columns[at] = Plain.WHOLE
        self.mark, self.assumed = None, []
        return True

    @property
    def numeric(self) -> Numeric:
        plain = Plain(self.mark or ".")
        chosen = (at for at, found in enumerate(self.columns) if found is plain)
        return Numeric(plain.value, {at: self.gaps.get(at, "") for at in chosen})


def make_plan(sample: Sample, layout: Layout, reading: ReadSettings) -> Plan:
    """A wrong guess at a column's type costs a second pass, never a wrong table."""
    width = len(layout.names)
    is_body = sample.lines >= layout.first_line
    kinds, point, comma, is_money = (
        cells[is_body].T[:width]
        for cells in (sample.kinds, sample.point, sample.comma, sample.matching(CURRENCY))
    )
    numbers = ((kinds == Kind.NUMBER) | (kinds == Kind.MEASURE)).sum(axis=1)
    others = (kinds >= Kind.WORD).sum(axis=1) - numbers
    evidence = {
        at: Evidence.of(point[at], comma[at], is_money[at].any())
        for at in range(len(kinds))
        if numbers[at] >= others[at]
    }
    mark = table_mark(list(evidence.values()), reading)
    columns = [Plain.NONE] * width
    for at, found in evidence.items():
        # A column with both 1.234 and 1,234 keeps its spelling, as one of them may be a slip.
        own_mark = found.mark or (
            mark if bool(found.open_points) != bool(found.open_commas) else None
        )
        columns[at] = Plain(own_mark) if own_mark else Plain.WHOLE

    # Which nameless columns are empty, and so which position is which, is only known at the end.
    shown = [at for at in range(len(kinds)) if layout.names[at] or kinds[at].any()]
    names, _ = distinct_names([layout.names[at] for at in shown])
    for key in reading.categories:
        with suppress(InputError):
            columns[shown[position_of(key, names)]] = Plain.NONE
    chosen = set()
    for key in reading.numbers:
        with suppress(InputError):
            chosen.add(shown[position_of(key, names)])
    marked = np.argwhere((sample.kinds == Kind.GAP) & is_body[:, None]).tolist()
    gaps = {at: sample.rows[row].cells[at] for row, at in marked}
    is_told = bool(told_mark(list(evidence.values()), reading))
    is_assumed = reading.separator and mark and not is_told
    assumed = [
        at
        for at, found in evidence.items()
        if is_assumed and found.open and columns[at] is not Plain.NONE
    ]
    return Plan(columns, mark, gaps, assumed, is_told, chosen)


def _has_many_hundreds(values: Floats) -> bool:
    """Of numbers with three true decimals, only one in a thousand is whole."""
    return bool(is_hundreds(values).sum() > 0.01 * (abs(values) >= 100).sum())
