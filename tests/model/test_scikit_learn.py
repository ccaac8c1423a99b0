import subprocess
import sys
import warnings

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import config_context, linear_model
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.utils.estimator_checks import check_estimator

from gd_visualizer import InputError, LinearRegression
from tests.problems import random_problem

X, y = random_problem(0)

# The manual lists these too.
EXCEPTIONS = {
    "check_fit1d": "a flat X is one feature",
    "check_fit2d_predict1d": "a flat X is one row, when there are several features",
    "check_supervised_y_2d": "a y of shape (m, 1) is taken without a warning",
    "check_estimators_unfitted": "the error cannot be of scikit-learn's own class",
    "check_dtype_object": "a cell that is no number is an InputError, not a TypeError",
    "check_complex_data": "refused, in other words than scikit-learn's",
    "check_estimators_empty_data_messages": "refused, in other words than scikit-learn's",
}


def test_the_estimator_checks_pass_but_for_the_documented_exceptions():
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*does not inherit from")
        results = check_estimator(LinearRegression(), on_fail=None, on_skip=None)
    assert {r["check_name"] for r in results if r["status"] == "failed"} == set(EXCEPTIONS)


def test_it_scores_as_scikit_learns_own_does_in_a_pipeline():
    ours, theirs = (
        cross_val_score(make_pipeline(PolynomialFeatures(2, include_bias=False), model), X, y)
        for model in (LinearRegression(), linear_model.LinearRegression())
    )
    assert_allclose(ours, theirs, rtol=1e-6)


def test_a_pipeline_scores_under_metadata_routing():
    pipeline = make_pipeline(PolynomialFeatures(2, include_bias=False), LinearRegression())
    expected = pipeline.fit(X, y).score(X, y), *cross_val_score(pipeline, X, y)
    with config_context(enable_metadata_routing=True):
        assert (pipeline.fit(X, y).score(X, y), *cross_val_score(pipeline, X, y)) == expected


def test_a_grid_search_finds_the_better_setting():
    frame = pd.DataFrame(X, columns=["a", "b", "c"])
    search = GridSearchCV(LinearRegression(), {"l2": [100.0, 0.0]}).fit(frame, y)
    assert repr(search.best_estimator_) == "LinearRegression()"
    assert search.feature_names_in_.tolist() == ["a", "b", "c"]


def test_settings_are_cloned_shown_and_checked():
    model = clone(LinearRegression(0.1, initial=[0, 1]))
    assert repr(model) == "LinearRegression(alpha=0.1, initial=[0, 1])"
    with pytest.raises(InputError, match="no setting “rate”"):
        model.set_params(rate=1)
    with pytest.raises(InputError, match=r"not the text “0\.1”"):
        model.set_params(alpha="0.1").fit(X, y)


def test_using_it_imports_nothing_heavy():
    code = (
        "import sys, gd_visualizer; gd_visualizer.LinearRegression().fit([1, 2], [2, 3]);"
        "assert not {'sklearn', 'polars', 'xlsxwriter'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
