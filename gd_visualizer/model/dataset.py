"""A table made ready for descent: roles, encoding, rows and their summaries."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import check_design
from gd_visualizer.common.messages import Message, Note
from gd_visualizer.common.types import Floats, Progress, no_progress, part_of
from gd_visualizer.data.design import Design, Encoder
from gd_visualizer.data.gap_marks import SuspectMark, find_suspect_marks
from gd_visualizer.data.roles import Roles, assign_roles
from gd_visualizer.data.splits import (
    Split,
    gap_notes,
    required_columns,
    split_rows,
    unseen_level_notes,
)
from gd_visualizer.data.table import Table
from gd_visualizer.data.terms import Feature, in_raw_powers, learn_feature
from gd_visualizer.engine.diagnosis.notes import problem_notes
from gd_visualizer.engine.problem.problem import Metrics, Problem
from gd_visualizer.engine.problem.summary import Summary, summarize
from gd_visualizer.model.messages import Text
from gd_visualizer.settings import Settings

_BLOCK_CELLS = 1 << 18


@dataclass(frozen=True, eq=False)
class _Pass:
    """What a pass over the rows learned. It serves any subset of its columns on the same rows."""

    key: tuple[object, ...]
    split: Split
    features: dict[str, Feature]
    training: Summary


@dataclass(frozen=True, eq=False)
class Dataset:
    table: Table
    roles: Roles
    features: tuple[Feature, ...]
    training: Design
    problem: Problem
    validation: Design | None
    validation_summary: Summary | None
    suspect_marks: tuple[SuspectMark, ...]
    preparation_notes: tuple[Message, ...]
    last_pass: _Pass
    places_in_pass: list[int]  # of the encoded features
    missing: Literal["fill", "drop"]

    def __repr__(self) -> str:
        return f"<Dataset: {self.description}>"

    @property
    def description(self) -> str:
        held = f", {self.validation.rows:,} held out" if self.validation else ""
        return (
            f"“{self.roles.target.name}” from {Text.FEATURES(count=len(self.problem.names))} of "
            f"“{self.table.name}”, {self.training.rows:,} training rows{held}"
        )

    @property
    def warnings(self) -> list[Message]:
        """The notes that may well mean a wrong model."""
        return [*self.roles.warnings, *(suspect.warning for suspect in self.suspect_marks)]

    @cached_property
    def notes(self) -> list[Note]:
        used = (self.roles.target, *self.roles.features)
        return [
            *self.warnings,
            *self.table.notes,
            *(note for column in used for note in column.notes),
            *self.roles.notes,
            *self.preparation_notes,
            *problem_notes(self.problem, [f.column for f in self.features for _ in f.names]),
        ]

    def coefficients(self, theta: Floats) -> Floats:
        """Descent's θ as the intercept and weights for the data's own columns and units."""
        return in_raw_powers(self.features, self.problem.to_data_units(theta))

    def validation_metrics(self, theta: Floats) -> Metrics | None:
        held = self.validation_summary
        return None if held is None else self.problem.metrics(theta, held)

    @np.errstate(all="ignore")  # a diverged θ may overflow
    def mean_absolute_error(self, theta: Floats, rows: Design) -> float:
        """Unlike the other scores, this needs a pass over the rows."""
        problem, total = self.problem, 0.0
        weights, step = theta[1:] / problem.scales, max(_BLOCK_CELLS // len(theta), 1)
        for start in range(0, rows.rows, step):
            features, target = rows.block(slice(start, start + step))
            total += float(np.abs((features - problem.centres) @ weights + theta[0] - target).sum())
        return total / rows.rows


def prepare(
    table: Table,
    settings: Settings,
    progress: Progress = no_progress,
    previous: Dataset | None = None,
) -> Dataset:
    """Make `table` ready. The rows are not read again if `previous` has already covered them."""
    descent = settings.descent
    roles = assign_roles(table, settings.design, intercept=descent.intercept)
    learned = _pass_for(table, roles, settings, progress, previous.last_pass if previous else None)
    features = tuple(learned.features[column.name] for column in roles.features)
    encoder = Encoder(table, features)
    training = Design(encoder, roles.target.values, learned.split.training)
    owners = [f.column for f in learned.features.values() for _ in range(f.width)]
    wanted = {feature.column for feature in features}
    kept = [at for at, owner in enumerate(owners) if owner in wanted]
    summary = learned.training
    if len(features) < len(learned.features):
        summary = summary.select(kept, encoder.names)
    if previous and previous.last_pass is learned and previous.features == features:
        # The very same rows, so that runs on them can share their history and their copy.
        training, summary = previous.training, previous.problem.summary
    if not encoder.names:
        raise InputError(Text.NOTHING_VARIES())
    notes = [*learned.split.notes, *gap_notes(roles.features, learned.split.training)]

    validation = None
    if (held := learned.split.validation) is not None:
        notes += unseen_level_notes(held, roles.features, features)
        validation = Design(encoder, roles.target.values, held)
    return Dataset(
        table,
        roles,
        features,
        training,
        Problem.of(summary, descent),
        validation,
        None if validation is None else summarize(validation, progress),
        tuple(find_suspect_marks((roles.target, *roles.features))),
        tuple(notes),
        learned,
        kept,
        settings.design.missing,
    )


def _pass_for(
    table: Table, roles: Roles, settings: Settings, progress: Progress, last: _Pass | None
) -> _Pass:
    design = settings.design
    centred = design.degree > 1 and settings.descent.standardize and settings.descent.intercept
    required = tuple(required_columns(roles, design))
    held_out = design.validation and (design.validation, design.seed, design.group, roles.groups)
    key = (roles.target, required, held_out, design.degree, centred)
    if last and last.key == key and all(c.name in last.features for c in roles.features):
        return last

    split = split_rows(roles, design)
    rows = slice(None) if split.training is None else split.training
    features = {}
    for done, column in enumerate(roles.features):
        progress(0.3 * done / len(roles.features))
        features[column.name] = learn_feature(column, rows, degree=design.degree, centred=centred)
    check_design(table.rows, width := sum(feature.width for feature in features.values()))
    if not width:
        raise InputError(Text.NOTHING_VARIES())
    training = Design(Encoder(table, [*features.values()]), roles.target.values, split.training)
    return _Pass(key, split, features, summarize(training, part_of(progress, 0.3, 1)))
