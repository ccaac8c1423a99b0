"""Checks the reading settings, and puts each in its one spelling."""

import codecs
from dataclasses import replace

from gd_visualizer.common.errors import InputError
from gd_visualizer.settings import ReadSettings

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "bar": "|"}
_DECIMAL_MARKS = {".": ".", "point": ".", "dot": ".", ",": ",", "comma": ","}


def checked(settings: ReadSettings) -> ReadSettings:
    if settings.header_row is not None and settings.header_row < 0:
        raise InputError(
            f"The header row (--header-row) cannot be {settings.header_row}. "
            "Give the line that holds the names, from 1, or 0 if there is none."
        )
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
        raise InputError(
            f"“{name}” is not a known encoding. "
            "Set the encoding (--encoding) to one such as utf-8, utf-16, gbk or cp1252."
        ) from None


def _separator(name: str) -> str:
    separator = _SEPARATORS.get(name.lower(), name)
    if len(separator) != 1 or separator.isalnum() or separator in '"\r\n\0':
        raise InputError(
            f"“{name}” cannot separate cells. Set the separator (--separator) to one punctuation "
            "mark, or to tab, space, comma, semicolon or bar."
        )
    return separator


def _decimal(name: str) -> str:
    if name.lower() not in _DECIMAL_MARKS:
        raise InputError(f"The decimal mark (--decimal) must be “.” or “,”, not “{name}”.")
    return _DECIMAL_MARKS[name.lower()]
