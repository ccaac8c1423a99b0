"""What stands beside a number: a currency, a unit, a percent sign, or a multiplier such as k."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

CURRENCY = r"(?:US|R|A|C|HK|NZ|NT)?\p{Sc}|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|Rs\.?|kr\.?|zł|Kč|元"
POWERS = {"k": 3, "K": 3, "M": 6, "B": 9, "bn": 9, "万": 4, "亿": 8}
# Units that may touch their number. Any other word needs a space, or "2Story" would be a number.
UNITS = (
    "[kmµ]?g|lbs?|[kcmµn]?m[²³23]?|km/h|m/s|mph|ft|sqft|m?s|min|h|m?[lL]|°[CF]?|℃|㎡|[kM]?Wh?|V|"
    '[kMG]?Hz|[KMGT]B|cc|hp|平米|平方米|公斤|米|岁|[万亿]元|["″”]'
)
_MONEY = re.compile(CURRENCY.replace(r"\p{Sc}", "[$¢-¥฿₠-⃀]"))  # `re` has no such class
_SYNONYMS = {
    **dict.fromkeys(["US$", "USD"], "$"),
    **dict.fromkeys(["元", "CNY", "RMB", "JPY"], "¥"),
    **dict.fromkeys(["平米", "平方米"], "m2"),
    **{"EUR": "€", "GBP": "£", "INR": "₹", "公斤": "kg", "米": "m"},
}


class Unit(NamedTuple):
    measure: str = ""  # what is counted, in one spelling: "$", "kg", "%", or nothing
    power: int = 0  # the multiplier's power of ten
    is_money: bool = False
    is_letter: bool = False  # a lone K, M or B, which may also be kelvins, moles or bytes

    @classmethod
    def of(cls, text: str) -> "Unit":
        text = unicodedata.normalize("NFKC", text)
        money = _MONEY.search(text)
        currency, suffix = (money[0], _MONEY.sub("", text).strip()) if money else ("", text)
        powers = {**POWERS, "m": 6} if money else POWERS  # otherwise m is metres
        if suffix in powers:
            is_letter = suffix in ("K", "M", "B") and not money
            return cls(_SYNONYMS.get(currency, currency), powers[suffix], bool(money), is_letter)
        singular = re.sub(r"(?<=[a-z]{2})s$", "", text)
        return cls(_SYNONYMS.get(singular, singular), 0, bool(money))


BARE = Unit()


def stays_in_its_unit(texts: Collection[str]) -> bool:
    """A column wholly in K may be kelvins, and prices in 万 are wanted in 万."""
    units = {Unit.of(text) for text in texts}
    is_chinese = all(re.search("[万亿]", text) for text in texts)
    return len({unit.power for unit in units}) == 1 and (is_chinese or min(units).is_letter)


def are_alike(units: Collection[Unit]) -> bool:
    """Whether cells in these units are plainly on one scale, with nothing left to ask."""
    if len(units) <= 1:
        return True
    if len({unit.measure for unit in units} - {""}) > 1:
        return False
    if not any(unit.power for unit in units):  # a price may go without its sign
        return any(unit.is_money for unit in units)
    # A bare 240 among 360k may have lost its k, and 512B among 1.5K may be bytes.
    return all((u.power or u.is_money) and not (u.is_letter and u.power == 9) for u in units)
