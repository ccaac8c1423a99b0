import numpy as np
import pytest

from gd_visualizer.common.types import no_progress
from gd_visualizer.gui.state.loading import load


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


@pytest.mark.parametrize("descent", [{"optimizer": "momentum"}, {"batch_size": 1}, {"l1": 0.1}])
def test_a_frame_knows_the_next_theta_where_the_step_view_cannot_work_it_out(harness, descent):
    session = harness.open(**descent)
    session.seek(2)
    harness.settle()
    expected = session.frame.next_theta
    session.step()
    harness.settle()
    assert np.array_equal(session.frame.theta, expected)
