"""A model's predictions for a table, and what it had to assume to make them."""

import codecs
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats, Progress, no_progress, part_of
from gd_visualizer.common.wording import listing, quoted
from gd_visualizer.data.encoding import CategoryFeature, NumberFeature, split_weights
from gd_visualizer.data.levels import is_gap_mark
from gd_visualizer.data.sources import as_frame
from gd_visualizer.data.table import Column, NumberColumn, Table
from gd_visualizer.model.caveats import Caveats
from gd_visualizer.model.files import atomic_file, refuse_to_overwrite
from gd_visualizer.model.inert import inert
from gd_visualizer.model.model import Model, is_model_file
from gd_visualizer.settings import ReadSettings

if TYPE_CHECKING:
    from gd_visualizer.data.cells import Cells


@dataclass(frozen=True, eq=False)
class Prediction:
    model: Model
    values: Floats  # NaN where there is none
    _cells: "Cells"
    _typed: Mapping[str, Column]  # the model's columns, as it read them
    _given: Table | None = None

    @cached_property
    def table(self) -> Table:
        """Every input row, in order."""
        from gd_visualizer.data.casting import as_table

        return self._given or as_table(self._cells, self._typed)

    @property
    def heading(self) -> str:
        """The name of the predictions' column."""
        heading = f"predicted {self.model.target}"
        while heading in self._cells.columns:
            heading += "′"
        return heading

    @property
    def is_outside(self) -> NDArray[np.bool_]:
        """For each row, whether some value is outside the training range."""
        return self._caveats.is_outside

    @cached_property
    def notes(self) -> list[str]:
        return [*self._cells.notes, *self._caveats.notes()]

    def remark(self, row: int) -> str:
        """Why a row has no prediction or a doubtful one; "" for an ordinary row."""
        return " ".join(self._caveats.remarks(row))

    def write_csv(self, binary_file: BinaryIO, progress: Progress = no_progress) -> None:
        """The input's cells in UTF-8, with the predictions as the last column."""
        binary_file.writelines(self._pieces(progress))

    def save(self, path: str | PathLike[str], progress: Progress = no_progress) -> None:
        check_destination(Path(path), self._cells.path)
        with atomic_file(Path(path)) as file:
            for piece in self._pieces(progress):
                if not piece.isascii():  # start again, with the mark by which Excel knows UTF-8
                    file.seek(0)
                    file.write(codecs.BOM_UTF8)
                    self.write_csv(file, progress)
                    break
                file.write(piece)

    def _pieces(self, progress: Progress) -> Iterator[bytes]:
        from gd_visualizer.model.prediction_csv import csv_pieces

        marks = (*self.model.gaps, *self._cells.reading.gaps)
        can_tell = all(inert(str(mark)) == str(mark) for mark in marks)
        harmless = {name for name, c in self._typed.items() if can_tell and _is_harmless(c)}
        return csv_pieces(self._cells, harmless, self.heading, self.values, progress)

    @cached_property
    def _caveats(self) -> Caveats:
        return Caveats(self.model.features, self._cells, self._typed, self.values)


def _is_harmless(column: Column) -> bool:
    """Whether reading a column has shown that no cell is like a formula, gap marks aside."""
    if isinstance(column, NumberColumn):
        return not column.notes  # which would tell of any stray word
    return all(inert(level) == level for level in column.levels)


def check_destination(path: Path, source: Path | None) -> None:
    refuse_to_overwrite(path, source)
    if is_model_file(path):
        raise InputError(f"“{path.name}” is a model. Choose another name for the predictions.")
    if path.suffix.lower() not in ("", ".csv", ".txt"):
        raise InputError(f"Predictions are written as CSV, so end “{path.name}” in .csv.")


def predict_table(
    model: Model, source: Any, reading: ReadSettings | None = None, progress: Progress = no_progress
) -> Prediction:
    """Predict each row of a file, a `Table`, a data frame, a dict of columns or an array."""
    from gd_visualizer.data.casting import cast_columns
    from gd_visualizer.data.cells import file_cells, frame_cells, table_cells
    from gd_visualizer.data.conforming import conformed

    reading = reading or ReadSettings()
    wanted = [feature.column for feature in model.features]
    if isinstance(source, Table):
        cells = table_cells(source)
    elif isinstance(source, str | PathLike):
        cells = file_cells(Path(source), reading, wanted, part_of(progress, 0, 0.6))
    else:
        cells = frame_cells(as_frame(source, wanted), reading)
    cells = cells.with_names(wanted)
    if missing := [name for name in wanted if name not in cells.columns]:
        raise InputError(
            f"The model needs {listing(missing)}, which “{cells.name}” lacks. "
            f"It has {listing(list(cells.columns))}."
        )
    levels = {f.column: f.known_levels for f in model.features if isinstance(f, CategoryFeature)}
    typed = cast_columns(cells, [name for name in wanted if name not in levels], levels, model.gaps)
    originals = (
        dict(zip(cells.columns, source.columns, strict=True)) if isinstance(source, Table) else {}
    )
    for feature in model.features:
        column = typed[feature.column]
        if isinstance(feature, NumberFeature) and isinstance(column, NumberColumn):
            given = originals.get(column.name)
            if isinstance(given, NumberColumn):  # its cells are bare, as it has been read already
                column = replace(column, unit=given.unit, is_abbreviated=given.is_abbreviated)
            typed[column.name] = conformed(column, feature, cells)

    values = np.full(len(cells.lines), model.theta[0])
    parts = split_weights(model.features, np.array(model.theta[1:]))
    with np.errstate(all="ignore"):
        for done, (feature, weights) in enumerate(parts):
            progress(0.8 + 0.2 * done / len(parts))
            values += feature.contribution(typed[feature.column], weights)
    values[np.isinf(values)] = np.nan
    progress(1.0)
    return Prediction(model, values, cells, typed, source if isinstance(source, Table) else None)


def predict_typed(model: Model, cells: Mapping[str, str]) -> Prediction:
    """Predict one row as a person typed it. A blank is a gap, and a non-number is refused."""
    row = {name: [cell.strip() or None] for name, cell in cells.items()}
    prediction = predict_table(model, row, ReadSettings(decimal="."))
    for feature in model.features:
        name, column = feature.column, prediction._typed[feature.column]
        if not (isinstance(feature, NumberFeature) and isinstance(column, NumberColumn)):
            continue
        text = prediction._cells.text(name, 0)
        # A file's reader would take “3 apples” for 3, with a unit.
        has_unit = column.unit != feature.unit and re.search(r"\w", column.unit)
        is_unread = text and column.gaps
        if (has_unit or is_unread) and not is_gap_mark(text, model.gaps):
            raise InputError(
                f"{quoted(name)} needs a number, not {quoted(text)}. Leave it blank for a gap."
            )
    return prediction
