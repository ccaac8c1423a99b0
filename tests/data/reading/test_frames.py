"""Frames, dicts and typed files have no layout to find, and keep their types."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest

from gd_visualizer import InputError, ReadSettings, fit_table
from gd_visualizer.data.reading import read_table

LOOKS_LIKE_LAYOUT = {"k": ["# a", "k", "b", "Total"], "x": [1, None, 2, 3], "y": [2, None, 5, 7]}


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
def test_every_row_stays(cells, make):
    assert cells(read_table(make(LOOKS_LIKE_LAYOUT))) == LOOKS_LIKE_LAYOUT


def test_a_category_is_a_category(cells, tmp_path):
    polars = pl.DataFrame({"zone": pl.Series(["3", "1", None, "3"], dtype=pl.Categorical)})
    polars.write_parquet(tmp_path / "t.parquet")
    pandas = pd.DataFrame({"zone": pd.Categorical([3, 1, None, 3], categories=[1, 2, 3])})
    for source in (pandas, polars, tmp_path / "t.parquet"):
        assert cells(table := read_table(source)) == {"zone": ["3", "1", None, "3"]}
        assert sorted(table.columns[0].levels) == ["1", "3"]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_digits_that_are_stored_as_text_are_asked_about(cells, make):
    with pytest.raises(InputError, match="“zip” is stored as text"):
        fit_table(make({"zip": ["01234", "90210", "01234"], "y": [1, 2, 4]}))
    assert cells(read_table(make({"hp": ["130", "?", "$1.50"]}))) == {"hp": [130, None, 1.5]}


def test_pandas_own_kinds_of_gap(cells):
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int64"),
            "b": pd.array([None, True], "boolean"),
            "s": [None, "a"],
        }
    )
    assert cells(read_table(frame)) == {"n": [1, None], "b": [None, 1], "s": [None, "a"]}


def test_a_stored_index_is_neither_the_target_nor_a_feature(tmp_path):
    frame = pl.DataFrame({"x": [1, 2, 4], "wear": [3, 5, 9], "year": [1990, 2002, 1995]})
    about = {"pandas": json.dumps({"index_columns": ["year"]})}
    frame.write_parquet(tmp_path / "t.parquet", metadata=about)
    model = fit_table(tmp_path / "t.parquet").model
    assert (model.target, model.coefficients) == ("wear", pytest.approx({"x": 2}))


def test_a_column_that_cannot_be_used_is_left_out(tmp_path):
    columns = {"x": [1, 2, 4], "tags": [[1], [2, 3], []], "y": [3, 5, 9]}
    pl.DataFrame(columns).write_parquet(tmp_path / "t.parquet")
    frame = pd.DataFrame({**columns, "z": [1j, 2j, 3j]})
    frame["at"] = pd.date_range("2021-01-01", periods=3, tz="+05:30")
    for source in (columns, frame, tmp_path / "t.parquet"):
        fit = fit_table(source)
        assert fit.model.coefficients == pytest.approx({"x": 2})
        assert "Left out “tags”" in fit.notes[0]


def test_the_callers_arrays_are_not_changed():
    x = np.array([1.0, -200.0, 3.0])
    read_table({"x": x}, ReadSettings(gaps="-200"))
    assert x[1] == -200


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux counts it")
def test_long_levels_are_not_expanded(tmp_path):
    levels = pl.Series(["a" * 5000, "b" * 5000]).cast(pl.Categorical)
    pl.DataFrame({"k": levels.gather(np.arange(400_000) % 2)}).write_parquet(tmp_path / "t.parquet")
    code = (
        "import sys; from gd_visualizer.data.reading import read_table; read_table(sys.argv[1]);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    peak = subprocess.check_output([sys.executable, "-c", code, tmp_path / "t.parquet"])
    assert int(peak) < 600_000  # kB, where the expanded cells would take 2 GB
