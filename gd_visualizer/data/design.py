"""The design matrix: a table's rows as features, built a block at a time and never held whole."""

from collections.abc import Sequence

import numpy as np

from gd_visualizer.common.types import Floats, Indices
from gd_visualizer.data.table import Table
from gd_visualizer.data.terms import Feature, Rows, feature_names


class Encoder:
    """Applies learned features to any table that has their columns."""

    def __init__(self, table: Table, features: Sequence[Feature]) -> None:
        columns = {column.name: column for column in table.columns}
        self.names = feature_names(features)
        self._writers = [(f.writer(columns[f.column]), f.width) for f in features]

    def encode(self, rows: Rows, count: int) -> Floats:
        """The `count` rows that `rows` picks, with the shape (count, features)."""
        block = np.empty((len(self.names), count))
        start = 0
        with np.errstate(over="ignore"):
            for write, width in self._writers:
                write(rows, block[start : (start := start + width)])
        return block.T


class Design:
    """Some of a table's rows as features and target."""

    def __init__(self, encoder: Encoder, target: Floats, table_rows: Indices | None) -> None:
        self._encoder = encoder
        self._target = target
        self._table_rows = table_rows  # None for all of them, which can then be sliced

    @property
    def rows(self) -> int:
        return len(self._target if self._table_rows is None else self._table_rows)

    @property
    def names(self) -> tuple[str, ...]:
        return self._encoder.names

    def in_table(self, rows: Rows) -> Rows:
        return rows if self._table_rows is None else self._table_rows[rows]

    def block(self, rows: Rows) -> tuple[Floats, Floats]:
        picked = self.in_table(rows)
        target = self._target[picked]
        return self._encoder.encode(picked, len(target)), target
