"""How raw columns become features. Learned from the training rows, and saved with the model."""

import math
from collections.abc import Callable, Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats, Indices
from gd_visualizer.data.levels import match_levels
from gd_visualizer.data.messages import Text
from gd_visualizer.data.table import Column, NumberColumn, TextColumn

Rows = slice | Indices
# Writes a column's features for some rows into an array of shape (features, rows).
Writer = Callable[[Rows, Floats], None]

GAP_LEVEL = ""
_BASELINE, _UNSEEN = -1, -2  # as indices, these find the end of a list of weights


class NumberFeature(Struct, frozen=True, tag="number", tag_field="kind"):
    """Powers 1 to `degree` of the column less `centre`, with `fill` in its gaps."""

    column: str
    fill: float
    low: float
    high: float
    degree: int = 1
    centre: float = 0.0
    unit: str = ""  # what the training cells were written in

    @property
    def width(self) -> int:
        return self.degree

    @property
    def names(self) -> list[str]:
        return [self.column, *(f"{self.column}^{power}" for power in range(2, self.degree + 1))]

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

    def contribution(self, column: Column, weights: Floats) -> Floats:
        """What the column adds to each row's prediction."""
        x = np.empty((1, len(column)))
        replace(self, degree=1).writer(column)(slice(None), x)
        total: Floats = x[0] * weights[-1]
        for weight in weights[-2::-1]:  # Horner's rule
            total += weight
            total *= x[0]
        return total

    def is_unseen(self, column: Column) -> NDArray[np.bool_]:
        return np.zeros(len(column), bool)

    def uncentred(self, weights: Floats) -> list[float]:
        """The same polynomial in powers 0 to `degree` of the column itself."""
        terms = [0.0, *map(float, weights)]
        for low in range(self.degree if self.centre else 0):  # Horner's shift
            for power in range(self.degree - 1, low - 1, -1):
                terms[power] -= self.centre * terms[power + 1]
        return terms


class CategoryFeature(Struct, frozen=True, tag="category", tag_field="kind"):
    """A 0/1 feature for each of `levels`; all are 0 for `baseline`. A gap is the level ""."""

    column: str
    baseline: str
    levels: tuple[str, ...]

    @property
    def width(self) -> int:
        return len(self.levels)

    @property
    def names(self) -> list[str]:
        return [f"{self.column}={level or '(empty)'}" for level in self.levels]

    @property
    def known_levels(self) -> tuple[str, ...]:
        return (self.baseline, *self.levels)

    def contribution(self, column: Column, weights: Floats) -> Floats:
        """What the column adds to each row's prediction: NaN for an unseen level."""
        text = self._as_text(column)
        return np.asarray(np.append(weights, (np.nan, 0.0))[self._positions(text)][text.codes])

    def writer(self, column: Column) -> Writer:
        text = self._as_text(column)
        positions = self._positions(text)

        def write(rows: Rows, out: Floats) -> None:
            np.equal(np.arange(len(self.levels))[:, None], positions[text.codes[rows]], out=out)

        return write

    def is_unseen(self, column: Column) -> NDArray[np.bool_]:
        """For each row, whether its level was absent from the training rows."""
        text = self._as_text(column)
        return np.asarray((self._positions(text) == _UNSEEN)[text.codes])

    def uncentred(self, weights: Floats) -> list[float]:
        return [0.0, *map(float, weights)]

    def _as_text(self, column: Column) -> TextColumn:
        if not isinstance(column, TextColumn):
            raise InputError(Text.NEEDS_CATEGORIES(name=self.column))
        return column

    def _positions(self, column: TextColumn) -> Indices:
        """Indexed by a cell's code. The gap code, −1, finds the last entry."""
        known = {self.baseline: _BASELINE} | {level: at for at, level in enumerate(self.levels)}
        matches = match_levels([*column.levels, GAP_LEVEL], self.known_levels)
        return np.array([_UNSEEN if level is None else known[level] for level in matches])


Feature = NumberFeature | CategoryFeature


def learn_feature(column: Column, rows: Rows, *, degree: int, centred: bool) -> Feature:
    if isinstance(column, TextColumn):
        tally = np.bincount(column.codes[rows] + 1)
        counts = {
            column.levels[code - 1] if code else GAP_LEVEL: int(tally[code])
            for code in np.flatnonzero(tally).tolist()
        }
        levels = sorted(counts)
        baseline = max(levels, key=counts.__getitem__)
        levels.remove(baseline)
        return CategoryFeature(column.name, baseline, tuple(levels))

    values = column.values[rows]
    values = values[~np.isnan(values)] if column.gaps else values
    if not values.size:
        return NumberFeature(column.name, fill=0.0, low=0.0, high=0.0)
    is_whole = len(values) == len(column) - column.gaps
    low, high = column.extent if is_whole else (float(values.min()), float(values.max()))
    with np.errstate(over="ignore"):
        mean = min(max(float(values.mean()), low), high)  # exact for a constant
    if degree == 1 or (low >= 0 and high <= 1 and ((values == 0) | (values == 1)).all()):
        return NumberFeature(column.name, mean, low, high, unit=column.unit)
    centre = mean if centred else 0.0
    return NumberFeature(column.name, mean, low, high, degree, centre, column.unit)


def feature_names(features: Iterable[Feature]) -> tuple[str, ...]:
    """Distinct names, even where a file has both `x` and a column of its own called `x^2`."""
    names: dict[str, None] = {}
    for feature in features:
        for name in feature.names:
            while name in names:
                name += "′"
            names[name] = None
    return tuple(names)


def split_weights(features: Iterable[Feature], weights: Floats) -> list[tuple[Feature, Floats]]:
    parts, start = [], 0
    for feature in features:
        parts.append((feature, weights[start : (start := start + feature.width)]))
    return parts


def in_raw_powers(features: Iterable[Feature], theta: Floats) -> Floats:
    """θ for the encoded features, rewritten for plain powers of the raw columns."""
    constants, weights = [float(theta[0])], []
    for feature, part in split_weights(features, theta[1:]):
        constant, *terms = feature.uncentred(part)
        constants.append(constant)
        weights += terms
    intercept = math.fsum(constants) if np.isfinite(constants).all() else math.nan
    return np.array([intercept, *weights])
