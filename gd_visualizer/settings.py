"""The one set of settings and defaults behind the window, the command line and the API."""

from dataclasses import dataclass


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
