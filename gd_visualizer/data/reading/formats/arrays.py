"""NumPy's .npy and .npz files, and MATLAB's .mat, as grids. Pickles are never loaded."""

import math
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import check_cells
from gd_visualizer.common.messages import listed
from gd_visualizer.common.wording import quoted
from gd_visualizer.data.messages import Unknown
from gd_visualizer.data.reading.formats.frames import columns_grid
from gd_visualizer.data.reading.formats.refusals import damaged, unreadable
from gd_visualizer.data.reading.grid import MemoryGrid
from gd_visualizer.data.reading.messages import Text
from gd_visualizer.data.table import position_of
from gd_visualizer.settings import ReadSettings

Shape = tuple[int, ...]

_TARGET = re.compile(r"(?i)(?:train(?:ing)?_?)?(?:y|target|label)s?(?:_?train(?:ing)?|_.*)?")
_HELD_OUT = re.compile(r"(?i)(?:^[xy]?|_)(?:test|val|valid|validation|dev|cv)_?(?:[xy]?$|(?<=_))")


def npy_grid(path: Path, reading: ReadSettings) -> MemoryGrid:
    with path.open("rb") as file:
        return _grid({"": _shape(file)}, lambda _: _load(file), replace(reading, sheet=None))


def npz_grid(archive: zipfile.ZipFile, reading: ReadSettings) -> MemoryGrid:
    shapes = {name.removesuffix(".npy"): _shape(archive.open(name)) for name in archive.namelist()}
    return _grid(shapes, lambda name: _load(archive.open(f"{name}.npy")), reading)


def mat_grid(path: Path, reading: ReadSettings) -> MemoryGrid:
    from scipy.io import matlab

    def load(name: str) -> NDArray[Any]:
        array = matlab.loadmat(path, appendmat=False, variable_names=[name])[name]
        return np.reshape(array, shapes[name])

    try:
        shapes = {  # MATLAB has no flat arrays: a list is one row or one column
            name: (math.prod(shape),) if len(shape) == 2 and 1 in shape else shape
            for name, shape, kind in matlab.whosmat(path, appendmat=False)
            if kind not in ("struct", "cell", "char", "sparse", "function", "object", "unknown")
        }
        if not shapes:
            raise NotImplementedError("no variable is a plain array of numbers")
        return _grid(shapes, load, reading)
    except InputError:
        raise
    except (NotImplementedError, TypeError) as error:
        raise unreadable("MATLAB", error) from None
    except (ValueError, OSError, IndexError, matlab.MatReadError):
        raise damaged() from None


def _grid(
    shapes: dict[str, Shape], load: Callable[[str], NDArray[Any]], reading: ReadSettings
) -> MemoryGrid:
    """The chosen array; else, side by side, all that are as long as the largest, like X and y."""
    names = _of_one_length(shapes)
    if reading.sheet is not None:
        names = [[*shapes][position_of(reading.sheet, [*shapes], Unknown.ARRAY)]]
    if len(first := shapes[names[0]]) not in (1, 2):
        raise InputError(Text.ARRAY_DIMENSIONS(dimensions=len(first)))
    check_cells(first[0], sum(math.prod(shapes[name][1:]) for name in names))
    is_alone = len(names) == 1
    columns = [
        column
        for name in names
        for column in _columns(load(name), "" if is_alone and len(first) == 2 else name)
    ]
    grid = columns_grid(columns, replace(reading, sheet=names[0] or None if is_alone else None))
    grid.sheets = tuple(filter(None, shapes))
    if others := [quoted(name) for name in shapes if name not in names]:
        grid.notes += (Text.OTHER_ARRAYS(names=listed(others)),)
    return grid


def _of_one_length(shapes: dict[str, Shape]) -> list[str]:
    tables = {name: shape for name, shape in shapes.items() if len(shape) in (1, 2)}
    if not tables:
        return list(shapes)[:1]
    training = {name: tables[name] for name in tables if not _HELD_OUT.search(name)}
    tables = training if len(training) > 1 else tables
    rows = max(tables.values(), key=math.prod)[0]
    names = [name for name, shape in tables.items() if shape[0] == rows]
    # Arrays have no order of their own, and the last column is the default target.
    return sorted(names, key=lambda name: bool(_TARGET.fullmatch(name)))


def _shape(file: IO[bytes]) -> Shape:
    """From the header alone, so that limits are checked before memory is spent."""
    try:
        is_first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(file)
    except (ValueError, TokenError):
        raise damaged() from None
    if dtype.hasobject:
        raise InputError(Text.PICKLED())
    return (*shape, len(dtype.names)) if dtype.names else shape


def _load(file: IO[bytes]) -> NDArray[Any]:
    file.seek(0)
    try:
        array: NDArray[Any] = npy.read_array(file, allow_pickle=False)
    except ValueError:
        raise damaged() from None
    return array


def _columns(array: NDArray[Any], name: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if array.dtype.names:
        yield from ((field, array[field]) for field in array.dtype.names)
    elif array.ndim == 1 or array.shape[1] == 1:
        yield name, np.ravel(array)
    elif len(array):
        yield from ((name and f"{name}{at}", column) for at, column in enumerate(array.T.copy(), 1))
