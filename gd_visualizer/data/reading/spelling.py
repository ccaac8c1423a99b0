"""How people write numbers, gaps and dates in a cell. Nothing here depends on the locale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gd_visualizer.common.types import Floats

Mask = NDArray[np.bool_]

CURRENCY = r"(?:US|R|A|C|HK|NZ|NT)?\p{Sc}|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|Rs\.?|kr\.?|zł|Kč|元"
# These scale the number, so a bare number beside them is of unknown size.
POWERS = {"k": 3, "K": 3, "M": 6, "B": 9, "bn": 9, "万": 4, "万元": 4, "亿": 8, "亿元": 8}
SCALES = ("%", *POWERS)
# Units that may touch their number. Any other word needs a space, or "2Story" would be a number.
UNITS = (
    "[kmµ]?g|lbs?|[kcmµn]?m[²³23]?|km/h|m/s|mph|ft|sqft|m?s|min|h|m?[lL]|°[CF]?|℃|㎡|[kM]?Wh?|V|"
    '[kMG]?Hz|[KMGT]B|cc|hp|平米|平方米|公斤|米|岁|["″”]'
)
BOOLEANS = {"true": 1.0, "false": 0.0}

_GAP = (
    r"(?i)^(?:n[./]?a\.?|[-+]?nan|nat|<na>|null|\(null\)|\\n|none|nil|missing|n\.d\.|k\.a\.|"
    r"[-–—−?.…]+|#n/a|#nv|#[\p{L}/0¡]+[!?]|###+|err:\d+)$"
)
_NUMBER = (
    rf"^(?P<open>[-+( ]*)(?P<currency>{CURRENCY})?(?P<sign>[-+( ]*)"
    r"(?P<digits>[0-9.,' ]*[0-9]\.?)(?P<exponent>[eE][-+]?[0-9]+|[dD][-+][0-9]+)?(?P<close>[-)]?)"
    rf"(?P<unit> ?(?:(?:[kKM] ?)?(?:{CURRENCY})|{UNITS}|{'|'.join(SCALES)})"
    rf"| \p{{L}}[\p{{L}}/²³]{{0,11}})?"
    r"(?P<end> ?[-)]?)$"
)
_PLAIN_NUMBER = r"^-?[0-9]+(?:\.[0-9]{1,2}|\.[0-9]{4,})?$"  # 1.234 could be thousands
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_TIME = r"(?:\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?|\d\d?\.\d\d\.\d\d) ?(?:[ap]m|z|utc|[-+][\d:]{2,5})?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}|\d{4}[-/](?:0\d|1[012])|"
    r"\d\d?/(?:19|20)\d\d|\d{4}[- ]?q[1-4]|q[1-4][- ]\d{4}|\d{4}年\d\d?月(?:\d\d?日)?|"
    rf"\d\d?\.?[- ]?{_MONTH}(?:[-, ]*\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}(?:,? \d{{4}})?"
)
_DATE = rf"(?i)^(?:(?:[a-z]{{3,9}},? )?(?:{_DAY})(?:,?[t ]{_TIME})?|{_TIME})$"
_PLAIN_FORMS = {
    **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},  # full-width
    **dict.fromkeys("−–‒—‐‑", "-"),
    **dict.fromkeys("\u2009\u202f\u00a0", " "),
    "’": "'",
    "∞": "inf",
}


@dataclass(frozen=True)
class Meanings:
    """What each of some cells could mean."""

    point: Floats  # its value if "." is the decimal mark, else NaN
    comma: Floats  # its value if "," is
    units: pl.Series  # the currency, percent sign or unit beside the number, or ""
    is_gap: Mask
    is_date: Mask
    truth: Floats  # 1 for TRUE and 0 for FALSE, else NaN

    @property
    def is_number(self) -> Mask:
        return ~(np.isnan(self.point) & np.isnan(self.comma))

    def values(self, mark: str) -> Floats:
        """Each cell's number, or NaN. `mark` settles those that have two readings."""
        first, second = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)


def interpret(cells: pl.Series, gaps: Sequence[str] = ()) -> Meanings:
    """Read trimmed, non-null cells in every way that they can be read."""
    lower = cells.str.to_lowercase()
    is_gap = matching(cells, _GAP) | is_marked(cells, gaps)
    point, comma, truth = np.full((3, len(cells)), np.nan)
    for word, value in BOOLEANS.items():
        truth[(lower == word).to_numpy()] = value
    is_date = np.zeros(len(cells), bool)
    units = pl.Series([""]).new_from_index(0, len(cells))
    # Most text has no digit, and is spared the patterns that are slow to compile and to run.
    rows = np.flatnonzero(matching(lower, r"\d|∞|^[-+]?inf(?:inity)?$") & ~is_gap)
    if len(rows):  # and so are most numbers
        is_plain = matching(cells.gather(rows), _PLAIN_NUMBER)
        plain, rows = rows[is_plain], rows[~is_plain]
        point[plain] = (digits := cells.gather(plain)).cast(pl.Float64).to_numpy()
        comma[plain] = np.where(matching(digits, r"\."), np.nan, point[plain])
    if len(rows):
        is_date[rows] = matching(cells.gather(rows), _DATE)
        rows = rows[~is_date[rows]]
    if len(rows):
        numbers = _numbers(cells.gather(rows))
        point[rows], comma[rows] = numbers["point"].to_numpy(), numbers["comma"].to_numpy()
        units = units.scatter(rows, numbers["unit"])
    return Meanings(point, comma, units, is_gap, is_date, truth)


def matching(cells: pl.Series, pattern: str) -> Mask:
    return cells.str.contains(pattern).to_numpy()


def is_marked(cells: pl.Series, gaps: Sequence[str]) -> Mask:
    """Which cells are one of the user's own gap marks."""
    if not gaps:
        return np.zeros(len(cells), bool)
    return cells.str.to_lowercase().is_in([gap.strip().lower() for gap in gaps]).to_numpy()


def tidied(cells: pl.Series) -> pl.Series:
    """Make text that looks the same be the same."""
    return cells.str.normalize("NFC").str.replace_all("\u00a0", " ", literal=True)


def as_text(numbers: pl.Expr) -> pl.Expr:
    """Numbers as a CSV would spell them: every digit, and 1 rather than 1.0."""
    return numbers.cast(pl.String).str.strip_suffix(".0")


def _numbers(cells: pl.Series) -> pl.DataFrame:
    plain = cells.str.replace_many(list(_PLAIN_FORMS), list(_PLAIN_FORMS.values()))
    parts = plain.str.extract_groups(_NUMBER).struct.unnest().fill_null("")
    infinity = plain.cast(pl.Float64, strict=False)
    parts = parts.with_columns(
        signs=pl.concat_str("open", "sign", "close", "end").str.replace_all(" ", "", literal=True),
        unit=pl.concat_str("currency", pl.col("unit").str.strip_chars()),
        exponent=pl.col("exponent").str.replace("[dD]", "e"),
        infinity=infinity.set(infinity.is_finite().fill_null(False), None),
    )
    # Where prices are written $1,234, the comma is never a decimal mark.
    is_price = pl.col("currency").is_in(["$", "£", "¥"]) & pl.col("digits").str.contains(
        r"^[1-9]\d{0,2},\d{3}$"
    )
    return parts.select(
        "unit",
        point=_value(".", ",").fill_null(pl.col("infinity")),
        comma=pl.when(~is_price).then(_value(",", ".")).fill_null(pl.col("infinity")),
    )


def _value(mark: str, thousands: str) -> pl.Expr:
    digits, exponent, signs = pl.col("digits"), pl.col("exponent"), pl.col("signs")
    fraction = rf"(?:[{mark}]\d*)?$"
    groups = rf"(?:[{thousands}]\d{{3}})+|(?:[ ']\d{{3}})+"
    if thousands == ",":
        groups += r"|(?:,\d\d)+,\d{3}"  # lakhs and crores
    is_grouped = digits.str.contains(rf"^[1-9]\d{{0,2}}(?:{groups}){fraction}") & (exponent == "")
    is_valid = digits.str.contains(rf"^\d*{fraction}") | is_grouped
    bare = digits.str.replace_all(f"[{thousands} ']", "").str.replace(",", ".", literal=True)
    # Shifting the exponent keeps 1.1% correctly rounded, which dividing by 100 would not.
    power = exponent.str.slice(1).cast(pl.Int64, strict=False).fill_null(0)
    power -= 2 * (pl.col("unit") == "%").cast(pl.Int64)
    size = pl.concat_str(bare, pl.lit("e"), power).cast(pl.Float64, strict=False)
    return (
        pl.when(is_valid & signs.is_in(["", "+"]))
        .then(size)
        .when(is_valid & signs.is_in(["-", "()"]))
        .then(-size)
    )
