"""What stands between a row and a sound prediction: as each row's remark, and as notes."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from gd_visualizer.common.messages import SHOWN, Message, listed
from gd_visualizer.common.types import Indices, Mask
from gd_visualizer.common.wording import number, quoted
from gd_visualizer.data.table import Column, NumberColumn
from gd_visualizer.data.terms import Feature, NumberFeature
from gd_visualizer.model.messages import Text

_MOST_REMARKS = 4  # for one row


class Kind(Enum):
    UNSEEN = auto()
    WORD = auto()
    GAP = auto()
    OVERFLOW = auto()
    FILLED = auto()
    OUTSIDE = auto()

    @property
    def prevents_prediction(self) -> bool:
        return self not in (Kind.FILLED, Kind.OUTSIDE)


class Caveat(NamedTuple):
    kind: Kind
    rows: Indices
    feature: Feature | None = None

    @property
    def remark(self) -> Message:
        feature = self.feature
        name = quoted(feature.column) if feature else ""
        if self.kind is Kind.UNSEEN:
            return Text.UNSEEN_LEVEL(name=name)
        if self.kind is Kind.WORD:
            return Text.NOT_A_NUMBER(name=name)
        if self.kind is Kind.GAP:
            return Text.UNFILLED_GAP(name=name)
        if not isinstance(feature, NumberFeature):
            return Text.OVERFLOW()
        if self.kind is Kind.FILLED:
            return Text.FILLED_GAP(name=name, mean=number(feature.fill))
        return Text.OUTSIDE_RANGE(name=name, span=span(feature))


def caveats_of(feature: Feature, column: Column, *, fills_gaps: bool) -> Iterator[Caveat]:
    if not (isinstance(feature, NumberFeature) and isinstance(column, NumberColumn)):
        yield Caveat(Kind.UNSEEN, np.flatnonzero(feature.is_unseen(column)), feature)
        return
    yield Caveat(Kind.WORD, column.word_rows, feature)
    if column.gaps:
        gaps = np.setdiff1d(np.flatnonzero(column.is_gap()), column.word_rows, assume_unique=True)
        yield Caveat(Kind.FILLED if fills_gaps else Kind.GAP, gaps, feature)
    if column.extent[0] < feature.low or column.extent[1] > feature.high:
        is_outside = (column.values < feature.low) | (column.values > feature.high)
        yield Caveat(Kind.OUTSIDE, np.flatnonzero(is_outside), feature)


def rows_with(caveats: Sequence[Caveat], rows: int) -> Mask:
    has_one = np.zeros(rows, bool)
    for caveat in caveats:
        has_one[caveat.rows] = True
    return has_one


def remarks_of(caveats: Sequence[Caveat], rows: int) -> tuple[list[str], Indices]:
    """The distinct remarks, of which the first is empty, and each row's position among them."""
    texts, codes, lengths = [""], np.zeros(rows, np.int64), np.zeros(rows, np.int8)
    for caveat in sorted(caveats, key=lambda caveat: caveat.kind.value):
        chosen = caveat.rows[lengths[caveat.rows] < _MOST_REMARKS]
        earlier, positions = np.unique(codes[chosen], return_inverse=True)
        codes[chosen], remark = len(texts) + positions, str(caveat.remark)
        lengths[chosen] += 1
        texts += [f"{texts[code]} {remark}".lstrip() for code in earlier.tolist()]
    return texts, codes


def notes_of(caveats: Sequence[Caveat], lines: Indices) -> Iterator[Message]:
    for caveat in caveats:
        if caveat.kind.prevents_prediction:
            yield Text.NO_PREDICTION(
                count=len(caveat.rows),
                lines=listed([f"{line}" for line in lines[caveat.rows[:SHOWN]]], len(caveat.rows)),
                remark=caveat.remark,
            )
    named = [(quoted(each.feature.column), each) for each in caveats if each.feature]
    if filled := [f"{name} ({len(c.rows):,})" for name, c in named if c.kind is Kind.FILLED]:
        yield Text.FILLED_GAPS(columns=listed(filled, most=12))
    if outside := {name: each for name, each in named if each.kind is Kind.OUTSIDE}:
        yield Text.EXTRAPOLATES(
            count=int(rows_with([*outside.values()], len(lines)).sum()),
            columns=listed([*outside], most=6),
        )


def span(feature: NumberFeature) -> str:
    return " to ".join(number(end, 7, grouped=False) for end in (feature.low, feature.high))
