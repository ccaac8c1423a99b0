"""A million rows from CSV to CSV, against Polars reading and writing the same file."""

import tempfile
from collections.abc import Iterator
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

import polars as pl

from benchmarks.tables import ROWS, write_clean, write_mixed
from benchmarks.timing import Result, median_seconds
from gd_visualizer import export, fit_table
from gd_visualizer.cli import main


def compare(name: str, write, folder: Path) -> Result:
    model, output, table = folder / "model.json", folder / "out.csv", write(folder / "table.csv")
    export(fit_table(write(folder / "training.csv", 10_000)), model)
    words = ["predict", str(model), str(table), "--output", str(output)]
    with redirect_stderr(StringIO()):
        ours = median_seconds(lambda: main(words), 9)
    assert pl.read_csv(output, columns=["predicted y"]).drop_nulls().height == ROWS
    peer = median_seconds(lambda: pl.read_csv(table, null_values="NA").write_csv(output), 9)
    return Result(f"predicting a million rows of {name}, against Polars", ours, peer, 2, True)


def measure() -> Iterator[Result]:
    for name, write in (("20 numbers", write_clean), ("text, numbers and gaps", write_mixed)):
        with tempfile.TemporaryDirectory() as folder:
            yield compare(name, write, Path(folder))
