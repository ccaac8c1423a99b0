"""Where a sheet's cells are, found before calamine loads it.

calamine fills the whole rectangle, so one stray cell far away would take gigabytes.
"""

import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from gd_visualizer.common import limits
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import listed
from gd_visualizer.common.types import Progress
from gd_visualizer.data.reading.formats.refusals import damaged
from gd_visualizer.data.reading.messages import Text

Place = tuple[int, int]  # a row and a column, from 0

_HARMLESS_CELLS = 2_000_000
_STATED_CORNER = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+\d+)"')
_BINARY_CORNER = re.compile(rb"\x94\x01\x10.{4}(.{4}).{4}(.{4})", re.DOTALL)  # BrtWsDim, in .xlsb
_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]+\d+)"[^>/]*>')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


class SheetExtents:
    def __init__(self, path: Path, progress: Progress) -> None:
        self._path, self._progress = path, progress
        self.size, self.is_zip = path.stat().st_size, zipfile.is_zipfile(path)
        self._members: dict[str, str] = {}
        self._merged: dict[str, list[tuple[Place, Place]]] = {}
        self.is_opendocument = False
        if not self.is_zip:
            return
        try:
            with zipfile.ZipFile(path) as archive:
                self.is_opendocument = "content.xml" in archive.namelist()
                if self.is_opendocument:  # calamine loads all of its sheets at once
                    self._scan_opendocument(archive)
                elif "xl/workbook.xml" in archive.namelist():
                    self._members = _sheet_members(archive)
                else:
                    _check_binary_sheets(archive)
        except (ElementTree.ParseError, KeyError):
            raise damaged() from None

    def merged(self, sheet: str) -> list[tuple[Place, Place]]:
        """For OpenDocument, whose merged cells calamine does not report."""
        return self._merged.get(sheet, [])

    def check(self, sheet: str) -> None:
        if sheet not in self._members:
            return
        with zipfile.ZipFile(self._path) as archive, archive.open(self._members[sheet]) as file:
            size = archive.getinfo(self._members[sheet]).file_size
            stated = _STATED_CORNER.search(file.read(4096))
            # Formatting alone can stretch the stated extent, so then find the cells themselves.
            if not stated or _is_sparse(xl_cell_to_rowcol(stated[1].decode()), size):
                file.seek(0)
                check_extent(self._filled_cells(file), size)

    def _filled_cells(self, file: IO[bytes]) -> Iterator[Place]:
        overlap = b""
        while chunk := file.read(2**20):
            self._progress(0.0)
            if cells := _FILLED_CELL.findall(overlap + chunk):
                rightmost = max(cells, key=lambda cell: (len(c := cell.rstrip(b"0123456789")), c))
                yield from (xl_cell_to_rowcol(cell.decode()) for cell in (cells[-1], rightmost))
            overlap = chunk[-256:]

    def _scan_opendocument(self, archive: zipfile.ZipFile) -> None:
        row, places, merged = 0, list[Place](), list[tuple[Place, Place]]()
        with archive.open("content.xml") as file:
            for _, element in ElementTree.iterparse(file):
                if element.tag == f"{_TABLE}table-row":
                    self._progress(0.0)
                    height, column = int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
                    last = None
                    for cell in element:
                        if span := int(cell.get(f"{_TABLE}number-rows-spanned", 1)) - 1:
                            merged.append(((row, column), (row + span, column)))
                        column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                        last = column - 1 if len(cell) else last
                    row += height
                    places += [] if last is None else [(row - 1, last)]
                    element.clear()
                elif element.tag == f"{_TABLE}table":
                    check_extent(places, archive.getinfo("content.xml").file_size)
                    self._merged[element.get(f"{_TABLE}name", "")] = merged
                    row, places, merged = 0, [], []


def check_extent(places: Iterable[Place], size: int) -> None:
    """Refuse a sheet of `size` bytes that its outermost cells stretch far beyond its content."""
    places = [(0, 0), *places]
    lowest, rightmost = max(places), max(places, key=lambda place: place[::-1])
    if _is_sparse((lowest[0], rightmost[1]), size):
        cells = [xl_rowcol_to_cell(*place) for place in dict.fromkeys((lowest, rightmost))]
        raise InputError(Text.FAR_CELL(cells=listed(cells)))
    limits.check_cells(lowest[0] + 1, rightmost[1] + 1)


def _is_sparse(corner: Place, size: int) -> bool:
    return (corner[0] + 1) * (corner[1] + 1) > max(_HARMLESS_CELLS, size)


def _sheet_members(archive: zipfile.ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    members = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        member = "xl/" + targets.get(link, "").removeprefix("/").removeprefix("xl/")
        if member in archive.namelist():
            members[sheet.get("name", "")] = member
    return members


def _check_binary_sheets(archive: zipfile.ZipFile) -> None:
    for member in archive.infolist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.bin", member.filename):
            with archive.open(member) as file:
                if stated := _BINARY_CORNER.search(file.read(4096)):
                    check_extent([struct.unpack("<II", stated[1] + stated[2])], member.file_size)
