"""How a table's columns become the model's features.

A variable is what training learned about one column, and is saved with the model. Each variable
gives some terms, and each term is one column of the design matrix, with one weight. At degree 2
the variable “area” gives `area` and `area^2`, and “region” might give `region=north`.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
from msgspec import Struct

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats, Indices, Mask
from gd_visualizer.data.levels import match_levels
from gd_visualizer.data.messages import Text
from gd_visualizer.data.table import Column, NumberColumn, TextColumn

Rows = slice | Indices
# Writes the values of a variable's terms for some rows, into an array of shape (terms, rows).
Writer = Callable[[Rows, Floats], None]

GAP_LEVEL = ""
_UNSEEN = -1


class Term(NamedTuple):
    """A power of a column's number or, with a level, 1 where the column has that level."""

    column: str
    power: int = 1
    level: str | None = None

    def written(
        self, text: Callable[[str], str] = str, power: str = "{}^{}", level: str = "{}={}"
    ) -> str:
        """The term in some notation. The defaults give its name, such as `area^2`."""
        if self.level is not None:
            return level.format(text(self.column), text(self.level or "(empty)"))
        return power.format(text(self.column), self.power) if self.power > 1 else text(self.column)


class NumericVariable(Struct, frozen=True, tag="number", tag_field="kind"):
    """Gives the powers 1 to `degree` of (x − `centre`), where x is `fill` in a gap."""

    column: str
    fill: float
    low: float
    high: float
    degree: int = 1
    centre: float = 0.0
    unit: str = ""  # what the training cells were written in

    @property
    def terms(self) -> list[Term]:
        return [Term(self.column, power) for power in range(1, self.degree + 1)]

    def writer(self, column: Column) -> Writer:
        if not isinstance(column, NumberColumn):
            raise InputError(Text.NEEDS_NUMBERS(name=self.column))

        def write(rows: Rows, out: Floats) -> None:
            first = np.subtract(column.values[rows], self.centre, out=out[0])
            if column.gaps:
                np.copyto(first, self.fill - self.centre, where=np.isnan(first))
            for power in range(1, self.degree):
                np.multiply(out[power - 1], first, out=out[power])

        return write


class CategoricalVariable(Struct, frozen=True, tag="category", tag_field="kind"):
    """Gives a 0/1 term for each of `levels`. All are 0 for `baseline`. A gap is the level ""."""

    column: str
    baseline: str
    levels: tuple[str, ...]
    unit: ClassVar[None] = None

    @property
    def terms(self) -> list[Term]:
        return [Term(self.column, level=level) for level in self.levels]

    @property
    def known_levels(self) -> tuple[str, ...]:
        return (self.baseline, *self.levels)

    def writer(self, column: Column) -> Writer:
        positions, wanted = self._positions(column), np.arange(1, len(self.known_levels))[:, None]

        def write(rows: Rows, out: Floats) -> None:
            np.equal(wanted, positions[column.cells[rows]], out=out)

        return write

    def weight_in_each_row(self, column: Column, weights: Sequence[float]) -> Floats:
        """What the terms add to each prediction. Looking it up spares building the 0/1 columns."""
        by_code = np.take([0.0, *weights, 0.0], self._positions(column))  # 0 if baseline or unseen
        return np.asarray(by_code[column.cells])

    def is_unseen(self, column: Column) -> Mask:
        """For each row, whether its level was absent from the training rows."""
        return np.asarray((self._positions(column) == _UNSEEN)[column.cells])

    def _positions(self, column: Column) -> Indices:
        """For each of the column's codes, its place in `known_levels`. The gap's, −1, is last."""
        if not isinstance(column, TextColumn):
            raise InputError(Text.NEEDS_CATEGORIES(name=self.column))
        known = {level: at for at, level in enumerate(self.known_levels)}
        matches = match_levels([*column.levels, GAP_LEVEL], self.known_levels)
        return np.array([_UNSEEN if level is None else known[level] for level in matches])


Variable = NumericVariable | CategoricalVariable


def learn_variable(column: Column, rows: Rows, *, degree: int, centred: bool) -> Variable:
    if isinstance(column, TextColumn):
        tally = np.bincount(column.codes[rows] + 1)
        counts = {
            column.levels[code - 1] if code else GAP_LEVEL: int(tally[code])
            for code in np.flatnonzero(tally).tolist()
        }
        levels = sorted(counts)
        baseline = max(levels, key=counts.__getitem__)
        levels.remove(baseline)
        return CategoricalVariable(column.name, baseline, tuple(levels))

    values = column.values[rows]
    values = values[~np.isnan(values)] if column.gaps else values
    if not values.size:
        return NumericVariable(column.name, fill=0.0, low=0.0, high=0.0)
    is_whole = len(values) == len(column) - column.gaps
    low, high = column.extent if is_whole else (float(values.min()), float(values.max()))
    with np.errstate(over="ignore"):
        mean = min(max(float(values.mean()), low), high)  # exact for a constant
    if degree == 1 or (low >= 0 and high <= 1 and ((values == 0) | (values == 1)).all()):
        return NumericVariable(column.name, mean, low, high, unit=column.unit)
    return NumericVariable(
        column.name, mean, low, high, degree, mean if centred else 0.0, column.unit
    )


def numeric(variables: Iterable[Variable]) -> list[NumericVariable]:
    return [each for each in variables if isinstance(each, NumericVariable)]


def categorical(variables: Iterable[Variable]) -> list[CategoricalVariable]:
    return [each for each in variables if isinstance(each, CategoricalVariable)]


def terms_of(variables: Iterable[Variable]) -> list[Term]:
    """The columns of the design matrix, in the order of the weights."""
    return [term for variable in variables for term in variable.terms]


def names_of(terms: Iterable[Term]) -> tuple[str, ...]:
    """Distinct names, even where a file has both `x` and a column of its own called `x^2`."""
    names: dict[str, None] = {}
    for name in map(Term.written, terms):
        while name in names:
            name += "′"
        names[name] = None
    return tuple(names)


def in_raw_powers(variables: Sequence[Variable], theta: Floats) -> Floats:
    """θ with the centres multiplied out: 2(x − 3)² becomes 18 − 12x + 2x²."""
    constants = [float(theta[0])]
    weights = dict(zip(terms_of(variables), theta[1:].tolist(), strict=True))
    for variable in (each for each in numeric(variables) if each.centre):
        polynomial = [0.0, *(weights[term] for term in variable.terms)]
        for low in range(variable.degree):  # Horner's method for shifting a polynomial
            for power in range(variable.degree - 1, low - 1, -1):
                polynomial[power] -= variable.centre * polynomial[power + 1]
        constants.append(polynomial[0])
        weights.update(zip(variable.terms, polynomial[1:], strict=True))
    intercept = math.fsum(constants) if np.isfinite(constants).all() else math.nan
    return np.array([intercept, *weights.values()])
