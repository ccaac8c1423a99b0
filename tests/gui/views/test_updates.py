"""Single updates and overflow, as the window shows them."""

from functools import partial

import numpy as np
import pytest

from gd_visualizer.gui.workspace import VIEWS


def change(user, **descent):
    user.session.change("descent", **descent)
    user.settle()


def test_the_timeline_and_the_step_view_follow_single_updates(user, sales):
    user.open(sales)
    change(user, batch_size=4, optimizer="momentum", alpha=0.01, iterations=9, momentum=0.5)
    step, transport = user.window.workspace.show_view("step"), user.window.workspace.transport
    for keys in ("Ctrl+PgDown", "Ctrl+]", "Ctrl+]", "Ctrl+]", "Ctrl+]", "Ctrl+["):
        user.press(keys)
    assert transport.position.text() == "epoch 2, update 3 of 8"

    def column(table, header):
        return np.array(
            [float(table.tip(row, table.headers.index(header))) for row in range(table.rows)]
        )

    update, batch = step.update_table, step.batch_table
    lines = np.random.default_rng([0, 1]).permutation(30)[12:16] + 2
    assert column(batch, "line").tolist() == lines.tolist()
    rows = np.transpose([column(update, header) for header in update.headers[1:]])
    numbers = {update.text(at, 0): row for at, row in enumerate(rows)}
    gradient = numbers["batch gradient"]
    assert gradient[1] == pytest.approx(np.mean(column(batch, "error") * column(batch, "area")))
    expected = numbers["θ now"] - 0.01 * gradient + numbers["momentum"]
    assert numbers["next θ"] == pytest.approx(expected)
    user.slide(transport.timeline, 0.1)
    assert transport.position.text() == "epoch 1, update 3 of 8"


@pytest.mark.parametrize("descent", [{}, {"batch_size": 8, "optimizer": "momentum"}])
@pytest.mark.parametrize("features", [("area",), ("area", "age")])
def test_every_view_draws_a_run_that_overflows(user, sales, descent, features):
    user.open(sales)
    user.session.change("design", features=features, validation=0.2)
    change(user, alpha=50.0, iterations=1000, **descent)
    user.run_to_end()
    user.press("Ctrl+]")
    user.run_to_end()
    last = user.frame.iteration
    assert np.isnan(user.frame.theta).all()
    workspace = user.window.workspace
    surface = partial(workspace.show_ready_layout, "surface")
    for show in (*(partial(workspace.show_view, view.id) for view in VIEWS), surface):
        show()
        for moment in (last // 3, last // 2 + 2, last - 2, last - 1, last):
            user.session.seek(moment)
            user.settle()
            workspace.grab()
    assert user.window.workspace.show_view("step").update_table.text(0, 1) == "nan"
