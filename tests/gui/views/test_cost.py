import pytest

from tests.problems import uniform_problem

X, y, _ = uniform_problem()


def test_a_curve_keeps_every_step_that_is_in_view(user):
    user.run_to_end()
    user.type(user.window.descent.iterations, "12")
    plot, earlier = user.window.workspace.show_view("cost"), user.window.saved_runs.runs[0]
    user.type(user.window.descent.alpha, "0.5")
    (curve,) = (item for item in plot.view.allChildren() if item.zValue() == -2)
    steps, heights = curve.getData()
    assert 10**heights == pytest.approx(earlier.costs[steps.astype(int)])
    plot.view.setXRange(500, 520, padding=0)
    plot.view.sigRangeChangedManually.emit([True, True])
    user.wait_until(lambda: {*range(500, 520)} <= {*curve.getData()[0]}, seconds=2)


def test_long_tick_labels_stand_apart(user):
    axis = user.window.workspace.show_view("cost").x_axis
    ((spacing, _),) = axis.tickValues(9_000_000, 9_000_400, 250)
    assert 250 * spacing / 400 > user.window.fontMetrics().horizontalAdvance("9,000,200")
