"""The causes and remedies of runs that take their steps."""

from dataclasses import replace

import pytest

from gd_visualizer import DescentSettings, Settings, fit_table
from gd_visualizer.engine.diagnosis.verdict import Tone, judge
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.settings import DesignSettings
from tests.engine.diagnosis.remedies import follow_remedies
from tests.problems import random_problem, run_of, started

X, y = random_problem(0, rows=96, correlation=0.6)
VALLEY = random_problem(7, correlation=0.999)


def excess(run, last=1):
    return run.trajectory().costs[-last:].mean() - run.problem.optimum_cost


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (DescentSettings(batch_size=8), "keeps bouncing around"),
        (DescentSettings(0.05, 200, batch_size=1), "each row pulls"),
        (DescentSettings(0.05, optimizer="rmsprop"), "oscillates"),
        (DescentSettings(0.03, 8, batch_size=1), "keeps bouncing around"),
    ],
)
def test_a_stalled_run_stops_and_a_decaying_alpha_lowers_its_floor(settings, words):
    X, y = random_problem(0, rows=400, features=12, correlation=0.6)
    run = run_of(X, y, settings)
    verdict = judge(run, run.last, settings)
    assert words in verdict.sentence
    assert run.last < 5000
    assert excess(run_of(X, y, verdict.remedy.settings)) < excess(run, last=4) / 5


@pytest.mark.parametrize(
    ("table", "settings", "words"),
    [
        ((X, y), DescentSettings(9.0, 50, schedule="cosine"), "blew up"),
        ((X, y), DescentSettings(1e5, 50, optimizer="adam"), "blew up"),
        ((X, y), DescentSettings(0.5, 50, momentum=0.99), "swings to and fro"),
        ((X, y), DescentSettings(1e-3, 50, optimizer="adam"), "α does not suit"),
        ((X, y), DescentSettings(1e-3, 50, schedule="step"), "α decays before"),
        ((X, y), DescentSettings(1e-3, 50, l1=0.1), "α is small"),
        ((X, y), DescentSettings(1e-9, l1=0.1), "cannot converge"),
        ((X, y), DescentSettings(0.3, 50, alpha_changes=((2, 1e-4),), horizon=9), "α is small"),
        ((X, y), DescentSettings(batch_size=8, schedule="cosine"), "pulls its own way"),
        (VALLEY, DescentSettings(0.01, 50, batch_size=8), "move almost together"),
    ],
)
def test_the_verdict_names_the_cause_and_its_remedies_converge(table, settings, words):
    run = run_of(*table, settings)
    verdict = judge(run, run.last, settings)
    assert words in verdict.sentence
    *_, (_, ending) = follow_remedies(*table, settings)
    assert ending.status is Status.CONVERGED


def test_a_run_can_be_judged_before_it_is_complete():
    run = started(X, y, settings := DescentSettings(batch_size=8))
    assert "has not reached its end" in judge(run, 0, settings).sentence


@pytest.mark.parametrize(("rows", "overfits"), [(60, True), (2000, False)])
def test_overfitting_is_named_and_its_ridge_helps(rows, overfits):
    X, y = random_problem(2, rows=rows, features=36, noise=5)
    table = {**{f"x{j}": column for j, column in enumerate(X.T)}, "y": y}
    settings = Settings(design=DesignSettings(validation=0.3))
    fit = fit_table(table, settings)
    assert fit.status is Status.CONVERGED
    assert ("overfits" in fit.verdict.sentence) == overfits
    assert fit.verdict.tone is (Tone.WARNING if overfits else Tone.GOOD)
    if overfits:
        mended = fit_table(table, replace(settings, descent=fit.verdict.remedy.settings))
        assert mended.report["validation"]["cost"] < 0.7 * fit.report["validation"]["cost"]
        assert mended.verdict.remedy is None
