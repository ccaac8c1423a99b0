"""The files that reading is timed on, and the pandas and scikit-learn script to compare with."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.timing import problem

ROWS = 1_000_000
FEATURES = 20
PLACES = 6  # makes a million rows about 200 MB
GAP_SHARE = 0.01
DISTRICTS = ("西湖区", "上城区", "滨江区", "萧山区", "余杭区", "拱墅区")


# The peer is told what we have to find out: the dialect, the identifier and the target.
PEER = """
import pandas, sklearn.linear_model

def fit(path):
    path = str(path)
    dialect = {"sep": ";", "decimal": ",", "encoding": "gbk"} if "messy" in path else {}
    frame = pandas.read_csv(path, **dialect).drop(columns="id", errors="ignore")
    y = frame.pop(frame.columns[-1])
    if "messy" in path or "categorical" in path:
        frame = pandas.get_dummies(frame.fillna(frame.mean(numeric_only=True)), drop_first=True)
    model = sklearn.linear_model.LinearRegression().fit(frame, y)
    return model.coef_[list(frame).index("特征1" if "messy" in path else "x1")]
"""


def write_clean(path: Path, rows: int = ROWS, features: int = FEATURES, shared: float = 0) -> Path:
    """Write x1 … xn and y as a program would: commas, decimal points, no gaps."""
    numbers(rows, features, shared).write_csv(path, float_precision=PLACES)
    return path


def write_messy(path: Path, rows: int = ROWS) -> Path:
    """Write the same numbers with semicolons, decimal commas, GBK, gaps and a text column.

    Every feature has gaps: empty cells in half of the columns and `NA` in the rest.
    """
    random = np.random.default_rng(1)
    clean = numbers(rows)
    cells = {"区域": pl.Series(DISTRICTS).gather(random.integers(len(DISTRICTS), size=rows))}
    for position, name in enumerate(clean.columns[:-1], 1):
        gaps = np.flatnonzero(random.random(rows) < GAP_SHARE)
        cells[f"特征{position}"] = clean[name].scatter(gaps, np.nan if position % 2 else None)
    frame = pl.DataFrame({**cells, "价格": clean["y"]})
    with path.open("wb") as file:
        for position, block in enumerate(frame.iter_slices(50_000)):
            text = block.write_csv(
                include_header=position == 0,
                separator=";",
                decimal_comma=True,
                float_precision=PLACES,
                line_terminator="\r\n",
            )
            file.write(text.replace("NaN", "NA").encode("gbk"))
    return path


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


def numbers(rows: int, features: int = FEATURES, shared: float = 0) -> pl.DataFrame:
    X, y = problem(rows, features, shared)
    return pl.DataFrame({**{f"x{at}": values for at, values in enumerate(X.T, 1)}, "y": y})


KINDS = {
    "small, 100 × 3": partial(write_clean, rows=100, features=3),
    "tall, 1,000,000 × 20": write_clean,
    "wide, 5,000 × 400": partial(write_clean, rows=5000, features=400),
    "correlated, 200,000 × 30": partial(write_clean, rows=200_000, features=30, shared=0.99),
    "categorical, 300,000 × 49": partial(write_mixed, rows=300_000),
    "messy, 1,000,000 × 25": write_messy,
}


def each_kind(folder: str) -> Iterator[tuple[str, Path]]:
    for kind, write in KINDS.items():
        yield kind, (path := write(Path(folder, f"{kind.split(',')[0]}.csv")))
        path.unlink()


def first_weight(coefficients: dict[str, float]) -> float:
    """The weight that the peer's `fit` returns."""
    return coefficients["x1" if "x1" in coefficients else "特征1"]
