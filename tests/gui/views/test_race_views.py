"""A race, and single updates, on the plots over iterations and the plots of rows."""

import math

import numpy as np
import pytest

from gd_visualizer.gui.plots.legend import Legend
from gd_visualizer.gui.state.run_entry import SERIES
from gd_visualizer.gui.theme import DARK, LIGHT
from tests.gui.driver import is_drawn_at


def run_with(user, group="descent", **changes):
    user.session.change(group, **changes)
    user.settle()
    user.run_to_end()


def legend_of(plot):
    (legend,) = (item for item in plot.view.childItems() if isinstance(item, Legend))
    return [text for text, _ in legend.entries]


def test_the_colours_of_runs_differ_from_each_other_and_from_those_with_a_meaning():
    def distance(first, second):
        return math.dist(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]))

    reserved = [each for theme in (LIGHT, DARK) for each in (theme.good, theme.second)]
    for at, colour in enumerate(SERIES):
        assert min(distance(colour, other) for other in (*SERIES[:at], *reserved)) > 55


@pytest.mark.parametrize("view", ["cost", "predicted", "residuals", "weights"])
def test_only_a_race_has_a_legend(user, view):
    plot = user.window.workspace.show_view(view)
    user.run_to_end()
    assert legend_of(plot) == []
    run_with(user, alpha=0.1)
    assert legend_of(plot) == ["α 0.1", "α 0.01"]


def test_a_raw_rival_arrives_at_the_same_weights_as_a_standardized_run(user):
    run_with(user, alpha=0.8)
    user.session.change("descent", standardize=True, iterations=0)
    user.settle()
    user.session.seek(1000)
    plot = user.window.workspace.show_view("weights")
    user.settle()
    for exact in user.frame.run.problem.optimum[1:]:
        assert is_drawn_at(plot, user.frame.rivals[0].run.colour, 990, exact, slack=110)
    run_with(user, "design", degree=2)
    assert "left out" in plot.figure_caption


def test_the_cost_curve_has_each_update_of_a_mini_batch_run(user):
    run_with(user, batch_size=10, iterations=2, alpha=0.1)
    plot, path = user.window.workspace.show_view("cost"), user.frame.run.path
    assert len(path.costs) == 21
    for moment, cost in zip(path.iterations, path.costs, strict=True):
        assert is_drawn_at(plot, user.frame.run.colour, moment, np.log10(cost))


@pytest.mark.parametrize(
    ("command", "count"), [("Compare optimizers", 6), ("Compare α", 7), ("Compare degrees", 3)]
)
def test_a_comparison_races_once_however_often_it_is_asked_for(user, command, count):
    settings = user.session.settings
    user.session.set_speed(math.inf)
    for _ in range(2):
        user.window.commands.run_menu.popup(user.window.pos())
        user.pick(user.window.commands.run_menu, command)
        assert user.frame.is_final
        assert len({each.run.colour for each in user.frame.race}) == count
        assert len({each.run.label for each in user.frame.race}) == count
        assert len(user.window.saved_runs.runs) == count
    assert user.session.settings == settings


@pytest.mark.parametrize("view", ["predicted", "residuals"])
def test_a_rival_s_rows_and_the_next_batch_are_drawn_where_they_are_predicted(user, view):
    def place(frame, at):
        true, predicted = frame.run.data.training.target[at], frame.predictions[0][at]
        return (true, predicted) if view == "predicted" else (predicted, true - predicted)

    plot = user.window.workspace.show_view(view)
    run_with(user, alpha=0.5, iterations=300)
    user.session.change("descent", batch_size=1, alpha=0.0001)
    user.settle()
    user.session.seek(8)
    user.settle()
    plot.view.setRange(xRange=(-1, 7), yRange=(-2, 7))
    (rival,), (row,) = user.frame.rivals, user.frame.batch_rows
    assert is_drawn_at(plot, user.colours.warning, *place(user.frame, row), slack=20)
    assert all(is_drawn_at(plot, rival.run.colour, *place(rival, at)) for at in range(5))
