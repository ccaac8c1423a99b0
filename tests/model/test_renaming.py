"""A model with renamed columns finds each of them in a new table, or refuses it."""

import pytest

from gd_visualizer import InputError, export, fit_table, load_model, predict_table
from gd_visualizer.data.renaming import renamed, with_name
from gd_visualizer.data.sources import to_table

ROWS = "".join(f"{a},{a * 7 % 11},{10 + 2 * a - 3 * (a * 7 % 11)}\n" for a in range(20, 50))


def fit_renamed(folder, header, new_names):
    (folder / "train.csv").write_text(header + ROWS)
    table, names = to_table(folder / "train.csv"), ()
    for position, name in enumerate(new_names, 1):
        names = with_name(names, table, str(position), name)
    return fit_table(renamed(table, names))


@pytest.mark.parametrize(
    ("header", "text", "refusal"),
    [
        ("", "age,area\n5,30\n2,40\n", None),
        ("", "30,5,0\n40,2,0\n", None),
        ("", "30,5\n40,2\n", None),
        ("", ",area,age\n0,30,5\n1,40,2\n", None),
        ("", "column 2,column 1\n5,30\n2,40\n", None),
        ("", "1,30,5,0\n2,40,2,0\n", "no header"),
        ("", ",,other\n30,5,1\n40,2,1\n", "lacks"),
        ("a,b,c\n", "b,a\n5,30\n2,40\n", None),
        ("a,b,c\n", "A title\n\nB,A\n5,30\n2,40\n", None),
        ("a,b,c\n", "30,5,0\n40,2,0\n", "lacks"),
        ("a,b,c\n", "area,b\n30,5\n40,2\n", "lacks"),
        ("a,b,c\n", "a,area,age\n1,30,5\n1,40,2\n", "both"),
    ],
)
def test_a_saved_model_predicts_rightly_or_refuses(tmp_path, header, text, refusal):
    export(fit_renamed(tmp_path, header, ["area", "age", "price"]), tmp_path / "model.json")
    model, path = load_model(tmp_path / "model.json"), tmp_path / "new.csv"
    path.write_text(text)
    if refusal:
        with pytest.raises(InputError, match=refusal):
            predict_table(model, path)
    else:
        assert predict_table(model, path).values == pytest.approx([55, 84])


def test_a_name_has_no_say_in_a_columns_role(tmp_path):
    model = fit_renamed(tmp_path, "", ["y", "id", "date"]).model
    assert (model.target, model.coefficients) == ("date", pytest.approx({"y": 2, "id": -3}))


@pytest.mark.parametrize(
    ("name", "cause"), [(" ", "needs a name"), ("AREA", "Another"), ("a", "itself"), ("3", "posi")]
)
def test_a_name_that_is_empty_or_could_mean_another_column_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        fit_renamed(tmp_path, "a,b,c\n", ["area", name])


def test_a_copy_of_the_data_is_still_not_overwritten(tmp_path):
    fit, copy = fit_renamed(tmp_path, "a,b,c\n", ["area", "age", "price"]), tmp_path / "copy.csv"
    copy.write_text("a,b,c\n" + ROWS)
    for save in (lambda path: export(fit, path), predict_table(fit.model, [[30, 5]]).save):
        with pytest.raises(InputError, match="trained on"):
            save(copy)
