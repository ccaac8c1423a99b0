"""Which rows train the model, and which are held out to validate it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import Message, listed, sentences
from gd_visualizer.common.types import Indices
from gd_visualizer.common.wording import listing
from gd_visualizer.data.groups import group_rows
from gd_visualizer.data.messages import Text
from gd_visualizer.data.roles import Roles
from gd_visualizer.data.table import Column, NumberColumn
from gd_visualizer.data.terms import CategoryFeature, Feature
from gd_visualizer.settings import DesignSettings


@dataclass(frozen=True, eq=False)
class Split:
    training: Indices | None  # None for every row
    validation: Indices | None  # None for no row
    notes: tuple[Message, ...]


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
        notes.append(Text.NO_TARGET_VALUE(count=target.gaps, name=target.name))
    if dropped := int(lost.sum()) - target.gaps:
        holed = listing([column.name for column in required if column is not target])
        if lost.all():
            raise InputError(Text.ALL_DROPPED(names=holed))
        notes.append(Text.DROPPED(count=dropped, names=holed))
    usable = np.flatnonzero(~lost)
    if not settings.validation:
        return Split(usable, None, tuple(notes))

    held = max(round(settings.validation * len(usable)), 1)
    if held >= len(usable):
        raise InputError(Text.ALL_HELD_OUT(share=settings.validation, count=len(usable)))
    # NumPy promises that RandomState's stream never changes, so a seed always means one split.
    generator = np.random.RandomState(np.random.PCG64(settings.seed))
    if groups := group_rows(roles.groups, usable):
        chosen = _choose_groups(groups.sizes, held, generator)
        is_held = np.isin(groups.labels, chosen)
        names, total = listing(groups.columns), len(groups.sizes)
        details = [Text.GROUPED(names=names, held=len(chosen), groups=total)]
        details += [] if settings.group else [Text.UNGROUP()]
    else:
        if settings.group:
            _require_two_values(roles.groups, usable)
        is_held, details = np.zeros(len(usable), dtype=bool), []
        is_held[generator.permutation(len(usable))[:held]] = True
    note = reduce(sentences, details, Text.HELD_OUT(count=int(is_held.sum()), seed=settings.seed))
    return Split(usable[~is_held], usable[is_held], (*notes, note))


def _choose_groups(sizes: Indices, wanted: int, generator: np.random.RandomState) -> Indices:
    """Random groups with about `wanted` rows in all: at least one group, and never every one."""
    order = generator.permutation(len(sizes))
    # One huge group, such as a stand-in for "unknown", must not take most of the rows away.
    order = order[sizes[order] <= 2 * max(wanted, sizes.min())][: len(sizes) - 1]
    return order[: np.abs(np.cumsum(sizes[order]) - wanted).argmin() + 1]


def _require_two_values(columns: Sequence[Column], rows: Indices) -> None:
    for column in columns:
        cells = column.values if isinstance(column, NumberColumn) else column.codes
        if not (column.is_gap()[rows].any() or np.ptp(cells[rows])):
            raise InputError(Text.ONE_GROUP(name=column.name))


def unseen_level_notes(
    validation: Indices, columns: Sequence[Column], features: Sequence[Feature]
) -> list[Message]:
    """Counts the validation rows with a level that training never saw.

    None of their 0/1 features for that column is set, which is how the commonest level is encoded.
    """
    unseen = np.zeros(len(validation), dtype=bool)
    culprits = []
    for column, feature in zip(columns, features, strict=True):
        if isinstance(feature, CategoryFeature):
            here = feature.is_unseen(column)[validation]
            unseen |= here
            culprits += [column.name] * bool(here.any())
    count = int(unseen.sum())
    return [Text.UNSEEN_LEVELS(count=count, names=listing(culprits))] if count else []


def gap_notes(columns: Sequence[Column], training: Indices | None) -> list[Message]:
    """What became of the gaps in the training rows."""
    counts: dict[Text, list[Message]] = {Text.GAPS_FILLED: [], Text.GAPS_AS_LEVEL: []}
    for column in columns:
        gaps = column.gaps
        if gaps and training is not None:
            gaps = int(np.count_nonzero(column.is_gap()[training]))
        if gaps:
            text = Text.GAPS_FILLED if isinstance(column, NumberColumn) else Text.GAPS_AS_LEVEL
            counts[text].append(Text.GAPS_IN(count=gaps, name=column.name))
    return [text(counts=listed(each, most=12)) for text, each in counts.items() if each]
