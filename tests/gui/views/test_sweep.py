from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from tests.gui.driver import where


def test_a_sweep_opens_on_a_preview_that_lists_no_run(user):
    plot = user.window.workspace.show_view("sweep")
    user.settle()
    runs = plot.ranking.runs
    alphas = [run.plan.alpha for run in runs]
    assert alphas[:-1] == sorted(alphas[:-1], reverse=True)
    assert plot.ranking.text(len(alphas) - 1, 1) == "diverges"
    assert len({run.colour for run in runs}) == 7
    assert len(where(plot.canvas, runs[0].colour)[0]) > 30
    assert not user.window.saved_runs.runs


def test_a_sweep_ranks_the_race_and_a_click_adopts_a_run(user):
    user.session.set_speed(float("inf"))
    plot = user.window.workspace.show_view("sweep")
    user.click(plot.compare.optimizers)
    assert {each.run.plan.optimizer.name for each in user.frame.race} == set(OPTIMIZERS)
    assert plot.ranking.rows == len(OPTIMIZERS)
    best = plot.ranking.runs[0]
    user.click_cell(plot.table, 0)
    assert (user.frame.run.plan.optimizer, user.frame.run.colour) == (
        best.plan.optimizer,
        best.colour,
    )
    assert len(user.frame.race) == len(OPTIMIZERS)
