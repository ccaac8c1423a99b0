"""Columns that abbreviate their numbers: 480, 1.04k, $1.2M."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from gd_visualizer.common.types import Floats, Indices
from gd_visualizer.data.reading.decimal_mark import HALFWAY
from gd_visualizer.data.reading.spelling import CURRENCY, POWERS, Mask, Meanings, matching

FEW_LEVELS = 12
_SUFFIX = rf"(?:{'|'.join(POWERS)}|m)"


class Scaling(NamedTuple):
    factors: Floats  # for each level; NaN where it is not one of the column's numbers
    is_doubtful: bool  # the bare numbers are so small that their suffix may have been left off
    currency: str


def split_unit(unit: str) -> tuple[str, int]:
    """What a unit measures, and its suffix's power of ten: "¥万" is ("¥", 4), "kg" is ("kg", 0)."""
    suffix = re.sub(r"^[^\w\s]", "", unit)
    return (unit.removesuffix(suffix), POWERS[suffix]) if suffix in POWERS else (unit, 0)


def find_scaling(
    meanings: Meanings, codes: Indices, plain: Floats, is_amount: bool
) -> Scaling | None:
    """How to multiply a column out; None if it has no suffixes, or they may mean something else.

    `is_amount` says that the column is known to hold numbers, so that 2K and 1M are not labels.
    """
    units = meanings.units
    if not matching(units, _SUFFIX).any():
        return None
    # Only money makes a million of "m", which is otherwise metres.
    is_money = matching(units, f"^(?:{CURRENCY})|(?:{CURRENCY})$")
    powers = {"": 0, **POWERS, **({"m": 6} if is_money.any() else {})}
    suffixes = units.str.replace(f"^(?:{CURRENCY})| ?(?:{CURRENCY})$", "")
    factors = (
        10.0 ** suffixes.replace_strict(powers, default=None, return_dtype=pl.Float64).to_numpy()
    )
    factors[~meanings.is_number] = np.nan
    is_scaled = factors > 1
    if not is_scaled.any() or (not is_amount and _are_codes(meanings, factors, codes, plain)):
        return None

    currencies = units.filter(~np.isnan(factors)).str.extract(f"({CURRENCY})").drop_nulls()
    currency = str(currencies.mode().min() or "")
    sizes = np.fmax(abs(meanings.point), abs(meanings.comma))
    bare = np.concatenate([sizes[factors == 1], abs(plain)])
    bare = bare[bare > 0]
    if not len(bare):
        # Alone, "K" may be kelvins and "M" moles, and prices in 万 are wanted in 万.
        is_certain = bool(matching(suffixes, "^(?:k|bn)$")[is_scaled].all())
        is_certain |= bool((is_money & is_scaled & ~matching(units, "[万亿]")).any())
        is_mixed = len(np.unique(factors[is_scaled])) > 1
        return Scaling(factors, False, currency) if is_certain or is_mixed else None
    smallest = (np.fmin(abs(meanings.point), abs(meanings.comma)) * factors)[is_scaled].min()
    is_doubtful = bool(HALFWAY * bare.max() < smallest)
    if is_doubtful and 4 * is_scaled[codes].sum() < len(bare):
        return None  # a few strays, like flat 12B among flats 1 to 40
    return Scaling(factors, is_doubtful, currency)


def _are_codes(meanings: Meanings, factors: Floats, codes: Indices, plain: Floats) -> bool:
    """Whether these are labels such as 2A, 2B, 3K: among other words, or few and repeated."""
    is_word: Mask = np.isnan(factors) & ~meanings.is_gap
    is_number = ~np.isnan(factors)
    numbers = is_number[codes].sum() + np.count_nonzero(~np.isnan(plain))
    distinct = is_number.sum() + pl.Series(plain).drop_nans().n_unique()
    is_letter = matching(meanings.units, "^[KMB]$")
    is_small = not (meanings.point[is_letter] >= 100).any()  # unlike 250K, 500K, 1M
    is_repeated = is_letter.any() and is_small and distinct <= min(FEW_LEVELS, numbers / 2)
    # A few remarks do not make labels of 250K and 1.2M, or the rarer suffix would become gaps.
    sizes = np.fmax(meanings.point, meanings.comma)[factors > 1]
    are_amounts = ((sizes >= 100) | (sizes % 1 > 0)).any()
    are_amounts &= (factors > 1)[codes].sum() > 2 * is_word[codes].sum()
    return bool(is_repeated or (is_word.sum() > max(1, numbers / 10) and not are_amounts))
