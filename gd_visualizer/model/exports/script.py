"""The model as a Python file that needs only the standard library.

The user's text enters it only by `repr`, never as a name or a comment.
"""

import inspect
from collections.abc import Callable, Iterator

import numpy as np

from gd_visualizer.data import levels
from gd_visualizer.data.terms import NumberFeature, split_weights
from gd_visualizer.model.model import Model

_OPENING = '''\
"""A linear model from GD Visualizer. Call predict(row) with a dict of raw column values."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
'''

_CODE = '''\

def predict(row):
    """The prediction for one row. Raises ValueError rather than guess."""
    cells = {" ".join(tidy(name).split()): cell for name, cell in row.items()}
    missing = [name for name in [*NUMBERS, *CATEGORIES] if name not in cells]
    if missing:
        raise ValueError(f"The row lacks the columns {missing}.")
    total = CONSTANT
    for name, column in NUMBERS.items():
        x = number(name, tidy(cells[name]), column["fill"]) - column["centre"]
        total += sum(weight * x**power for power, weight in enumerate(column["weights"], 1))
    for name, weights in CATEGORIES.items():
        total += weights[level(name, tidy(cells[name]), list(weights))]
    return total


def number(name, text, fill):
    is_gap = is_usual_gap(text) or is_gap_mark(text, OWN_GAP_MARKS)
    if is_gap and fill is not None:
        return fill
    value = {"true": 1, "false": 0}.get(text.lower(), meaning(text))
    if is_gap or isinstance(value, str) or not math.isfinite(value):
        raise ValueError(f"The column {name!r} needs a number, not {text!r}.")
    return float(value)


def level(name, text, levels):
    (found,) = match_levels(["" if is_gap_mark(text, OWN_GAP_MARKS) else text], levels)
    if found is None:
        raise ValueError(f"Training never saw {text!r} in the column {name!r}.")
    return found


def tidy(cell):
    """A cell as trimmed text. None and NaN are empty."""
    if cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>", "NaT")):
        return ""
    return unicodedata.normalize("NFC", str(cell)).replace("\\xa0", " ").strip()

'''
_SHARED: tuple[Callable[..., object], ...] = (
    levels.is_usual_gap,
    levels.is_gap_mark,
    levels.word_key,
    levels.meaning,
    levels.match_levels,
)


def source(model: Model) -> str:
    shared = "\n\n".join(inspect.getsource(function) for function in _SHARED)
    return "\n".join([_OPENING, *_constants(model), _CODE, shared])


def _constants(model: Model) -> Iterator[str]:
    numbers: list[str] = []
    categories: list[str] = []
    for feature, part in split_weights(model.features, np.array(model.theta[1:])):
        weights = part.tolist()
        if isinstance(feature, NumberFeature):
            lines = numbers
            fill = feature.fill if model.missing == "fill" else None
            entries = {"weights": weights, "centre": feature.centre, "fill": fill}
        else:
            lines = categories
            entries = {feature.baseline: 0.0, **dict(zip(feature.levels, weights, strict=True))}
        lines.append(f"    {feature.column!r}: {{")
        lines += [f"        {key!r}: {value!r}," for key, value in entries.items()]
        lines.append("    },")
    yield f"ABOUT = {model.origin!r}"
    yield f"TARGET = {model.target!r}\n"
    yield f"CONSTANT = {model.theta[0]!r}\n"
    yield "# Each adds weights[0] * (x - centre) + weights[1] * (x - centre)**2 + ..."
    yield "# In a gap, x is fill, the training mean. With a fill of None, a gap is refused."
    yield from ("NUMBERS = {", *numbers, "}\n")
    yield "# Each adds its level's weight. A gap is the level ''."
    yield from ("CATEGORIES = {", *categories, "}\n")
    yield '# The marks for "no value" that were given in training.'
    yield f"OWN_GAP_MARKS = {list(model.gaps)!r}"
    yield '# What else means "no value" in a column of numbers.'
    yield f"GAP_MARKS = {levels.GAP_MARKS!r}\n"
