"""Excel and OpenDocument sheets as grids."""

from dataclasses import replace
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import python_calamine as calamine

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Progress
from gd_visualizer.data.messages import Unknown
from gd_visualizer.data.reading.formats.frames import cells_of_objects, spelled
from gd_visualizer.data.reading.formats.sheet_extent import SheetExtents, check_extent
from gd_visualizer.data.reading.grid import MemoryGrid, Row, take_head
from gd_visualizer.data.reading.layout.head import Head, Kind
from gd_visualizer.data.reading.messages import Text
from gd_visualizer.data.table import position_of
from gd_visualizer.settings import ReadSettings

_ROWS_AT_ONCE = 1000


def workbook_grid(path: Path, reading: ReadSettings, progress: Progress) -> MemoryGrid:
    extents = SheetExtents(path, progress)
    try:
        # Given a file and not its name, calamine goes by the content rather than by the ending.
        with path.open("rb") as file, calamine.load_workbook(file) as workbook:
            return _chosen_sheet(workbook, extents, reading, progress)
    except BaseException as error:
        # A panic in its Rust code has no class that can be imported.
        if isinstance(error, calamine.CalamineError) or type(error).__name__ == "PanicException":
            raise InputError(Text.DAMAGED_WORKBOOK()) from None
        raise


def _chosen_sheet(
    workbook: calamine.CalamineWorkbook,
    extents: SheetExtents,
    reading: ReadSettings,
    progress: Progress,
) -> MemoryGrid:
    """The sheet asked for; else the first visible table of numbers; else the longest."""
    about = {
        s.name: s for s in workbook.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet
    }
    names = [*about]
    if reading.sheet is not None:
        names = [
            workbook.sheet_names[position_of(reading.sheet, workbook.sheet_names, Unknown.SHEET)]
        ]
    best: MemoryGrid | None = None
    for name in (name for name in names if name in about):
        grid = _sheet_grid(workbook, name, extents, reading, progress)
        head = Head(grid.head)
        is_figures = (head.kinds == Kind.NUMBER).any(axis=1) & (head.filled.sum(axis=1) > 1)
        is_table = is_figures.sum() > max(1, len(is_figures) / 3)
        if is_table and about[name].visible == calamine.SheetVisibleEnum.Visible:
            best = grid
            break
        best = grid if len(grid.head) > (len(best.head) if best else 0) else best
    if best is None:
        raise InputError(Text.EMPTY_SHEET())
    best.sheets = tuple(about)
    if best.reading.sheet != best.sheets[0]:
        best.notes = (Text.SHEET(name=best.reading.sheet),)
    return best


def _sheet_grid(
    workbook: calamine.CalamineWorkbook,
    name: str,
    extents: SheetExtents,
    reading: ReadSettings,
    progress: Progress,
) -> MemoryGrid:
    extents.check(name)
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=not extents.is_opendocument)
    first_column = sheet.start[1] if sheet.start else 0
    if sheet.end and not extents.is_zip:
        check_extent([sheet.end], extents.size)
    rows: list[list[Any]] = []
    source = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    while batch := list(islice(source, _ROWS_AT_ONCE)):
        progress(0.8 * len(rows) / (sheet.total_height + 1))
        rows += batch
    merged = extents.merged(name) if extents.is_opendocument else sheet.merged_cell_ranges
    for (top, left), (bottom, _) in merged:  # a cell that spans rows belongs to each of them
        for row in rows[top + 1 : bottom + 1] if 0 <= left - first_column < sheet.width else ():
            row[left - first_column] = rows[top][left - first_column]

    columns = []
    for column in zip(*rows, strict=True):
        progress(0.8)
        is_plain = {*map(type, column)} <= {float, int, str, type(None)}
        columns.append(cells_of_objects(column if is_plain else [*map(_plain, column)]))
    grid = MemoryGrid(columns, replace(reading, sheet=name))
    texts = (Row(line, [*map(_text, row)]) for line, row in enumerate(rows, 1))
    grid.head, grid.first_column = take_head(texts, reading.header_row), first_column
    return grid


def _plain(cell: Any) -> Any:
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return "#N/A" if isinstance(cell, calamine.CellError) else cell  # every error is a gap


def _text(cell: Any) -> str:
    if isinstance(cell := _plain(cell), float):
        return str(cell).removesuffix(".0")
    return "" if cell is None else spelled(cell).strip()
