"""No plot hides a row, compares unlike costs, or breaks under the mouse."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from gd_visualizer.gui.dialogs.export import figures
from gd_visualizer.gui.state import plotted_rows
from gd_visualizer.gui.state.phases import Phase
from tests.gui.driver import LEFT, point_on, where
from tests.gui.mouse import double_click, hover, scroll


def open_columns(user, path, **columns):
    table = np.column_stack([*columns.values()])
    np.savetxt(path, table, "%.10e", ",", header=",".join(columns), comments="")
    user.open(path)
    user.session.change("design", validation=0.25)
    user.settle()


def held_rows(user):
    held = user.frame.dataset.validation
    return held.in_table(np.arange(held.rows))


def open_with_outlier(user, folder, rows, error, *, is_held=True):
    """A noisy line, and one row that is `error` above it. Returns the row, x and y."""
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, rows)
    y = 2 * x + rng.uniform(-1, 1, rows)
    open_columns(user, folder / "clean.csv", x=x, y=y)
    middling = np.flatnonzero(
        (np.abs(x - 5) < 1) & (np.isin(range(rows), held_rows(user)) == is_held)
    )
    y[row := middling[0]] += error
    open_columns(user, folder / "outlier.csv", x=x, y=y)
    user.run_to_end()
    return row, x, y


def distance_to(plot, colour, spot):
    xs, ys = where(plot.canvas, colour, 90)
    return np.hypot(xs - spot.x(), ys - spot.y()).min(initial=99)


def readout_at(plot, spot):
    hover(plot.canvas.viewport(), spot)
    return plot.caption.text()


ROW_PLOTS = ["Residuals", "Predicted vs true", "Fit"]


def zoom_to(plot, x_span, y_span):
    plot.view.setRange(xRange=x_span, yRange=y_span, padding=0)
    plot.view.sigRangeChangedManually.emit([True, True])


def test_the_residuals_make_room_for_a_validation_row(user, tmp_path):
    row, x, y = open_with_outlier(user, tmp_path, 80, 3.0)
    plot = user.view("Residuals")
    spot = point_on(plot, 2 * x[row], y[row] - 2 * x[row])
    assert plot.caption.text() == ""
    assert distance_to(plot, user.colours.second, spot) < 8


def test_a_validation_row_too_far_to_show_is_marked_named_and_exported(user, tmp_path):
    row, x, _ = open_with_outlier(user, tmp_path, 80, 500.0)
    plot = user.view("Residuals")
    assert plot.home[1][1] < 5
    assert plot.figure_caption == "1 row off the chart"
    spot = point_on(plot, 2 * x[row], plot.home[1][1]) + QPoint(0, 6)
    assert distance_to(plot, user.colours.second, spot) < 4
    assert readout_at(plot, spot).startswith(f"Line {row + 2}:  true 5")

    image = QImage.fromData(figures.png([(plot, figures.WHOLE)], "", figures.PAGE))
    picture = QLabel()
    picture.setPixmap(picture.pixmap().fromImage(image.scaled(figures.PAGE / 3)))
    xs, ys = where(picture, user.colours.second)
    assert ys[xs > 60].min() < 77  # the top of the plot, clear of the key on the left

    opaque = f'fill="{user.colours.second}" fill-opacity="1" stroke="{user.colours.surface}"'
    assert opaque in figures.svg([(plot, figures.WHOLE)], "", figures.PAGE).decode()


@pytest.mark.parametrize("title", ROW_PLOTS)
@pytest.mark.parametrize(("rows", "is_held"), [(80, True), (80, False), (4000, False)])
def test_a_row_that_zooming_leaves_out_is_marked(user, tmp_path, title, rows, is_held):
    row, x, _ = open_with_outlier(user, tmp_path, rows, 40.0, is_held=is_held)
    plot, colours = user.view(title), user.colours
    b, w = user.frame.fit.model.theta
    predicted = b + w * x[row]
    spans, edge, inward = {
        "Residuals": (((-5, 25), (-9, 9)), (predicted, 9), QPoint(0, 6)),
        "Predicted vs true": (((-5, 30), (-5, 25)), (30, predicted), QPoint(-6, 0)),
        "Fit": (((-1, 11), (-5, 30)), (x[row], 30), QPoint(0, 6)),
    }[title]
    zoom_to(plot, *spans)
    colour = (
        colours.second if is_held else colours.muted if title == "Fit" else user.frame.run.colour
    )
    spot = point_on(plot, *edge) + inward
    assert distance_to(plot, colour, spot) < 3
    assert readout_at(plot, spot).startswith(f"Line {row + 2:,}:")
    assert plot.figure_caption.split("    ")[-1].startswith("1 ")


def test_a_shared_marker_names_its_farthest_row(user, tmp_path):
    (tmp_path / "stack.csv").write_text("x,y\n0,0\n1,20\n1,90\n1,30\n2,2\n3,3\n")
    user.open(tmp_path / "stack.csv")
    plot = user.view("Fit")
    zoom_to(plot, (-1, 4), (-1, 5))
    assert readout_at(plot, point_on(plot, 1, 5) + QPoint(0, 6)) == "Line 4 (and 2 more):  1, 90"


def test_sampling_keeps_the_rows_with_the_largest_errors(user, tmp_path, monkeypatch):
    monkeypatch.setattr(plotted_rows, "_MOST_CELLS", 1)
    monkeypatch.setattr(plotted_rows, "_BLOCK_CELLS", 700)
    a, b, noise = np.random.default_rng(1).normal(size=(3, 12_000))
    y = a + 3 * b + noise
    open_columns(user, tmp_path / "large.csv", a=a, b=b, y=y)
    is_held = np.isin(range(len(y)), held_rows(user))
    for columns in ({"a": a, "b": b}, {"a": a}):
        user.session.change("design", features=tuple(columns))
        user.run_to_end()
        Z = np.column_stack((np.ones(len(y)), *columns.values()))
        fitted = Z @ np.linalg.lstsq(Z[~is_held], y[~is_held])[0]
        for (drawn, predictions), is_in in zip(
            user.frame.samples, (~is_held, is_held), strict=True
        ):
            rows = drawn.lines - 2
            assert len({*rows}) == len(rows) < is_in.sum()
            assert is_in[rows].all()
            assert {*np.argsort(np.abs(y - fitted) * is_in)[-25:]} <= {*rows}
            assert_allclose([drawn.target, predictions], [y[rows], fitted[rows]], atol=1e-5)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_training_and_validation_costs_both_leave_out_the_penalty(user, tmp_path, penalty):
    x, noise = np.random.default_rng(2).normal(size=(2, 40))
    open_columns(user, tmp_path / "line.csv", x=x, y=(y := 3 * x + noise))
    user.session.change("descent", **{penalty: 0.8})
    user.run_to_end()
    b, w = user.frame.fit.model.theta
    halves, is_held = (y - b - w * x) ** 2 / 2, np.isin(range(40), held_rows(user))
    costs = halves[~is_held].mean(), halves[is_held].mean()
    plot, last = user.window.workspace.show_view("cost"), user.frame.iteration
    assert user.frame.metrics.cost > 1.5 * costs[0]
    for text in (plot.caption.text(), plot.read_out(user.frame, last, 0)):
        assert text.endswith(f"training {costs[0]:.4g}  validation {costs[1]:.4g}")
    for cost, colour in zip(costs, (user.colours.text, user.colours.second), strict=True):
        assert distance_to(plot, colour, point_on(plot, plot.x_of(last), np.log10(cost))) < 4
    assert plot.key.text() == "J with penalty, training, validation"
    assert [name for name, _ in plot.legend[1:3]] == [
        "training, no penalty",
        "validation, no penalty",
    ]


@pytest.mark.parametrize("title", ["Landscape", "α map", "Fit"])
def test_a_double_click_only_resets_the_view(user, title):
    user.run_to_end()
    plot, request = user.view(title), user.session.request
    if title == "Fit":
        user.click(plot.drawing)
    canvas, home = plot.canvas.viewport(), plot.view.viewRange()
    scroll(canvas, spot := QPoint(90, 20), 3)
    assert plot.view.viewRange() != home
    double_click(canvas, spot)
    user.wait_until(lambda: not plot.pending_click.is_waiting)
    user.settle()
    assert_allclose(plot.view.viewRange(), home)
    assert (user.session.request, user.frame.iteration) == (request, 1000)
    assert not user.window.commands.undo.isEnabled()


def test_a_key_just_after_a_click_comes_after_it(user):
    user.choose(user.window.workspace.transport.speed, "Instant")
    plot = user.view("Landscape")
    hover(plot.canvas.viewport(), spot := point_on(plot, 1, 1))
    QTest.mouseClick(plot.canvas.viewport(), LEFT, pos=spot)
    user.press("Ctrl+R")
    assert not plot.pending_click.is_waiting
    assert user.session.phase is Phase.ENDED
    assert user.frame.run.plan.start.any()


def test_undo_takes_back_starts_points_and_alpha_in_turn(user):
    user.press("Ctrl+3")
    requests = [user.session.request]
    user.click(user.view("Fit").drawing)
    for title, x, y in (
        ("Landscape", 5, 1),
        ("Fit", 0.1, 6),
        ("α map", -2, 2),
        ("Landscape", 2, 3),
    ):
        user.click_plot(user.view(title), x, y)
        requests.append(user.session.request)
        assert requests[-1] != requests[-2], title
    for keys, expected in (("Ctrl+Z", requests[-2::-1]), ("Ctrl+Shift+Z", requests[1:])):
        for request in expected:
            user.press(keys)
            assert user.frame.run.request == request
    user.press("Ctrl+2")
    user.discard_if_asked()
    user.settle()
    assert not user.window.commands.undo.isEnabled()


def test_reset_keeps_a_chosen_start_once_and_then_goes_to_zero(user):
    plot, reset = user.view("Landscape"), user.window.workspace.transport.reset
    user.click_plot(plot, 1, 1)
    start = user.frame.theta
    user.run_to_end()
    assert "again" in reset.toolTip()
    user.click(reset)
    assert_allclose(user.frame.theta, start)
    for button in (reset, plot.start_at_zero):
        user.click(button)
        assert not user.frame.theta.any()
        assert not reset.isEnabled()
        assert not plot.start_at_zero.isVisible()
        user.press("Ctrl+Z")
        assert_allclose(user.frame.theta, start)


@pytest.mark.parametrize("title", ["Cost", "Landscape", "α map", "Sweep", "Weights", *ROW_PLOTS])
def test_any_zoom_draws(user, title):
    user.run_to_end()
    plot = user.view(title)
    canvas, home = plot.canvas.viewport(), plot.view.viewRange()
    for notches in (-150, 40, 300, -3000, 60):
        scroll(canvas, QPoint(canvas.width() - 20, 12), notches)
        canvas.grab()
        assert (np.diff(plot.view.viewRange()) > 0).all()
    double_click(canvas, canvas.rect().center())
    assert_allclose(plot.view.viewRange(), home)


@pytest.mark.parametrize("span", [(400, 400.5), (-900, -800), (-1e300, 1e300), (2, 2)])
def test_a_log_axis_has_ticks_only_where_numbers_exist(user, span):
    ((_, ticks),) = user.window.workspace.show_view("cost").y_axis.tickValues(*span, 200)
    assert all(abs(tick) <= 300 for tick in ticks)


def test_the_landscape_of_one_parameter_says_what_it_needs(user):
    user.press("Ctrl+3")
    plot = user.view("Landscape")
    hover(plot.canvas.viewport(), plot.canvas.rect().center())
    user.session.change("descent", intercept=False)
    user.run_to_end()
    plot.across.activated.emit(0)
    assert plot.caption.text().startswith("A landscape needs two parameters.")
    assert not plot.across.isVisible()
