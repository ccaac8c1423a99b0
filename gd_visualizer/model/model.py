"""The fitted model: all that is needed to predict from raw columns. Saved as it stands."""

from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import listing
from gd_visualizer.data.design import Encoder
from gd_visualizer.data.encoding import CategoryFeature, Feature, feature_names
from gd_visualizer.data.sources import to_table
from gd_visualizer.data.table import Table
from gd_visualizer.settings import ReadSettings

FORMAT = "gd-visualizer model"
VERSION = 1
_BLOCK_CELLS = 500_000


class Training(Struct, frozen=True, kw_only=True):
    """Where the parameters came from."""

    status: str  # "converged" or "unfinished"
    verdict: str
    data: str
    rows: int
    optimizer: str
    alpha: float
    momentum: float
    iterations: int
    batch_size: int | None = None  # None for all the rows
    shuffle_seed: int = 0
    schedule: str = "constant"
    horizon: int | None = None
    l2: float = 0.0
    l1: float = 0.0
    initial: tuple[float, ...] | None = None  # None for zeros
    alpha_changes: tuple[tuple[int, float], ...] = ()
    standardize: bool
    fit_intercept: bool
    cost: float
    r2: float | None
    notes: tuple[str, ...]


class Parameters(Struct, frozen=True):
    intercept: float
    coefficients: dict[str, float]


class _Header(Struct, frozen=True, kw_only=True):
    format: str
    version: int


class Model(_Header, frozen=True, kw_only=True):
    target: str
    intercept: float  # this and the coefficients are in the data's own units
    coefficients: dict[str, float]
    standardized: Parameters  # the same model for z-scored features
    features: tuple[Feature, ...]
    theta: tuple[float, ...]  # for `features` as they are encoded, intercept first
    training: Training

    def predict(self, table: Any, reading: ReadSettings | None = None) -> Floats:
        """One prediction for each row of a file, a data frame, a dict of columns or an array.

        Columns match by name; an array's match by position. A row with a category that training
        never saw gets NaN.
        """
        columns = [feature.column for feature in self.features]
        categories = [f.column for f in self.features if isinstance(f, CategoryFeature)]
        return self._predict(to_table(table, reading, columns=columns, categories=categories))

    def _predict(self, table: Table) -> Floats:
        if missing := [f.column for f in self.features if f.column not in table.names]:
            raise InputError(f"The model needs {listing(missing)}, which “{table.name}” lacks.")
        encoder, theta = Encoder(table, self.features), np.array(self.theta)
        predictions = np.empty(table.rows)
        step = max(_BLOCK_CELLS // len(theta), 1)
        for start in range(0, table.rows, step):
            block = predictions[start : start + step]
            block[:] = encoder.encode(slice(start, start + step), len(block)) @ theta[1:] + theta[0]
        for feature in self.features:
            if isinstance(feature, CategoryFeature):
                predictions[feature.is_unseen(table.column(feature.column))] = np.nan
        return predictions


def load_model(path: str | PathLike[str]) -> Model:
    """Read a model that was exported as JSON."""
    name = Path(path).name
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        header = msgspec.json.decode(text, type=_Header)
        if header.format != FORMAT:
            raise InputError(f"“{name}” is not a GD Visualizer model.")
        if header.version > VERSION:
            raise InputError(
                f"“{name}” was saved by a newer GD Visualizer (model format {header.version}). "
                "Upgrade to open it."
            )
        model = msgspec.json.decode(text, type=Model)
    except OSError as error:
        raise InputError(f"Cannot open “{name}”: {error.strerror}.") from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"“{name}” is damaged, or is not a model: {error}.") from error
    if len(model.theta) != 1 + sum(feature.width for feature in model.features) or (
        tuple(model.coefficients) != feature_names(model.features)
    ):
        raise InputError(f"“{name}” is damaged: its parameters do not match its features.")
    return model
