"""Files, pasted cells and data frames -> `Table`.

Each of the `formats` only presents its cells as a `Grid`. The `pipeline` then finds the table's
`layout` and reads its `values`. Polars is imported at the first read, so that the window can
launch without it.
"""

from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Progress, no_progress
from gd_visualizer.data.reading.options import checked
from gd_visualizer.data.table import Schema, Table
from gd_visualizer.settings import ReadSettings

if TYPE_CHECKING:
    from gd_visualizer.data.reading.pipeline import Reading

TEXT_ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", ".json", ".jsonl")
EXTENSIONS = (
    *TEXT_ENDINGS,
    *(".gz", ".bz2", ".xz", ".zip"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".parquet", ".npy", ".npz", ".mat"),
)
_NO_SETTINGS = ReadSettings()


def read(
    source: Any, settings: ReadSettings, progress: Progress, schema: Schema | None = None
) -> "Reading":
    """Read a path, a data frame, a dict of columns, or a `Table` again."""
    from gd_visualizer.data.reading.formats.files import explaining_failures, open_grid
    from gd_visualizer.data.reading.formats.frames import frame_grid
    from gd_visualizer.data.reading.pipeline import read_grid

    if not isinstance(source, str | PathLike):
        found = read_grid(frame_grid(source, checked(settings)), "Table", progress, schema)
        if isinstance(source, Table):
            return replace(found, table=replace(found.table, name=source.name, path=source.path))
        return found
    with explaining_failures(path := Path(source)):
        found = read_grid(open_grid(path, checked(settings), progress), path.name, progress, schema)
    return replace(found, table=replace(found.table, path=path))


def read_table(
    source: Any, settings: ReadSettings = _NO_SETTINGS, progress: Progress = no_progress
) -> Table:
    return read(source, settings, progress).table


def read_pasted(
    text: str, settings: ReadSettings = _NO_SETTINGS, progress: Progress = no_progress
) -> Table:
    """Read cells copied from a spreadsheet, or any other delimited text."""
    from gd_visualizer.data.reading.formats.files import bytes_grid
    from gd_visualizer.data.reading.pipeline import read_grid

    as_utf8 = replace(checked(settings), encoding="utf-8")
    grid = bytes_grid(text.encode(errors="replace"), as_utf8, progress)
    return read_grid(grid, "Pasted cells", progress).table


def first_cells(path: Path) -> set[str]:
    """The names and the cells at the top of a file, or none if it is not a table."""
    from gd_visualizer.data.reading.formats.files import explaining_failures, open_grid

    with suppress(InputError), explaining_failures(path):
        grid = open_grid(path, _NO_SETTINGS, no_progress)
        cells = [*(grid.names or ()), *(cell for row in grid.head for cell in row.cells)]
        return {" ".join(cell.split()) for cell in cells}
    return set()
