import csv
import time

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel

from gd_visualizer import Settings, load_model
from gd_visualizer.data.sources import MadeSource
from gd_visualizer.gui.state.request import Request
from tests.gui.driver import LEFT, click_answer, coefficients, where


def test_a_file_goes_from_the_dialog_to_exported_parameters(user, sales, tmp_path):
    user.open(sales)
    assert user.window.data.target.currentText() == "price"
    assert coefficients(user) == pytest.approx({"area": 2, "age": -3})
    user.click(user.window.model.export)
    assert '"area": ' in user.window.exporter.text.toPlainText()
    user.click(user.window.exporter.confirm)
    user.answer_file_dialog(tmp_path / "learned")
    assert load_model(tmp_path / "learned.json").predict(
        {"age": [1], "area": [5]}
    ) == pytest.approx(17)
    assert "converged" in user.good_news


def test_an_unfinished_export_says_so_on_screen_and_in_the_file(user, tmp_path):
    user.run_to_end()
    user.export(tmp_path / "learned.csv")
    assert "unfinished" in user.message
    with (tmp_path / "learned.csv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    assert first["status"] == "unfinished"
    assert float(first["coefficient"]) == pytest.approx(1.068651331479)


def test_a_dropped_file_opens(user, sales):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(sales))])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(
            QPointF(600, 300), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier
        )
        QApplication.sendEvent(user.window, event)
    user.settle()
    assert user.window.windowTitle().startswith("sales.csv")


def test_pasted_cells_open(user):
    QApplication.clipboard().setText("hours\tmark\n1\t52,5\n2\t55\n4\t60\n")
    user.press("Ctrl+V")
    assert coefficients(user) == pytest.approx({"hours": 2.5})


def test_generated_data_shows_its_true_weights_and_draws_as_a_density(user):
    user.press("Ctrl+G")
    fields = user.window.generator.fields
    for key, text in {"rows": "5e4", "features": "2", "noise": "0"}.items():
        user.type(fields[key], text, enter=False)
    user.type(fields["weights"], "1, 2, 3")
    assert "each feature (2, not 3)" in user.window.generator.error.text()
    user.type(fields["weights"], "1,5; -2")
    assert coefficients(user) == pytest.approx({"x1": 1.5, "x2": -2})
    table = user.window.model.coefficients
    assert table.text(2, table.headers.index("True")) == "-2"
    xs, ys = where(user.window.workspace.show_view("predicted").canvas, user.frame.run.colour)
    assert np.corrcoef(xs, ys)[0, 1] < -0.99


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\0\1\2\xff" * 99, "bad.csv"),
        (b"a,y\n1,red\n2,red\n3,tan\n4,tan\n", "text"),
    ],
)
def test_a_bad_file_leaves_the_data_and_the_run_in_place(user, tmp_path, content, words):
    user.run_to_end()
    (tmp_path / "bad.csv").write_bytes(content)
    user.open(tmp_path / "bad.csv")
    assert words in user.message
    assert user.session.result.model.intercept == pytest.approx(1.068651331479)
    assert user.window.descent.alpha.text() == "0.01"


def test_a_slow_load_shows_progress_and_can_be_cancelled(user):
    def endless(progress):
        for _ in range(4000):
            progress(0.5)
            time.sleep(0.005)

    user.session.open(Request(MadeSource("Slow", endless), Settings()))
    status = user.window.status
    user.wait_until(lambda: status.cancel.isVisible() and status.progress.value() > 0)
    assert user.verdict == "Opening Slow…"
    user.click(status.cancel)
    user.press("Ctrl+2")
    assert user.window.data.title.text() == "Three houses"


def test_names_that_look_like_markup_stay_text(user, tmp_path):
    (tmp_path / "t.csv").write_text("<b>a</b>,<h1>y</h1>\n1,2\n2,5\n3,6\n")
    user.open(tmp_path / "t.csv")
    assert (
        user.window.workspace.show_view("predicted").x_axis.label.toPlainText().strip()
        == "true <h1>y</h1>"
    )
    marked = [label for label in user.window.findChildren(QLabel) if "<" in label.text()]
    assert marked
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in marked)


def test_a_gap_mark_is_pointed_out_and_mended_with_a_click(user, tmp_path):
    rows = "".join(f"{x},{-200 if x % 5 == 0 else 3 * x}\n" for x in range(1, 30))
    (tmp_path / "air.csv").write_text("x,y\n" + rows)
    user.open(tmp_path / "air.csv")
    assert "-200" in user.message
    user.click(user.window.banner.choices.buttons[0])
    assert coefficients(user) == pytest.approx({"x": 3})


def test_a_question_has_its_readings_as_buttons(user, tmp_path):
    (tmp_path / "t.csv").write_text("x;size;y\n1;5 kg;1.250\n2;9 lb;2.500\n4;1 kg;5.000\n")
    user.open(tmp_path / "t.csv")
    assert "“9 lb” on line 3" in user.message
    click_answer(user, user.window.banner.choices, "Leave it out")
    assert "“1.250” on line 2" in user.message
    assert "--" not in user.message
    click_answer(user, user.window.banner.choices, "It is 1250")
    assert coefficients(user) == pytest.approx({"x": 1250})


def test_json_records_open_as_a_table(user, tmp_path):
    (tmp_path / "t.json").write_text('[{"x": 1, "y": 3}, {"x": 2, "y": 5}]')
    user.open(tmp_path / "t.json")
    assert coefficients(user) == pytest.approx({"x": 2})
