"""Each file reader, against a bare read of the same file. Neither side's imports are timed.

Our reader also finds the header, the gaps and each column's type, which the bare read does not.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl
from python_calamine import CalamineWorkbook

from benchmarks.tables import FEATURES, numbers
from benchmarks.timing import Result, median_seconds
from gd_visualizer.data.reading import read_table


def read_sheet(path: Path) -> list:
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


# The file's ending, its rows, how to write it, and the bare reader with its library's name.
FORMATS = (
    (".csv", 1_000_000, pl.DataFrame.write_csv, pl.read_csv, "Polars"),
    (".parquet", 1_000_000, pl.DataFrame.write_parquet, pl.read_parquet, "Polars"),
    (".xlsx", 50_000, pl.DataFrame.write_excel, read_sheet, "python-calamine"),
    (".json", 200_000, pl.DataFrame.write_json, pl.read_json, "Polars"),
)


def measure() -> Iterator[Result]:
    for ending, rows, write, bare_read, library in FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            path, frame = Path(folder, f"table{ending}"), numbers(rows)
            write(frame.select(pl.all().round(6)), path)
            table = read_table(path)
            assert (table.rows, table.names) == (rows, frame.columns)
            ours, bare = (median_seconds(partial(read, path)) for read in (read_table, bare_read))
        name = f"reading `{ending}`, {rows:,} × {FEATURES + 1}, against a bare read by {library}"
        yield Result(name, ours, bare, 2, is_ceiling=True)
