"""How numbers and lists are written for people, and how typed numbers are read."""

import math
import re
from collections.abc import Sequence

from gd_visualizer.common.errors import InputError


def number(value: float | None, digits: int = 4, *, grouped: bool = True) -> str:
    """`value` to about `digits` significant digits: 0.0123, 221.5, 340,413, 5e-7."""
    if value is None or not math.isfinite(value):
        return "undefined"
    if grouped and 999.5 <= abs(value) < 1e12 and abs(value) >= 10 ** (digits - 1):
        return f"{value:,.0f}"
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{value + 0.0:.{digits}g}")


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}" + ("" if amount == 1 else "s")


def listing(names: Sequence[str], most: int = 6) -> str:
    """“a”, “b” and “c”, cut short after `most` names."""
    parts = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        parts.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def parse_number(text: str) -> float:
    """Read `5e-7`, `0.01` or `0,01`, whatever the system's locale."""
    try:
        value = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"“{text}” is not a number. Write it like 0.01 or 5e-7.")
    return value


def parse_count(text: str) -> int:
    """Read `1500`, `1,500`, `1 500` or `1e6`."""
    grouped = re.fullmatch(r"[1-9]\d{0,2}([,.\s]\d{3})+", text.strip())
    try:
        value = parse_number(re.sub(r"\D", "", text) if grouped else text)
    except InputError:
        value = math.nan
    if not value.is_integer():
        raise InputError(f"“{text}” is not a whole number.")
    return int(value)
