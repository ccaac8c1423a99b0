"""New rows spelled otherwise than the training rows give the right value, or are refused."""

import csv

import pytest
from numpy.testing import assert_allclose

from gd_visualizer import InputError, ReadSettings, export, fit_table, load_model, predict_table
from gd_visualizer.model.prediction import predict_typed

# Each is a column's cells and their values. The target is the value, so a prediction shows it.
MIXED = {"250K": 250e3, "800K": 800e3, "1.2M": 1.2e6, "2M": 2e6}
IN_K = {"250K": 250, "800K": 800, "310K": 310, "990K": 990}
IN_WAN = {"¥250万": 250, "¥800万": 800, "¥310万": 310, "¥9900万": 9900}
PERCENT = {"5%": 0.05, "12%": 0.12, "30%": 0.3, "7.5%": 0.075}
FRACTIONS = {"0.05": 0.05, "0.12": 0.12, "0.3": 0.3, "0.075": 0.075}
POINTS = {"5": 5, "12": 12, "30": 30, "7.5": 7.5}
KILOS = {"5 kg": 5, "12 kg": 12, "30 kg": 30, "7 kg": 7}
DOLLARS = {"$1,200": 1200, "$900": 900, "$3,100": 3100, "$2,000": 2000}


def save(path, rows, separator=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


@pytest.fixture
def train(tmp_path):
    def run(cells):
        path = save(
            tmp_path / "old.csv",
            [("x", "y"), *((c, int(v) if v % 1 == 0 else v) for c, v in cells.items())],
        )
        export(fit_table(path), tmp_path / "model.json", exact=True)
        return load_model(tmp_path / "model.json")

    return run


@pytest.fixture
def predict(train, tmp_path):
    def run(training, cells, separator=",", **reading):
        path = save(tmp_path / "new.csv", [("x", "note"), *((c, "a") for c in cells)], separator)
        return predict_table(train(training), path, ReadSettings(**reading))

    return run


@pytest.mark.parametrize("cells", [MIXED, IN_K, IN_WAN, PERCENT, KILOS, DOLLARS])
def test_the_training_file_predicts_its_own_values(train, tmp_path, cells):
    assert_allclose(train(cells).predict(tmp_path / "old.csv"), list(cells.values()))


@pytest.mark.parametrize(
    ("training", "cells", "values"),
    [
        (MIXED, ["500K"], [500e3]),
        (MIXED, ["1.1M"], [1.1e6]),
        (MIXED, ["500000"], [500e3]),
        (MIXED, ["2K", "1M"] * 3, [2e3, 1e6] * 3),
        (IN_K, ["500K"], [500]),
        (IN_K, ["1.2M"], [1200]),
        (IN_K, ["500k", "1.2M"], [500, 1200]),
        (IN_WAN, ["1.2亿"], [12_000]),
        (KILOS, ["9"], [9]),
        (KILOS, ["9公斤"], [9]),
        (DOLLARS, ["1500 USD"], [1500]),
        (DOLLARS, ["2K"], [2000]),
        (DOLLARS, ["1,234"], [1234]),
        (POINTS, ["1.234"], [1.234]),
    ],
)
def test_another_spelling_gives_the_same_value(predict, training, cells, values):
    assert_allclose(predict(training, cells).values, values)


@pytest.mark.parametrize(
    ("training", "cells", "doubtful", "values"),
    [
        (IN_K, ["500"], "“500” on line 2", [500]),
        (IN_K, ["500K", "240"], "“240” on line 3", [500, 240]),
        (MIXED, ["500K", "240"], "“240” on line 3", [500e3, 240]),
        (MIXED, ["512B"], "“512B” on line 2", [512e9]),
        (PERCENT, ["0.2"], "“0.2” on line 2", [0.2]),
        (FRACTIONS, ["20%"], "“20%” on line 2", [0.2]),
    ],
)
def test_a_doubtful_scale_is_asked_about(predict, training, cells, doubtful, values):
    with pytest.raises(InputError, match=f"{doubtful}.*--number"):
        predict(training, cells)
    assert_allclose(predict(training, cells, numbers="x").values, values, rtol=1e-6)


@pytest.mark.parametrize(
    ("training", "cell"), [(KILOS, "12 lb"), (DOLLARS, "€1500"), (DOLLARS, "€2k")]
)
def test_units_are_not_converted(predict, training, cell):
    with pytest.raises(InputError, match="not converted"):
        predict(training, [cell], numbers="x")


def test_the_decimal_setting_settles_the_doubt(predict):
    assert_allclose(predict(POINTS, ["1.234"], ";", decimal=",").values, [1234])
    assert_allclose(predict(POINTS, ["1.234"], ";", decimal=".").values, [1.234])
    with pytest.raises(InputError, match="--decimal"):
        predict(POINTS, ["1.234"], ";")


def test_notes_tell_what_was_done_and_on_which_line(predict):
    assert predict(MIXED, ["500K"]).notes == ["In column “x”, “500K” on line 2 was read as 500000."]
    assert "Line 3 has no prediction" in predict(POINTS, ["6", "oops", "8"]).notes[0]


def test_typed_values_may_have_a_suffix_or_the_training_unit(train):
    assert_allclose(predict_typed(train(MIXED), {"x": "500K"}).values, [500e3])
    assert_allclose(predict_typed(train(KILOS), {"x": "9 kg"}).values, [9])


def test_a_table_that_was_read_already_is_brought_to_the_training_unit(train, tmp_path):
    path = save(tmp_path / "new.csv", [("x", "y"), ("500K", 1), ("600K", 2), ("900K", 4)])
    assert_allclose(train(MIXED).predict(fit_table(path).dataset.table), [500e3, 600e3, 900e3])


def test_names_match_in_another_case_if_only_one_does(train, tmp_path):
    model = train(POINTS)
    predict_table(model, {"X": [6]}).save(tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().startswith("X,remark,predicted y\n6,")
    assert_allclose(model.predict({"X": [6], "x": [7]}), [7])
    twins = fit_table({"ab": [1, 2, 4, 3], "AB": [1, 3, 2, 7], "y": [1, 2, 3, 5]}).model
    with pytest.raises(InputError, match="lacks"):
        twins.predict({"Ab": [1], "AB": [2]})


def test_a_title_in_another_case_is_not_the_header(train, tmp_path):
    path = save(tmp_path / "new.csv", [("X",), ("x", "note"), (6, "a")])
    assert_allclose(train(POINTS).predict(path), [6])


@pytest.mark.parametrize("separator", [";", "\t", "|"])
def test_a_decimal_comma_before_a_unit_is_not_the_separator(predict, separator):
    assert_allclose(predict(MIXED, ["1,25M"], separator).values, [1.25e6])
    assert_allclose(predict(KILOS, ["7,5 kg", "8,5 kg"], separator).values, [7.5, 8.5])
