"""Points drawn, moved and deleted by hand. They apply to a copy: the user's file never changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.messages import Text
from gd_visualizer.data.table import GAP_CODE, Column, NumberColumn, Table


@dataclass(frozen=True)
class Edit:
    """A row is identified by its line in the file, which no reading setting can change."""

    line: int  # a line that the table lacks is a new row
    values: tuple[tuple[str, float], ...] | None  # by column; None deletes the row


def next_line(table: Table, edits: Sequence[Edit]) -> int:
    return max([int(table.lines[-1]), *(edit.line for edit in edits)]) + 1


def edited(table: Table, edits: Sequence[Edit]) -> Table:
    """A new row's other cells are typical of their columns: the mean, or the commonest level."""
    if not edits:
        return table
    lines = np.union1d(table.lines, [edit.line for edit in edits])
    is_kept = np.ones(len(lines), dtype=bool)
    columns = {
        column.name: _padded(column, np.isin(lines, table.lines)) for column in table.columns
    }
    for edit in edits:
        row = np.searchsorted(lines, edit.line)
        is_kept[row] = edit.values is not None
        for name, value in edit.values or ():
            if name in columns and columns[name].dtype == np.float64:
                columns[name][row] = value
    if not is_kept.any():
        raise InputError(Text.LAST_POINT())
    note = Text.EDITED(count=len({edit.line for edit in edits}))
    return replace(
        table,
        columns=tuple(_refilled(each, columns[each.name][is_kept]) for each in table.columns),
        lines=lines[is_kept],
        notes=(*table.notes, note),
    )


def _padded(column: Column, is_old: np.ndarray) -> np.ndarray:
    old = column.cells
    if isinstance(column, NumberColumn):
        typical = np.clip(np.nanmean(old), *column.extent) if column.gaps < len(old) else np.nan
        if not (np.mod(old, 1) > 0).any():  # so that a column of 0 and 1 stays one
            typical = np.round(typical)
    else:
        typical = int(np.bincount(column.codes + 1).argmax()) - 1
    cells = np.full(len(is_old), typical, dtype=old.dtype)
    cells[is_old] = old
    return cells


def _refilled(column: Column, cells: np.ndarray) -> Column:
    if isinstance(column, NumberColumn):
        return replace(column, values=cells)
    used = np.unique(cells[cells != GAP_CODE])  # a level may have lost its last row
    codes = np.where(cells == GAP_CODE, GAP_CODE, np.searchsorted(used, cells)).astype(np.int32)
    return replace(column, codes=codes, levels=[column.levels[code] for code in used.tolist()])
