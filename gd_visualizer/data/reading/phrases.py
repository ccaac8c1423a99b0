"""The pieces that notes and messages are made of."""

from collections.abc import Sequence

SHOWN = 3
_LONGEST_QUOTE = 40


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text[: _LONGEST_QUOTE - 1]}…”" if len(text) > _LONGEST_QUOTE else f"“{text}”"


def quoted_row(cells: Sequence[str]) -> str:
    return quoted(", ".join(cell for cell in cells if cell))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], total: int | None = None) -> str:
    """The first few of `total` items, and how many more there are."""
    shown = list(items[:SHOWN])
    if more := (len(items) if total is None else total) - len(shown):
        shown.append(f"{more:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else shown[0]
