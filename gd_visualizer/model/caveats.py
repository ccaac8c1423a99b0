"""What stands between a row and a sound prediction, in words: for one row, and for a table."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import SHOWN, count, joined, listing, number, quoted
from gd_visualizer.data.encoding import CategoryFeature, Feature, NumberFeature
from gd_visualizer.data.table import Column, NumberColumn

if TYPE_CHECKING:
    from gd_visualizer.data.cells import Cells

Mask = NDArray[np.bool_]
_MOST_REMARKS = 5


class Caveats:
    def __init__(
        self,
        features: Sequence[Feature],
        cells: "Cells",
        typed: Mapping[str, Column],
        values: Floats,
    ) -> None:
        self._cells, self._values = cells, values
        self._numbers: list[tuple[NumberFeature, NumberColumn]] = []
        self._unseen: dict[str, Mask] = {}
        for feature in features:
            column = typed[feature.column]
            if isinstance(feature, CategoryFeature):
                if (rows := feature.is_unseen(column)).any():
                    self._unseen[feature.column] = rows
            elif isinstance(column, NumberColumn):
                self._numbers.append((feature, column))

    @cached_property
    def is_outside(self) -> Mask:
        rows = np.zeros(len(self._values), bool)
        for feature, column in self._overshooting:
            rows |= (column.values < feature.low) | (column.values > feature.high)
        return rows

    @cached_property
    def _overshooting(self) -> list[tuple[NumberFeature, NumberColumn]]:
        return [(f, c) for f, c in self._numbers if c.extent[0] < f.low or c.extent[1] > f.high]

    def notes(self) -> Iterator[str]:
        overflows = np.isnan(self._values)
        for name, is_unseen in self._unseen.items():
            overflows &= ~is_unseen
            rows = np.flatnonzero(is_unseen)
            examples = list(dict.fromkeys(self._spelled(name, row) for row in rows[:1000]))
            which = joined(examples) if len(examples) <= SHOWN else f"{examples[0]} and others"
            yield (
                f"No prediction for {count(len(rows), 'row')}: training never saw {which} "
                f"in {quoted(name)}."
            )
        if overflows.any():
            yield f"No prediction for {count(int(overflows.sum()), 'row')}: the result overflows."
        for _, column in self._numbers:
            yield from column.notes
        if filled := [f"{c.gaps:,} in {quoted(c.name)}" for _, c in self._numbers if c.gaps]:
            yield f"Filled gaps with the training mean: {joined(filled, most=12)}."
        if outside := int(self.is_outside.sum()):
            names = listing([column.name for _, column in self._overshooting])
            yield (
                f"The model extrapolates in {count(outside, 'row')}, "
                f"outside the training range of {names}."
            )

    def remarks(self, row: int) -> Iterator[str]:
        unseen = [name for name, rows in self._unseen.items() if rows[row]]
        for name in unseen[:_MOST_REMARKS]:
            yield f"Training never saw {self._spelled(name, row)} in {quoted(name)}."
        if not unseen and math.isnan(self._values[row]):
            yield "The result overflows."
        outside = [f for f, c in self._numbers if c.values[row] < f.low or c.values[row] > f.high]
        for feature in outside[:_MOST_REMARKS]:
            yield f"{quoted(feature.column)} is outside the training range, {span(feature)}."
        filled = [f for f, c in self._numbers if math.isnan(c.values[row])]
        if len(filled) == 1:
            name, mean = filled[0].column, number(filled[0].fill)
            what = self._spelled(name, row)
            yield f"{quoted(name)} has {what}, so its training mean, {mean}, is used."
        elif filled:
            yield f"The training means stand in for {listing([f.column for f in filled], 2)}."

    def _spelled(self, name: str, row: int) -> str:
        return quoted(text) if (text := self._cells.text(name, row)) else "a gap"


def span(feature: NumberFeature) -> str:
    return " to ".join(number(end, 7, grouped=False) for end in (feature.low, feature.high))
