"""Bad input gives one message that names the cause."""

import gzip
import io

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from gd_visualizer.common import limits
from gd_visualizer.common.errors import InputError

GOOD = "a,y\n1,2\n3,5\n"


def saved(write):
    data = io.BytesIO()
    write(data)
    return data.getvalue()


def workbook_with(*places):
    def write(data):
        with xlsxwriter.Workbook(data) as workbook:
            sheet = workbook.add_worksheet()
            for row, column in places:
                sheet.write(row, column, 1)

    return saved(write)


PACKED = {
    "gzip": gzip.compress(GOOD.encode()),
    "workbook": workbook_with((0, 0), (1, 1)),
    "parquet": saved(pl.DataFrame({"a": [1, 2], "y": [3, 5]}).write_parquet),
    "npy": saved(lambda data: np.save(data, np.eye(2))),
    "npz": saved(lambda data: np.savez(data, np.eye(2))),
}


@pytest.mark.parametrize(
    ("source", "settings", "said"),
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        ("a,b,y\n", {}, "no rows"),
        (bytes(range(256)) * 9, {}, "not text"),
        ('{"a": [1, 2]}', {}, "JSON"),
        ("a,y\n1,2\n-inf,3\n", {}, "“a” has an infinite value on line 3"),
        ("a\ty\n1,234\t2\n", {}, "“1,234” on line 2.*--decimal"),
        ("a,y\n1,2\n3,4,5\n6,7\n", {}, "Line 3 has 3 cells"),
        ("a,y\n1,579,2\n2,278,5\n2,110,4\n", {}, "Line 2 has 3 cells"),
        ("a b y\n1 2 3\n4 5\n6 7 8\n", {}, "Line 3 has 2 cells"),
        ('a,y\n1,2\n"3,4\n5,6\n', {}, "Line 3 opens a quote"),
        (saved(lambda data: np.save(data, np.array([{}]))), {}, "pickled"),
        (saved(lambda data: np.save(data, np.zeros((2, 2, 2)))), {}, "3 dimensions"),
        (workbook_with((0, 0), (1_000_000, 16_000)), {}, "limit"),
        (PACKED["workbook"], {"sheet": "Prices"}, "no sheet “Prices”"),
        (b"\xe9,y\n1,2\n", {"encoding": "utf8"}, "--encoding"),
        (GOOD, {"encoding": "hex"}, "--encoding"),
        (GOOD, {"separator": "ab"}, "--separator"),
        (GOOD, {"decimal": ";"}, "--decimal"),
        (GOOD, {"header_row": 9}, "--header-row"),
        (GOOD, {"categories": ("b",)}, "no column “b”"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_refusals(read, source, settings, said):
    with pytest.raises(InputError, match=said):
        read(source, **settings)


def test_missing_file_and_folder(read, tmp_path):
    with pytest.raises(InputError, match="no file"):
        read(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="folder"):
        read(tmp_path)


@pytest.mark.parametrize("kind", PACKED)
def test_truncated_files(read, kind):
    with pytest.raises(InputError, match="cut short"):
        read(PACKED[kind][:-20])


@pytest.mark.parametrize("kind", PACKED)
def test_the_cell_limit(read, monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_CELLS", 3)
    with pytest.raises(InputError, match="limit"):
        read(PACKED[kind])


@pytest.mark.parametrize("kind", ["gzip", "workbook", "npz"])
def test_the_unpacked_limit(read, monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 5)
    with pytest.raises(InputError, match="unpacked"):
        read(PACKED[kind])
