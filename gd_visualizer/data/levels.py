"""When two spellings of a cell are the same level, and which spellings mean "no value".

An exported Python file carries a copy of these functions, so they use only the standard library.
"""

import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

GapMark = float | str

# For Python's `re` and for Polars alike. The last three parts are spreadsheets' errors.
GAP_MARKS = (
    r"(?i)^(?:n[./]?a\.?|[-+]?nan|nat|<na>|null|\(null\)|\\n|none|nil|missing|n\.d\.|k\.a\.|"
    r"[-–—−?.…]+|:(?: [a-z]{1,3})?|#n/a|#nv|#(?:[^\W\d]|[/0¡])+[!?]|###+|err:\d+)$"
)


def is_usual_gap(text: str) -> bool:
    return not text or bool(re.match(GAP_MARKS, text))


def is_gap_mark(text: str, marks: Sequence[float | str]) -> bool:
    """Whether `text` is one of the user's own marks. A number matches by value."""
    value = meaning(text)
    return text.lower() in marks or (isinstance(value, Decimal) and float(value) in marks)


def word_key(text: str) -> str:
    """What “North”, “north.” and “NORTH” share. Codes such as AA and Aa keep their case."""
    key = re.sub(r"(?<!\d)\s+|\s+(?!\d)", "", unicodedata.normalize("NFKC", text))
    key = re.sub(r"(?<=[^.])[.。]$", "", key)
    return key if len(key) <= 2 and key.lower() not in ("no", "ok") else key.casefold()


def meaning(text: str) -> Decimal | str:
    """What 1, 1.0 and 1,0 have in common; for any other text, its `word_key`."""
    # 1,000 could be one or a thousand, so it is left as text.
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+|\d+,(?!\d{3}$)\d+|0,\d+)([eE][-+]?\d{1,3})?", text):
        return Decimal(text.replace(",", "."))
    return word_key(text)


def match_levels(texts: Sequence[str], levels: Sequence[str]) -> list[str | None]:
    """The level that each of `texts` stands for, or None. The commonest level comes first."""
    known = set(levels)
    alike: dict[Decimal | str, str | None] = {}
    for level in levels:  # levels that share a meaning, like 7 and 007, must be spelled out
        alike[meaning(level)] = None if meaning(level) in alike else level
    # A file's NA is an empty cell once pandas has read it, so either stands in for the other.
    no_value = next(filter(is_usual_gap, levels), None)
    return [
        text
        if text in known
        else alike.get(meaning(text), no_value if is_usual_gap(text) else None)
        for text in texts
    ]
