import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.driver import is_drawn_at, pixels_of, where
from tests.problems import design_matrix, uniform_problem

X, y, _ = uniform_problem()


Z = design_matrix(X, False, True)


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
    pixels = zip(*where(plot.canvas, user.frame.run.colour), strict=True)
    spots = (plot.view.mapSceneToView(plot.canvas.mapToScene(*map(int, at))) for at in pixels)
    assert max(abs(spot.y() - b / w * spot.x()) for spot in spots) < 1


def test_the_surface_turns(user):
    plot = user.view("Landscape")
    assert "Slice" in plot.caption.text()
    user.click(plot.solid)
    before = pixels_of(plot.canvas)
    QTest.keyClick(plot.canvas, Qt.Key.Key_Right)
    assert (pixels_of(plot.canvas) != before).any(axis=-1).mean() > 0.03


def test_a_changing_surface_is_rough_and_then_rests_in_full_detail(user):
    plot = user.window.workspace.show_view("landscape")
    plot.solid.click()
    old = user.frame
    user.session.change("descent", l2=0.5)
    user.wait_until(lambda: user.frame is not old)
    rough = pixels_of(plot.canvas)
    user.wait_until(lambda: not plot._is_rough)
    rested = pixels_of(plot.canvas)
    assert (rough != rested).any()
    plot._ground.update()
    assert (pixels_of(plot.canvas) == rested).all()
