"""Random tables that are generated from known weights."""

import math
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import check_cells, check_design
from gd_visualizer.common.types import Floats, Progress, no_progress
from gd_visualizer.data.messages import Text
from gd_visualizer.data.table import NumberColumn, Table, Truth
from gd_visualizer.settings import check_seed

_OUTLIER_SPREADS = 5  # how far an outlier lands, in standard deviations of the target


@dataclass(frozen=True)
class GeneratorSettings:
    """y = intercept + weights·x + noise, for normally distributed features with mean zero."""

    rows: int = 200
    features: int = 3
    weights: tuple[float, ...] | None = None  # None draws them, so that every feature matters
    intercept: float = 4.0
    noise: float = 0.5  # standard deviation
    seed: int = 0
    correlation: float = 0.0  # between every pair of features
    scale_ratio: float = 1.0  # the last feature's spread; the first's is 1
    outliers: float = 0.0  # the fraction of rows whose target is moved far from the line

    def __post_init__(self) -> None:
        if self.rows < 2 or self.features < 1:
            raise InputError(Text.TOO_SMALL())
        check_design(self.rows, self.features)
        check_cells(self.rows, self.features + 1)
        check_seed(self.seed)
        if self.weights is not None and len(self.weights) != self.features:
            raise InputError(Text.WEIGHT_COUNT(needed=self.features, given=len(self.weights)))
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
    rows, n = settings.rows, settings.features
    # Each part has its own random numbers, so that changing the noise keeps the same features.
    for_features, for_weights, for_noise, for_outliers = np.random.default_rng(settings.seed).spawn(
        4
    )
    scales = np.geomspace(1, settings.scale_ratio, n)
    if settings.weights is None:
        drawn = for_weights.uniform(0.5, 3, n) * for_weights.choice([-1, 1], n) / scales
        weights = [float(f"{weight:.2g}") for weight in drawn]
    else:
        weights = list(settings.weights)

    features = np.empty((n, rows))
    for j, column in enumerate(features):
        progress(0.8 * j / n)
        for_features.standard_normal(out=column)
    # Stretching the features' common direction, and shrinking the rest, sets every correlation.
    own = math.sqrt(1 - settings.correlation)
    common = features.mean(axis=0) * (math.sqrt(max(1 + (n - 1) * settings.correlation, 0)) - own)
    target = settings.intercept + settings.noise * for_noise.standard_normal(rows)
    for j, column in enumerate(features):
        progress(0.8 + 0.2 * j / n)
        column[:] = (own * column + common) * scales[j]
        target += weights[j] * column

    thrown = for_outliers.choice(rows, round(settings.outliers * rows), replace=False)
    throws = for_outliers.uniform(0.6, 1.4, len(thrown)) * for_outliers.choice([-1, 1], len(thrown))
    target[thrown] += throws * _OUTLIER_SPREADS * (target.std() or 1.0)
    return table_of(features, target, settings.intercept, weights)


def table_of(features: Floats, target: Floats, intercept: float, weights: list[float]) -> Table:
    """A table from features of shape (n, rows), that remembers its true parameters."""
    names = [f"x{j + 1}" for j in range(len(features))] if len(features) > 1 else ["x"]
    columns = (*map(NumberColumn, names, features), NumberColumn("y", target))
    truth = Truth("y", intercept, dict(zip(names, weights, strict=True)))
    return Table("Generated", columns, range(1, len(target) + 1), truth=truth)
