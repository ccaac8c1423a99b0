import pytest

from tests.gui.driver import is_drawn_at
from tests.problems import design_matrix, textbook_loop, uniform_problem

X, y, _ = uniform_problem()
Z = design_matrix(X, False, True)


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


def test_a_hidden_view_does_no_work(user, monkeypatch):
    residuals = user.view("Residuals")
    user.view("Weights")
    drawn = []
    monkeypatch.setattr(residuals, "draw_frame", lambda frame: drawn.append(frame) or "")
    user.run_to_end()
    assert not drawn
    user.view("Residuals")
    assert [frame.iteration for frame in drawn] == [1000]
