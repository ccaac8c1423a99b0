import numpy as np
import pytest
from numpy.testing import assert_allclose

from gd_visualizer import InputError
from gd_visualizer.data.generator import GeneratorSettings, generate


def made(**choices):
    table = generate(GeneratorSettings(**choices))
    *features, target = (column.values for column in table.columns)
    X = np.column_stack(features)
    return X, target - table.truth.intercept - X @ list(table.truth.weights.values())


@pytest.mark.parametrize("correlation", [-0.4, 0, 0.9])
def test_correlation_scales_and_noise_are_as_ordered(correlation):
    X, errors = made(rows=50_000, correlation=correlation, scale_ratio=100, noise=2)
    assert_allclose(np.corrcoef(X.T)[np.triu_indices(3, 1)], correlation, atol=0.02)
    assert_allclose(X.std(0), [1, 10, 100], rtol=0.02)
    assert errors.std() == pytest.approx(2, rel=0.02)


def test_outliers_throw_that_share_of_the_rows():
    _, errors = made(rows=1000, noise=0, outliers=0.05, weights=(1, 2, 3))
    assert np.count_nonzero(np.abs(errors) > 1e-9) == 50


def test_the_seed_alone_decides_the_features():
    assert (made(seed=3)[0] == made(seed=3, noise=9)[0]).all()
    assert (made(seed=3)[0] != made(seed=4)[0]).all()


@pytest.mark.parametrize(
    ("choices", "words"),
    [({"rows": 10**9}, "limit"), ({"correlation": -0.9}, "from -0.5"), ({"noise": -1}, "negative")],
)
def test_impossible_recipes_are_refused(choices, words):
    with pytest.raises(InputError, match=words):
        GeneratorSettings(**choices)
