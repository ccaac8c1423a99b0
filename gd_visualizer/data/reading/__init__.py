"""Files, pasted cells and data frames -> `Table`.

Each format only presents its cells as a `Grid`, and `assembly` makes every grid into a table.
Polars is imported at the first read, so that the window can launch without it.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from gd_visualizer.common.types import Progress, no_progress
from gd_visualizer.data.reading.options import checked
from gd_visualizer.data.table import Table
from gd_visualizer.settings import ReadSettings

__all__ = ["EXTENSIONS", "TEXT_ENDINGS", "read_pasted", "read_table", "table_from_frame"]

TEXT_ENDINGS = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data")
EXTENSIONS = (
    *TEXT_ENDINGS,
    *(".gz", ".zip"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".parquet", ".npy", ".npz"),
)
_GUESS_ALL = ReadSettings()


def read_table(
    path: Path, settings: ReadSettings = _GUESS_ALL, progress: Progress = no_progress
) -> Table:
    """Read a file of any supported format, which is told by its content."""
    from gd_visualizer.data.reading.assembly import assemble
    from gd_visualizer.data.reading.files import explaining_failures, open_grid

    with explaining_failures(path):
        grid = open_grid(path, checked(settings), progress)
        return replace(assemble(grid, path.name, progress), path=path)


def read_pasted(
    text: str, settings: ReadSettings = _GUESS_ALL, progress: Progress = no_progress
) -> Table:
    """Read cells copied from a spreadsheet, or any other delimited text."""
    from gd_visualizer.data.reading.assembly import assemble
    from gd_visualizer.data.reading.delimited import pasted_grid

    return assemble(pasted_grid(text, checked(settings), progress), "Pasted cells", progress)


def table_from_frame(frame: Any, name: str = "Table", settings: ReadSettings = _GUESS_ALL) -> Table:
    """Read a dictionary of columns, a pandas frame or a Polars frame."""
    from gd_visualizer.data.reading.assembly import assemble
    from gd_visualizer.data.reading.frames import frame_grid

    return assemble(frame_grid(frame, checked(settings)), name, no_progress)
