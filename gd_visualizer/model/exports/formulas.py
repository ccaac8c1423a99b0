"""Spreadsheet formulas that read a cell as the app does, and the whole model as one formula.

Text is compared by EXACT, because = ignores case and the lookup functions obey wildcards.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.wording import shortened
from gd_visualizer.data.encoding import GAP_LEVEL, CategoryFeature, NumberFeature, split_weights
from gd_visualizer.data.levels import GapMark, by_meaning
from gd_visualizer.data.table import Placement
from gd_visualizer.model.exports.equations import one_line
from gd_visualizer.model.fit import Fit

LONGEST_FORMULA = 8192
_LONGEST_TEXT = 120  # Excel allows 255 in quotes, and counts some letters twice
_DIGITS = 15  # all that Excel keeps


def address(row: int, column: int) -> str:
    """Such as B2. Both count from 0."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{row + 1}"


def text_literal(text: str) -> str:
    pieces = re.findall(rf"[\x00-\x1f]|[^\x00-\x1f]{{1,{_LONGEST_TEXT}}}", text) or [""]
    return "&".join(
        f"CHAR({ord(piece)})" if "" < piece < " " else '"' + piece.replace('"', '""') + '"'
        for piece in pieces
    )


def number_or(cell: str, fill: str, gaps: Sequence[GapMark]) -> str:
    """The cell's number; or `fill` for a blank, a gap mark, a word or an error."""
    tests = [f'{cell}=""', *(f"{cell}+0={mark!r}" for mark in gaps if not isinstance(mark, str))]
    return f"IFERROR(IF({_any(tests)},{fill},{cell}+0),{fill})"


def level_tests(
    feature: CategoryFeature, cell: str, spellings: Sequence[str], gaps: Sequence[GapMark]
) -> Iterator[str]:
    """For each known level, whether `cell` holds it. `spellings` are expressions for their text."""
    meanings = {level: key for key, level in by_meaning(feature.known_levels).items()}
    # TRIM would also close up a run of spaces within a level.
    text = cell if any("  " in level for level in feature.known_levels) else f"TRIM({cell})"
    for level, spelling in zip(feature.known_levels, spellings, strict=True):
        key = meanings.get(level)
        if level == GAP_LEVEL:
            yield _any([f'TRIM({cell})=""', *(_holds(cell, mark) for mark in gaps)])
        elif isinstance(key, Decimal) and _is_storable(key):
            yield _any([f"EXACT({text},{spelling})", _holds(cell, float(key))])
        elif key in ("TRUE", "FALSE"):
            yield _any([_holds(cell, str(key).lower()), f"AND(ISLOGICAL({cell}),{cell}={key})"])
        else:
            yield f"EXACT({text},{spelling})"


def whole_formula(fit: Fit, exact: bool) -> str:
    """To be pasted beside the first row of the training table, and filled down."""
    model, table = fit.model_of(exact), fit.dataset.table
    placement = table.placement or Placement(1, tuple(range(len(table.columns))))
    row, positions = placement.row, dict(zip(table.names, placement.columns, strict=True))
    terms = [repr(model.theta[0])]
    for feature, part in split_weights(model.features, np.array(model.theta[1:])):
        cell, weights = address(row, positions[feature.column]), list(map(repr, part.tolist()))
        if isinstance(feature, NumberFeature):
            x = number_or(cell, repr(feature.fill), model.gaps)
            x = f"({x}-{feature.centre!r})" if feature.centre else x
            is_linear = feature.degree == 1
            terms.append(
                f"{weights[0]}*{x}" if is_linear else f"SERIESSUM({x},1,1,{{{','.join(weights)}}})"
            )
        else:
            # At most one test holds. Nested IFs would meet Excel's limit of 64.
            spellings = [text_literal(level) for level in feature.known_levels]
            tests = level_tests(feature, cell, spellings, model.gaps)
            position = "+".join(f"{at}*{test}" for at, test in enumerate(tests, 1))
            known = ",".join(str(at + 1) for at in range(len(spellings)))
            # An unseen level has the position 0, for which LOOKUP gives #N/A.
            terms.append(f"LOOKUP({position},{{{known}}},{{{','.join(['0', *weights])}}})")
    terms.append(f"N({text_literal(shortened(one_line(model.origin), 240))})")  # N of text is 0
    formula = "=" + "+".join(terms)
    if (length := len(formula.encode("utf-16-le")) // 2) > LONGEST_FORMULA:
        raise InputError(
            f"This model needs a formula of {length:,} characters, past Excel's limit of "
            f"{LONGEST_FORMULA:,}. Export it as a workbook (.xlsx) instead."
        )
    return formula


def _is_storable(number: Decimal) -> bool:
    return Decimal(f"{float(number):.{_DIGITS}g}") == number


def _holds(cell: str, value: GapMark) -> str:
    if isinstance(value, str):
        return f"EXACT(LOWER(TRIM({cell})),{text_literal(value)})"
    return f'IFERROR(AND({cell}<>"",{cell}+0={value!r}),FALSE)'


def _any(tests: Sequence[str]) -> str:
    return f"OR({','.join(tests)})" if len(tests) > 1 else f"({tests[0]})"
