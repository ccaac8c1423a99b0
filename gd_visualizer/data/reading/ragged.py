"""Lines with more or fewer cells than the table has columns."""

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Indices
from gd_visualizer.common.wording import SHOWN, count, joined
from gd_visualizer.data.reading.splitting import BLANKS


def check_cell_counts(
    counts: Indices, lines: Indices, width: int, used: int, separator: str | None
) -> list[str]:
    """Refuse long lines, and note those that end before the last of the `used` columns."""
    is_aligned = separator == BLANKS
    # Between blanks an empty cell leaves no trace, so there is no telling which is missing.
    if (is_wrong := counts != width if is_aligned else counts > width).any():
        row = is_wrong.argmax()
        raise InputError(
            f"Line {lines[row]:,} has {count(counts[row], 'cell')}, but the table has "
            f"{count(width, 'column')}. Put quotes around any cell that contains the separator"
            f"{' and NA in any gap' if is_aligned else ''}, or set the separator (--separator) "
            "or the header row (--header-row)."
        )
    if not len(short := lines[counts < used]):
        return []
    places = joined([f"line {line:,}" for line in short[:SHOWN]], len(short))
    return [
        f"Cells are missing on {places}, and were read as gaps in the last columns. "
        "The file may be damaged or cut short."
    ]
