from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from tests.gui.driver import where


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
    assert str(user.frame.run.plan.optimizer.label) == best.label
