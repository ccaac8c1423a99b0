"""Keeps a spreadsheet from running text as a formula. Python and Polars share the patterns."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

FORMULA = r"^\s*[-=+@]"
# Dashes alone, or a signed number with any currency and unit.
HARMLESS = r"^\s*(?:-+|[-+][$€£¥]?[\d.,' ]*\d\.?(?:[eE][-+]?\d+)? ?(?:[%$€£¥°]|[^\W\d])*)\s*$"


def escape_formula(text: str) -> str:
    return "'" + text if re.match(FORMULA, text) and not re.match(HARMLESS, text) else text


def csv_text(rows: Iterable[Sequence[object]], line_end: str = "\r\n", separator: str = ",") -> str:
    lines = []
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=separator).writerow(
            escape_formula(cell) if isinstance(cell, str) else cell for cell in row
        )
        lines.append(line.getvalue().removesuffix("\r\n") + line_end)
    return "".join(lines)
