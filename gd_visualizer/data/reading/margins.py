"""Finds what was jotted down beside a table: a mean, a small calculation, a remark."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from gd_visualizer.data.reading.draft import Draft

_FEW_CELLS = 5


def find_margins(drafts: Mapping[int, Draft], names: Sequence[str]) -> list[int]:
    """The positions of the nearly empty columns that lack a name. `drafts` has no blank ones."""
    has_header = any(names)
    # A jotting that begins level with the header seems to name a column with a number.
    nameless = {at for at in drafts if not any(map(str.isalpha, names[at]))}
    runs = [
        [at for _, at in run]
        for _, run in groupby(enumerate(drafts), key=lambda pair: pair[1] - pair[0])
    ]
    if len(runs) == 1 and (not has_header or names[runs[0][-1]]):
        return []
    cells = {at: int(np.count_nonzero(draft.filled)) for at, draft in drafts.items()}
    table = max(runs, key=lambda run: sum(cells[at] for at in run))
    rows = max(cells[at] for at in table)
    most = max(rows / 2, min(rows - 1, _FEW_CELLS) if has_header else 0)
    margins = [
        at
        for run in runs
        if run is not table and nameless.intersection(run) and all(cells[at] <= most for at in run)
        for at in run
    ]
    # With no blank column between, only a header shows where the table ends.
    while has_header and not names[table[-1]] and 2 * cells[table[-1]] < rows:
        margins.append(table.pop())
    return sorted(margins)
