"""Which columns the table has, and their names."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import SHOWN, Message, listed
from gd_visualizer.common.wording import quoted
from gd_visualizer.data.reading.grid import Body
from gd_visualizer.data.reading.messages import Text

_FEW_CELLS = 5


def distinct_names(cells: Sequence[str]) -> tuple[list[str], list[Message]]:
    """The names for some header cells, and a note if any had to be changed."""
    given = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    taken, copies = set(given), dict[str, int]()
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
    note = Text.RENAMED(names=listed(renamed))
    return names, [note] * bool(renamed)


def drop_side_notes(body: Body, names: Sequence[str]) -> list[Message]:
    """Leave out what was written beside the table: nearly empty columns that lack a name."""
    has_header = any(names)
    runs = [
        [at for _, at in run]
        for _, run in groupby(enumerate(body.columns), key=lambda pair: pair[1] - pair[0])
    ]
    if len(runs) == 1 and (not has_header or names[runs[0][-1]]):
        return []
    sizes = {at: int(np.count_nonzero(cells.filled)) for at, cells in body.columns.items()}
    table = max(runs, key=lambda run: sum(sizes[at] for at in run))
    rows = max(sizes[at] for at in table)
    most = max(rows / 2, min(rows - 1, _FEW_CELLS) if has_header else 0)
    # A calculation that begins level with the header seems to name a column with a number.
    nameless = {at for at in sizes if not any(map(str.isalpha, names[at]))}
    beside = [
        at
        for run in runs
        if run is not table and nameless.intersection(run) and all(sizes[at] <= most for at in run)
        for at in run
    ]
    # With no blank column between, only a header shows where the table ends.
    while has_header and not names[table[-1]] and 2 * sizes[table[-1]] < rows:
        beside.append(table.pop())
    for at in beside:
        del body.columns[at]
    note = Text.SIDE_NOTES(count=len(beside))
    return [note] * bool(beside)


def check_cell_counts(body: Body, width: int, is_aligned: bool) -> list[Message]:
    """Refuse long lines, and note those that end before the last column."""
    counts = body.cell_counts
    # Between blanks an empty cell leaves no trace, so there is no telling which is missing.
    if (is_wrong := counts != width if is_aligned else counts > width).any():
        raise InputError(
            Text.WRONG_CELL_COUNT(
                line=body.lines[is_wrong.argmax()], count=counts[is_wrong.argmax()], width=width
            )
        )
    short = body.lines[(counts > 0) & (counts <= max(body.columns))]
    note = Text.SHORT_LINES(
        count=len(short), lines=listed([f"{line}" for line in short[:SHOWN]], len(short))
    )
    return [note] * bool(len(short))
