import numpy as np
import pytest

from gd_visualizer.gui.plots.thinning import thinned


@pytest.mark.parametrize("is_falling", [True, False])
def test_a_thinned_curve_keeps_its_ends_and_the_extremes_of_each_bucket(is_falling):
    y = np.random.default_rng(0).normal(size=1024)
    y = -np.sort(y) if is_falling else y
    buckets, firsts = y.reshape(16, 64), np.arange(16) * 64
    extremes = {0, 1023, *(firsts + buckets.argmin(axis=1)), *(firsts + buckets.argmax(axis=1))}
    assert thinned(np.arange(1024.0), y, (0, 1024), 16).tolist() == sorted(extremes)
