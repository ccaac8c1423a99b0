"""Every format and dialect gives the table that was written."""

import bz2
import csv
import gzip
import io
import lzma
import subprocess
import sys
import zipfile
from datetime import date
from unittest.mock import patch

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from gd_visualizer.data.reading import read_pasted, read_table
from gd_visualizer.data.reading.formats import text as decoding
from gd_visualizer.settings import ReadSettings

COLUMNS = {
    "day": [date(2020, 1, 2), date(2020, 1, 3), date(2021, 5, 6)],
    "kind": ["a", None, "None"],
    "ok": [True, False, True],
    "rooms": [1, 2, 2],
    "y": [0.1234567890123456, None, 1e-12],
}
EXPECTED = {**COLUMNS, "day": [str(day) for day in COLUMNS["day"]]}
CSV = pl.DataFrame(COLUMNS).write_csv()


def write_workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for line, row in enumerate(rows):
                sheet.write_row(line, 1, row)
    return path


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_formats_agree(read, cells, tmp_path):
    pl.DataFrame(COLUMNS).write_parquet(tmp_path / "t[1].parquet")
    rows = [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]
    packed = *(kind.compress(CSV.encode()) for kind in (gzip, bz2, lzma)), zipped({"t.csv": CSV})
    records = pl.DataFrame(COLUMNS).write_json(), pl.DataFrame(COLUMNS).write_ndjson()
    sources = (
        CSV,
        *packed,
        *records,
        tmp_path / "t[1].parquet",
        write_workbook(tmp_path / "t.xlsx", t=rows),
    )
    tables = [read(source) for source in sources]
    tables += [read_table(make(COLUMNS)) for make in (dict, pd.DataFrame, pl.DataFrame)]
    for table in [*tables, read_pasted(CSV.replace(",", "\t"))]:
        assert cells(table) == EXPECTED
        assert table.column("day").is_date
        assert table.notes == ()
    for source in sources:
        assert cells(read(source, categories=("rooms",)))["rooms"] == ["1", "2", "2"]


@pytest.mark.parametrize("held_out", [1, 2, 3])
def test_training_arrays_are_read_with_the_target_last(read, tmp_path, held_out):
    test = {"y_test": np.ones(held_out), "X_test": np.ones((held_out, 2))}
    np.savez(tmp_path / "t.npz", y_train=[1, 2], X_train=np.eye(2), **test)
    assert read(tmp_path / "t.npz").names == ["X_train1", "X_train2", "y_train"]


def test_arrays(read, cells, tmp_path):
    features = np.array([[1, 2], [3, 5]], ">i4")
    np.save(tmp_path / "t.npy", features)
    assert cells(read(tmp_path / "t.npy")) == {"column 1": [1, 3], "column 2": [2, 5]}
    np.savez(tmp_path / "t.npz", X=features, y=[0.5, 7], seed=3)
    assert cells(read(tmp_path / "t.npz")) == {"X1": [1, 3], "X2": [2, 5], "y": [0.5, 7]}
    assert read(tmp_path / "t.npz", sheet="y").names == ["y"]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["x", "£"]),
        ("utf-8-sig", ["Größe", "价格"]),
        ("utf-16", ["Größe", "价格"]),
        ("gbk", ["面积", "价格"]),
        ("cp1252", ["Fläche (m²)", "Preis €"]),
        ("utf-8", ["α", "β"]),
        ("utf-8", ["m²", "€"]),
        ("cp1252", ["café", "y"]),
        ("cp1252", ["Höhe", "Länge"]),  # these bytes are valid GBK too
        ("cp1252", ["año", "población"]),
        ("gbk", ["月", "y"]),
    ],
)
def test_encodings(read, encoding, names):
    assert read((",".join(names) + "\n1,2\n3,5\n").encode(encoding)).names == names


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_long_list_of_prices(read, cells, encoding):
    assert cells(read(("x;y\n" + "1;5 €\n2;7€\n" * 200).encode(encoding)))["y"] == [5, 7] * 200


def test_another_encoding_keeps_its_numbers_and_names_the_setting(read):
    data = "площадь,цена\n1,2\n3,5\n".encode("cp1251")
    assert read(data).columns[1].values.tolist() == [2, 5]
    assert "--encoding" in str(read(data).notes[0])
    assert read(data, encoding="cp1251").names == ["площадь", "цена"]


numbers = st.floats(allow_nan=False, allow_infinity=False)
labels = st.text('ab ,;"|\n', max_size=6).map(lambda text: f"k{text}z")


@given(
    rows=st.lists(st.tuples(labels, st.none() | numbers, numbers), min_size=1, max_size=12),
    separator=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    chunk=st.sampled_from([64, 4096]),
)
def test_any_dialect_reads_back(
    read, cells, rows, separator, mark, ending, quoting, encoding, chunk
):
    rows = [("first", 0.5, 0.25), *((f"{k}{'k' * at}z", x, y) for at, (k, x, y) in enumerate(rows))]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerow(["label", "x", "y"])
    for label, *values in rows:
        spelled = ["" if value is None else repr(value).replace(".", mark) for value in values]
        writer.writerow([label, *spelled])
    with patch.object(decoding, "CHUNK_BYTES", chunk):
        table = read(text.getvalue().encode(encoding), keep_totals=True)
    assert list(zip(*cells(table).values(), strict=True)) == rows


def test_a_huge_quoted_cell(read, cells):
    essay = "word, word\n" * 15_000 + "end"
    assert cells(read(f'x,note\n1,"{essay}"\n2,b\n'))["note"] == [essay, "b"]


def test_json_as_python_writes_it(read, cells):
    records = '[{"k": "a NaN", "y": NaN}, {"y": 2.5, "k": "b"}]'
    assert cells(read(records)) == {"k": ["a NaN", "b"], "y": [None, 2.5]}


def test_arff_names_its_categories(read, cells):
    head = "% \"A quote\n@relation r\n@attribute zone {1,2}\n@attribute 'the y' real\n@data\n"
    assert cells(read(head + "2,1.5\n?,?\n1,3\n")) == {
        "zone": ["2", None, "1"],
        "the y": [1.5, None, 3],
    }


def test_a_course_file_of_matlab(read, cells, tmp_path):
    held_out = {"Xval": np.ones((5, 2)), "yval": np.ones((5, 1)), "Xtest": np.ones((5, 2))}
    savemat(tmp_path / "t.mat", {"y": [7, 8, 9], "X": [[1, 2], [3, 4], [5, 6]], **held_out})
    assert cells(read(tmp_path / "t.mat")) == {"X1": [1, 3, 5], "X2": [2, 4, 6], "y": [7, 8, 9]}


def test_progress_can_cancel(tmp_path):
    def cancel(fraction):
        if fraction > 0:
            raise KeyboardInterrupt

    (tmp_path / "t.csv").write_text(CSV)
    with pytest.raises(KeyboardInterrupt):
        read_table(tmp_path / "t.csv", ReadSettings(), cancel)


def test_importing_does_not_load_polars():
    code = "import sys, gd_visualizer.data.reading; sys.exit('polars' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
