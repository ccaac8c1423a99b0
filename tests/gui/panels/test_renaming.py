"""Renaming a column in the window changes its name everywhere, and nothing else."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gd_visualizer.data.edits import Edit
from gd_visualizer.gui.dialogs.rename import RenameDialog
from tests.gui.driver import coefficients


def answer(user, name):
    (dialog,) = (each for each in user.window.findChildren(RenameDialog) if each.isVisible())
    dialog.name.setText(name)
    QTest.keyClick(dialog.name, Qt.Key.Key_Return)
    user.settle()


def rename(user, old, new):
    user.session.rename(old, new)
    user.settle()


def test_a_column_is_renamed_from_the_list_and_from_the_data_view(user, sales):
    content = sales.read_bytes()
    user.open(sales)
    user.run_to_end()
    before, features = user.frame, user.window.data.features
    user.activate()
    features.setFocus()
    features.setCurrentRow(0)
    QTest.keyClick(features, Qt.Key.Key_F2)
    answer(user, "age")
    assert "Another column" in user.window.findChild(RenameDialog).error.text()
    answer(user, "size")
    user.press("Ctrl+D")
    view = user.window.data_view
    user.click_cell(view.column_view, 2)
    user.pick(view.menu, "Rename…")
    answer(user, "cost")
    assert user.window.model.equation.text().startswith("cost = 10 + 2·size")
    assert (user.frame.iteration, *user.frame.theta) == (before.iteration, *before.theta)
    assert len(user.window.saved_runs.runs) == 1
    assert sales.read_bytes() == content


def test_settings_points_runs_and_projects_follow(user, sales, tmp_path):
    user.open(sales)
    rename(user, "area", "first")
    user.draw(Edit(2, (("first", 100.0), ("age", 0.0), ("price", 210.0))))
    user.session.change("design", target="price", features=["first"])
    user.settle()
    user.name_run("alone")
    user.click_cell(user.window.data.features, 1, x=10)
    rename(user, "first", "size")
    rename(user, "price", "cost")
    for is_reopened in (False, True):
        if is_reopened:
            user.save(tmp_path / "renamed.gdv")
            user.open(tmp_path / "renamed.gdv")
        assert coefficients(user) == pytest.approx({"size": 2, "age": -3})
        assert user.frame.dataset.table.column("size").values[0] == 100
        assert {run.dataset.problem.names for run in user.frame.race} == {
            ("size",),
            ("size", "age"),
        }
    user.window.saved_runs.restore(next(r for r in user.window.saved_runs.runs if r.name))
    user.settle()
    assert (list(coefficients(user)), user.frame.fit.model.target) == (["size"], "cost")
