"""What packed files share: the limit on their size, and the choice of one part."""

import gzip
from collections.abc import Sequence
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED, ZipInfo

from gd_visualizer.common import limits
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Progress
from gd_visualizer.data.reading import TEXT_ENDINGS
from gd_visualizer.data.table import position_of

DAMAGED = "The file is damaged or cut short. Save or download it again."


def check_unpacked(size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"Once unpacked, the file is past the limit of {limits.MAX_UNPACKED_BYTES / 2**30:g} "
            "GiB. Use fewer rows or columns."
        )


def gzip_size(path: Path, progress: Progress) -> int:
    """Unpack and count, as the size that gzip stores wraps around at 4 GiB."""
    size = 0
    with gzip.open(path) as stream:
        while chunk := stream.read(2**22):
            size += len(chunk)
            check_unpacked(size)
            progress(0.0)
    return size


def text_members(members: Sequence[ZipInfo]) -> dict[str, int]:
    """The size of each table in a zip archive, by name."""
    sizes = {
        member.filename: member.file_size
        for member in members
        if member.filename.lower().endswith(TEXT_ENDINGS)
        and not member.filename.startswith("__MACOSX/")
        and member.compress_type in (ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2)
    }
    if not sizes:
        raise InputError(
            "The file is an archive or a document with no table that can be read from it. "
            "Unpack it, or save the table as CSV."
        )
    return sizes


def choose_part(key: str | None, names: Sequence[str], noun: str) -> str | None:
    return None if key is None else names[position_of(key, names, noun)]
