"""Slicing, history, carrying on and blowing up."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gd_visualizer import DescentSettings
from gd_visualizer.engine.arrays import ArrayRows
from gd_visualizer.engine.descent.step import Checkpoint
from gd_visualizer.engine.runs import stepped
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.engine.runs.start import start_run
from tests.problems import problem_of, random_problem, run_of, started

X, y = random_problem(0, correlation=0.5)
ROWS = ArrayRows.of(X, y)


@pytest.mark.parametrize(
    "changes",
    [{"batch_size": 20}, {"batch_size": 1}, {"optimizer": "adam"}, {"l1": 0.1}],
)
def test_slicing_changes_nothing_and_the_estimate_keeps_ahead(changes):
    whole, sliced = run_of(X, y, alpha=0.05, **changes), started(X, y, alpha=0.05, **changes)
    assert (sliced.reached, sliced.is_complete) == (0, False)
    while not sliced.is_complete:
        assert sliced.reached < sliced.last < 10_000
        sliced.advance(0)
    assert sliced.last == sliced.reached == whole.last
    assert_array_equal(sliced.trajectory().thetas, whole.trajectory().thetas)


def test_a_slice_can_end_within_an_epoch():
    run = started(X, y, alpha=0.01, iterations=3, batch_size=2, optimizer="adam")
    run.advance(0)
    assert run.reached == 0


def test_a_long_run_is_thinned_and_any_iterate_comes_back(monkeypatch):
    settings = DescentSettings(1e-3, 4000, optimizer="adam", batch_size=40)
    dense = run_of(X, y, settings)
    monkeypatch.setattr(stepped, "_CHECKPOINT_BYTES", 200_000)
    run = run_of(X, y, settings)
    trajectory = run.trajectory()
    assert len(trajectory.iterations) <= 1500
    assert list(trajectory.iterations[:20]) == list(range(20))
    assert trajectory.iterations[-1] == 4000
    assert_allclose(run.problem.costs(trajectory.thetas), trajectory.costs)
    for iteration in (0, 1, 777, 3998, 3999, 4000):
        assert_array_equal(run.theta_at(iteration), dense.theta_at(iteration))


def test_history_keeps_spikes_and_stays_within_its_budget(monkeypatch):
    monkeypatch.setattr(stepped, "_CHECKPOINT_BYTES", 2_000_000)
    theta = np.zeros(2001)
    tracemalloc.start()
    kept = stepped.History(Checkpoint(0, theta, (theta,)), 1.0)
    for iteration in range(1, 30_001):
        kept.add(
            Checkpoint(iteration, theta, (theta,)), 9.0 if iteration == 4321 else 1 / iteration
        )
    assert tracemalloc.get_traced_memory()[0] < 2_000_000
    tracemalloc.stop()
    assert kept.trajectory().iterations[kept.trajectory().costs.argmax()] == 4321


@pytest.mark.parametrize("optimizer", ["gd", "adam"])
@pytest.mark.parametrize("schedule", ["constant", "cosine"])
@pytest.mark.parametrize(
    ("changes", "shared"),
    [({"iterations": 50, "horizon": 30}, 30), ({"alpha_changes": ((12, 0.001),)}, 12)],
)
def test_a_run_carries_on_from_the_shared_past(optimizer, schedule, changes, shared):
    settings = DescentSettings(iterations=30, optimizer=optimizer, batch_size=25, schedule=schedule)
    first = run_of(X, y, settings)
    before, changed = first.trajectory().thetas.copy(), replace(settings, **changes)
    second = start_run(first.problem, changed, ROWS, previous=first)
    assert second.reached == shared
    assert_array_equal(
        second.finish().trajectory().thetas, run_of(X, y, changed).trajectory().thetas
    )
    assert_array_equal(second.trajectory().thetas[: shared + 1], before[: shared + 1])
    assert_array_equal([first.theta_at(k) for k in range(first.reached + 1)], before)


@pytest.mark.parametrize("changes", [{"alpha": 0.02}, {"shuffle_seed": 1}, {"l2": 0.1}])
def test_a_different_run_takes_nothing_over(changes):
    settings = DescentSettings(0.01, 10, batch_size=5)
    first, changed = run_of(X, y, settings), replace(settings, **changes)
    problem = first.problem.variant(changed)
    assert start_run(problem, changed, ROWS, previous=first).reached == 0


@pytest.mark.parametrize("changes", [{}, {"optimizer": "nesterov"}, {"l1": 0.1}])
def test_an_automatic_run_converges_after_a_change_of_alpha(changes):
    run = run_of(X, y, alpha_changes=((5, 0.02),), **changes)
    assert (run.plan.alpha_at(4), run.plan.alpha_at(5)) == (run.plan.alpha, 0.02)
    assert run.status_of(run.theta_at(run.last)) is Status.CONVERGED


def test_lowering_alpha_in_time_rescues_a_run_and_too_late_does_not():
    wild = 1.2 * problem_of(X, y).alpha_limit
    rescued, late = (run_of(X, y, alpha=wild, alpha_changes=((k, 0.3),)) for k in (5, 500))
    assert rescued.status_of(rescued.theta_at(rescued.last)) is Status.CONVERGED
    assert late.is_unstable
    assert late.last < 50


@pytest.mark.parametrize("alpha", [5.0, 1e300])
@pytest.mark.parametrize("changes", [{"batch_size": 1}, {"schedule": "step"}, {"l1": 0.1}])
def test_a_stepped_blow_up_ends_the_run(alpha, changes):
    run = run_of(X, y, alpha=alpha, iterations=1000, **changes)
    assert run.last < 20
    assert run.status_of(run.theta_at(run.last)) is Status.DIVERGED


def test_planning_can_be_cancelled():
    def cancel(fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        start_run(problem_of(X, y), DescentSettings(optimizer="adam"), ROWS, cancel)
