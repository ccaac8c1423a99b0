"""Opens a file as a grid. Its first bytes tell the format, as endings often lie."""

import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Progress
from gd_visualizer.data.reading.archives import (
    DAMAGED,
    check_unpacked,
    choose_part,
    gzip_size,
    text_members,
)
from gd_visualizer.data.reading.arrays import npy_grid, npz_grid
from gd_visualizer.data.reading.decoding import TextStream
from gd_visualizer.data.reading.delimited import TextGrid
from gd_visualizer.data.reading.frames import parquet_grid
from gd_visualizer.data.reading.grid import Grid
from gd_visualizer.data.reading.workbooks import workbook_grid
from gd_visualizer.settings import ReadSettings

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


@contextmanager
def explaining_failures(path: Path) -> Iterator[None]:
    """Turn what the system says about a file into a cause and a remedy."""
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"There is no file “{path}”. Check its name and folder.") from None
    except PermissionError:
        raise InputError(
            f"“{path.name}” is locked, or you lack permission to read it. "
            "Close it in other programs, or open a copy."
        ) from None
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile):
        raise InputError(DAMAGED) from None
    except OSError as error:
        raise InputError(f"“{path}” cannot be read: {error.strerror or error}.") from None
    except MemoryError:
        raise InputError(
            f"There is not enough memory to read “{path.name}”. Use fewer rows or columns."
        ) from None


def open_grid(path: Path, reading: ReadSettings, progress: Progress) -> Grid:
    if path.is_dir():
        raise InputError(f"“{path}” is a folder. Choose a file in it.")
    if path.is_fifo():  # a pipe can be read only once
        data = path.read_bytes()
        return TextGrid(
            TextStream(lambda: BytesIO(data), len(data), reading.encoding), reading, progress
        )
    with path.open("rb") as file:
        magic = file.read(8)
    if not magic:
        raise InputError(f"“{path.name}” is empty: there is no data in it.")
    if magic.startswith(b"PK\x03\x04"):
        return _zip_grid(path, reading, progress)
    if magic.startswith(b"\xd0\xcf\x11\xe0"):
        return workbook_grid(path, reading, progress)
    if magic.startswith(b"PAR1\x15"):
        return parquet_grid(path, reading)
    if magic.startswith(b"\x93NUMPY"):
        return npy_grid(path, reading)
    if magic.startswith(b"\x1f\x8b"):
        size = gzip_size(path, progress)
        stream = TextStream(partial(gzip.GzipFile, path), size, reading.encoding)
    else:
        stream = TextStream(lambda: path.open("rb"), path.stat().st_size, reading.encoding)
    return TextGrid(stream, reading, progress)


def _zip_grid(path: Path, reading: ReadSettings, progress: Progress) -> Grid:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
    check_unpacked(sum(member.file_size for member in members))
    if any(member.flag_bits & 1 for member in members):
        raise InputError("The archive is locked with a password. Unpack it, and open the table.")
    if any(member.filename in _WORKBOOK_PARTS for member in members):
        return workbook_grid(path, reading, progress)
    if {"project.json", "lines"} <= {member.filename for member in members}:
        raise InputError(f"“{path.name}” is a project, not a table. Open it in the window.")
    if all(member.filename.endswith(".npy") for member in members):
        return npz_grid(path, reading)
    sizes = text_members(members)
    name = choose_part(reading.sheet, list(sizes), "file") or max(sizes, key=sizes.__getitem__)

    @contextmanager
    def open_member() -> Iterator[IO[bytes]]:
        with zipfile.ZipFile(path) as archive, archive.open(name) as member:
            yield member

    stream = TextStream(open_member, sizes[name], reading.encoding)
    grid = TextGrid(stream, replace(reading, sheet=name), progress)
    grid.sheets = tuple(sizes)
    if len(sizes) > 1:
        grid.notes = (f"Read “{name}” from the archive. For another, set the sheet (--sheet).",)
    return grid
