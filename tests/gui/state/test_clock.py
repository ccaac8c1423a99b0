import itertools
import math

from gd_visualizer.gui.state.clock import Clock


def ticking(speed):
    """A clock for which a quarter of a second passes between ticks."""
    return Clock(0, speed, itertools.count(step=0.25).__next__)


def test_a_long_run_takes_five_seconds_and_a_short_one_a_step_at_each_quarter():
    for last, speed, ticks in ((10_000, 1, 20), (10_000, 2, 10), (4, 1, 4), (500, math.inf, 1)):
        clock = ticking(speed)
        shown = [clock.tick(last, last) for _ in range(ticks)]
        assert shown == sorted(set(shown))
        assert shown[-1] == last


def test_the_clock_waits_for_the_engine_and_does_not_go_back_when_a_run_grows():
    clock = ticking(4)
    assert [clock.tick(1000, 3), clock.tick(1000, 7)] == [3, 7]
    assert 7 < clock.tick(100_000, 100_000) < 1000
