"""Random tables that are generated from known weights."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import MAX_DEGREE, check_cells, check_design
from gd_visualizer.common.types import Floats, Progress, no_progress
from gd_visualizer.data.messages import Text
from gd_visualizer.data.table import NumberColumn, Table, Truth
from gd_visualizer.data.terms import Term
from gd_visualizer.settings import check_seed

_OUTLIER_SPREADS = 5  # how far an outlier lands, in standard deviations of the target


@dataclass(frozen=True)
class GeneratorSettings:
    """y = intercept + weights·x + noise, for normally distributed features with mean zero.

    A curve has one feature, spread evenly from −1 to 1. Its weights are those of x, x², … for a
    polynomial, and that of sin(πx) for a sine.
    """

    rows: int = 200
    features: int = 3
    weights: tuple[float, ...] | None = None  # None draws them, so that every feature matters
    intercept: float = 4.0
    noise: float = 0.5  # standard deviation
    seed: int = 0
    correlation: float = 0.0  # between every pair of features
    scale_ratio: float = 1.0  # the last feature's spread; the first's is 1
    outliers: float = 0.0  # the fraction of rows whose target is moved far from the line
    shape: Literal["line", "sine", "polynomial"] = "line"
    degree: int = 3  # of a polynomial

    def __post_init__(self) -> None:
        if self.rows < 2 or self.features < 1:
            raise InputError(Text.TOO_SMALL())
        check_design(self.rows, self.features)
        check_cells(self.rows, self.features + 1)
        check_seed(self.seed)
        if not 1 <= self.degree <= MAX_DEGREE:
            raise InputError(Text.CURVE_DEGREE(limit=MAX_DEGREE))
        needed = {"line": self.features, "sine": 1, "polynomial": self.degree}[self.shape]
        if self.weights is not None and len(self.weights) != needed:
            text = Text.WEIGHT_COUNT if self.shape == "line" else Text.CURVE_WEIGHT_COUNT
            raise InputError(text(needed=needed, given=len(self.weights)))
        lowest = -1 / max(self.features - 1, 1)
        if not lowest <= self.correlation <= 1:
            raise InputError(Text.CORRELATION(lowest=lowest))
        if not all(abs(v) <= 1e30 for v in (*(self.weights or ()), self.intercept, self.noise)):
            raise InputError(Text.TOO_LARGE())
        if self.noise < 0:
            raise InputError(Text.NEGATIVE_NOISE())
        if not 1e-30 <= self.scale_ratio <= 1e30:
            raise InputError(Text.SCALE_RATIO())
        if not 0 <= self.outliers <= 1:
            raise InputError(Text.OUTLIERS())


def generate(settings: GeneratorSettings, progress: Progress = no_progress) -> Table:
    rows, weights = settings.rows, true_weights(settings)
    for_features, _, for_noise, for_outliers = _random_streams(settings)
    target = settings.intercept + settings.noise * for_noise.standard_normal(rows)
    if settings.shape == "line":
        features = _normal_features(settings, for_features, progress)
    else:
        features = for_features.uniform(-1, 1, (1, rows))
    for j, values in enumerate(term_values(settings, features)):
        progress(0.9 + 0.1 * j / len(weights))
        target += weights[j] * values

    thrown = for_outliers.choice(rows, round(settings.outliers * rows), replace=False)
    throws = for_outliers.uniform(0.6, 1.4, len(thrown)) * for_outliers.choice([-1, 1], len(thrown))
    target[thrown] += throws * _OUTLIER_SPREADS * (target.std() or 1.0)
    table = table_of(features, target, settings.intercept, weights[: len(features)])
    if settings.shape == "polynomial":
        powers = {Term("x", power).written(): w for power, w in enumerate(weights, 1)}
        return replace(table, truth=Truth("y", settings.intercept, powers))
    return replace(table, truth=None) if settings.shape == "sine" else table  # no weight of x


def true_weights(settings: GeneratorSettings) -> list[float]:
    if settings.weights is not None:
        return list(settings.weights)
    if settings.shape == "sine":
        return [2.0]
    random, n = _random_streams(settings)[1], settings.features
    if settings.shape == "polynomial":
        # A Chebyshev polynomial makes all of its turns between −1 and 1, so each can be seen.
        series = [*random.uniform(-0.5, 0.5, settings.degree), 1.5]
        return [round(float(w), 1) for w in np.polynomial.chebyshev.cheb2poly(series)[1:]]
    scales = np.geomspace(1, settings.scale_ratio, n)
    drawn = random.uniform(0.5, 3, n) * random.choice([-1, 1], n) / scales
    return [float(f"{weight:.2g}") for weight in drawn]


def term_values(settings: GeneratorSettings, features: Floats) -> Iterable[Floats]:
    """What each true weight multiplies, for features of shape (n, rows)."""
    if settings.shape == "polynomial":
        return (features[0] ** power for power in range(1, settings.degree + 1))
    return np.sin(np.pi * features) if settings.shape == "sine" else features


def _random_streams(settings: GeneratorSettings) -> list[np.random.Generator]:
    """Features, weights, noise and outliers each have one, so changing one keeps the others."""
    return np.random.default_rng(settings.seed).spawn(4)


def _normal_features(
    settings: GeneratorSettings, random: np.random.Generator, progress: Progress
) -> Floats:
    n = settings.features
    features, scales = np.empty((n, settings.rows)), np.geomspace(1, settings.scale_ratio, n)
    for j, column in enumerate(features):
        progress(0.8 * j / n)
        random.standard_normal(out=column)
    # Stretching the features' common direction, and shrinking the rest, sets every correlation.
    own = math.sqrt(1 - settings.correlation)
    common = features.mean(axis=0) * (math.sqrt(max(1 + (n - 1) * settings.correlation, 0)) - own)
    for j, column in enumerate(features):
        progress(0.8 + 0.1 * j / n)
        column[:] = (own * column + common) * scales[j]
    return features


def table_of(features: Floats, target: Floats, intercept: float, weights: list[float]) -> Table:
    """A table from features of shape (n, rows), that remembers its true parameters."""
    names = [f"x{j + 1}" for j in range(len(features))] if len(features) > 1 else ["x"]
    columns = (*map(NumberColumn, names, features), NumberColumn("y", target))
    truth = Truth("y", intercept, dict(zip(names, weights, strict=True)))
    return Table("Generated", columns, range(1, len(target) + 1), truth=truth)
