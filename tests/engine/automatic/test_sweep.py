"""The settings that a sweep compares."""

from dataclasses import replace

import pytest

from gd_visualizer import DescentSettings
from gd_visualizer.engine.automatic.sweep import alpha_sweep, optimizer_sweep
from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from tests.problems import random_problem, run_of, started

X, y = random_problem(0, rows=96, correlation=0.6)


def test_an_alpha_sweep_has_one_alpha_past_the_limit():
    settings = DescentSettings(optimizer="nesterov")
    run = run_of(X, y, settings)
    runs = [run_of(X, y, each) for each in alpha_sweep(run, settings)]
    assert [each.is_unstable for each in runs] == [False] * 6 + [True]
    assert {each.plan.iterations for each in runs} == {max(run.last, 100)}


@pytest.mark.parametrize(("l1", "names"), [(0, list(OPTIMIZERS)), (0.1, ["gd", "momentum"])])
def test_a_lineup_has_every_able_optimizer_for_one_bounded_count(l1, names):
    settings = DescentSettings(0.1, 10**7, momentum=0.5, l1=l1)
    lineup = optimizer_sweep(started(X, y, settings), settings)
    assert [entry.optimizer for entry in lineup] == names
    (count,) = {entry.iterations for entry in lineup}
    assert 1000 < count < 100_000
    assert not any(run_of(X, y, replace(entry, iterations=20)).is_unstable for entry in lineup)
