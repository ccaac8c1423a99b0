"""Bad input gives one message that names the cause."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from scipy.io import savemat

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
    "bzip2": bz2.compress(GOOD.encode()),
    "xz": lzma.compress(GOOD.encode()),
    "mat": saved(lambda data: savemat(data, {"X": np.eye(2)})),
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
        ("a,y\n1,2\n-inf,3\n", {}, "“a” has an infinite value, “-inf” on line 3"),
        ("a\ty\n1,234\t2\n", {}, "“1,234” on line 2.*--decimal"),
        ("a,y\n1,2\n3,4,5\n6,7\n", {}, "Line 3 has 3 cells"),
        ("a,y\n1,579,2\n2,278,5\n2,110,4\n", {}, "Line 2 has 3 cells"),
        ("x,y\n1,2,5\n2,4,1\n3,6,4\n", {}, "Line 2 has 3 cells"),
        ("x,y\n1,5,2,5\n2,5,4,1\n3,5,6,4\n", {}, "Line 2 has 4 cells"),
        ("x\ty\n50\t2\t5\n70\t4\t1\n", {}, "Line 2 has 3 cells"),
        ('a,y\n1,"2"\n3,"5', {}, "Line 3 opens a quote.*cut short"),
        ("a,y\n1,价".encode()[:-1], {"encoding": "utf8"}, "cut short"),
        ("Ђ,Ѓ,y\n1,2,3\n".encode("cp1251"), {}, "not text in UTF-8.*--encoding"),
        ("a,y\n~1,2\n~3,5\n", {"numbers": ("a",)}, "“a” must hold numbers.*“~1”"),
        (saved(lambda data: np.save(data, np.eye(2) * 1j)), {}, "“1” and “2”.*real number"),
        ("a b y\n1 2 3\n4 5\n6 7 8\n", {}, "Line 3 has 2 cells"),
        ('a,y\n1,2\n"3,4\n5,6\n', {}, "Line 3 opens a quote"),
        (saved(lambda data: np.save(data, np.array([{}]))), {}, "pickled"),
        (saved(lambda data: np.save(data, np.zeros((2, 2, 2)))), {}, "3 dimensions"),
        (workbook_with((0, 0), (1_000_000, 16_000)), {}, "WQK1000001"),
        (workbook_with((0, 0), (1, 1), (1_048_575, 80)), {}, "as far as CC1048576"),
        (b"<stata_dta><header>", {}, "Stata"),
        (b"\x72\x02\x01\x00\x03\x00" + bytes(99), {}, "Stata"),
        (b"$FL2@(#) SPSS DATA FILE", {}, "SPSS"),
        (b"MATLAB 7.3 MAT-file", {}, "MATLAB 7.3"),
        ("1.5 2:8.9\n-2 1:7 2:1e-3\n", {}, "libsvm"),
        ('[{"a": 1}, {"a"', {}, "JSON"),
        ("@relation r\n@attribute s string\n@data\nabc\n", {}, "ARFF"),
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


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_file_that_may_not_be_read(read, tmp_path):
    read(GOOD)  # imports the readers while they are sure to be within reach
    path = tmp_path / "locked.csv"
    path.write_text(GOOD)
    path.chmod(0)
    user = os.geteuid()
    os.seteuid(user or 65534)  # root may read anything
    try:
        with pytest.raises(InputError, match=r"“locked\.csv” is locked, or you lack permission"):
            read(path)
    finally:
        os.seteuid(user)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on the address space")
@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_too_many_cells_are_refused_within_2_gb(tmp_path, kind):
    path, rows, width = tmp_path / "huge", 1_260_000, 200
    if kind == "csv":
        with gzip.open(path, "wb", compresslevel=1) as file:
            for _ in range(rows // 10_000):
                file.write((b"1," * (width - 1) + b"1\n") * 10_000)
    else:
        ones = pl.repeat(True, rows, eager=True)
        pl.DataFrame({f"x{at}": ones for at in range(width)}).write_parquet(path)
    capped = ["sh", "-c", 'ulimit -v 2000000 && exec "$@"', "sh", sys.executable]
    done = subprocess.run(
        [*capped, "-m", "gd_visualizer", "fit", path], capture_output=True, text=True, check=False
    )
    assert done.returncode == 2
    assert "limit of 250,000,000 cells" in done.stderr


@pytest.mark.parametrize("kind", PACKED)
def test_truncated_files(read, kind):
    with pytest.raises(InputError, match="cut short"):
        read(PACKED[kind][:-20])


@pytest.mark.parametrize("kind", PACKED)
def test_the_cell_limit(read, monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_CELLS", 3)
    with pytest.raises(InputError, match="limit"):
        read(PACKED[kind])


@pytest.mark.parametrize("kind", ["gzip", "bzip2", "xz", "workbook", "npz"])
def test_the_unpacked_limit(read, monkeypatch, kind):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 5)
    with pytest.raises(InputError, match="unpacked"):
        read(PACKED[kind])
