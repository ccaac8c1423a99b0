"""Files, pasted cells and data frames -> `Table`. Polars is imported at the first read."""

from pathlib import Path

from gd_visualizer.common.types import Progress, no_progress
from gd_visualizer.data.table import NumberColumn, Table
from gd_visualizer.settings import ReadSettings

EXTENSIONS = (".csv", ".tsv", ".txt", ".dat", ".data")
_GUESS_ALL = ReadSettings()


def read_table(
    path: Path, settings: ReadSettings = _GUESS_ALL, progress: Progress = no_progress
) -> Table:
    import polars as pl

    with path.open(errors="replace") as file:
        first = file.readline()
    separator = settings.separator or max(",;\t|", key=first.count)
    header = pl.Series(first.strip().split(separator)).cast(float, strict=False).has_nulls()
    frame = pl.read_csv(path, separator=separator, has_header=header, infer_schema=False)
    columns = tuple(
        NumberColumn(
            cells.name if header else f"column {position}",
            cells.cast(float, strict=False).to_numpy(),
        )
        for position, cells in enumerate(frame, 1)
    )
    return Table(path.name, columns, range(1 + header, 1 + header + frame.height), path=path)
