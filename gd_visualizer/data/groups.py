"""Rows about the same subject, such as replicates, which must stay on one side of a split."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.types import Indices
from gd_visualizer.data.table import Column, NumberColumn

_LARGEST_SHARE = 0.2  # of the rows, for a group that several columns make together


@dataclass(frozen=True, eq=False)
class Groups:
    labels: Indices  # each row's group, from 0, with none skipped
    columns: tuple[str, ...]  # whose equal values share a group

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels)


def group_rows(columns: Sequence[Column], rows: Indices) -> Groups | None:
    """The groups among `rows`; None if no column has both a repeated value and two values.

    The column with the most values comes first. The others join in unless the groups would get
    too large to split, as when every operator has measured every specimen.
    """
    each = [Groups(_labels(column, rows), (column.name,)) for column in columns]
    repeating = [groups for groups in each if 1 < len(groups.sizes) < len(rows)]
    if not repeating:
        return None
    groups, *others = sorted(repeating, key=lambda groups: -len(groups.sizes))
    for other in others:
        joined = _joined(groups, other)
        if joined.sizes.max() <= max(_LARGEST_SHARE * len(rows), groups.sizes.max()):
            groups = joined
    return groups


def _labels(column: Column, rows: Indices) -> Indices:
    """Nothing says that two gaps are the same subject, so each is a group of its own."""
    cells = column.values if isinstance(column, NumberColumn) else column.codes
    values = np.where(column.is_gap()[rows], np.nan, cells[rows])
    # Numbered by first appearance, so that a split does not depend on how the column was read.
    _, first, labels = np.unique(values, return_index=True, return_inverse=True, equal_nan=False)
    order = np.where(np.isnan(values), np.arange(len(rows)), first[labels])
    return np.unique(order, return_inverse=True)[1]


def _joined(one: Groups, other: Groups) -> Groups:
    """The smallest groups that split no group of either."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    offset = len(one.sizes)
    nodes = offset + len(other.sizes)
    links = coo_array((np.ones(len(one.labels)), (one.labels, offset + other.labels)), (nodes,) * 2)
    _, components = connected_components(links, directed=False)
    return Groups(components[one.labels], one.columns + other.columns)
