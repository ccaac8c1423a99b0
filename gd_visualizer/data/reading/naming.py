"""Gives every column a name of its own."""

import unicodedata
from collections.abc import Sequence

from gd_visualizer.common.wording import joined, quoted


def distinct_names(cells: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names for some header cells, and a note if any had to be changed."""
    given = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    taken = set(given)
    copies: dict[str, int] = {}
    names, renamed = [], []
    for position, cell in enumerate(given, 1):
        name = stem = cell or f"column {position}"
        if stem in copies or (not cell and stem in taken):
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem} ({copies[stem]})"
            renamed.append(quoted(name))
        copies.setdefault(stem, 1)
        taken.add(name)
        names.append(name)
    return names, [f"Repeated column names were numbered: {joined(renamed)}."] if renamed else []
