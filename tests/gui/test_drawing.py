"""Drawn points, together with everything else that can change."""

import numpy as np
import pytest
import xlsxwriter
from PySide6.QtWidgets import QMessageBox

from gd_visualizer.data.edits import Edit

POINT = Edit(99, (("area", 40.0), ("price", 140.0)))


def draw(user, *edits):
    user.session.edit(edits)
    user.settle()


@pytest.mark.parametrize("edits", [[POINT], [Edit(2, None)]])
def test_a_point_changes_no_role_and_no_encoding(user, tmp_path, edits):
    rows = (f"{n},{n % 2},0.1,{n == 1:d},{2 * n + n % 3},{n}\n" for n in range(1, 21))
    (tmp_path / "flats.csv").write_text("area,lift,rate,first,price,customer_id\n" + "".join(rows))
    user.open(tmp_path / "flats.csv")
    user.session.change("design", degree=2)
    draw(user, *edits)
    model = user.frame.fit.exact_model
    assert (model.target, [*model.coefficients]) == ("price", ["area", "area^2", "lift", "first"])


def test_points_do_not_follow_to_another_sheet(user, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "two.xlsx") as book:
        for name, slope in (("A", 2), ("B", 5)):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["area", *range(10)])
            sheet.write_column(0, 1, ["price", *(slope * n + 1 for n in range(10))])
    user.open(tmp_path / "two.xlsx")
    draw(user, POINT, Edit(3, None))
    user.press("Ctrl+D")
    sheets = user.window.data_view.reading.sheet
    user.choose(sheets, "B")
    user.answer(QMessageBox.StandardButton.Cancel)
    assert (sheets.currentText(), len(user.session.request.edits)) == ("A", 2)
    user.choose(sheets, "B")
    user.answer(QMessageBox.StandardButton.Discard)
    model = user.frame.fit.exact_model
    assert (model.training.rows, model.theta) == (10, pytest.approx((1, 5)))


def test_restore_brings_back_a_runs_own_points(user, sales):
    user.open(sales)
    draw(user, POINT)
    user.window.saved_runs.amend(run := user.window.saved_runs.runs[0], name="with the point")
    theta = user.frame.fit.exact_model.theta
    draw(user, Edit(99, (("area", 25.0), ("price", 0.0))))
    user.window.saved_runs.restore(run)
    user.answer(QMessageBox.StandardButton.Discard)
    assert np.array_equal(user.frame.fit.exact_model.theta, theta)
