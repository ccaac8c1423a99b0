"""Each optimizer, schedule and batch size against the plain implementation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from gd_visualizer import DescentSettings, InputError, Settings, fit_table
from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from gd_visualizer.engine.descent.schedules import SCHEDULES
from gd_visualizer.engine.runs.closed_form import ClosedFormRun
from gd_visualizer.engine.runs.run import Status
from tests.engine.descent.plain import plain_path
from tests.problems import cost_of, design_matrix, random_problem, run_of, tables

X, y = random_problem(0, rows=75, correlation=0.5)


def assert_follows_the_plain_path(X, y, settings):
    Z = design_matrix(X, settings.standardize, settings.intercept)
    run, path = run_of(X, y, settings), plain_path(Z, y, settings)
    slack = {"rtol": 1e-8, "atol": 1e-10 * np.abs(path).max()}
    drawn = slack["atol"] + 1e-14 * np.abs(run.problem.optimum).max()
    assert_allclose(run.trajectory().thetas, path, rtol=1e-8, atol=drawn)
    assert_allclose(run.theta_at(run.last // 2), path[run.last // 2], **slack)
    penalties = settings.l2 / 2 * path[:, 1:] ** 2 + settings.l1 * abs(path[:, 1:])
    costs = [cost_of(Z, y, theta) for theta in path] + penalties.sum(axis=1)
    assert_allclose(run.trajectory().costs, costs, rtol=1e-8, atol=1e-18 * costs.max())
    return run


def beta_for(name):
    return 0.8 if OPTIMIZERS[name].has_beta else "auto"


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("batch_size", [None, 1, 7, 32])
def test_every_method_takes_the_plain_steps(name, schedule, batch_size):
    method = {"optimizer": name, "momentum": beta_for(name), "schedule": schedule}
    settings = DescentSettings(0.01, 12, batch_size=batch_size, shuffle_seed=5, **method)
    assert_follows_the_plain_path(X, y, settings)


@given(
    table=tables(max_rows=90),
    name=st.sampled_from(["gd", "gd", "momentum", "nesterov"]),
    standardize=st.booleans(),
    intercept=st.booleans(),
    batch_size=st.sampled_from([None, None, None, 1, 3, 16, 20]),
    l2=st.sampled_from([0, 0.3]),
    l1=st.sampled_from([0, 0, 0.2]),
    changes=st.dictionaries(st.integers(0, 25), st.floats(0.01, 1), max_size=3),
)
def test_penalties_starts_and_changes_of_alpha_combine(
    table, name, standardize, intercept, batch_size, l2, l1, changes
):
    X, y = table
    squares = np.square(design_matrix(X, standardize, intercept)).sum(axis=1)
    alpha = (0.1 / squares.max() if batch_size else 1 / squares.mean()) / (1 + l2 / squares.mean())
    settings = DescentSettings(
        *(alpha, 24, standardize, intercept, name, beta_for(name), batch_size),
        l2=l2,
        l1=l1 * OPTIMIZERS[name].takes_l1,
        initial=np.arange(X.shape[1] + 1) + 2.0 * intercept,
        alpha_changes=[(start, alpha * share) for start, share in changes.items()],
    )
    assert_follows_the_plain_path(X, y, settings)


@pytest.mark.parametrize("alpha", [1.0, 1 / 81, 1e-9, 1.05])
def test_nesterov_has_a_closed_form_at_its_special_points(alpha):
    settings = DescentSettings(alpha, 40, optimizer="nesterov", momentum=0.8)
    run = assert_follows_the_plain_path([[-1.0], [1.0]], np.array([1.0, 4.0]), settings)
    assert isinstance(run, ClosedFormRun)


@pytest.mark.parametrize("share", [0.98, 1.02])
def test_nesterov_diverges_just_past_its_own_limit(share):
    limit = run_of(X, y, optimizer="nesterov", momentum=0.8).alpha_limit
    settings = DescentSettings(share * limit, 500, optimizer="nesterov", momentum=0.8)
    final = plain_path(design_matrix(X, True, True), y, settings)[-1]
    assert run_of(X, y, settings).is_unstable == (np.abs(final).max() > 100) == (share > 1)


def test_a_table_is_dealt_like_arrays_across_many_chunks():
    X, y = random_problem(1, rows=5000, features=20)
    descent = DescentSettings(0.002, 2, optimizer="gd", batch_size=3)
    expected = assert_follows_the_plain_path(X, y, descent).theta_at(2)
    table = {**{f"x{j}": column for j, column in enumerate(X.T)}, "y": y}
    assert_allclose(fit_table(table, Settings(descent=descent)).theta, expected)


def test_a_batch_of_every_row_is_plain_descent_and_seeds_matter_otherwise():
    run = run_of(X, y, batch_size=len(y))
    assert isinstance(run, ClosedFormRun)
    ends = [run_of(X, y, alpha=0.1, iterations=2, batch_size=5, shuffle_seed=s) for s in (1, 1, 2)]
    first, again, other = (run.theta_at(2) for run in ends)
    assert (first == again).all()
    assert (first != other).all()


def test_a_start_keeps_its_part_along_a_null_direction():
    settings = DescentSettings(0.3, 400, optimizer="gd", initial=(1, 5, 0, 0, -5))
    run = assert_follows_the_plain_path(np.column_stack([X, X[:, 0]]), y, settings)
    assert run.status_of(run.theta_at(400)) is Status.CONVERGED


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"batch_size": 0}, "batch size must be"),
        ({"batch_size": 2.5}, "batch size must be"),
        ({"horizon": 0}, "horizon must be"),
        ({"schedule": "linear"}, "no schedule “linear”"),
        ({"l2": -1}, "l2 penalty must be"),
        ({"l1": float("nan")}, "l1 penalty must be"),
        ({"l1": 0.1, "optimizer": "adam"}, "cannot take an l1 penalty"),
        ({"l1": 0.1, "optimizer": "nesterov"}, "Use plain descent or momentum"),
        ({"shuffle_seed": -1}, "seed must be"),
        ({"initial": (1, 2)}, "needs 4 values"),
        ({"initial": (1, 2, 3, float("inf"))}, "starting point must be"),
        ({"initial": 3}, "starting point must be"),
        ({"alpha_changes": (5, 0.1)}, "must be a pair"),
        ({"alpha_changes": ((5, 0),)}, "α above 0"),
    ],
)
def test_bad_settings_are_refused_by_name(changes, words):
    with pytest.raises(InputError, match=words):
        run_of(X, y, **changes)
