"""Excel and OpenDocument sheets as grids."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import ZipFile

import python_calamine as calamine

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Progress
from gd_visualizer.data.messages import Unknown
from gd_visualizer.data.reading.formats import sheet_extent
from gd_visualizer.data.reading.formats.frames import cells_of_objects, spelled
from gd_visualizer.data.reading.grid import MemoryGrid, Row, take_head
from gd_visualizer.data.reading.layout.head import Head, Kind
from gd_visualizer.data.reading.messages import Text
from gd_visualizer.data.table import position_of
from gd_visualizer.settings import ReadSettings

_ROWS_AT_ONCE = 1000


def workbook_grid(
    path: Path, reading: ReadSettings, progress: Progress, archive: ZipFile | None = None
) -> MemoryGrid:
    """Every kind of workbook but .xls is a zip `archive`."""

    def load(name: str) -> MemoryGrid:
        if archive and spans is None:
            sheet_extent.check_excel_sheet(archive, name, progress)
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=spans is None)
        if sheet.end and not archive:  # .xls has room for too few cells to do harm before this
            sheet_extent.check_extent([sheet.end], path.stat().st_size)
        merged = sheet.merged_cell_ranges if spans is None else spans.get(name, [])
        return _sheet_grid(sheet, merged, replace(reading, sheet=name), progress)

    try:
        spans = None
        if archive and "content.xml" in archive.namelist():
            spans = sheet_extent.scan_opendocument(archive, progress)
        # Given a file and not its name, calamine goes by the content rather than by the ending.
        with path.open("rb") as file, calamine.load_workbook(file) as workbook:
            return _chosen_sheet(workbook.sheets_metadata, reading.sheet, load)
    except BaseException as error:
        is_panic = type(error).__name__ == "PanicException"  # its class cannot be imported
        if is_panic or isinstance(error, calamine.CalamineError | ParseError | KeyError):
            raise InputError(Text.DAMAGED_WORKBOOK()) from None
        raise


def _chosen_sheet(
    sheets: list[calamine.SheetMetadata], key: str | None, load: Callable[[str], MemoryGrid]
) -> MemoryGrid:
    """The sheet asked for; else the first visible table of numbers; else the longest."""
    names = [sheet.name for sheet in sheets if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    if key is not None:
        sheets = [sheets[position_of(key, [sheet.name for sheet in sheets], Unknown.SHEET)]]
    best: MemoryGrid | None = None
    for sheet in (sheet for sheet in sheets if sheet.name in names):
        head = Head((grid := load(sheet.name)).head)
        has_figures = (head.kinds == Kind.NUMBER).any(axis=1) & (head.filled.sum(axis=1) > 1)
        is_table = has_figures.sum() > max(1, len(has_figures) / 3)
        if is_table and sheet.visible == calamine.SheetVisibleEnum.Visible:
            best = grid
            break
        best = grid if len(grid.head) > (len(best.head) if best else 0) else best
    if best is None:
        raise InputError(Text.EMPTY_SHEET())
    best.sheets = tuple(names)
    best.notes = (Text.SHEET(name=best.reading.sheet),) * (best.reading.sheet != names[0])
    return best


def _sheet_grid(
    sheet: calamine.CalamineSheet,
    merged: sheet_extent.Merged,
    reading: ReadSettings,
    progress: Progress,
) -> MemoryGrid:
    rows, first_column = list[list[Any]](), sheet.start[1] if sheet.start else 0
    source = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    while batch := list(islice(source, _ROWS_AT_ONCE)):
        progress(0.8 * len(rows) / (sheet.total_height + 1))
        rows += batch
    for (top, left), (bottom, _) in merged:  # a cell that spans rows belongs to each of them
        for row in rows[top + 1 : bottom + 1] if 0 <= left - first_column < sheet.width else ():
            row[left - first_column] = rows[top][left - first_column]
    columns = []
    for column in zip(*rows, strict=True):
        progress(0.8)
        is_plain = {*map(type, column)} <= {float, int, str, type(None)}
        columns.append(cells_of_objects(column if is_plain else [*map(_plain, column)]))
    grid = MemoryGrid(columns, reading)
    texts = (
        Row(line, [spelled(_plain(c)).strip() for c in row]) for line, row in enumerate(rows, 1)
    )
    grid.head, grid.first_column = take_head(texts, reading.header_row), first_column
    return grid


def _plain(cell: Any) -> Any:
    if isinstance(cell, timedelta):
        return cell.total_seconds()
    return "#N/A" if isinstance(cell, calamine.CellError) else cell  # every error is a gap
