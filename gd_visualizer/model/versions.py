"""A saved file states its format and version, so a newer file is not mistaken for damage."""

from typing import TypeVar

import msgspec

from gd_visualizer.common.errors import InputError
from gd_visualizer.model.messages import Text


class Header(msgspec.Struct, frozen=True, kw_only=True):
    format: str
    version: int


Saved = TypeVar("Saved", bound=Header)


def decoded(content: bytes, kind: type[Saved], noun: str, version: int, name: str) -> Saved:
    """Read and validate the JSON of a "gd-visualizer `noun`" file called `name`."""
    expected = f"gd-visualizer {noun}"
    try:
        text = content.decode("utf-8-sig")
        header = msgspec.json.decode(text, type=Header)
        if header.format != expected:
            raise InputError(Text.OTHER_FORMAT(name=name, format=expected))
        if header.version > version:
            raise InputError(Text.NEWER_FORMAT(name=name, version=header.version))
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(Text.DAMAGED(name=name, format=expected, cause=error)) from error
