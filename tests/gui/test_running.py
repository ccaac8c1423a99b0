import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtTest import QTest

from gd_visualizer.data.examples import EXAMPLES
from gd_visualizer.gui.state.phases import Phase
from gd_visualizer.gui.state.snapshots import RunSnapshot
from tests.gui.driver import pixels_of, point_on, where
from tests.problems import design_matrix, textbook_loop, uniform_problem

X, y, _ = uniform_problem()


def looped(alpha, steps):
    return textbook_loop(design_matrix(X, False, True), y, alpha, steps)


def test_the_first_example_runs_to_its_reference_values(user):
    assert user.verdict.startswith("Press Run")
    user.run_to_end()
    table = user.window.model.coefficients
    assert [table.text(1, column) for column in range(4)] == ["x1", "0.7752", "0.7957", "1"]
    assert user.window.model.equation.text().startswith("y = 1.069 + 0.7752·x1")
    assert user.window.workspace.show_view("cost").caption.text() == "J = 0.190649"
    assert user.verdict.startswith("Unfinished")


def test_both_plots_move_during_a_run_and_the_axes_hold_still(user):
    cost, predicted = (
        user.window.workspace.show_view("cost"),
        user.window.workspace.show_view("predicted"),
    )
    ranges = [plot.view.viewRange() for plot in (cost, predicted)]
    assert np.ptp(where(cost.canvas, user.frame.run.colour, 30)[0]) < 12
    assert (
        np.ptp(where(predicted.canvas, user.frame.run.colour)[1]) < 12
    )  # every prediction is zero
    user.choose(user.window.workspace.transport.speed, "4×")
    seen = []
    user.session.frame_changed.connect(lambda: seen.append(user.frame.iteration))
    user.click(user.window.workspace.transport.run)
    assert len(seen) > 3
    assert seen == sorted(set(seen))
    assert [plot.view.viewRange() for plot in (cost, predicted)] == ranges

    xs, ys = where(cost.canvas, user.frame.run.colour)
    end = point_on(cost, 1000, np.log10(0.190648547820))
    assert abs(xs.max() - end.x()) < 6
    assert abs(ys[xs.argmax()] - end.y()) < 4
    xs, ys = where(predicted.canvas, user.frame.run.colour, 80)
    for true, prediction in zip(y, np.c_[np.ones(100), X] @ looped(0.01, 1000), strict=True):
        point = point_on(predicted, true, prediction)
        assert np.hypot(xs - point.x(), ys - point.y()).min() < 3


def test_pause_step_stop_continue_and_reset(user):
    transport = user.window.workspace.transport
    user.start_watching()
    user.click(transport.run)
    paused = user.frame.iteration
    assert (user.session.phase, transport.run.text()) == (Phase.PAUSED, "Resume")
    user.click(transport.step)
    user.press("Ctrl+]")
    user.click(transport.back)
    assert_allclose(user.frame.theta, looped(0.01, paused + 1), rtol=1e-10)
    user.click(transport.stop)
    assert user.verdict.startswith("Unfinished")
    assert transport.run.text() == "Continue"
    user.run_to_end()
    assert user.frame.iteration == 1000
    user.click(transport.run)
    assert user.window.descent.iterations.text() == "2000"
    assert_allclose(user.frame.theta, looped(0.01, 2000), rtol=1e-10)
    user.click(transport.reset)
    assert (user.frame.iteration, user.session.result) == (0, None)


def test_continuing_an_automatic_run_keeps_its_alpha(user):
    user.type(user.window.descent.alpha, "auto")
    user.type(user.window.descent.iterations, "5")
    user.run_to_end()
    alpha = user.frame.run.plan.alpha
    user.click(user.window.workspace.transport.run)
    assert_allclose(user.frame.theta, looped(alpha, 10), rtol=1e-10)


@pytest.mark.parametrize(("typed", "alpha"), [("5e-7", 5e-7), ("0,02", 0.02), (" .5 ", 0.5)])
def test_alpha_is_taken_as_typed_even_without_enter(user, typed, alpha):
    user.choose(user.window.workspace.transport.speed, "Instant")
    user.type(user.window.descent.alpha, typed, enter=False)
    user.press("Ctrl+R")
    assert_allclose(user.frame.theta, looped(alpha, 1000), rtol=1e-9)


@pytest.mark.parametrize(("typed", "words"), [("fast", "not a number"), ("-1", "above 0")])
def test_a_bad_alpha_is_explained_and_does_not_run(user, typed, words):
    user.type(user.window.descent.alpha, typed, enter=False)
    user.press("Ctrl+R")
    assert words in user.message
    assert (user.window.descent.alpha.text(), user.session.phase) == ("0.01", Phase.READY)


def test_the_slider_marks_the_unstable_range_where_it_begins(user):
    slider = user.window.descent.slider
    edge = where(slider, user.colours.bad, 10)[0].min()
    share = (edge - slider.x_of(0)) / (slider.x_of(1) - slider.x_of(0))
    user.slide(slider, share - 0.02)
    assert 0.8 < float(user.window.descent.alpha.text()) < 1.1109
    user.slide(slider, share + 0.02)
    assert "Will diverge" in user.verdict


def test_a_diverged_run_cannot_be_exported_and_its_remedy_converges(user):
    user.press("Ctrl+5")
    user.run_to_end()
    assert user.verdict.startswith("Diverged")
    assert user.session.result is None
    assert (
        len(where(user.window.workspace.show_view("cost").canvas, user.frame.run.colour)[0]) > 200
    )
    user.click(user.window.status.remedy)
    assert user.window.focusWidget() is user.window.workspace.transport.run
    assert user.verdict.startswith("Converged")
    assert user.session.result.model.training.status == "converged"


@pytest.mark.parametrize("by_keys", [False, True])
def test_after_divergence_run_takes_a_typed_alpha_or_else_replays(user, by_keys):
    user.press("Ctrl+5")
    user.run_to_end()
    run, seen = user.window.workspace.transport.run, []
    user.session.frame_changed.connect(lambda: seen.append(user.frame.iteration))
    user.click(run)
    assert seen[-1] == 25
    user.activate()
    user.type(user.window.descent.alpha, "0.7", enter=False)
    user.press("Ctrl+R") if by_keys else user.click(run)
    assert (user.frame.run.plan.alpha, user.frame.iteration) == (0.7, 25)
    assert user.session.result


def test_an_overflowing_run_still_draws(user):
    user.type(user.window.descent.alpha, "1e308")
    user.run_to_end()
    user.click(user.window.workspace.show_view("cost").log_y)
    assert user.verdict.startswith("Diverged")
    assert len(where(user.window.workspace.show_view("cost").canvas, user.frame.run.colour)[0]) > 20


def test_auto_converges(user):
    user.click(user.window.descent.standardize)
    user.click(user.window.descent.auto)
    user.run_to_end()
    assert user.frame.fit.model.intercept == pytest.approx(-0.024893048766, abs=1e-9)
    assert user.window.model.coefficients.headers[-1] == "Std. units"


def test_no_frame_of_an_old_run_follows_a_change_of_data(user):
    user.start_watching()
    user.press("Ctrl+2", settle=False)
    shown = []
    user.session.frame_changed.connect(lambda: shown.append(user.frame.dataset.table.name))
    user.settle()
    user.run_to_end()
    assert set(shown) == {"Three houses"}
    assert user.frame.metrics.cost == pytest.approx(686.7034116665)


def test_changing_the_count_mid_run_starts_afresh(user):
    user.start_watching()
    user.type(user.window.descent.iterations, "1,500")
    assert (user.frame.iteration, user.frame.run.last) == (0, 1500)


def test_closing_mid_run_stops_the_threads(user):
    user.start_watching()
    assert user.close()


@pytest.mark.parametrize("position", range(1, len(EXAMPLES) + 1))
def test_every_example_draws_a_run(user, position):
    user.press(f"Ctrl+{position}")
    before = pixels_of(user.window.workspace.show_view("predicted").canvas)
    user.run_to_end()
    assert user.window.data.title.text() == EXAMPLES[position - 1].source.name
    assert (pixels_of(user.window.workspace.show_view("predicted").canvas) != before).any()


def test_zoom_survives_a_run_and_hovering_reads_values(user):
    cost = user.window.workspace.show_view("cost")
    cost.view.scaleBy((0.5, 0.5))
    cost.view.sigRangeChangedManually.emit([True, True])
    zoomed = cost.view.viewRange()
    user.type(user.window.descent.alpha, "0.02")
    user.run_to_end()
    assert cost.view.viewRange() == zoomed
    plot = user.window.workspace.show_view("predicted")
    QTest.mouseMove(
        plot.canvas.viewport(), point_on(plot, y.max(), user.frame.predictions[0][y.argmax()])
    )
    user.wait_until(lambda: plot.caption.text().startswith(f"Line {y.argmax() + 1}:"))


def test_an_unexpected_error_is_shown_and_logged_and_the_work_stays(user, monkeypatch, caplog):
    user.click(user.window.workspace.transport.step)
    with monkeypatch.context() as patch:
        patch.setattr(RunSnapshot, "frame_at", lambda *_, **__: 1 / 0)
        user.click(user.window.workspace.transport.run)
    user.expected_faults = 1
    assert "ZeroDivisionError" in user.message
    assert "ZeroDivisionError" in caplog.text
    assert user.session.result.iteration == 1
    user.run_to_end()


def test_the_dark_theme_reaches_the_plots(user):
    user.window.commands.schemes["dark"].trigger()
    user.run_to_end()
    assert np.median(pixels_of(user.window)) < 60
    assert np.median(pixels_of(user.window.workspace.show_view("cost").canvas)) < 60
    assert (
        len(where(user.window.workspace.show_view("cost").canvas, user.frame.run.colour)[0]) > 200
    )
