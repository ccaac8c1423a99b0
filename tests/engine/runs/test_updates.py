"""The single updates of an epoch, against a plain loop."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gd_visualizer import DescentSettings
from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from gd_visualizer.engine.descent.schedules import SCHEDULES
from gd_visualizer.engine.runs.updates import Updates, moment_after, split_moment
from tests.engine.descent.plain import plain_path
from tests.problems import cost_of, design_matrix, random_problem, run_of, started


def compared(rows, **changes):
    X, y = random_problem(1, rows=rows, correlation=0.5)
    settings, expected = DescentSettings(**changes), []
    plain_path(Z := design_matrix(X, True, True), y, settings, expected)
    return Updates(run_of(X, y, settings)), expected, lambda theta: cost_of(Z, y, theta)


@pytest.mark.parametrize("size", [1, 5, None])
@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_every_update_is_that_of_a_plain_loop(name, schedule, size):
    optimizer = OPTIMIZERS[name]
    updates, expected, _ = compared(
        13,
        optimizer=name,
        momentum=0.7 if optimizer.has_beta else "auto",
        alpha=0.02,
        alpha_changes=((2, 0.03),),
        iterations=4,
        schedule=schedule,
        batch_size=size,
        shuffle_seed=3,
        l2=0.1,
        l1=0.2 * (optimizer.takes_l1 and schedule == "step"),
    )
    for count in np.random.default_rng(0).permutation(len(expected) - 1):
        update = updates.at(moment_after(0, count, updates.per_epoch))
        theta, rows, gradient, velocity = expected[count]
        assert_allclose(update.theta, theta, atol=1e-11)
        assert_allclose(update.next_theta, expected[count + 1][0], atol=1e-11)
        if size:
            assert_array_equal(update.batch_rows, rows)
            assert_allclose(update.batch_gradient, gradient, atol=1e-11)
        if optimizer.has_beta:
            assert_allclose(update.velocity, velocity, atol=1e-11)
        else:
            assert update.velocity is None


def test_the_path_has_every_update_of_the_early_epochs_and_then_whole_epochs():
    updates, expected, cost = compared(47, optimizer="gd", alpha=0.01, iterations=30, batch_size=1)
    while not updates.is_complete:
        updates.advance(0)
    path, counts = updates.path(), [*range(21 * 47), *range(21 * 47, 30 * 47, 47)]
    assert_allclose(path.iterations, [*np.divide(counts, 47), 30])
    assert_allclose(path.thetas[:-1], [expected[count][0] for count in counts], atol=1e-11)
    assert_allclose(path.costs, [*map(cost, path.thetas)])


@pytest.mark.parametrize(("name", "size"), [("gd", 1), ("gd", 3), ("adam", 1)])
def test_a_long_epoch_is_thinned_but_any_update_can_be_had(name, size):
    updates, expected, _ = compared(6001, optimizer=name, alpha=0.01, iterations=2, batch_size=size)
    updates.advance(np.inf)
    path, per_epoch = updates.path(), updates.per_epoch
    counts = np.rint(path.iterations[:-1] * per_epoch).astype(int)
    assert_array_equal(counts[:1001], range(1001))
    assert len(counts) < 1130
    assert_allclose(path.thetas[:-1], [expected[count][0] for count in counts], atol=1e-10)
    for count in (1777, 2 * per_epoch - 1, per_epoch + 1234, per_epoch - 1):
        update = updates.at(moment_after(0, count, per_epoch))
        assert_allclose(update.theta, expected[count][0], atol=1e-10)
        assert_array_equal(update.batch_rows, expected[count][1])


def test_the_first_updates_are_known_before_the_first_epoch_has_ended():
    run = started(*random_problem(0), alpha=0.01, iterations=3, batch_size=1)
    (updates := Updates(run)).advance(np.inf)
    assert (run.reached, updates.reached, len(updates.path().costs)) == (0, 59 / 60, 60)


@pytest.mark.parametrize("per_epoch", [1, 3, 47, 49, 1_000_000])
def test_moments_count_updates_without_drift(per_epoch):
    for count in (0, 1, per_epoch - 1, per_epoch, 99_999 * per_epoch + 7):
        moment = moment_after(0, count, per_epoch)
        assert split_moment(moment, per_epoch) == divmod(count, per_epoch)
        assert moment_after(moment_after(moment, 1, per_epoch), -1, per_epoch) == moment
