"""A file's name is bytes on Linux, and need not be valid UTF-8."""

import re

_UNDECODED = re.compile("[\ud800-\udfff]")  # how Python holds the bytes that it could not decode


def readable(text: str) -> str:
    """`text` with a replacement character for each such byte, so that it can be shown or saved."""
    return _UNDECODED.sub("\ufffd", text)
