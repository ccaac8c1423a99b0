"""Going on past a blow-up, and where a real NumPy loop gives inf and nan."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer import DescentSettings
from gd_visualizer.engine.arrays import ArrayRows
from gd_visualizer.engine.diagnosis.verdict import Tone, judge
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.engine.runs.start import start_run
from tests.problems import design_matrix, problem_of, random_problem, run_of


@np.errstate(all="ignore")
def plain_loop(Z, y, alpha, beta=0.0, looks_ahead=False):
    """Every θ up to the first with a nan, and the first iteration whose cost is not finite."""
    thetas, velocity, inf_at = [np.zeros(Z.shape[1])], 0, None
    for k in range(100_000):
        errors = Z @ thetas[-1] - y
        if inf_at is None and not np.isfinite(errors @ errors / (2 * len(y))):
            inf_at = k
        if np.isnan(thetas[-1]).any():
            break
        gradient = Z.T @ errors / len(y)
        velocity = beta * velocity + gradient if beta else gradient
        step = gradient + beta * velocity if looks_ahead else velocity
        thetas.append(thetas[-1] - alpha * step)
    return thetas, inf_at


def going_on(run, X, y):
    rows = ArrayRows.of(X, y)
    return start_run(run.problem, run.settings, rows, previous=run, until_overflow=True).finish()


@pytest.mark.parametrize("seed", range(60))
def test_the_verdict_and_the_run_overflow_where_a_plain_loop_does(seed):
    rng = np.random.default_rng(seed)
    X, y = random_problem(seed, rng.integers(3, 300), rng.integers(1, 6), rng.choice([0, 0.8]))
    X, y = X * 10 ** rng.uniform(-2, 3, X.shape[1]), y * 10 ** rng.uniform(-6, 6)
    bowl = {"standardize": bool(seed % 2), "intercept": bool(seed % 5)}
    name = ("gd", "gd", "momentum", "nesterov")[seed // 2 % 4]
    method = {"optimizer": name, "momentum": "auto" if name == "gd" else 0.8, **bowl}
    limit = run_of(X, y, alpha=1.0, iterations=1, **method).alpha_limit
    alpha = limit * (1 + 10 ** rng.uniform(-1.3, 7 if seed % 3 else 0))
    run = run_of(X, y, alpha=alpha, iterations=100_000, **method)
    Z = design_matrix(X, **bowl)
    thetas, inf_at = plain_loop(Z, y, alpha, run.plan.beta, name == "nesterov")

    nan_at = run.overflow.nan_at
    assert abs(nan_at - (len(thetas) - 1)) <= 1
    told = f"the cost is inf from iteration {inf_at:,}, and θ is nan from about {nan_at:,}."
    assert judge(run, run.last, run.settings).sentence.endswith(told)

    longer = going_on(run, X, y)
    assert (longer.last, longer.blown_up_at) == (nan_at, run.last)
    costs = [run.problem.metrics(longer.theta_at(k)).cost for k in (inf_at - 1, inf_at)]
    assert np.isfinite(costs).tolist() == [True, False]
    for k in (inf_at, nan_at - 3):
        assert_allclose(longer.theta_at(k), thetas[k], atol=1e-7 * abs(thetas[k]).max())
    assert np.isnan(longer.theta_at(nan_at)[1:]).all()


def test_the_verdict_is_vague_or_silent_where_it_cannot_be_exact():
    X, y = random_problem(0)

    def sentence(X=X, y=y, **changes):
        run = run_of(X, y, iterations=500, **changes)
        assert run.is_unstable
        return judge(run, run.last, run.settings).sentence

    assert "inf from about iteration" in sentence(alpha=5.0, l2=0.1)
    assert "inf" not in sentence(alpha=5.0, batch_size=4)
    assert "inf" not in sentence(alpha=5.0, l1=0.1)
    assert "inf" not in sentence(alpha=problem_of(X, y).alpha_limit * (1 + 1e-9))
    assert "inf" not in sentence(alpha=1e308)
    # Only rounding starts an error along the steepest direction here.
    assert "inf" not in sentence(
        [[-9.0], [0.0], [9.0]], [1, 2, 1 + 1e-15], alpha=0.1, standardize=False
    )


@pytest.mark.parametrize("changes", [{"batch_size": 1}, {"batch_size": 20}, {"l1": 0.1}])
def test_a_stepped_run_goes_on_until_theta_is_nan_and_stays_diverged(changes):
    X, y = random_problem(0)
    run = run_of(X, y, alpha=5.0, iterations=5000, **changes)
    longer = going_on(run, X, y)
    has_nan = [np.isnan(longer.theta_at(longer.last - back)).any() for back in (1, 0)]
    assert has_nan == [False, True]
    assert judge(longer, longer.last, run.settings).sentence == (
        judge(run, run.last, run.settings).sentence
    )
    again = start_run(run.problem, run.settings, ArrayRows.of(X, y), previous=longer).finish()
    assert again.last == run.last < longer.last


@pytest.mark.parametrize(
    "given", [{}, {"alpha": 1.0, "iterations": 500}, {"optimizer": "nesterov"}]
)
def test_a_run_that_lands_at_once_says_why_and_offers_a_smaller_alpha(given):
    X, y = random_problem(0, features=1)
    run = run_of(X, y, settings := DescentSettings(**given))
    verdict = judge(run, run.last, settings)
    assert verdict.tone is Tone.GOOD
    assert "The bowl is round and α = 1 is the reciprocal of its curvature" in verdict.sentence
    assert replace(verdict.remedy.settings, momentum="auto") == replace(settings, alpha=0.1)
    slower = run_of(X, y, verdict.remedy.settings)
    watched = judge(slower, slower.last, slower.settings)
    assert (watched.status, watched.remedy) == (Status.CONVERGED, None)
    assert (slower.last > 100, slower.plan.beta) == (True, run.plan.beta)


def test_a_bowl_that_is_not_round_is_not_called_round():
    run = run_of(*random_problem(0, features=2))
    assert judge(run, run.last, run.settings).remedy is None
