"""The one set of settings and defaults behind the window, the command line and the API."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Final, Literal

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.limits import MAX_DEGREE, MAX_ITERATIONS

AUTO: Final = "auto"
Auto = Literal["auto"]


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def check_seed(seed: int) -> None:
    if not (isinstance(seed, Integral) and 0 <= seed < 2**63):
        raise InputError(f"The seed must be a whole number from 0 and below 2⁶³, not {seed}.")


@dataclass(frozen=True)
class ReadSettings:
    """How to read a file. `None` means "work it out".

    A column is given by its name, else by its position from 1.
    """

    sheet: str | None = None  # a name, else a position from 1
    encoding: str | None = None
    separator: str | None = None  # one character; a space stands for any run of blanks
    decimal: str | None = None  # "." or ","
    header_row: int | None = None  # the line that holds the names, from 1; 0 for no header
    gaps: tuple[str, ...] = ()  # extra gap marks; a number matches by value
    categories: tuple[str, ...] = ()  # columns kept as text, whatever they look like
    numbers: tuple[str, ...] = ()  # columns read as numbers, with other cells as gaps
    keep_totals: bool = False  # keep rows that look like totals


@dataclass(frozen=True)
class DesignSettings:
    """Which columns to learn from, and how to turn them into features."""

    target: str | None = None
    features: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    missing: Literal["fill", "drop"] = "fill"
    degree: int = 1
    validation: float = 0.0  # the fraction of rows held out
    seed: int = 0

    def __post_init__(self) -> None:
        if self.missing not in ("fill", "drop"):
            raise InputError(f"Gaps are handled by “fill” or “drop”, not “{self.missing}”.")
        if not (isinstance(self.degree, Integral) and 1 <= self.degree <= MAX_DEGREE):
            raise InputError(
                f"The degree must be a whole number from 1 to the limit of {MAX_DEGREE}, "
                f"not {self.degree}."
            )
        if not (_is_number(self.validation) and 0 <= self.validation < 1):
            raise InputError(
                f"The validation fraction must be at least 0 and below 1, not {self.validation}."
            )
        check_seed(self.seed)


@dataclass(frozen=True)
class DescentSettings:
    """The cost to minimise, and how to descend it."""

    alpha: float | Auto = AUTO
    iterations: int | Auto = AUTO
    standardize: bool = True
    intercept: bool = True
    optimizer: str = AUTO
    momentum: float | Auto = AUTO

    def __post_init__(self) -> None:
        if self.alpha != AUTO and not (_is_number(self.alpha) and self.alpha > 0):
            raise InputError(
                f"The learning rate (alpha) must be a number above 0, or “auto”, not {self.alpha}."
            )
        if self.iterations != AUTO:
            if not (isinstance(self.iterations, Integral) and self.iterations >= 0):
                raise InputError(
                    f"Iterations must be a whole number from 0, or “auto”, not {self.iterations}."
                )
            if self.iterations > MAX_ITERATIONS:
                raise InputError(
                    f"{self.iterations:,} iterations is past the limit of {MAX_ITERATIONS:,}."
                )
        if self.momentum != AUTO and not (_is_number(self.momentum) and 0 <= self.momentum < 1):
            raise InputError(f"Momentum must be at least 0 and below 1, not {self.momentum}.")

    @property
    def is_automatic(self) -> bool:
        """Whether the whole method is left to the program, which then owes a converged result."""
        return self.alpha == self.iterations == self.optimizer == self.momentum == AUTO


@dataclass(frozen=True)
class Settings:
    reading: ReadSettings = ReadSettings()
    design: DesignSettings = DesignSettings()
    descent: DescentSettings = DescentSettings()
