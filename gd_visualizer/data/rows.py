"""Which rows train the model, and which are held out to validate it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Indices
from gd_visualizer.common.wording import count, listing
from gd_visualizer.data.encoding import CategoryFeature, Feature
from gd_visualizer.data.roles import Roles
from gd_visualizer.data.table import Column, NumberColumn
from gd_visualizer.settings import DesignSettings


@dataclass(frozen=True, eq=False)
class Split:
    training: Indices | None  # None for every row
    validation: Indices | None  # None for no row
    notes: tuple[str, ...]


def required_columns(roles: Roles, settings: DesignSettings) -> list[Column]:
    """The columns whose gaps cost a row its place."""
    dropping = roles.features if settings.missing == "drop" else ()
    return [column for column in (roles.target, *dropping) if column.gaps]


def split_rows(roles: Roles, settings: DesignSettings) -> Split:
    target, notes = roles.target, []
    required = required_columns(roles, settings)
    if not required and not settings.validation:
        return Split(None, None, ())

    lost = np.zeros(len(target), dtype=bool)
    for column in required:
        lost |= column.is_gap()
    if target.gaps:
        notes.append(f"Left out {count(target.gaps, 'row')} with no value for “{target.name}”.")
    if dropped := int(lost.sum()) - target.gaps:
        holed = listing([column.name for column in required if column is not target])
        if lost.all():
            raise InputError(
                f"Every row has a gap in {holed}. Fill the gaps (--missing fill), or leave those "
                "columns out."
            )
        notes.append(f"Left out {count(dropped, 'row')} with gaps in {holed}.")
    usable = np.flatnonzero(~lost)
    if not settings.validation:
        return Split(usable, None, tuple(notes))

    held = max(round(settings.validation * len(usable)), 1)
    if held >= len(usable):
        raise InputError(
            f"Holding out {settings.validation:.0%} of {count(len(usable), 'row')} leaves none to "
            "train on. Lower the validation fraction (--validation)."
        )
    is_held = np.zeros(len(usable), dtype=bool)
    # NumPy promises that RandomState's stream never changes, so a seed always means one split.
    generator = np.random.RandomState(np.random.PCG64(settings.seed))
    is_held[generator.permutation(len(usable))[:held]] = True
    notes.append(f"Held out {count(held, 'row')} for validation (seed {settings.seed}).")
    return Split(usable[~is_held], usable[is_held], tuple(notes))


def without_unseen(
    validation: Indices, columns: Sequence[Column], features: Sequence[Feature]
) -> tuple[Indices, list[str]]:
    """Drop the validation rows with a level that training never saw, and say so."""
    unseen = np.zeros(len(validation), dtype=bool)
    culprits = []
    for column, feature in zip(columns, features, strict=True):
        if isinstance(feature, CategoryFeature):
            here = feature.is_unseen(column)[validation]
            unseen |= here
            culprits += [column.name] * bool(here.any())
    if not culprits:
        return validation, []
    note = (
        f"Left {count(int(unseen.sum()), 'validation row')} out of the metrics: "
        f"the training rows lack their level of {listing(culprits)}."
    )
    return validation[~unseen], [note]


def gap_notes(columns: Sequence[Column], training: Indices | None) -> list[str]:
    """What became of the gaps in the training rows."""
    filled: list[str] = []
    levels: list[str] = []
    for column in columns:
        gaps = column.gaps
        if gaps and training is not None:
            gaps = int(np.count_nonzero(column.is_gap()[training]))
        if gaps:
            kind = filled if isinstance(column, NumberColumn) else levels
            kind.append(f"{gaps:,} in “{column.name}”")
    treatments = (
        ("Filled gaps with the training mean", filled),
        ("Gaps in text are a level of their own", levels),
    )
    return [f"{treatment}: {', '.join(counts)}." for treatment, counts in treatments if counts]
