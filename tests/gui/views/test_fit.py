"""Drawn points, together with everything else that can change."""

import numpy as np
import pytest
import xlsxwriter
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from gd_visualizer.data.edits import Edit
from tests.gui.driver import LEFT, is_drawn_at, point_on
from tests.problems import least_squares, uniform_problem

POINT = Edit(99, (("area", 40.0), ("price", 140.0)))


def draw(user, *edits):
    user.session.edit(edits)
    user.settle()


X, y, _ = uniform_problem()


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


def test_points_are_drawn_dragged_deleted_and_undone_and_the_file_stays(user, tmp_path):
    text = "x,y\n0,0\n1,1\n2,2\n3,3\n"
    (tmp_path / "line.csv").write_text(text)
    user.open(tmp_path / "line.csv")
    plot = user.view("Fit")
    user.click(plot.drawing)
    canvas, home = plot.canvas.viewport(), plot.home

    def is_fitted_to(xs, ys):
        user.settle()
        model = user.session.result.model
        expected = least_squares(np.c_[xs], np.array(ys))
        return [model.intercept, model.coefficients["x"]] == pytest.approx(expected, abs=0.04)

    user.click_plot(plot, 0.5, 3)
    assert is_fitted_to([0, 1, 2, 3, 0.5], [0, 1, 2, 3, 3])
    QTest.mousePress(canvas, LEFT, pos=point_on(plot, 3, 3))
    for height in (2, 1, 0):
        QTest.mouseMove(canvas, point_on(plot, 3, height))
    QTest.mouseRelease(canvas, LEFT, pos=point_on(plot, 3, 0))
    assert is_fitted_to([0, 1, 2, 3, 0.5], [0, 1, 2, 0, 3])
    QTest.mouseClick(canvas, Qt.MouseButton.RightButton, pos=point_on(plot, 0, 0))
    assert is_fitted_to([1, 2, 3, 0.5], [1, 2, 0, 3])
    for _ in range(3):
        user.press("Ctrl+Z")
    assert is_fitted_to([0, 1, 2, 3], [0, 1, 2, 3])
    assert is_drawn_at(plot, user.frame.run.colour, 2.5, 2.5)
    user.press("Ctrl+Shift+Z")
    assert is_fitted_to([0, 1, 2, 3, 0.5], [0, 1, 2, 3, 3])
    assert (plot.home, (tmp_path / "line.csv").read_text()) == (home, text)
