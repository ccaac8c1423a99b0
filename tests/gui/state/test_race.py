"""Ticked runs play on one clock."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from gd_visualizer.gui.state.phases import Phase, Seek
from gd_visualizer.gui.state.run_labels import labels_of
from gd_visualizer.gui.state.saved_runs import SavedRuns
from gd_visualizer.gui.state.sweep import other_alphas
from tests.gui.state.test_session import looped


@pytest.fixture
def saved(harness):
    """A run of 20 iterations at α = 0.01 has ended."""
    saved = SavedRuns(harness.open())
    do(harness, harness.session.play)
    return saved


def do(harness, command, *arguments, **named):
    command(*arguments, **named)
    harness.settle()
    return harness.session.frame


def run_with(harness, group="descent", **changes):
    do(harness, harness.session.change, group, **changes)
    return do(harness, harness.session.play)


def labels(frame):
    return [each.run.label for each in frame.race]


def test_runs_move_together_and_a_shorter_one_waits(harness, saved):
    session = harness.session
    frame = do(harness, session.change, "descent", alpha=0.05, iterations=8)
    assert frame.rivals[0].run.data is frame.run.data
    for command, clock in (
        (session.step, 1),
        (lambda: session.seek(8), 8),
        (session.step, 9),
        (session.play, 20),
        (session.step_back, 19),
        (session.reset, 0),
    ):
        frame = do(harness, command)
        assert (frame.clock, session.phase is Phase.ENDED) == (clock, clock == 20)
        assert_allclose(frame.theta, looped([0.05] * min(clock, 8)), atol=1e-12)
        assert_allclose(frame.rivals[0].theta, looped([0.01] * clock), atol=1e-12)
    assert [run.last for run in saved.runs] == [8, 20]


def test_a_run_keeps_its_colour_when_it_ends_goes_on_and_becomes_a_rival(harness, saved):
    session = harness.session
    first = session.frame.run.colour
    longer = do(harness, session.play)
    assert (longer.run.colour, longer.rivals) == (first, ())
    second = do(harness, session.change, "descent", alpha=0.05).run.colour
    frame = do(harness, session.play)
    assert [each.run.colour for each in frame.race] == [second, first]
    assert [run.colour for run in saved.runs] == [second, first]
    assert first != second


def test_ticking_changes_the_race_and_leaves_it_ended(harness, saved):
    run_with(harness, iterations=5, alpha=0.05)
    frame = do(harness, saved.amend, saved.runs[1], is_shown=False)
    assert (frame.rivals, frame.clock, harness.session.phase) == ((), 5, Phase.ENDED)
    frame = do(harness, saved.amend, saved.runs[1], is_shown=True)
    assert (frame.clock, harness.session.phase) == (20, Phase.ENDED)
    assert_allclose(frame.rivals[0].theta, looped([0.01] * 20))


def test_a_stopped_run_races_as_far_as_it_went(harness):
    session = harness.open(optimizer="momentum")
    SavedRuns(session)
    theta = do(harness, session.seek, 7).theta
    do(harness, session.stop)
    (rival,) = run_with(harness, alpha=0.02).rivals
    assert rival.iteration == 7
    assert_allclose(rival.theta, theta)


def test_a_run_of_another_degree_is_loaded_again_on_the_same_table(harness, saved):
    run_with(harness, "design", degree=2)
    do(harness, saved.amend, saved.runs[1], is_shown=False)
    frame = do(harness, saved.amend, saved.runs[1], is_shown=True)
    assert [len(each.theta) for each in frame.race] == [3, 2]
    assert frame.rivals[0].run.data.unedited is frame.run.data.unedited
    assert labels(frame) == ["degree 2", "degree 1"]
    assert_allclose(
        frame.rivals[0].predictions[0], np.polyval(looped([0.01] * 20)[::-1], [1, 2, 4])
    )


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"alpha": 0.02}, ["α 0.02", "α 0.01"]),
        ({"initial": (1.0, -2.0)}, ["from (1; -2)", "from 0"]),
        ({"standardize": True}, ["standardized", "raw"]),
        ({"iterations": 5}, ["α 0.01, 5 iterations", "α 0.01, 20 iterations"]),
    ],
)
def test_labels_say_what_differs(harness, saved, changes, expected):
    assert labels(run_with(harness, **changes)) == expected


def test_many_runs_keep_distinct_colours_and_other_data_holds_no_table(harness, saved):
    for step in range(2, 16):
        frame = run_with(harness, alpha=step / 1000 + 0.01)
        assert len({each.run.colour for each in frame.race}) == len(frame.race) > 1
    assert not do(harness, harness.session.open, harness.request()).rivals
    assert not any(run.snapshot for run in saved.runs)


def test_a_comparison_can_be_cancelled_and_leaves_the_ticks_as_they_were(harness, saved):
    states = []
    saved.preparing.connect(states.append)
    do(harness, harness.session.change, "descent", alpha=0.05)
    saved.compare(other_alphas)
    frame = do(harness, saved.stop_preparing)
    assert (states, labels(frame)) == ([True, False], ["α 0.05", "α 0.01"])


def test_a_run_is_listed_when_it_ends_although_a_rival_goes_on(harness, saved):
    do(harness, harness.session.change, "descent", alpha=0.05, iterations=8)
    do(harness, harness.session.seek, 12)
    assert [run.last for run in saved.runs] == [8, 20]


def test_a_rival_that_joins_during_a_long_seek_does_not_cut_it_short(harness, saved):
    session, (rival,) = harness.session, saved.runs
    do(harness, saved.tick, rival, False)

    def join_on_the_way():
        if session.frame.iteration and not rival.is_shown:
            assert session.frame.iteration < 20_000
            saved.tick(rival, True)

    session.frame_changed.connect(join_on_the_way)
    slow = replace(session.settings.descent, optimizer="adam", iterations=20_000)
    frame = do(harness, session.open, session.request.with_descent(slow), intent=Seek(20_000))
    assert (frame.iteration, len(frame.rivals)) == (20_000, 1)


def test_an_optimizer_that_was_chosen_automatically_is_named_if_it_differs(harness, saved):
    line = harness.session.frame.run
    curve = do(harness, harness.session.change, "design", degree=2).run
    switched = curve.plan.but(optimizer=OPTIMIZERS["momentum"])
    runs = [(line.request, line.plan, 20), (curve.request, switched, 20)]
    assert labels_of(runs) == ["degree 1", "degree 2, Momentum"]
