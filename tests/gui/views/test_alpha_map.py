import numpy as np
import pytest

from tests.gui.driver import is_drawn_at
from tests.problems import uniform_problem

X, y, _ = uniform_problem()


def test_a_click_on_the_alpha_map_sets_both(user):
    plot = user.view("α map")
    assert is_drawn_at(plot, "#fde725", np.log10(0.5), 5)  # converged
    assert is_drawn_at(plot, "#440154", np.log10(2e-4), 0.3)  # no progress
    user.click_plot(plot, np.log10(0.3), 4)
    plan = user.frame.run.plan
    assert (plan.alpha, plan.iterations) == pytest.approx((0.3, 10_000), rel=0.15)
    assert "Will converge" in user.verdict
