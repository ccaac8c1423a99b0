"""The errors in the list of runs."""

from pathlib import Path

import numpy as np
import pytest

from gd_visualizer.common.wording import number


def rows_of(user):
    tree = user.window.model.runs.list
    shown = [section for section in (1, 2) if not tree.isColumnHidden(section)]
    items = map(tree.topLevelItem, range(tree.topLevelItemCount()))
    return [[item.text(section) for section in shown] for item in items]


def run_with(user, group, **changes):
    user.session.change(group, **changes)
    user.settle()
    user.run_to_end()


def test_errors_leave_out_penalties_and_tell_which_rows_were_held_out(user, sales, tmp_path):
    table = np.loadtxt(sales, delimiter=",", skiprows=1)

    def squared_error():
        return np.sum((user.session.result.model.predict(sales) - table[:, 2]) ** 2)

    user.open(sales)
    run_with(user, "descent", l2=1.0)
    whole = number(np.sqrt(squared_error() / 30))
    assert rows_of(user) == [[whole]]
    run_with(user, "design", validation=0.2)
    run = user.window.saved_runs.runs[0]
    assert 24 * run.rmse**2 + 6 * run.held_out_rmse**2 == pytest.approx(squared_error())
    training, held_out = number(run.rmse), number(run.held_out_rmse)
    assert rows_of(user) == [[training, held_out], [whole, "–"]]
    run_with(user, "descent", l2=2.0)
    assert rows_of(user)[1] == [training, held_out]
    run_with(user, "design", seed=1)
    before = rows_of(user)
    assert before[2] == [training, f"({held_out})"]

    user.save(tmp_path / "sales.gdv")
    user.window.saved_runs.delete(user.window.saved_runs.runs)
    user.open(tmp_path / "sales.gdv")
    assert rows_of(user) == before


def test_a_run_from_a_project_of_format_1_shows_its_training_error(user):
    user.open(Path(__file__).with_name("project-format-1.gdv"))
    listed = rows_of(user)
    user.session.seek(50)
    user.settle()
    assert listed[:2] == [[number(user.frame.metrics.rmse)], ["diverged"]]
