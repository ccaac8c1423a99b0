import math

import numpy as np
import pytest

from gd_visualizer.common.types import no_progress
from gd_visualizer.engine.automatic.sweep import alpha_sweep
from gd_visualizer.gui.state.clock import Clock
from gd_visualizer.gui.state.loading import load
from gd_visualizer.gui.state.saved_runs import SavedRuns
from gd_visualizer.gui.state.sweep import sweep


def test_the_gui_thread_is_refused_the_run(harness):
    run = harness.open(optimizer="adam").frame.run
    for use in (lambda: run.frame_at(3), lambda: run.grown(1, no_progress)):
        with pytest.raises(RuntimeError, match="Only a worker"):
            use()
        harness.on_worker(use)


def test_a_frame_stays_as_it_is_while_its_run_grows(harness):
    request = harness.request(optimizer="adam", iterations=1_000_000)
    frame = harness.on_worker(next, load(request, None, 1, no_progress))
    costs, theta = frame.run.trace.costs.copy(), frame.theta.copy()
    assert harness.on_worker(frame.run.grown, 0.05, no_progress).reached > frame.run.reached
    assert np.array_equal(frame.fit.run.trajectory().costs, costs)
    assert frame.fit.model.theta == tuple(theta)


def test_saved_runs_and_the_runs_of_a_sweep_can_play_on_one_clock(harness):
    session = harness.open(optimizer="adam")
    saved = SavedRuns(session)
    session.play()
    harness.settle()
    current = session.frame.run
    *_, ranking = harness.on_worker(list, sweep(current, alpha_sweep, no_progress))
    iteration = Clock(0, math.inf).tick(20, 5)
    for entry in (*saved.runs, *ranking.runs):
        frame = harness.on_worker(next, load(entry.request, current, iteration, no_progress))
        run = harness.on_worker(frame.run.grown, math.inf, no_progress)
        frame = harness.on_worker(run.frame_at, iteration)
        assert frame.run.data is current.data
        assert frame.metrics.cost == pytest.approx(entry.costs[5])


@pytest.mark.parametrize("descent", [{"optimizer": "momentum"}, {"batch_size": 1}, {"l1": 0.1}])
def test_a_frame_knows_the_next_theta_where_the_step_view_cannot_work_it_out(harness, descent):
    session = harness.open(**descent)
    session.seek(2)
    harness.settle()
    expected = session.frame.next_theta
    session.step()
    harness.settle()
    assert np.array_equal(session.frame.theta, expected)
