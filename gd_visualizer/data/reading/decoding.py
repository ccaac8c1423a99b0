"""A stream of bytes -> blocks of whole UTF-8 lines, each ending in LF or CR LF."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from io import BufferedIOBase
from typing import IO

import numpy as np

from gd_visualizer.common.errors import InputError

CHUNK_BYTES = 4 * 1024**2
# Headers are too short for a longer list: with cp949 in it, GBK reads as Korean.
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_PIECE_BYTES = 32 * 1024
_SAMPLE_BYTES = 16 * 1024
_FEWEST_SAMPLE_BYTES = 64
_LONGEST_LINE = 64 * 1024**2
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1e]")


@dataclass
class TextStream:
    open: Callable[[], AbstractContextManager[IO[bytes] | BufferedIOBase]]
    size: int  # once unpacked
    encoding: str | None  # stays None for as long as every byte has been ASCII

    def blocks(self) -> Iterator[tuple[bytes, float]]:
        """Each block, with the share of the stream read so far."""
        rest = b""
        for position, (chunk, done) in enumerate(self._utf8_chunks()):
            text = rest + (chunk if position else chunk.removeprefix(codecs.BOM_UTF8))
            # A carriage return at the very end may be half of a Windows line end.
            end = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
            rest = text[end:]
            if len(rest) > _LONGEST_LINE:
                raise InputError(
                    f"A line is past the limit of {_LONGEST_LINE // 1024**2} MB. "
                    "Save the table with one row on each line."
                )
            if end:
                yield _with_line_feeds(text[:end]), done
        if rest := rest.rstrip(b"\x1a"):  # the end-of-file mark of DOS
            yield _with_line_feeds(rest + b"\n"), 1.0

    def _utf8_chunks(self) -> Iterator[tuple[bytes, float]]:
        decoder = None
        done = 0
        with self.open() as stream:
            while chunk := stream.read(CHUNK_BYTES) + stream.readline(CHUNK_BYTES):
                done += len(chunk)
                is_ascii = chunk.isascii()
                if self.encoding is None and not is_ascii:
                    self.encoding = _encoding_of(chunk)
                if self.encoding and not (is_ascii and self.encoding == "utf-8"):
                    decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                    chunk = self._recoded(decoder, chunk, final=done >= self.size)
                yield chunk, min(done / max(self.size, 1), 1.0)

    def _recoded(self, decoder: codecs.IncrementalDecoder, chunk: bytes, final: bool) -> bytes:
        try:
            # Small pieces stay in the processor's cache, and hold the GIL only briefly.
            pieces = (chunk[at : at + _PIECE_BYTES] for at in range(0, len(chunk), _PIECE_BYTES))
            recoded = [decoder.decode(piece).encode() for piece in pieces]
            return b"".join([*recoded, decoder.decode(b"", final).encode()])
        except UnicodeError:
            raise InputError(
                f"The file is not all {self.encoding} text: it is in another encoding, or cut "
                "short. Set the encoding (--encoding), or save the file again as UTF-8."
            ) from None


def count_of(character: str, block: bytes) -> int:
    """Like `bytes.count`, but faster, and without holding the GIL."""
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))


def refuse_binary(opening: bytes) -> None:
    start = re.sub(rb"\0+(?=[,;\t\r\n])", b"", opening[:4096])  # padded cells are still text
    if len(_CONTROL.findall(start)) > len(start) / 20:
        raise InputError(
            "The file is not text, a workbook, Parquet or a NumPy array. Save the table as CSV, "
            "or, if it is text, set the encoding (--encoding)."
        )


def _with_line_feeds(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    codes = np.frombuffer(block, np.uint8)
    followers = codes.take(np.flatnonzero(codes == ord("\r")) + 1, mode="clip")
    if (followers == ord("\n")).all():
        return block  # Polars reads Windows line ends as they are
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _encoding_of(chunk: bytes) -> str:
    from charset_normalizer import from_bytes

    # No threshold: a list of prices in € looks like a mess, even in its own encoding.
    matches = from_bytes(
        _telling_part(chunk), cp_isolation=_ENCODINGS, threshold=np.inf, preemptive_behaviour=False
    )
    if not matches:
        refuse_binary(chunk)
        raise InputError(
            "The text is not in UTF-8, UTF-16, GBK or Windows-1252. Set its encoding "
            "(--encoding), such as cp1251 or cp932, or save the file again as UTF-8."
        )
    # They come best first, but a lone "£" in UTF-8 scores better as a Chinese character.
    return codecs.lookup(min(matches, key=lambda match: match.encoding != "utf_8").encoding).name


def _telling_part(chunk: bytes) -> bytes:
    """Whole characters from the lines that are not ASCII: only those tell encodings apart."""
    if chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return chunk[:4]
    lines = [line for line in chunk.splitlines(keepends=True) if not line.isascii()]
    count = np.searchsorted(np.cumsum([len(line) for line in lines]), _SAMPLE_BYTES) + 1
    part = b"".join(lines[:count])
    # The library weighs the letters' language only in a longer text than one short header.
    return part * (_FEWEST_SAMPLE_BYTES // len(part) + 1)
