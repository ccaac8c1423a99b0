"""Grid -> table: the one path that every format takes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Progress
from gd_visualizer.common.wording import SHOWN, count, joined, quoted
from gd_visualizer.data.reading.asides import find_asides, find_second_table
from gd_visualizer.data.reading.columns import ColumnMaker, gap_values, holds_numbers
from gd_visualizer.data.reading.decimal_mark import table_mark
from gd_visualizer.data.reading.draft import Draft
from gd_visualizer.data.reading.gathering import Plain, gather
from gd_visualizer.data.reading.grid import Grid
from gd_visualizer.data.reading.layout import Layout, find_layout
from gd_visualizer.data.reading.margins import find_margins
from gd_visualizer.data.reading.naming import distinct_names
from gd_visualizer.data.reading.planning import Plan, make_plan
from gd_visualizer.data.reading.ragged import check_cell_counts
from gd_visualizer.data.reading.sample import Sample
from gd_visualizer.data.reading.spelling import Mask
from gd_visualizer.data.reading.totals import find_totals
from gd_visualizer.data.table import Column, Placement, Table, position_of

_GATHERING_SHARE = 0.9  # of the time


def assemble(grid: Grid, name: str, progress: Progress) -> Table:
    sample = Sample(grid.head, grid.reading.gaps)
    layout = find_layout(grid, sample)
    plan = make_plan(sample, layout, grid.reading)
    while (table := _Pass(grid, layout, plan, progress).table(name)) is None:
        pass
    progress(1.0)
    return table


class _Pass:
    """One reading of the whole grid, by a plan."""

    def __init__(self, grid: Grid, layout: Layout, plan: Plan, progress: Progress) -> None:
        self._grid, self._layout, self._plan, self._progress = grid, layout, plan, progress
        body = gather(
            grid,
            layout.first_line,
            plan.columns,
            plan.numeric,
            lambda done: progress(_GATHERING_SHARE * done),
        )
        self._lines, self._cell_counts = body.lines, body.cell_counts
        self._notes = [*grid.notes, *layout.notes]
        self._drafts: dict[int, Draft] = {}  # by position in the grid
        while body.columns:  # popping lets each column's text be freed once it is encoded
            at = len(plan.columns) - len(body.columns)
            self._drafts[at] = Draft(
                body.columns.pop(0), grid.reading.gaps, self._tick, is_amount=at in plan.numbers
            )
        self._drop_empty_columns()

    def table(self, name: str) -> Table | None:
        """The table; or None, with the plan mended, if a column's text is needed after all."""
        grid, reading = self._grid, self._grid.reading
        if self._plan.reconsider({at: draft.values for at, draft in self._drafts.items()}):
            return None
        self._drop_margins()
        mark = self._read_numbers()
        self._drop_other_rows()
        used = max((at + 1 for at, draft in self._drafts.items() if not draft.is_empty), default=0)
        self._notes += check_cell_counts(
            self._cell_counts, self._lines, len(self._plan.columns), used, reading.separator
        )
        self._drop_empty_columns()
        names, renaming_notes = self._names()
        categories, numbers = self._chosen(reading.categories), self._chosen(reading.numbers)
        if both := categories & numbers:
            raise InputError(
                f"Column {quoted(names[min(both)])} cannot be both categories (--category) "
                "and numbers (--number). Choose one."
            )
        texts = categories | {
            at for at, draft in self._drafts.items() if not (at in numbers or holds_numbers(draft))
        }
        unspelled = [
            at
            for at, draft in self._drafts.items()
            if draft.has_unscaled_numbers or (at in texts and draft.plain_count)
        ]
        for at in unspelled:
            self._plan.columns[at] = Plain.NONE
        if unspelled:
            return None

        maker = ColumnMaker(
            self._lines, grid.line_word, reading.gaps, gap_values(reading.gaps, mark)
        )
        columns: list[Column] = []
        for at, draft in self._drafts.items():
            self._tick()
            if at in texts:
                columns.append(maker.text(names[at], draft, chosen=at in categories))
                continue
            if at in self._unsettled:
                maker.refuse_open_numbers(names[at], draft)
            if at in numbers:
                maker.refuse_only_words(names[at], draft)
            else:
                maker.refuse_mixed_units(names[at], draft)
            columns.append(maker.numbers(names[at], draft))
        if self._comma_columns - texts:
            self._notes.append("Numbers were read with a comma as the decimal mark (--decimal).")
        places = tuple(grid.first_column + at for at in self._drafts)
        return Table(
            name,
            tuple(columns),
            self._lines,
            notes=(*self._notes, *renaming_notes),
            has_row_labels=self._layout.has_header and not self._layout.names[min(self._drafts)],
            reading=replace(reading, decimal=mark, header_row=self._layout.header_row),
            sheets=grid.sheets,
            placement=Placement(int(self._lines[0]) - 1, places) if grid.names is None else None,
        )

    def _tick(self) -> None:
        self._progress(_GATHERING_SHARE)

    def _names(self) -> tuple[dict[int, str], list[str]]:
        names, notes = distinct_names([self._layout.names[at] for at in self._drafts])
        return dict(zip(self._drafts, names, strict=True)), notes

    def _chosen(self, keys: tuple[str, ...]) -> set[int]:
        positions, names = list(self._drafts), list(self._names()[0].values()) if keys else []
        return {positions[position_of(key, names)] for key in keys}

    def _drop_empty_columns(self) -> None:
        named = self._layout.names
        self._drafts = {
            at: draft for at, draft in self._drafts.items() if named[at] or not draft.is_empty
        }
        if not self._drafts or not len(self._lines):
            raise InputError("There is no data: the table has no rows with anything in them.")

    def _read_numbers(self) -> str:
        """Settle each column's decimal mark, read its numbers, and return the table's mark."""
        evidence = {at: draft.evidence() for at, draft in self._drafts.items()}
        mark = self._plan.mark or table_mark(
            [evidence[at] for at, draft in self._drafts.items() if draft.is_mostly_numbers],
            self._grid.reading,
        )
        self._unsettled, self._comma_columns = set(), set()
        for at, draft in self._drafts.items():
            plain, found = self._plan.columns[at], evidence[at]
            planned = plain.value if plain in (Plain.WITH_POINT, Plain.WITH_COMMA) else None
            own_mark = planned or found.mark or mark
            if own_mark is None:
                self._unsettled.add(at)
            if own_mark == "," and (planned or found.commas or found.open):
                self._comma_columns.add(at)
            draft.read_numbers(own_mark or ".")
        return mark or "."

    def _drop_margins(self) -> None:
        names = self._layout.names
        if self._grid.names is not None or not (margins := find_margins(self._drafts, names)):
            return
        first, *_ = [self._drafts.pop(at) for at in margins]
        example = names[margins[0]] or first.cell(int(first.filled.argmax()))
        self._notes.append(
            f"Left out {count(len(margins), 'nearly empty column')} beside the table"
            f"{f', starting with {quoted(example)}' if example else ''}. "
            "To use such a column, give it a name in the header."
        )
        self._keep(np.logical_or.reduce([draft.filled for draft in self._drafts.values()]))

    def _drop_other_rows(self) -> None:
        drafts = list(self._drafts.values())
        header = [self._layout.names[at] for at in self._drafts]
        if (is_other := find_second_table(drafts, header, self._lines)).any():
            self._drop(is_other, "as a second table. To use it, save it as a file of its own.")
        if (is_aside := find_asides(drafts, header, self._lines)).any():
            self._drop(is_aside, "as comments, footnotes or a repeated header.")
        if not self._grid.reading.keep_totals and (is_total := find_totals(drafts)).any():
            self._drop(is_total, "as totals. To use such rows, keep totals (--keep-totals).")

    def _drop(self, is_dropped: Mask, reason: str) -> None:
        rows = np.flatnonzero(is_dropped)
        places = joined(list(self._places(rows[:SHOWN].tolist())), len(rows))
        self._notes.append(f"Left out {places} {reason}")
        self._keep(~is_dropped)

    def _keep(self, is_kept: Mask) -> None:
        new_rows = np.cumsum(is_kept) - 1
        for draft in self._drafts.values():
            draft.keep(is_kept, new_rows)
        self._lines, self._cell_counts = self._lines[is_kept], self._cell_counts[is_kept]

    def _places(self, rows: list[int]) -> Iterator[str]:
        for row in rows:
            cells = (
                draft.cell(row) for draft in self._drafts.values() if np.isnan(draft.values[row])
            )
            label = next(filter(None, cells), "")
            place = f"{self._grid.line_word} {self._lines[row]:,}"
            yield f"{place} ({quoted(label)})" if label else place
