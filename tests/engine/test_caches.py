"""What the engine remembers is reused, stays correct, and is freed with its owner."""

import gc
import weakref

import numpy as np

from gd_visualizer import DescentSettings
from gd_visualizer.engine.arrays import ArrayRows
from gd_visualizer.engine.diagnosis.verdict import judge
from gd_visualizer.engine.objective.problem import Problem
from gd_visualizer.engine.objective.summary import summarize
from gd_visualizer.engine.runs.start import start_run
from tests.problems import random_problem

X, y = random_problem(2, rows=60, features=20, noise=50)


def test_a_problem_and_its_rows_are_freed_as_soon_as_they_are_dropped():
    rows = ArrayRows.of(np.asfortranarray(X[:30] + 100), y[:30])
    held = summarize(ArrayRows.of(X[30:] + 100, y[30:]))
    problem = Problem(summarize(rows), DescentSettings(standardize=False))
    gc.disable()
    try:
        for size in (None, 4):
            settings = DescentSettings(iterations=10**6 if size is None else 9, batch_size=size)
            run = start_run(problem, settings, rows).finish()
            judge(run, run.last, settings, held)
        references = [weakref.ref(each) for each in (problem, rows, held)]
        del run, problem, rows, held
        assert [reference() for reference in references] == [None] * 3
    finally:
        gc.enable()


def test_runs_on_the_same_rows_share_one_row_major_copy():
    rows = ArrayRows.of(np.asfortranarray(X), y)
    summary, reports = summarize(rows), []
    for l2 in (0, 1):
        settings = DescentSettings(0.01, 1, batch_size=4, l2=l2)
        start_run(Problem(summary, settings), settings, rows, reports.append)
    assert len(reports) == 1  # only copying reports progress, and these rows are one chunk
