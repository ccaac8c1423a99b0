import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer import LinearRegression, compute_cost, compute_gradient
from tests.problems import HOUSES_X, HOUSES_Y, uniform_problem


def test_uniform_features_are_unfinished_after_a_thousand_steps():
    X, y, _ = uniform_problem()
    model = LinearRegression(alpha=0.01, num_iterations=1000, standardize=False).fit(X, y)
    theta = [1.068651331479, 0.775196058788, 1.230308722484, 1.855430947945]
    optimum = [-0.024893048766, 0.795662386950, 1.989978316348, 3.126615492809]
    assert_allclose(model.theta, theta, atol=1e-12, rtol=0)
    assert_allclose(model.exact_theta_, optimum, atol=1e-12, rtol=0)
    assert model.cost_ == pytest.approx(0.190648547820, abs=1e-12)
    assert model.status_ == "unfinished"
    assert LinearRegression().fit(X, y).cost_ == pytest.approx(0.108119429906, abs=1e-12)


def test_uniform_features_predict_the_next_rows():
    X, y, X_new = uniform_problem()
    model = LinearRegression(alpha=0.01, num_iterations=1000, standardize=False).fit(X, y)
    expected = [4.002825393806, 2.617998553982, 2.527436495904, 3.008139709874, 3.162805700424]
    assert_allclose(model.predict(X_new), expected, atol=1e-12, rtol=0)


def test_three_houses_gradient_and_cost_near_the_optimum():
    b, w = 785.1811367994083, [0.39133535, 18.75376741, -53.36032453, -26.42131618]
    dj_db, dj_dw = compute_gradient(HOUSES_X, HOUSES_Y, w, b)
    assert dj_db == pytest.approx(-1.673925e-06, rel=1e-6)
    assert_allclose(dj_dw, [-2.726236e-03, -6.271973e-06, -2.217456e-06, -6.924034e-05], rtol=1e-6)
    assert compute_cost(HOUSES_X, HOUSES_Y, w, b) == pytest.approx(1.55789e-12, rel=1e-5, abs=0)


def test_three_houses_from_zero():
    model = LinearRegression(5e-7, 1000, standardize=False).fit(HOUSES_X, HOUSES_Y)
    assert model.cost_ == pytest.approx(686.7034116665, abs=1e-9)
    assert_allclose(model.predict(np.array(HOUSES_X)), [426.1853, 286.1675, 171.4676], atol=5e-5)
    assert model.alpha_limit_ == pytest.approx(8.377074e-07, rel=1e-6, abs=0)
