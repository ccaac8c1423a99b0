"""Write a file so that it is either whole and new, or untouched."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gd_visualizer.common.errors import InputError


def refuse_to_overwrite(path: Path, source: Path | None) -> None:
    if source is not None and path.exists() and source.exists() and path.samefile(source):
        raise InputError(f"“{path.name}” is the input itself. Choose another name for the output.")


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only once everything is on disk."""
    path = path.resolve()  # through a link, to the file that it names
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        if path.exists() and not path.is_file():  # renaming would replace a device or a pipe
            raise OSError(errno.EINVAL, "It is not an ordinary file")
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only")
        with draft.open("xb") as file:
            if path.is_file():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write “{path}”: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, content: bytes, source: Path | None) -> None:
    """Write `content`, which was made from the file `source`."""
    refuse_to_overwrite(path, source)
    with atomic_file(path) as file:
        file.write(content)
