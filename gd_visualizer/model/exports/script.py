"""The model as a Python file that needs only the standard library.

The user's text enters it only by `repr`, never as a name or a comment.
"""

import inspect
from collections.abc import Iterator

import numpy as np

from gd_visualizer.data.encoding import NumberFeature, split_weights
from gd_visualizer.data.levels import meaning
from gd_visualizer.model.model import Model

_OPENING = '''\
"""A linear model from GD Visualizer. Call predict(row) with a dict of raw column values."""

from __future__ import annotations

import math
import re
import unicodedata
from decimal import Decimal
'''

_CODE = '''\
# What else means "no value" in a column of numbers.
USUAL_GAPS = r"|n[./]?a\\.?|nan|<na>|null|none|nil|missing|[-–—?.…]+|#n/a|#\\S+[!?]"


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
        total += weights[level(name, tidy(cells[name]), weights)]
    return total


def number(name, text, fill):
    if is_marked(text) or re.fullmatch(USUAL_GAPS, text.lower()):
        return fill
    value = meaning(text)
    value = {"TRUE": 1, "FALSE": 0}.get(value, value)
    if isinstance(value, str) or not math.isfinite(value):
        raise ValueError(f"The column {name!r} needs a number, not {text!r}.")
    return float(value)


def level(name, text, levels):
    text = "" if is_marked(text) else text
    if text in levels:
        return text
    alike = [known for known in levels if meaning(known) == meaning(text)]
    if len(alike) != 1:
        raise ValueError(f"Training never saw {text!r} in the column {name!r}.")
    return alike[0]


def tidy(cell):
    """A cell as trimmed text. None and NaN are empty."""
    if cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>")):
        return ""
    return unicodedata.normalize("NFC", str(cell)).replace("\\xa0", " ").strip()


def is_marked(text):
    value = meaning(text)
    return text.lower() in GAP_MARKS or (isinstance(value, Decimal) and float(value) in GAP_MARKS)

'''


def source(model: Model) -> str:
    return "\n".join([_OPENING, *_constants(model), _CODE, inspect.getsource(meaning)])


def _constants(model: Model) -> Iterator[str]:
    numbers: list[str] = []
    categories: list[str] = []
    for feature, part in split_weights(model.features, np.array(model.theta[1:])):
        weights = part.tolist()
        if isinstance(feature, NumberFeature):
            lines = numbers
            entries = {"weights": weights, "centre": feature.centre, "fill": feature.fill}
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
    yield "# In a gap, x is fill, the training mean."
    yield from ("NUMBERS = {", *numbers, "}\n")
    yield "# Each adds its level's weight. A gap is the level ''."
    yield from ("CATEGORIES = {", *categories, "}\n")
    yield '# The marks for "no value" that were given in training.'
    yield f"GAP_MARKS = {list(model.gaps)!r}"
