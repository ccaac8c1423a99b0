"""The rows that the plots show: all of a small table, a seeded sample of a large one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.types import Floats, Indices
from gd_visualizer.data.design import Design
from gd_visualizer.data.table import Table
from gd_visualizer.engine.problem import Problem

MOST_POINTS = 2000  # past this, points are slow to draw and hide each other
DENSITY_BINS = 96
_MOST_CELLS = 2_000_000  # keeps a frame's predictions to a millisecond or two
_MOST_ROWS = 100_000

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Sample:
    features: Floats
    target: Floats
    table_rows: Indices
    lines: Indices
    population: int

    @property
    def is_dense(self) -> bool:
        return len(self.target) > MOST_POINTS

    def seen_by(self, problem: Problem, columns: list[int] | None = None) -> Self:
        """These rows in the units that descent sees, and with only the `columns` that it uses."""
        features = self.features.T.copy() if columns is None else self.features.T[columns]
        features -= problem.centres[:, None]
        features /= problem.scales[:, None]
        return replace(self, features=features.T)

    @np.errstate(all="ignore")
    def predict(self, theta: Floats) -> Floats:
        # einsum stays on this thread; BLAS would set a second one spinning against the window.
        return np.asarray(np.einsum("ij,j->i", self.features, theta[1:]) + theta[0])


def draw_sample(table: Table, design: Design, most: int = _MOST_ROWS) -> Sample:
    size = min(most, max(_MOST_CELLS // len(design.names), MOST_POINTS))
    rows = np.arange(min(design.rows, size))
    if design.rows > size:
        rows = np.sort(np.random.default_rng(0).choice(design.rows, size, False, shuffle=False))
    features, target = design.block(rows)
    table_rows, lines = np.asarray(design.in_table(rows)), table.lines
    lines = (
        lines.start + lines.step * table_rows
        if isinstance(lines, range)
        else np.take(lines, table_rows)
    )
    return Sample(features, target, table_rows, np.asarray(lines, np.int64), design.rows)


def padded(low: float, high: float, share: float = 0.06) -> Span:
    margin = (high - low) * share or abs(high) * share or 1.0
    margin = max(margin, abs(high) * 1e-12)
    return low - margin, high + margin


@np.errstate(all="ignore")
def density(x: Floats, y: Floats, x_span: Span, y_span: Span) -> NDArray[np.uint8]:
    """Counts on a grid, indexed [y, x], as shades from 0 for none to 255 for the most."""
    cells = np.zeros(len(x), dtype=np.intp)
    for values, (low, high) in ((y, y_span), (x, x_span)):
        # A border of one bin catches whatever is out of range, NaN included.
        bins = (values - low) * (DENSITY_BINS / (high - low)) + 1
        cells *= DENSITY_BINS + 2
        cells += np.fmin(np.fmax(bins, 0, out=bins), DENSITY_BINS + 1, out=bins).astype(np.intp)
    counts = np.bincount(cells, minlength=(DENSITY_BINS + 2) ** 2)
    counts = counts.reshape(DENSITY_BINS + 2, -1)[1:-1, 1:-1]
    # From 70, so that a lone row stays visible.
    shades = 70 + 185 * np.log1p(counts) / np.log1p(max(counts.max(), 1))
    return np.where(counts > 0, shades, 0).astype(np.uint8)
