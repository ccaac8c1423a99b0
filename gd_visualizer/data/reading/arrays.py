"""NumPy's .npy and .npz files as grids. Pickles are never loaded."""

import math
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import check_cells
from gd_visualizer.common.wording import joined, quoted
from gd_visualizer.data.reading.archives import DAMAGED, choose_part
from gd_visualizer.data.reading.frames import columns_grid
from gd_visualizer.data.reading.grid import FrameGrid
from gd_visualizer.settings import ReadSettings

_TARGET = re.compile(r"(?i)(?:train(?:ing)?_?)?(?:y|target|label)s?(?:_?train(?:ing)?|_.*)?")
_HELD_OUT = re.compile(r"(?i)(?:^[xy]?|_)(?:test|val|valid|validation|dev|cv)_?(?:[xy]?$|(?<=_))")


def npy_grid(path: Path, reading: ReadSettings) -> FrameGrid:
    with path.open("rb") as file:
        check_cells(*_table_shape(_shape(file)))
        return columns_grid(_columns(_load(file), ""), reading)


def npz_grid(path: Path, reading: ReadSettings) -> FrameGrid:
    """The chosen array; else, side by side, all that are as long as the largest, like X and y."""
    with zipfile.ZipFile(path) as archive:
        shapes = {}
        for member in archive.namelist():
            with archive.open(member) as file:
                shapes[member.removesuffix(".npy")] = _shape(file)
        chosen = choose_part(reading.sheet, list(shapes), "array")
        names = [chosen] if chosen is not None else _of_one_length(shapes)
        sizes = [_table_shape(shapes[name]) for name in names]
        check_cells(sizes[0][0], sum(columns for _, columns in sizes))
        columns: list[tuple[str, NDArray[Any]]] = []
        for name in names:
            with archive.open(f"{name}.npy") as file:
                array = _load(file)
            columns += _columns(array, name if len(names) > 1 or array.ndim == 1 else "")
    grid = columns_grid(columns, replace(reading, sheet=names[0] if len(names) == 1 else None))
    grid.sheets = tuple(shapes)
    if others := [quoted(name) for name in shapes if name not in names]:
        grid.notes = (
            f"Did not read {joined(others)}. To choose an array, set the sheet (--sheet).",
        )
    return grid


def _of_one_length(shapes: dict[str, tuple[int, ...]]) -> list[str]:
    tables = {name: shape for name, shape in shapes.items() if len(shape) in (1, 2)}
    if not tables:
        return list(shapes)[:1]
    if any("train" in name.lower() for name in tables):
        tables = {name: tables[name] for name in tables if not _HELD_OUT.search(name)} or tables
    rows = max(tables.values(), key=math.prod)[0]
    names = [name for name, shape in tables.items() if shape[0] == rows]
    # Arrays have no order of their own, and the last column is the default target.
    return sorted(names, key=lambda name: bool(_TARGET.fullmatch(name)))


def _shape(file: IO[bytes]) -> tuple[int, ...]:
    """From the header alone, so that limits are checked before memory is spent."""
    try:
        is_first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(file)
    except (ValueError, TokenError):
        raise InputError(DAMAGED) from None
    if dtype.hasobject:
        raise InputError(
            "The array holds pickled Python objects, which are not safe to load. "
            "Save it as an array of numbers, or as CSV."
        )
    return (*shape, len(dtype.names)) if dtype.names else shape


def _table_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    if len(shape) not in (1, 2):
        raise InputError(
            f"The array has {len(shape)} dimensions, but a table has 1 or 2. "
            "Reshape it to rows × columns."
        )
    return shape[0], math.prod(shape[1:])


def _load(file: IO[bytes]) -> NDArray[Any]:
    file.seek(0)
    try:
        array: NDArray[Any] = npy.read_array(file, allow_pickle=False)
    except ValueError:
        raise InputError(DAMAGED) from None
    return array


def _columns(array: NDArray[Any], name: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if array.dtype.names:
        yield from ((field, array[field]) for field in array.dtype.names)
    elif array.ndim == 1 or array.shape[1] == 1:
        yield name, np.ravel(array)
    elif len(array):
        yield from ((name and f"{name}{at}", column) for at, column in enumerate(array.T, 1))
