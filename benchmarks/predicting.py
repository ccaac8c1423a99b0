"""A million rows from CSV to CSV, against Polars reading and writing the same file."""

import tempfile
from collections.abc import Iterator
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.messy_tables import ROWS, write_clean
from benchmarks.timing import Result, median_seconds
from gd_visualizer import export, fit_table
from gd_visualizer.cli import main


def write_mixed(path: Path, rows: int = ROWS) -> Path:
    """An identifier, two text columns, and five numbers with gaps: empty cells or `NA`."""
    random = np.random.default_rng(2)
    columns = {"id": pl.Series(np.arange(rows)).cast(pl.String).str.zfill(8)}
    for name, levels in (("region", 6), ("make", 40)):
        names = pl.Series([f"{name} {level}" for level in range(levels)])
        columns[name] = names.gather(random.integers(levels, size=rows))
    for at in range(5):
        cells = pl.Series(random.normal(size=rows).round(4)).cast(pl.String)
        gaps = np.flatnonzero(random.random(rows) < 0.01)
        columns[f"x{at}"] = cells.scatter(gaps, "NA" if at % 2 else None)
    pl.DataFrame({**columns, "y": random.normal(size=rows).round(4)}).write_csv(path)
    return path


def compare(name: str, write, folder: Path) -> Result:
    model, output, table = folder / "model.json", folder / "out.csv", write(folder / "table.csv")
    export(fit_table(write(folder / "training.csv", 10_000)), model)
    words = ["predict", str(model), str(table), "--output", str(output)]
    with redirect_stderr(StringIO()):
        ours = median_seconds(lambda: main(words), 3)
    assert pl.read_csv(output, columns=["predicted y"]).drop_nulls().height == ROWS
    peer = median_seconds(lambda: pl.read_csv(table, null_values="NA").write_csv(output), 3)
    return Result(f"predicting a million rows of {name}, against Polars", ours, peer, 2, True)


def measure() -> Iterator[Result]:
    for name, write in (("20 numbers", write_clean), ("text, numbers and gaps", write_mixed)):
        with tempfile.TemporaryDirectory() as folder:
            yield compare(name, write, Path(folder))
