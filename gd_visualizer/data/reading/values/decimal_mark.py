"""Whether 1.234 and 1,234 have decimals or thousands. The size of a number never decides it.

The setting decides; else cells such as 0,5 in the same column; else such cells in the other
columns; else the separator. Failing all of those, the reader asks.
"""

from collections.abc import Iterable

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.data.reading.cells import Cells
from gd_visualizer.settings import ReadSettings

OTHER_MARK = {".": ",", ",": "."}
_ENOUGH_CELLS = 3


def told_mark(point: Floats, comma: Floats) -> str | None:
    """The mark of some cells, from their values with each. One slip among many tells nothing."""
    lead = int(np.isnan(comma).sum()) - int(np.isnan(point).sum())
    ambiguous = np.count_nonzero((point < comma) | (point > comma))
    if not lead or (abs(lead) < _ENOUGH_CELLS and 4 * abs(lead) < ambiguous):
        return None
    return "." if lead > 0 else ","


def column_mark(cells: Cells) -> str | None:
    return told_mark(cells.meanings.point[cells.codes], cells.meanings.comma[cells.codes])


def file_mark(column_marks: Iterable[str | None], reading: ReadSettings) -> str | None:
    """Programs that separate cells by commas or by blanks write decimal points."""
    marks = list(column_marks)
    if reading.decimal or not (lead := marks.count(".") - marks.count(",")):
        return reading.decimal or ("." if reading.separator in (",", " ") else None)
    return "." if lead > 0 else ","


def settled_mark(cells: Cells, of_file: str | None, reading: ReadSettings) -> str | None:
    """The mark for a column's ambiguous cells, or None if they must be asked about."""
    meanings = cells.meanings
    if reading.decimal or not cells.count(meanings.is_ambiguous):
        return of_file or "."
    if cells.count(meanings.needs(".")) and cells.count(meanings.needs(",")):
        return None
    if mark := column_mark(cells):
        return mark
    has_commas = (abs(meanings.point) > abs(meanings.comma))[meanings.is_ambiguous]
    if has_commas.any() != has_commas.all():
        return None  # 5.125 among 1,125 and 2,125 may be a slip
    if of_file:
        return of_file
    if has_commas.all() and meanings.units.is_in(["$", "£", "¥"]).any():
        return "."  # where prices are written $1,234, the comma is never a decimal mark
    if has_commas.all() and reading.separator == ";":
        return ","  # which is why a spreadsheet would separate by semicolons
    return "." if cells.stored_as and not has_commas.all() else None  # as Python writes numbers
