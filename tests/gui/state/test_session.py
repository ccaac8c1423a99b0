import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer.gui.state.edit_history import EditHistory
from gd_visualizer.gui.state.phases import Phase, Play, Seek, Step
from gd_visualizer.gui.state.saved_runs import SavedRuns

READY, RUNNING, PAUSED, ENDED = Phase


def looped(alphas):
    design, y, theta = np.array([[1, 1], [1, 2], [1, 4]]), np.array([2, 5, 7]), np.zeros(2)
    for alpha in alphas:
        theta = theta - alpha * design.T @ (design @ theta - y) / 3
    return theta


@pytest.mark.parametrize(
    ("commands", "phase", "iteration"),
    [
        ("", READY, 0),
        ("pause stop", READY, 0),
        ("step", PAUSED, 1),
        ("step step step_back", PAUSED, 1),
        ("step stop", ENDED, 1),
        ("step stop step", PAUSED, 2),
        ("play", ENDED, 20),
        ("play pause", ENDED, 20),
        ("play step_back", PAUSED, 19),
        ("play step", ENDED, 21),
        ("play play", ENDED, 40),
        ("play reset", READY, 0),
    ],
)
def test_commands_lead_to_a_phase_and_an_iteration(harness, commands, phase, iteration):
    session = harness.open()
    for command in commands.split():
        getattr(session, command)()
        harness.settle()
    assert (session.phase, session.frame.iteration) == (phase, iteration)
    assert_allclose(session.frame.theta, looped([0.01] * iteration), atol=1e-12)


def test_a_run_is_running_until_it_is_paused(harness):
    session = harness.open()
    session.play()
    assert session.phase is RUNNING
    session.pause()
    harness.settle()
    assert (session.phase, session.frame.iteration) == (PAUSED, 0)


def test_a_later_intent_replaces_an_earlier_one_and_no_follow_up_is_lost(harness):
    session, done = harness.session, []
    session.open(harness.request(), lambda: done.append("runs"), Seek(7))
    session.when_ready(lambda: done.append("save"))
    session.play()
    assert session.intent == Play()
    session.step()
    assert (session.intent, done) == (Step(), [])
    harness.settle()
    assert (session.intent, done, session.frame.iteration) == (None, ["runs", "save"], 1)


@pytest.mark.parametrize("how", ["cancel", "other data", "failure"])
def test_nothing_follows_data_that_never_arrives(harness, how):
    session, done, failures = harness.open(), [], []
    session.failed.connect(failures.append)
    request = harness.request("x,y\n" if how == "failure" else "x,y\n1,1\n2,3\n")
    session.open(request, lambda: done.append("runs"), Play())
    if how == "cancel":
        session.cancel()
    elif how == "other data":
        session.open(harness.request())
    harness.settle()
    assert (done, session.phase, session.frame.dataset.table.rows) == ([], READY, 3)
    assert len(failures) == (how == "failure")


def test_alpha_changes_from_the_iteration_on_screen(harness):
    session = harness.open()
    session.seek(5)
    harness.settle()
    session.set_alpha(0.05)
    session.play()
    harness.settle()
    assert_allclose(session.frame.theta, looped([0.01] * 5 + [0.05] * 15))


def test_a_run_that_ends_is_listed_once_and_a_moved_start_is_undone(harness):
    session = harness.open()
    saved, history = SavedRuns(session), EditHistory(session)
    for command in (session.play, session.play, lambda: history.move_start((1.0, 1.0))):
        command()
        harness.settle()
    assert [run.iterations[-1] for run in saved.runs] == [40]
    assert list(session.frame.theta) == [1, 1]
    history.undo()
    harness.settle()
    assert not session.frame.theta.any()
