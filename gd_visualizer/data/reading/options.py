"""Checks the reading settings, and puts each in its one spelling."""

import codecs
from dataclasses import replace

from gd_visualizer.common.errors import InputError
from gd_visualizer.data.reading.messages import Text
from gd_visualizer.settings import ReadSettings

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "bar": "|"}
_DECIMAL_MARKS = {".": ".", "point": ".", "dot": ".", ",": ",", "comma": ","}


def checked(settings: ReadSettings) -> ReadSettings:
    if settings.header_row is not None and settings.header_row < 0:
        raise InputError(Text.NEGATIVE_HEADER_ROW(line=settings.header_row))
    return replace(
        settings,
        encoding=None if settings.encoding is None else _encoding(settings.encoding),
        separator=None if settings.separator is None else _separator(settings.separator),
        decimal=None if settings.decimal is None else _decimal(settings.decimal),
    )


def _encoding(name: str) -> str:
    try:
        "a".encode(name)  # unlike `lookup`, this refuses codecs that are not for text
        return codecs.lookup(name).name
    except (LookupError, ValueError):
        raise InputError(Text.UNKNOWN_ENCODING(name=name)) from None


def _separator(name: str) -> str:
    separator = _SEPARATORS.get(name.lower(), name)
    if len(separator) != 1 or separator.isalnum() or separator in '"\r\n\0':
        raise InputError(Text.BAD_SEPARATOR(name=name))
    return separator


def _decimal(name: str) -> str:
    if name.lower() not in _DECIMAL_MARKS:
        raise InputError(Text.BAD_DECIMAL_MARK(name=name))
    return _DECIMAL_MARKS[name.lower()]
