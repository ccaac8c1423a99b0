"""Ready-made problems, each with settings that teach one thing."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from gd_visualizer.common.types import Progress
from gd_visualizer.data.generator import Recipe, generate, table_of
from gd_visualizer.data.sources import FileSource, MadeSource, Source
from gd_visualizer.data.table import NumberColumn, Table
from gd_visualizer.settings import DescentSettings, DesignSettings, Settings

_SAMPLES = Path(__file__).with_name("samples")


@dataclass(frozen=True)
class Example:
    source: Source
    lesson: str
    settings: Settings


def _uniform(progress: Progress) -> Table:
    legacy = np.random.RandomState(0)
    features = legacy.rand(100, 3)
    target = features @ [1, 2, 3] + 0.5 * legacy.randn(100)
    return table_of(features.T.copy(), target, 0.0, [1.0, 2.0, 3.0])


def _houses(progress: Progress) -> Table:
    columns = {
        "size": [2104, 1416, 852],
        "bedrooms": [5, 3, 2],
        "floors": [1, 2, 1],
        "age": [45, 40, 35],
        "price": [460, 232, 178],
    }
    made = tuple(NumberColumn(key, np.array(values, float)) for key, values in columns.items())
    return Table("Three houses", made, range(1, 4))


def _generated(name: str, recipe: Recipe) -> Source:
    return MadeSource(name, partial(generate, recipe))


def _unscaled(alpha: float, iterations: int) -> Settings:
    return Settings(descent=DescentSettings(alpha, iterations, standardize=False))


EXAMPLES = (
    Example(
        MadeSource("Three features", _uniform),
        "The curve flattens long before θ arrives: compare the learned and the exact weights.",
        _unscaled(0.01, 1000),
    ),
    Example(
        MadeSource("Three houses", _houses),
        "Sizes in the thousands force a tiny α, so the other weights barely move.",
        _unscaled(5e-7, 1000),
    ),
    Example(
        _generated("A single line", Recipe(60, 1, (2.0,), intercept=3.0, noise=0.8, seed=1)),
        "One feature and a round bowl: descent heads straight for the optimum.",
        _unscaled(0.1, 250),
    ),
    Example(
        _generated("A narrow valley", Recipe(200, 2, (4.0, -2.0), 1.0, 0.1, correlation=0.995)),
        "Two features that move together: the cost drops fast, then crawls. Try momentum.",
        Settings(descent=DescentSettings(alpha=0.9, iterations=300)),
    ),
    Example(
        _generated("A run that diverges", Recipe(200, 2, (2.0, 1.0), 5.0, correlation=0.5)),
        "α is just past the stability limit, so every step overshoots further than the last.",
        Settings(descent=DescentSettings(alpha=1.4, iterations=25)),
    ),
    Example(
        FileSource(_SAMPLES / "penguins.csv", "Palmer penguins"),
        "Real data with categories and gaps. By Horst, Hill and Gorman; Palmer Station LTER, CC0.",
        Settings(design=DesignSettings(target="body_mass_g", validation=0.2)),
    ),
    Example(
        FileSource(_SAMPLES / "longley.csv", "Longley's economy"),
        "Six series that rise together make a very narrow valley. Longley 1967, public domain.",
        Settings(design=DesignSettings(target="TOTEMP", ignore=("Obs",))),
    ),
)
