"""Delimited text as a grid, read a block at a time."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from itertools import chain, islice

import numpy as np
import polars as pl

from gd_visualizer.common import limits
from gd_visualizer.common.errors import InputError
from gd_visualizer.common.threads import map_ahead
from gd_visualizer.common.types import Progress
from gd_visualizer.data.reading.decoding import TextStream, count_of, refuse_binary
from gd_visualizer.data.reading.grid import NOT_NUMERIC, Block, Grid, Numeric, Row, take_head
from gd_visualizer.data.reading.separator import guess_separator
from gd_visualizer.data.reading.splitting import Split, normalized, split_leniently, split_regular
from gd_visualizer.settings import ReadSettings

_OPENING_BYTES = 128 * 1024
_LENIENT_CELLS = 100_000
_OTHER_FORMATS = {
    "a PDF document": rb"%PDF-",
    "a web page or XML": rb"(?i)\s*<(?:\?xml|!doctype|html|table)",
    "JSON": rb'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\[',
}


class TextGrid(Grid):
    def __init__(self, stream: TextStream, reading: ReadSettings, progress: Progress) -> None:
        self._stream = stream
        self._progress = progress
        first = next(stream.blocks(), (b"", 1.0))[0]
        opening = first[: first.find(b"\n", _OPENING_BYTES) + 1 or None]
        _refuse_other_formats(opening)
        self.quotes_first_cells = 2 * opening.count(b'\n"') >= opening.count(b"\n")
        self._separator = reading.separator or guess_separator(
            opening, lambda separator: self._head(separator, reading.header_row)
        )
        self.head = self._head(self._separator, reading.header_row)
        self.reading = replace(reading, separator=self._separator)

    def _head(self, separator: str, header_row: int | None) -> list[Row]:
        pieces = (normalized(piece, separator) for piece in self._pieces())

        def rows() -> Iterator[Row]:
            line = 1
            for piece in pieces:
                self._progress(0.0)
                for row, next_line in split_leniently(piece, pieces, separator, line):
                    line = next_line
                    yield row

        return take_head(rows(), header_row)

    def _pieces(self) -> Iterator[bytes]:
        """The text in small runs of whole lines, as the head needs only the first few."""
        for block, _ in self._stream.blocks():
            start = 0
            while start < len(block):
                end = block.find(b"\n", start + _OPENING_BYTES) + 1 or len(block)
                yield block[start:end]
                start = end

    def blocks(self, first_line: int, width: int, numeric: Numeric) -> Iterator[Block]:
        self._check_size(first_line, width)

        def split(piece: tuple[bytes, float]) -> tuple[bytes, float, Split | None]:
            nonlocal numeric
            text, tried = normalized(piece[0], self._separator), numeric
            found = split_regular(text, self._separator, width, tried)
            if found is None and tried.gaps:
                numeric = NOT_NUMERIC  # one stray word foretells more
                found = split_regular(text, self._separator, width, numeric)
            return text, piece[1], found

        line = first_line
        # On one block at a time, Polars leaves a third of the cores idle.
        with closing(map_ahead(split, self._texts_from(first_line))) as later:
            for text, done, found in later:
                if found is not None:
                    cells, counts = found
                    yield Block(cells, np.arange(line, line + cells.height), done, counts)
                    line += cells.height
                    continue
                rows = split_leniently(text, (each[0] for each in later), self._separator, line)
                while batch := list(islice(rows, _LENIENT_CELLS // width + 1)):
                    yield _block_of([row for row, _ in batch], width, done)
                    line = batch[-1][1]
        self._report_encoding()

    def _texts_from(self, first_line: int) -> Iterator[tuple[bytes, float]]:
        to_skip = first_line - 1
        for text, done in self._stream.blocks():
            if to_skip:
                *skipped, text = text.split(b"\n", to_skip)
                to_skip -= len(skipped)
            if text:
                yield text, done

    def _check_size(self, first_line: int, width: int) -> None:
        """Count the lines first if there is room for too many cells, at a byte for each."""
        if self._stream.size > limits.MAX_CELLS:
            lines = 1 - first_line
            for text, _ in self._stream.blocks():
                self._progress(0.0)
                lines += count_of("\n", text)
                limits.check_cells(lines, width)

    def _report_encoding(self) -> None:
        encoding = self._stream.encoding or "utf-8"
        self.reading = replace(self.reading, encoding=encoding)
        note = f"Read the text as {encoding}. If it looks wrong, set the encoding (--encoding)."
        if not encoding.startswith("utf") and note not in self.notes:
            self.notes = (*self.notes, note)


def pasted_grid(text: str, reading: ReadSettings, progress: Progress) -> TextGrid:
    data = text.encode(errors="replace")
    return TextGrid(TextStream(lambda: BytesIO(data), len(data), "utf-8"), reading, progress)


def _refuse_other_formats(opening: bytes) -> None:
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, opening):
            raise InputError(f"This is {name}, not a table of cells. Save the table as CSV.")
    refuse_binary(opening)


def _block_of(rows: list[Row], width: int, done: float) -> Block:
    # Empty cells past the table's edge are spare separators, and do not make a row too long.
    counts = [len(cells) if any(cells[width:]) else min(len(cells), width) for _, cells in rows]
    padding = [""] * width
    columns = zip(*(islice(chain(cells, padding), width) for _, cells in rows), strict=True)
    cells = pl.DataFrame(
        [pl.Series(str(at), column, pl.String) for at, column in enumerate(columns)]
    )
    return Block(cells, np.array([row.line for row in rows]), done, np.array(counts))
