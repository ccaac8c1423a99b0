"""Writes the user's cells back with the predictions beside them. Imports Polars: import it late."""

from collections.abc import Mapping
from io import BytesIO
from typing import BinaryIO

import polars as pl

from gd_visualizer.common.types import Floats, Progress
from gd_visualizer.data.cells import Cells
from gd_visualizer.data.reading.spelling import as_text
from gd_visualizer.data.table import Column, NumberColumn
from gd_visualizer.model.inert import FORMULA, HARMLESS, csv_text

_BLOCK_CELLS = 1_000_000


def write_rows(
    file: BinaryIO,
    cells: Cells,
    typed: Mapping[str, Column],
    heading: str,
    values: Floats,
    progress: Progress,
) -> None:
    columns = [
        column if _is_all_numbers(column, typed.get(name)) else _inert(column)
        for name, column in cells.columns.items()
    ]
    columns.append(pl.Series(values, nan_to_null=True))
    frame = pl.DataFrame([column.alias(str(at)) for at, column in enumerate(columns)])
    stored = [name for name in frame.columns[:-1] if frame[name].dtype == pl.Float64]
    file.write(csv_text([[*cells.header, heading]], "\n").encode())
    step = max(_BLOCK_CELLS // frame.width, 1)
    for start in range(0, frame.height, step):
        progress(start / frame.height)
        # By way of memory, so that a full disk or a closed pipe raises Python's own error.
        block = BytesIO()
        part = frame.slice(start, step).with_columns(as_text(pl.col(name)) for name in stored)
        part.write_csv(block, include_header=False)
        file.write(block.getbuffer())
    progress(1.0)


def is_ascii(cells: Cells, typed: Mapping[str, Column]) -> bool:
    """Whether the names and the text are. Numbers are not looked through."""
    return "".join(cells.header).isascii() and not any(
        column.str.contains(r"[^\x00-\x7f]").any()
        for name, column in cells.columns.items()
        if not _is_all_numbers(column, typed.get(name))
    )


def _is_all_numbers(cells: pl.Series, typed: Column | None) -> bool:
    return cells.dtype == pl.Float64 or (
        isinstance(typed, NumberColumn) and not typed.notes and typed.gaps == cells.null_count()
    )


def _inert(cells: pl.Series) -> pl.Series:
    rows = cells.str.contains(FORMULA).arg_true()
    rows = rows.filter(cells.gather(rows).cast(pl.Float64, strict=False).is_null())
    rows = rows.filter(~cells.gather(rows).str.contains(HARMLESS))
    if len(rows):
        cells = cells.clone().scatter(rows, "'" + cells.gather(rows))
    # Polars would write an empty text as a pair of quotes.
    return cells.replace("", None) if (cells == "").any() else cells
