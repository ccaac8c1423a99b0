"""The two large files that reading is timed on: a clean CSV and its messy twin."""

from pathlib import Path

import numpy as np
import polars as pl

ROWS = 1_000_000
FEATURES = 20
PLACES = 6  # makes a million rows about 200 MB
GAP_SHARE = 0.01
DISTRICTS = ("西湖区", "上城区", "滨江区", "萧山区", "余杭区", "拱墅区")


def write_clean(path: Path, rows: int = ROWS) -> Path:
    """Write x1 … x20 and y as a program would: commas, decimal points, no gaps."""
    _numbers(rows).write_csv(path, float_precision=PLACES)
    return path


def write_messy(path: Path, rows: int = ROWS) -> Path:
    """Write the same numbers with semicolons, decimal commas, GBK, gaps and a text column.

    Every feature has gaps: empty cells in half of the columns and `NA` in the rest.
    """
    random = np.random.default_rng(1)
    numbers = _numbers(rows)
    cells = {"区域": pl.Series(DISTRICTS).gather(random.integers(len(DISTRICTS), size=rows))}
    for position, name in enumerate(numbers.columns[:-1], 1):
        gaps = np.flatnonzero(random.random(rows) < GAP_SHARE)
        cells[f"特征{position}"] = numbers[name].scatter(gaps, np.nan if position % 2 else None)
    frame = pl.DataFrame({**cells, "价格": numbers["y"]})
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


def _numbers(rows: int) -> pl.DataFrame:
    random = np.random.default_rng(0)
    features = random.standard_normal((FEATURES, rows))
    target = 3 + random.uniform(-2, 2, FEATURES) @ features + random.standard_normal(rows)
    columns = {f"x{position}": values for position, values in enumerate(features, 1)}
    return pl.DataFrame({**columns, "y": target})
