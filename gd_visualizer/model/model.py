"""The fitted model: all that is needed to predict from raw columns. Saved as it stands."""

import os
import warnings
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from gd_visualizer.common.errors import DataWarning, InputError
from gd_visualizer.common.messages import Message, sentences
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.data.levels import GapMark
from gd_visualizer.data.terms import Feature, NumberFeature, feature_names
from gd_visualizer.model.messages import Text
from gd_visualizer.model.prediction import predict_table
from gd_visualizer.model.versions import Header, decoded
from gd_visualizer.settings import ReadSettings

VERSION = 2
EXACT = "exact"


class Scores(Struct, frozen=True):
    """The error on rows that were not trained on, in the target's units."""

    rows: int
    rmse: float
    mae: float
    r2: float | None  # None for a constant target


class Training(Struct, frozen=True, kw_only=True):
    """Where the parameters came from. The exact solution has no method, and so leaves it None."""

    status: str  # "converged", "unfinished" or "exact"
    verdict: str
    run: str = ""  # its name, if it has one
    data: str
    rows: int
    optimizer: str | None = None
    alpha: float | None = None
    momentum: float | None = None
    iterations: int | None = None
    batch_size: int | None = None  # None for all the rows
    shuffle_seed: int | None = None
    schedule: str | None = None
    horizon: int | None = None
    l2: float = 0.0
    l1: float = 0.0
    initial: tuple[float, ...] | None = None  # None for zeros
    alpha_changes: tuple[tuple[int, float], ...] = ()
    standardize: bool
    fit_intercept: bool
    cost: float
    r2: float | None
    validation: Scores | None = None  # None if no rows were held out
    notes: tuple[str, ...]

    @property
    def origin(self) -> Message:
        if self.status == EXACT:
            text = Text.NAMED_EXACT if self.run else Text.EXACT
        else:
            text = Text.NAMED_RUN if self.run else Text.RUN
        state = Text.CONVERGED() if self.status == "converged" else Text.UNFINISHED()
        source = text(run=self.run, data=self.data, iteration=self.iterations or 0, state=state)
        if held := self.validation:
            return sentences(source, Text.VALIDATION_RMSE(rmse=number(held.rmse), count=held.rows))
        return source


class Parameters(Struct, frozen=True):
    intercept: float
    coefficients: dict[str, float]


class Model(Header, frozen=True, kw_only=True):
    target: str
    intercept: float  # this and the coefficients are in the data's own units
    coefficients: dict[str, float]
    standardized: Parameters  # the same model for z-scored features
    features: tuple[Feature, ...]
    theta: tuple[float, ...]  # for `features` as they are encoded, intercept first
    gaps: tuple[GapMark, ...] = ()  # the user's own marks for "no value"
    missing: Literal["fill", "drop"] = "fill"  # with "drop", a row with a gap has no prediction
    training: Training

    def __repr__(self) -> str:
        features = Text.FEATURES(count=len(self.coefficients))
        return f"<Model of “{self.target}” from {features}. {self.origin}>"

    @property
    def data_name(self) -> str:
        return self.training.data

    @property
    def cautions(self) -> tuple[Message, ...]:
        """What anyone who predicts with this model should be told."""
        return (self.training.origin,) if self.training.status == "unfinished" else ()

    @property
    def origin(self) -> str:
        """Where the parameters came from, and any held-out error. Every export carries it."""
        return str(self.training.origin)

    def predict(self, table: Any, reading: ReadSettings | None = None) -> Floats:
        """One prediction for each row of a file, a data frame, a dict of columns or an array.

        Columns match by name; an array's match by position. A row that cannot be predicted gets
        NaN, and a `DataWarning` says why. `predict_table` also gives each row's remark.
        """
        prediction = predict_table(self, table, reading)
        for note in prediction.notes:
            warnings.warn(note, DataWarning, stacklevel=2)
        return prediction.values


def load_model(path: str | os.PathLike[str]) -> Model:
    """Read a model that was exported as JSON."""
    name = Path(path).name
    try:
        model = decoded(Path(path).read_bytes(), Model, "model", VERSION, name)
    except OSError as error:
        raise InputError(Text.CANNOT_OPEN(name=name, cause=error.strerror)) from error
    if not _is_consistent(model):
        raise InputError(Text.INCONSISTENT(name=name))
    return model


def _is_consistent(model: Model) -> bool:
    features = model.features
    return (
        len({feature.column for feature in features}) == len(features) > 0
        and all(feature.degree > 0 for feature in features if isinstance(feature, NumberFeature))
        and len(model.theta) == 1 + sum(feature.width for feature in features)
        and set(model.coefficients) == set(feature_names(features))  # tools may sort the keys
    )
