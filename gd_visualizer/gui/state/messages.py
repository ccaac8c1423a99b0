"""What the banner shows."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from gd_visualizer.common.file_names import readable

log = logging.getLogger("gd_visualizer")


@dataclass(frozen=True)
class Announcement:
    text: str
    tone: Literal["error", "warning", "success"] = "error"
    actions: tuple[tuple[str, Callable[[], object]], ...] = ()  # each button's label and command

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", readable(self.text))


def logged(error: BaseException) -> str:
    """Log an unexpected error, and say so."""
    log.error("Unexpected error", exc_info=error)
    files = [each.baseFilename for each in log.handlers if isinstance(each, logging.FileHandler)]
    where = f" The details are in {files[0]}." if files else ""
    return f"Something went wrong ({type(error).__name__}: {error}). Your work is kept.{where}"
