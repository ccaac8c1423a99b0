"""When two spellings of a cell, such as 1 and 1.0, are the same value."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

Meaning = Decimal | str
GapMark = float | str


# An exported Python file carries a copy of this, so it may use only `re` and `Decimal`.
def meaning(text: str) -> Decimal | str:
    """What 1, 1.0 and 1,0 have in common, or true and TRUE. Other text stands for itself."""
    # 1,000 could be one or a thousand, so it is left as text.
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+|\d+,(?!\d{3}$)\d+|0,\d+)([eE][-+]?\d{1,3})?", text):
        return Decimal(text.replace(",", "."))
    return text.upper() if text.lower() in ("true", "false") else text


def by_meaning(levels: Sequence[str]) -> dict[Meaning, str]:
    """Each level under its meaning. Levels that share one, like 7 and 007, must be spelled out."""
    meanings = [meaning(level) for level in levels]
    tally = Counter(meanings)
    return {key: level for key, level in zip(meanings, levels, strict=True) if tally[key] == 1}


def is_gap_mark(text: str, marks: Sequence[GapMark]) -> bool:
    value = meaning(text)
    return text.lower() in marks or (isinstance(value, Decimal) and float(value) in marks)
