import csv

import pytest

from tests.gui.driver import click_answer


def test_typed_values_are_predicted_and_flagged_outside_the_range(user, sales):
    user.open(sales)
    user.run_to_end()
    user.press("Ctrl+P")
    dialog = user.window.predictor.typed
    user.type(dialog.inputs["area"], "30,5")
    user.type(dialog.inputs["age"], "2")
    assert (dialog.answer.text(), dialog.remark.text()) == ("price = 65", "")
    user.type(dialog.inputs["area"], "900")
    user.type(dialog.inputs["age"], "")
    assert dialog.remark.text().count("“area” is outside")
    user.type(dialog.inputs["area"], "big")
    assert (dialog.answer.text(), "area" in dialog.remark.text()) == ("", True)


def test_training_rows_with_no_target_get_a_prediction(user, sales):
    sales.write_text(sales.read_text() + "30,1,\n")
    user.open(sales)
    user.run_to_end()
    user.press("Ctrl+P")
    dialog = user.window.predictor
    user.click(dialog.use_training)
    assert dialog.predictions.text(30, 0) == "67"


def test_a_saved_model_predicts_a_file_with_no_training_data(user, sales, tmp_path):
    user.open(sales)
    user.run_to_end()
    user.export(tmp_path / "model.json")
    user.press("Ctrl+2")
    (tmp_path / "new.csv").write_text("age;id;area\n1;007;20,5\n2;008;40\n")
    user.open(tmp_path / "model.json")
    dialog = user.window.predictor
    user.click(dialog.open_table)
    user.answer_file_dialog(tmp_path / "new.csv")
    user.click(dialog.save)
    user.answer_file_dialog(tmp_path / "out.csv")
    _, *rows = csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row[1], float(row[-1])) for row in rows] == [
        ("007", pytest.approx(48)),
        ("008", pytest.approx(84)),
    ]


def test_a_question_about_rows_to_predict_has_buttons_too(user, sales, tmp_path):
    user.open(sales)
    user.run_to_end()
    (tmp_path / "new.csv").write_text("area;age\n1.250;1\n")
    user.press("Ctrl+P")
    dialog = user.window.predictor
    user.click(dialog.open_table)
    user.answer_file_dialog(tmp_path / "new.csv")
    click_answer(user, dialog.answers, "It is 1250")
    assert dialog.predictions.prediction.values == pytest.approx([2507])
