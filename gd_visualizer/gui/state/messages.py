"""What the banner shows."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

log = logging.getLogger("gd_visualizer")


@dataclass(frozen=True)
class Message:
    text: str
    tone: Literal["error", "warning", "success"] = "error"
    action: tuple[str, Callable[[], None]] | None = None  # a button's label, and what it does


def logged(error: BaseException) -> str:
    """Log an unexpected error, and say so."""
    log.error("Unexpected error", exc_info=error)
    files = [each.baseFilename for each in log.handlers if isinstance(each, logging.FileHandler)]
    where = f" The details are in {files[0]}." if files else ""
    return f"Something went wrong ({type(error).__name__}: {error}). Your work is kept.{where}"
