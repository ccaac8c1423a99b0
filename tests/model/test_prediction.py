import csv
import io
import runpy

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose

from gd_visualizer import (
    DataWarning,
    DesignSettings,
    InputError,
    ReadSettings,
    Settings,
    export,
    fit_table,
    load_model,
    predict_table,
)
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
    assert [row[:-2] for row in output] == rows
    assert header[-2:] == ["remark", "predicted y"]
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
    assert_allclose(prediction.values, [5, np.nan, np.nan, 7, 29, np.nan, np.nan])
    assert prediction.is_outside.tolist() == [False, False, False, False, True, True, False]
    assert [row[-1] for row in written(prediction)].count("") == 4
    assert [row[-2] for row in written(prediction)[1:]] == [*map(prediction.remark, range(7))]
    remarks = [
        "never saw",
        "not a number",
        "training mean, 3",
        "range, 1 to 5",
        "overflows",
        "“grade”",
    ]
    assert prediction.remark(0) == ""
    assert all(words in prediction.remark(row) for row, words in enumerate(remarks, 1))
    for words in ("lines 3 and 8", "Line 4", "“x” (1)", "in 2 rows", "overflows"):
        assert words in " ".join(prediction.notes)
    assert (prediction.table.rows, prediction.table.names) == (7, ["x", "grade"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a,1\nb,1\nc,1\n1,1\n", [np.nan] * 3 + [3]), ("many,low\n1,1\n", [np.nan, 3])],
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
        ("x,grade\n2,9\nsmall,1\n", "No row can be predicted. On line 2.*“grade”"),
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
    assert_allclose(prediction.values, [3, 15, 9, 21, 7, 7])
    assert written(prediction)[-1][:-2] == ["3", "1", ""]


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
    with pytest.raises(InputError, match="never saw"):
        typed("", "")
    for text in ("abc", "1..2", "inf", "2020-01-01", "3 apples"):
        with pytest.raises(InputError, match="“x”"):
            typed(text)


def test_saved_cells_are_never_formulas(tmp_path):
    notes = ["-1+1", "@SUM(A1)", "=1", "+cmd|' /C calc'!A0", "-2"] * 8
    columns = {**columns_of(ROWS), "=note": notes[: len(ROWS)]}
    predict_table(awkward_fit().model, columns).save(tmp_path / "out.csv")
    header, *rows = read_csv(tmp_path / "out.csv")
    assert [header[0], *header[-3:]] == ["'=1+1", "'=note", "remark", f"predicted {TARGET}"]
    assert [row[-3] for row in rows[:5]] == [*(f"'{note}" for note in notes[:4]), "-2"]
    assert '\'=HYPERLINK("x")' in [row[list(columns).index(KIND)] for row in rows]


@pytest.mark.parametrize("last", ["plain", "最后"])
def test_a_long_file_keeps_its_order_and_tells_excel_of_utf_8(predict, tmp_path, monkeypatch, last):
    monkeypatch.setattr(prediction_csv, "_BLOCK_CELLS", 12)
    prediction = predict(
        "x,grade,note\n" + "".join(f"2,1,{x}\n" for x in range(20)) + f"2,1,{last}"
    )
    prediction.save(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"x,") == last.isascii()
    assert [row[2] for row in read_csv(tmp_path / "out.csv")][1:] == [*map(str, range(20)), last]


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


def test_python_warns_of_what_the_command_line_prints(fit):
    with pytest.warns(DataWarning, match="Line 2 has no prediction") as caught:
        fit.model.predict({"x": [2, 2], "grade": [1, 9]})
    assert caught[0].filename == __file__
    with pytest.warns(DataWarning, match="-999 fills 2 cells"):
        fit_table({"x": [1, 2, 3, -999, -999], "y": [1, 2, 4, 3, 5]})


def test_a_model_trained_without_gaps_fills_none(tmp_path):
    table = {"x": [1, 2, None, 4], "y": [3, 5, 0, 9]}
    fit = fit_table(table, Settings(design=DesignSettings(missing="drop")))
    for ending in (".json", ".py"):
        export(fit, tmp_path / f"m{ending}")
    prediction = predict_table(load_model(tmp_path / "m.json"), table)
    assert_allclose(prediction.values, [3, 5, np.nan, 9])
    assert "gap in “x”" in prediction.remark(2)
    with pytest.raises(ValueError, match="needs a number"):
        runpy.run_path(str(tmp_path / "m.py"))["predict"]({"x": None})


def test_a_file_and_its_pandas_frame_are_predicted_alike(tmp_path):
    alleys = ["NA", "paved", "NA", "gravel", "NA", "paved"] * 3
    path = tmp_path / "houses.csv"
    path.write_text(
        "alley,x,y\n" + "".join(f"{a},{n},{n + len(a)}\n" for n, a in enumerate(alleys))
    )
    frame = pd.read_csv(path)
    for trained_on in (path, frame):
        export(fit := fit_table(trained_on), tmp_path / "m.py")
        script = runpy.run_path(str(tmp_path / "m.py"))["predict"]
        for rows in (path, frame):
            assert_allclose(fit.model.predict(rows), frame["y"])
        assert_allclose([script(row) for row in frame.to_dict("records")], frame["y"])


def test_a_level_is_found_however_it_is_spelled():
    model = fit_table({"side": ["North", "south", "south"] * 2, "y": [5, 1, 1] * 2}).model
    assert_allclose(model.predict({"side": ["north.", "SOUTH", "east"]}), [5, 1, np.nan])


@pytest.mark.parametrize(
    "mark", ["NaT", "(null)", "\\N", "n.d.", "k.A.", "-NaN", "−", "#NV", "###", "Err:502", ":"]
)
def test_the_python_file_fills_every_gap_that_the_app_does(fit, tmp_path, mark):
    export(fit, tmp_path / "m.py")
    script = runpy.run_path(str(tmp_path / "m.py"))["predict"]
    row = {"x": mark, "grade": "1"}
    assert script(row) == pytest.approx(7) == fit.model.predict(columns_of_one(row))[0]


def columns_of_one(row):
    return {name: [cell] for name, cell in row.items()}


@pytest.mark.parametrize("header", ["x,y\n", "Survey\nx;y\n", ""])
def test_no_output_replaces_the_training_table(tmp_path, header):
    training = tmp_path / "train.csv"
    training.write_text(
        text := header + "1,3\n2,5\n4,9\n".replace(",", ";" if ";" in header else ",")
    )
    export(fit_table(training), tmp_path / "m.json")
    model = load_model(tmp_path / "m.json")
    if header:
        training = training.rename(tmp_path / "renamed.csv")
    prediction = predict_table(model, [[2]])
    with pytest.raises(InputError, match="trained on"):
        prediction.save(training)
    assert training.read_text() == text
    for _ in range(2):  # earlier predictions may be replaced, though they hold the target too
        predict_table(model, training).save(tmp_path / "out.csv")
