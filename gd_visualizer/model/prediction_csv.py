"""The user's cells as CSV, with the predictions beside them. Imports Polars: import it late."""

from collections.abc import Collection, Iterator
from io import BytesIO

import polars as pl

from gd_visualizer.common.threads import map_ahead
from gd_visualizer.common.types import Floats, Progress
from gd_visualizer.data.cells import Cells
from gd_visualizer.data.reading.spelling import as_text
from gd_visualizer.model.inert import FORMULA, HARMLESS, csv_text

_BLOCK_CELLS = 1_000_000


def csv_pieces(
    cells: Cells, harmless: Collection[str], heading: str, values: Floats, progress: Progress
) -> Iterator[bytes]:
    """`harmless` names the columns that are known to hold nothing like a formula."""
    columns = [*cells.columns.values(), pl.Series(values, nan_to_null=True)]
    frame = pl.DataFrame([column.alias(str(at)) for at, column in enumerate(columns)])
    step = max(_BLOCK_CELLS // frame.width, 1)

    def piece(start: int) -> bytes:
        part, text = frame.slice(start, step), BytesIO()
        changes = [
            as_text(pl.col(column.name)) if column.dtype == pl.Float64 else _inert(column)
            for name, column in zip(cells.columns, part, strict=False)
            if name not in harmless or column.dtype == pl.Float64
        ]
        part.with_columns(changes).write_csv(text, include_header=False)
        return text.getvalue()

    yield csv_text([[*cells.header, heading]], "\n").encode()
    # The next pieces are made while the caller writes this one.
    for done, text in enumerate(map_ahead(piece, range(0, frame.height, step))):
        progress(done * step / frame.height)
        yield text
    progress(1.0)


def _inert(cells: pl.Series) -> pl.Series:
    # Most cells with a sign are plain numbers, and parsing them is quicker than any pattern.
    rows = cells.cast(pl.Float64, strict=False).is_null().arg_true()
    rows = rows.filter(cells.gather(rows).str.contains(FORMULA))
    if len(rows) and len(rows := rows.filter(~cells.gather(rows).str.contains(HARMLESS))):
        return cells.clone().scatter(rows, "'" + cells.gather(rows))
    return cells
