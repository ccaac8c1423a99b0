import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QColorDialog, QLineEdit

from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from gd_visualizer.gui.state.phases import Phase
from tests.gui.driver import LEFT, pixels_of, point_on, where
from tests.problems import cost_of, design_matrix, least_squares, textbook_loop, uniform_problem

X, y, _ = uniform_problem()
Z = design_matrix(X, False, True)


def is_drawn_at(plot, colour, x, y, slack=80):
    xs, ys = where(plot.canvas, colour, slack)
    point = point_on(plot, x, y)
    return np.hypot(xs - point.x(), ys - point.y()).min(initial=99) < 4


def test_the_forecast_follows_the_slider_and_is_exact(user):
    before = pixels_of(user.window.workspace.cost.canvas)
    user.slide(user.window.descent.slider, 0.7)
    alpha = float(user.window.descent.alpha.text())
    assert (pixels_of(user.window.workspace.cost.canvas) != before).any()
    expected = [cost_of(Z, y, textbook_loop(Z, y, alpha, steps)) for steps in (5, 1000)]
    assert_allclose(user.frame.run.trace.costs[[5, 1000]], expected, rtol=1e-9)
    assert user.frame.iteration == 0


def test_scrubbing_moves_every_view_and_the_export(user):
    step = user.view("Step")
    user.slide(user.window.workspace.transport.timeline, 0.5)
    theta = textbook_loop(Z, y, 0.01, user.frame.iteration)
    assert 50 < user.frame.iteration < 200
    assert user.session.result.model.intercept == pytest.approx(theta[0])
    assert float(step.update_table.text(0, 1)) == pytest.approx(theta[0])
    assert float(user.window.model.coefficients.text(0, 1)) == pytest.approx(theta[0], rel=1e-3)
    weights = user.view("Weights")
    assert is_drawn_at(weights, "#cc79a7", user.frame.iteration, theta[1])


def test_alpha_can_change_in_mid_run_and_reset_forgets_the_change(user):
    user.start_watching()
    user.click(user.window.workspace.transport.run)
    at = user.frame.iteration
    user.type(user.window.descent.alpha, "0.5")
    assert user.frame.iteration == at
    user.run_to_end()
    theta = textbook_loop(Z, y, 0.01, at)
    for _ in range(1000 - at):
        theta = theta - 0.5 * Z.T @ (Z @ theta - y) / 100
    assert_allclose(user.frame.theta, theta, rtol=1e-9)
    assert user.window.saved_runs.runs[0].label.startswith("α 0.01 → 0.5")
    user.click(user.window.workspace.transport.reset)
    assert (user.frame.run.plan.alpha, user.frame.run.plan.alpha_changes) == (0.5, ())


def test_a_running_run_goes_on_after_alpha_changes(user):
    user.start_watching()
    user.type(user.window.descent.alpha, "0.02", enter=False)
    QTest.keyClick(user.window.descent.alpha, Qt.Key.Key_Return)
    ((at, _),) = user.session.settings.descent.alpha_changes
    user.wait_until(lambda: user.frame.iteration > at + 1)
    assert (user.session.phase, user.frame.run.plan.alpha_at(at)) == (Phase.RUNNING, 0.02)


@pytest.mark.parametrize("optimizer", OPTIMIZERS.values(), ids=list(OPTIMIZERS))
def test_every_optimizer_runs_in_batches_and_lands_on_its_forecast(user, optimizer):
    panel = user.window.descent
    user.click(panel.more.switch)
    user.choose(panel.optimizer, optimizer.label)
    user.type(panel.iterations, "40")
    user.type(panel.batch_size, "25")
    user.type(panel.alpha, "")
    forecast = user.frame.run.trace.costs[-1]
    user.run_to_end()
    assert cost_of(Z, y, user.frame.theta) == pytest.approx(forecast)
    assert forecast < 0.2
    user.click(user.window.workspace.transport.run)
    assert (user.frame.iteration, user.frame.run.trace.costs[40]) == (80, pytest.approx(forecast))


def test_lasso_zeroes_a_weight_and_a_refused_optimizer_is_put_back(user):
    panel = user.window.descent
    user.click(panel.more.switch)
    user.click(panel.auto)
    user.type(panel.l1, "0.1")
    user.run_to_end()
    assert user.window.model.coefficients.text(1, 1) == "0"
    user.choose(panel.optimizer, "Adam")
    assert "l1" in user.message
    assert panel.optimizer.currentText() == "Automatic"


def test_a_click_on_the_alpha_map_sets_both(user):
    plot = user.view("α map")
    assert is_drawn_at(plot, "#fde725", np.log10(0.5), 5)  # converged
    assert is_drawn_at(plot, "#440154", np.log10(2e-4), 0.3)  # no progress
    user.click_plot(plot, np.log10(0.3), 4)
    plan = user.frame.run.plan
    assert (plan.alpha, plan.iterations) == pytest.approx((0.3, 10_000), rel=0.15)
    assert "Will converge" in user.verdict


def test_a_sweep_ranks_its_runs_and_a_click_adopts_one(user):
    plot = user.view("Sweep")
    user.click(plot.alphas)
    alphas = [run.plan.alpha for run in plot.ranking.shown.runs]
    assert alphas[:-1] == sorted(alphas[:-1], reverse=True)
    assert plot.ranking.text(len(alphas) - 1, 1) == "diverges"
    assert len(where(plot.canvas, plot.ranking.shown.runs[0].colour)[0]) > 30
    user.click(plot.optimizers)
    assert plot.ranking.rows == len(OPTIMIZERS)
    best = plot.ranking.shown.runs[0]
    user.click_cell(plot.table, 0)
    assert user.frame.run.plan.optimizer.label == best.label


def test_a_click_on_the_landscape_sets_the_start(user):
    user.press("Ctrl+3")
    plot = user.view("Landscape")
    assert plot.caption.text() == "The whole cost surface."
    b, w = user.frame.run.problem.optimum
    assert is_drawn_at(plot, user.colours.good, w, b)
    user.click_plot(plot, 5, 1)
    assert user.frame.theta == pytest.approx([1, 5], abs=0.1)
    user.click(user.window.descent.standardize)
    assert not user.frame.theta.any()


def test_the_landscape_starts_at_the_cost_that_it_reads_out(user):
    plot = user.view("Landscape")
    user.click_plot(plot, 1, 1)
    promised = float(plot.read_out(user.frame, 1, 1).split()[2].rstrip("."))
    assert user.frame.metrics.cost == pytest.approx(promised, rel=0.05)


def test_a_diverged_path_keeps_its_direction_far_off_the_landscape(user, tmp_path):
    (tmp_path / "line.csv").write_text("x,y\n" + "".join(f"{x},{x - 4}\n" for x in range(5, 15)))
    user.open(tmp_path / "line.csv")
    user.session.change("descent", standardize=False, alpha=0.03, iterations=100)
    user.settle()
    user.run_to_end()
    plot = user.view("Landscape")
    Z = np.column_stack((np.ones(10), np.arange(5, 15)))
    b, w = np.linalg.eigh(Z.T @ Z)[1][:, -1]  # θ swings along the steepest direction
    pixels = zip(*where(plot.canvas, user.colours.bad), strict=True)
    spots = (plot.view.mapSceneToView(plot.canvas.mapToScene(*map(int, at))) for at in pixels)
    assert max(abs(spot.y() - b / w * spot.x()) for spot in spots) < 1


def test_a_curve_keeps_every_step_that_is_in_view(user):
    user.run_to_end()
    user.type(user.window.descent.iterations, "12")
    plot, earlier = user.window.workspace.cost, user.window.saved_runs.runs[0]
    user.type(user.window.descent.alpha, "0.5")
    (curve,) = (item for item in plot.view.allChildren() if item.zValue() == -1)
    assert 10 ** curve.getData()[1][:13] == pytest.approx(earlier.costs[:13])
    plot.view.setXRange(500, 520, padding=0)
    plot.view.sigRangeChangedManually.emit([True, True])
    user.wait_until(lambda: {*range(500, 520)} <= {*curve.getData()[0]}, seconds=2)


def test_long_tick_labels_stand_apart(user):
    axis = user.window.workspace.cost.x_axis
    ((spacing, _),) = axis.tickValues(9_000_000, 9_000_400, 250)
    assert 250 * spacing / 400 > user.window.fontMetrics().horizontalAdvance("9,000,200")


def test_a_name_being_typed_outlasts_the_end_of_a_run(user):
    user.run_to_end()
    runs, (first,) = user.window.model.runs, user.window.saved_runs.runs
    user.type(user.window.descent.alpha, "0.2")
    user.click(runs.rename)
    editor = runs.list.findChild(QLineEdit)
    QTest.keyClicks(editor, "slow")
    user.session.play()
    user.settle()
    QTest.keyClick(editor, Qt.Key.Key_Return)
    user.wait_until(lambda: runs.list.topLevelItemCount() == 2, seconds=2)
    assert (first.name, runs.list.topLevelItem(1).text(0)) == ("slow", "slow")


def test_the_surface_turns(user):
    plot = user.view("Landscape")
    assert "Slice" in plot.caption.text()
    user.click(plot.solid)
    before = pixels_of(plot.surface)
    QTest.keyClick(plot.surface, Qt.Key.Key_Right)
    assert (pixels_of(plot.surface) != before).any(axis=-1).mean() > 0.03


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
    assert is_drawn_at(plot, user.colours.accent, 2.5, 2.5)
    user.press("Ctrl+Shift+Z")
    assert is_fitted_to([0, 1, 2, 3, 0.5], [0, 1, 2, 3, 3])
    assert (plot.home, (tmp_path / "line.csv").read_text()) == (home, text)


def test_hovering_a_residual_names_its_row(user):
    user.run_to_end()
    plot = user.view("Residuals")
    predictions = Z @ textbook_loop(Z, y, 0.01, 1000)
    worst = np.argmax(y - predictions)
    assert is_drawn_at(plot, user.colours.accent, predictions[worst], (y - predictions)[worst])
    QTest.mouseMove(
        plot.canvas.viewport(), point_on(plot, predictions[worst], (y - predictions)[worst])
    )
    user.wait_until(lambda: plot.caption.text().startswith(f"Line {worst + 1}:"))


def test_the_step_view_reproduces_the_three_houses_gradient(user):
    user.press("Ctrl+2")
    step = user.view("Step")
    user.type(step.w, "np.array([ 0.39133535, 18.75376741, -53.36032453, -26.42131618])")
    user.type(step.b, "785.1811367994083")
    shown = [float(step.update_table.text(row, 2)) for row in range(5)]
    expected = [-1.673925e-06, -2.726236e-03, -6.271973e-06, -2.217456e-06, -6.924034e-05]
    assert_allclose(shown, expected, rtol=2e-6)
    assert "J = 1.5578" in step.caption.text()
    user.type(step.w, "1, 2")
    assert "needs 4 values" in user.message
    user.click(step.race)
    assert "nested loops" in step.outcome.text()
    assert "They agree" in step.outcome.text()


def test_earlier_runs_are_overlaid_renamed_recoloured_hidden_restored_and_deleted(user):
    runs, cost, saved_runs = (
        user.window.model.runs,
        user.window.workspace.cost,
        user.window.saved_runs,
    )
    user.run_to_end()
    user.click(user.window.workspace.transport.run)  # continuing replaces the run's entry
    user.type(user.window.descent.alpha, "0.1")
    user.run_to_end()
    assert [run.label for run in saved_runs.runs] == ["α 0.1, raw", "α 0.01, raw"]
    assert runs.list.currentItem().text(0) == "α 0.1, raw"

    user.click_cell(runs.list, 1)
    user.click(runs.rename)
    user.type(runs.list.findChild(QLineEdit), "slow")
    user.wait_until(lambda: saved_runs.runs[1].name == "slow")
    user.click(runs.recolour)
    dialog = runs.findChild(QColorDialog)
    dialog.setCurrentColor(QColor("#ff00ff"))
    dialog.accept()
    assert len(where(cost.canvas, "#ff00ff", 110)[0]) > 30
    user.click_cell(runs.list, 1, x=9)
    user.wait_until(lambda: not saved_runs.runs[1].is_shown)
    assert not len(where(cost.canvas, "#ff00ff", 110)[0])

    user.press("Ctrl+2")
    user.window.model.tabs.setCurrentWidget(runs)
    user.click(runs.restore)
    assert (user.window.data.title.text(), user.window.descent.alpha.text()) == (
        "Three features",
        "0.01",
    )
    user.click(runs.delete)
    assert [run.label for run in saved_runs.runs] == ["α 0.1, raw"]


def test_a_named_run_outlasts_a_longer_one(user):
    user.run_to_end()
    saved_runs = user.window.saved_runs
    saved_runs.amend(saved_runs.runs[0], name="short")
    user.run_to_end()
    assert [(run.name, run.iterations[-1]) for run in saved_runs.runs] == [
        ("", 2000),
        ("short", 1000),
    ]


def test_a_run_is_not_restored_on_a_file_that_has_changed(user, sales):
    user.open(sales)
    user.run_to_end()
    sales.write_text("area,age,price\n1,2,3\n2,1,5\n4,4,9\n")
    user.open(sales)
    user.window.saved_runs.restore(user.window.saved_runs.runs[0])
    user.settle()
    assert "has changed since" in user.message
    assert user.window.saved_runs.overlays(user.frame) == []


def test_a_starting_point_gives_way_when_a_level_goes(user):
    user.press("Ctrl+6")
    user.session.change("descent", initial=[1.0] * len(user.frame.theta))
    user.choose(user.window.data.missing, "Drop their rows")
    assert (user.message, user.frame.run.request.settings.design.missing) == ("", "drop")


def test_a_hidden_view_does_no_work(user, monkeypatch):
    residuals = user.view("Residuals")
    user.view("Weights")
    drawn = []
    monkeypatch.setattr(residuals, "draw_frame", lambda frame: drawn.append(frame) or "")
    user.run_to_end()
    assert not drawn
    user.view("Residuals")
    assert [frame.iteration for frame in drawn] == [1000]
