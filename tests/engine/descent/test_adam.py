"""Adam's β₁ and β₂, from each way in to the model file."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer import DescentSettings, InputError, LinearRegression, load_model
from gd_visualizer.cli import main
from tests.engine.descent.plain import plain_path
from tests.problems import design_matrix, random_problem, run_of

X, y = random_problem(0, rows=40, correlation=0.5)
Z = design_matrix(X, False, True)


@pytest.mark.parametrize("batch_size", [None, 7])
@pytest.mark.parametrize(("beta1", "beta2"), [(0.5, 0.9), (0, 0.999), (0.9, 0), (0.99, 0.9999)])
def test_the_steps_are_those_of_a_plain_loop(beta1, beta2, batch_size):
    method = {"optimizer": "adam", "beta1": beta1, "beta2": beta2, "batch_size": batch_size}
    expected = plain_path(Z, y, DescentSettings(0.01, 15, **method))[-1]
    model = LinearRegression(0.01, 15, standardize=False, **method).fit(X, y)
    assert_allclose(model.theta, expected, rtol=1e-8)


def test_runs_with_other_betas_share_no_steps():
    first, same, other = (
        run_of(X, y, alpha=0.01, iterations=9, optimizer="adam", beta1=beta1).plan
        for beta1 in (0.5, 0.5, 0.6)
    )
    assert (first.shared_iterations(same), first.shared_iterations(other)) == (9, 0)


def test_the_flags_reach_the_report_and_the_model(tmp_path, capsys):
    table, saved = tmp_path / "table.csv", tmp_path / "model.json"
    np.savetxt(table, np.column_stack((X, y)), delimiter=",")
    flags = "--optimizer adam --beta1 0.5 --beta2 0.9 --alpha 0.01 --iterations 15 --no-standardize"
    assert main(["fit", str(table), *flags.split(), "--json", "--output", str(saved)]) == 0
    report, model = json.loads(capsys.readouterr().out), load_model(saved)
    settings = DescentSettings(0.01, 15, optimizer="adam", beta1=0.5, beta2=0.9)
    assert_allclose(model.theta, plain_path(Z, y, settings)[-1], rtol=1e-8)
    assert (report["beta1"], report["beta2"]) == (0.5, 0.9)
    assert (model.training.beta1, model.training.beta2) == (0.5, 0.9)


def test_a_beta_that_is_out_of_range_or_out_of_place_is_pointed_out():
    with pytest.raises(InputError, match="β₂ must be at least 0 and below 1"):
        DescentSettings(beta2=1)
    with pytest.raises(InputError, match="set --beta1"):
        LinearRegression(optimizer="adam", momentum=0.5).fit(X, y)
    assert "only Adam" in LinearRegression(beta1=0.5).fit(X, y).notes_[-1]
