"""Saved files open with their format and version, so that a damaged one is told from a newer."""

from typing import TypeVar

import msgspec

from gd_visualizer.common.errors import InputError


class Header(msgspec.Struct, frozen=True, kw_only=True):
    format: str
    version: int


Saved = TypeVar("Saved", bound=Header)


def decoded(content: bytes, kind: type[Saved], noun: str, version: int, name: str) -> Saved:
    """Read and validate the JSON of a "gd-visualizer `noun`" file called `name`."""
    try:
        text = content.decode("utf-8-sig")
        header = msgspec.json.decode(text, type=Header)
        if header.format != f"gd-visualizer {noun}":
            raise InputError(f"“{name}” is not a GD Visualizer {noun}.")
        if header.version > version:
            raise InputError(
                f"“{name}” was saved by a newer GD Visualizer ({noun} format {header.version}). "
                "Upgrade to open it."
            )
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"“{name}” is damaged, or is not a {noun}: {error}.") from error
