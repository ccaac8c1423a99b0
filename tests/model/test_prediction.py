import csv
import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

from gd_visualizer import InputError, ReadSettings, Settings, export, fit_table, predict_table
from gd_visualizer.model import prediction_csv
from gd_visualizer.model.prediction import predict_typed
from tests.model.awkward import KIND, ROWS, TARGET, awkward_fit, columns_of, read_csv

# y = 1 + 2x, and 10 more for grade 2. The mean of x is 3.
TRAINING = {"x": [1, 2, 4, 5, -200, 3], "grade": [1, 2, 1, 2, 1, 1], "y": [3, 15, 9, 21, 7, None]}


@pytest.fixture(scope="module")
def fit():
    return fit_table(TRAINING, Settings(ReadSettings(gaps=("-200",), categories=("grade",))))


@pytest.fixture
def predict(fit, tmp_path):
    def run(text, encoding="utf-8", **reading):
        (tmp_path / "new.csv").write_bytes(text.encode(encoding))
        return predict_table(fit.exact_model, tmp_path / "new.csv", ReadSettings(**reading))

    return run


def written(prediction):
    file = io.BytesIO()
    prediction.write_csv(file)
    return list(csv.reader(io.StringIO(file.getvalue().decode(), newline="")))


def test_every_row_comes_out_with_its_cells_intact(predict):
    rows = [
        ["id", "grade", "", "when", "x", "y", "when"],
        ["007", "1", "a", "01/02/2020", "1.50", "", "-5"],
        ["1234567890123456789", "2", "b, c", "2020-02-30", "+2", "1e3", "-"],
        ["# 3", "1", 'say "hi"', "NA", "-200", "4", "-1.5 kg"],
        ["Total", "1", "", "", "3.5", "1004", ""],
    ]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    header, *body = output = written(predict(text.getvalue()))
    assert [row[:-1] for row in output] == rows
    assert header[-1] == "predicted y"
    assert [float(row[-1]) for row in body] == pytest.approx([4, 15, 7, 8])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("grade;名称;x\n2,0;苹果和香蕉;1,5\n1;西瓜和葡萄;-200,0\n", "gbk"),
        ("x\tgrade\r\n1.5\t2.0\r\nNA\t1\r\n", "utf-16"),
        ("New houses\n\n grade , x \n2,1.5\n\n# a remark\n1,\n\n", "utf-8-sig"),
        ('"x\n",grade\n1.5,2\n,1\n', "utf-8"),
        ("x grade\n  1.5   2\n  ?     01\n", "utf-8"),
    ],
)
def test_any_dialect_and_order_gives_the_same(predict, text, encoding):
    assert_allclose(predict(text, encoding).values, [14, 7])


def test_a_row_of_gaps_is_a_row(tmp_path):
    model = fit_table({"x": [1, 2, 3], "y": [3, 5, 7]}).exact_model
    assert_allclose(model.predict({"x": [None, 1, None]}), [5, 3, 5])
    assert_allclose(model.predict({"x": [None]}), [5])
    for text in ("x\n\n1\nNA\n", "x,y\n,\n1,\n,\n", "x\nNA\n1\n\n", "x,y\nNA,NA\n1,2\n,3\n"):
        (tmp_path / "new.csv").write_text(text)
        assert_allclose(model.predict(tmp_path / "new.csv"), [5, 3, 5], err_msg=text)


def test_doubts_are_noted_for_the_table_and_for_each_row(predict):
    prediction = predict("x,grade\n2,1\n2,3\nlots,1\n,1\n9,2\n1e308,1\n2,\n")
    assert_allclose(prediction.values, [5, np.nan, 7, 7, 29, np.nan, np.nan])
    assert prediction.is_outside.tolist() == [False, False, False, False, True, True, False]
    assert [row[-1] for row in written(prediction)].count("") == 3
    remarks = ["never saw “3”", "“lots”", "training mean, 3", "range, 1 to 5", "overflows", "a gap"]
    assert prediction.remark(0) == ""
    assert all(words in prediction.remark(row) for row, words in enumerate(remarks, 1))
    for words in ("“3” and a gap in “grade”", "“lots”", "2 in “x”", "in 2 rows", "overflows"):
        assert words in " ".join(prediction.notes)
    assert (prediction.table.rows, prediction.table.names) == (7, ["x", "grade"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a,1\nb,1\nc,1\n1,1\n", [7, 7, 7, 3]), ("many,low\n1,1\n", [np.nan, 3])],
)
def test_a_numeric_feature_stays_numeric(predict, text, expected):
    assert_allclose(predict(f"x,grade\n{text}").values, expected)


def test_more_gap_marks_can_be_given(predict):
    assert_allclose(predict("x,grade\n99,1\n-200,1\n", gaps=("99",)).values, [7, 7])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,class\n1,1\n", "needs “grade”"),
        ("x,grade\n", "no rows"),
        ("x,grade\nNA,1\nsmall,1\n", "number in “x”, not “small”"),
        ("x,grade\n1,1\n2,1\n1,1,1\n", "Line 4 has 3 cells"),
        ("x,grade\ninf,1\n", "infinite"),
        ("x;grade\n1.234;1\n", "--decimal"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(predict, text, words):
    with pytest.raises(InputError, match=words):
        predict(text)


def test_the_training_table_gets_predictions_where_it_had_no_target(fit):
    prediction = predict_table(fit.exact_model, fit.dataset.table)
    assert prediction.table is fit.dataset.table
    assert_allclose(prediction.values, [3, 15, 9, 21, 7, 7])
    assert written(prediction)[-1][:-1] == ["3", "1", ""]


@pytest.mark.parametrize("kind", ["dict", "pandas", "polars", "parquet"])
def test_frames_keep_long_identifiers(fit, tmp_path, kind):
    columns = {"id": [1234567890123456789, 7], "grade": [2.0, 1.0], "x": [1, 2]}
    pl.DataFrame(columns).write_parquet(tmp_path / "new.parquet")
    sources = {"dict": columns, "pandas": pd.DataFrame(columns), "polars": pl.DataFrame(columns)}
    prediction = predict_table(fit.exact_model, sources.get(kind, tmp_path / "new.parquet"))
    assert_allclose(prediction.values, [13, 5])
    assert written(prediction)[1][:3] == ["1234567890123456789", "2", "1"]


def test_typed_values(fit):
    def typed(x, grade="1"):
        return predict_typed(fit.exact_model, {"x": x, "grade": grade})

    values = [typed(x).values[0] for x in ("0,5", " 2 ", "", "-200", "−1")]
    assert values == pytest.approx([2, 5, 7, 7, -1])
    assert "never saw" in typed("", "").remark(0)
    for text in ("abc", "1..2", "nan", "inf", "2020-01-01", "3 apples", "5k"):
        with pytest.raises(InputError, match="“x”"):
            typed(text)


def test_saved_cells_are_never_formulas(tmp_path):
    notes = ["-1+1", "@SUM(A1)", " =1", "+cmd|' /C calc'!A0", "-2"] * 8
    columns = {**columns_of(ROWS), "=note": notes[: len(ROWS)]}
    predict_table(awkward_fit().model, columns).save(tmp_path / "out.csv")
    header, *rows = read_csv(tmp_path / "out.csv")
    assert [header[0], *header[-2:]] == ["'=1+1", "'=note", f"predicted {TARGET}"]
    assert [row[-2] for row in rows[:5]] == [*(f"'{note}" for note in notes[:4]), "-2"]
    assert '\'=HYPERLINK("x")' in [row[list(columns).index(KIND)] for row in rows]


@pytest.mark.parametrize("last", ["plain", "最后"])
def test_a_long_file_keeps_its_order_and_tells_excel_of_utf_8(predict, tmp_path, monkeypatch, last):
    monkeypatch.setattr(prediction_csv, "_BLOCK_CELLS", 12)
    prediction = predict(
        "x,grade,note\n" + "".join(f"{x},1,\n" for x in range(20)) + f"20,1,{last}"
    )
    prediction.save(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"x,") == last.isascii()
    assert [row[0] for row in read_csv(tmp_path / "out.csv")] == ["x", *map(str, range(21))]


def test_saving_spares_the_input_the_model_and_a_cancelled_file(fit, predict, tmp_path):
    def cancel(fraction):
        raise KeyboardInterrupt

    prediction = predict("x,grade\n1,1\n")
    export(fit, tmp_path / "m.json")
    (tmp_path / "old.csv").write_text("old")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name, words in (("new.csv", "input itself"), ("m.json", "a model"), ("p.xlsx", "as CSV")):
        with pytest.raises(InputError, match=words):
            prediction.save(tmp_path / name)
    with pytest.raises(KeyboardInterrupt):
        prediction.save(tmp_path / "old.csv", cancel)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
