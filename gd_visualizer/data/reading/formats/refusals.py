"""The refusals that several formats share."""

from gd_visualizer.common import limits
from gd_visualizer.common.errors import InputError
from gd_visualizer.data.reading.messages import Text


def damaged() -> InputError:
    return InputError(Text.DAMAGED())


def unreadable(kind: str, cause: Exception) -> InputError:
    message = Text.UNREADABLE(kind=kind, cause=str(cause).rstrip(". ") or type(cause).__name__)
    return InputError(message)


def other_format(kind: str) -> InputError:
    return InputError(Text.OTHER_FORMAT(kind=kind))


def check_unpacked(size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError(Text.UNPACKED_LIMIT(limit=limits.MAX_UNPACKED_BYTES / 2**30))
