"""Excel and OpenDocument sheets as grids."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

import polars as pl

from gd_visualizer.common import limits
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Progress
from gd_visualizer.data.reading.archives import choose_part
from gd_visualizer.data.reading.grid import FrameGrid
from gd_visualizer.data.reading.sample import Kind, Sample
from gd_visualizer.data.reading.spelling import as_text
from gd_visualizer.settings import ReadSettings

if TYPE_CHECKING:
    from fastexcel import DType, ExcelReader

_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]+)(\d+)"[^>/]*>')
_MIDNIGHT_OR_NO_DAY = r"^(\d{4}-\d\d-\d\d) 00:00:00$|^1899-12-3[01] (\d\d:.*)$"


class _Sheet(NamedTuple):
    """Not fastexcel's own sheet, which would keep a second copy of every cell in memory."""

    name: str
    cells: pl.DataFrame  # from row 1 on
    first_column: int
    is_visible: bool


def workbook_grid(path: Path, reading: ReadSettings, progress: Progress) -> FrameGrid:
    import fastexcel

    if zipfile.is_zipfile(path):
        _check_extents(path, progress)
    try:
        # Given bytes, it goes by the content rather than by the file's ending.
        workbook = fastexcel.read_excel(path.read_bytes())
        name, text, first_column, _ = _choose_sheet(workbook, reading, progress)
        cells = _exact_cells(workbook, name, text, reading, progress)
    except BaseException as error:
        # A panic in its Rust code has no class that can be imported.
        if isinstance(error, fastexcel.FastExcelError) or type(error).__name__ == "PanicException":
            raise InputError(
                "The workbook is damaged, cut short or locked with a password. "
                "Open it in a spreadsheet program and save it again, with no password."
            ) from None
        raise
    grid = FrameGrid(cells, replace(reading, sheet=name))
    grid.sheets = tuple(workbook.sheet_names)
    grid.first_column = first_column
    if name != grid.sheets[0]:
        grid.notes = (f"Read the sheet “{name}”. For another, set the sheet (--sheet).",)
    return grid


def _choose_sheet(workbook: "ExcelReader", reading: ReadSettings, progress: Progress) -> _Sheet:
    """The sheet asked for; else the first visible table of numbers; else the first with text."""
    if (name := choose_part(reading.sheet, workbook.sheet_names, "sheet")) is not None:
        sheet = _load(workbook, name, "string")
        if sheet.cells.is_empty():
            raise InputError(f"The sheet “{name}” is empty. Choose another sheet (--sheet).")
        return sheet
    fallback = None
    for name in workbook.sheet_names:
        progress(0.0)
        sheet = _load(workbook, name, "string")
        if sheet.cells.is_empty():
            continue
        sample = Sample(FrameGrid(sheet.cells, reading).head)
        rows = (sample.kinds == Kind.NUMBER).any(axis=1) & (sample.filled.sum(axis=1) > 1)
        if sheet.is_visible and rows.sum() > 1 and 3 * rows.sum() > len(rows):
            return sheet
        if fallback is None or sheet.cells.height > fallback.cells.height:
            fallback = sheet
    if fallback is None:
        raise InputError("There is no data: every sheet of the workbook is empty.")
    return fallback


def _load(workbook: "ExcelReader", name: str, kind: "DType") -> _Sheet:
    sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind)
    limits.check_cells(sheet.height, sheet.width)
    first_column = min((column.absolute_index for column in sheet.selected_columns), default=0)
    return _Sheet(name, sheet.to_polars(), first_column, sheet.visible == "visible")


def _exact_cells(
    workbook: "ExcelReader",
    name: str,
    text: pl.DataFrame,
    reading: ReadSettings,
    progress: Progress,
) -> pl.DataFrame:
    """The sheet as text that loses nothing: fastexcel's own text keeps only nine decimals."""
    progress(0.0)
    numbers = _load(workbook, name, "float").cells
    # A stored 1.234 must not be taken for thousands among text with decimal commas, so it gains
    # a zero. Only cells that store a number, not text, can be loaded as booleans.
    has_commas = text.select(pl.any_horizontal(pl.all().str.contains(r"\d,\d").any())).item()
    stored = (
        _load(workbook, name, "boolean").cells if has_commas or reading.decimal == "," else None
    )
    columns = []
    for column in text.columns:
        progress(0.0)
        cell, number = pl.col(column), pl.lit(numbers[column])
        is_rounded = cell.cast(pl.Float64, strict=False) != number
        exact = pl.when(is_rounded & number.is_finite()).then(as_text(number)).otherwise(cell)
        if stored is not None:
            padded = exact.str.replace(r"^(-?[1-9]\d{0,2}\.\d{3})$", "${1}0")
            exact = pl.when(pl.lit(stored[column]).is_not_null()).then(padded).otherwise(exact)
        exact = exact.str.replace(_MIDNIGHT_OR_NO_DAY, "${1}${2}")
        columns.append(text.select(exact.alias(column)).to_series())
    return pl.DataFrame(columns)


def _check_extents(path: Path, progress: Progress) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell can take all the memory."""
    with zipfile.ZipFile(path) as archive:
        for member in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", member):
                continue
            with archive.open(member) as sheet:
                stated = _DIMENSION.search(sheet.read(4096))
                if stated and int(stated[2]) * _column_number(stated[1]) <= limits.MAX_CELLS:
                    continue
                # Formatting alone can stretch the stated extent, so find the cells themselves.
                sheet.seek(0)
                rows = columns = 0
                for cells in _filled_cells(sheet):
                    progress(0.0)
                    rows = max(rows, int(cells[-1][1]))
                    columns = max(columns, *map(_column_number, {cell[0] for cell in cells}))
                    limits.check_cells(rows, columns)


def _filled_cells(sheet: IO[bytes]) -> Iterator[list[tuple[bytes, bytes]]]:
    overlap = b""
    while chunk := sheet.read(2**20):
        if cells := _FILLED_CELL.findall(overlap + chunk):
            yield cells
        overlap = chunk[-256:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
