import math

import pytest

from gd_visualizer.data.reading import read_table
from gd_visualizer.data.table import GAP_CODE, NumberColumn
from gd_visualizer.settings import ReadSettings


def _cells(table):
    return {
        column.name: [None if math.isnan(value) else value for value in column.values.tolist()]
        if isinstance(column, NumberColumn)
        else [None if code == GAP_CODE else column.levels[code] for code in column.codes.tolist()]
        for column in table.columns
    }


@pytest.fixture(scope="session")
def cells():
    """A table as a dictionary of lists, with None for a gap."""
    return _cells


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text, bytes or a path, as if to use every column.

    Checks that the reported settings give the same table.
    """
    scratch = tmp_path_factory.mktemp("reading") / "table.csv"

    def read(source, **settings):
        if isinstance(source, str | bytes):
            scratch.write_bytes(source.encode() if isinstance(source, str) else source)
            source = scratch
        table = read_table(source, ReadSettings(**settings))
        for column in table.columns:
            if question := getattr(column, "question", None):
                raise question
        again = read_table(source, table.reading)
        assert (_cells(again), again.reading) == (_cells(table), table.reading)
        return table

    return read
