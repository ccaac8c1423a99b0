"""A verdict is data, and can be said of a run that has ended or of one still to come."""

import pytest

from gd_visualizer import InputError
from gd_visualizer.common.messages import Setting, for_window
from gd_visualizer.engine.diagnosis.verdict import judge
from gd_visualizer.engine.messages import Action, Finding
from tests.problems import run_of


def verdict_of(**settings):
    run = run_of([-1, 1], [1, 5], **settings)  # both eigenvalues are 1
    return judge(run, run.last, run.settings)


@pytest.mark.parametrize(("iterations", "words"), [(1, "1 iteration"), (2000, "2,000 iterations")])
def test_a_verdict_has_a_past_and_a_future_with_real_plurals(iterations, words):
    verdict = verdict_of(alpha=1, iterations=iterations, initial=(3, 2))  # at the optimum
    assert verdict.sentence == f"Converged: θ is at the optimum after {words}."
    assert str(verdict.future_message) == f"Will converge: θ is at the optimum after {words}."


def test_a_verdict_and_its_remedy_carry_codes_and_values():
    verdict = verdict_of(alpha=3, iterations=5)
    past_limit = Finding.PAST_LIMIT(alpha="3", limit="2")
    assert verdict.finding == Finding.OVERFLOWS(finding=past_limit, inf=510, nan=1023)
    assert verdict.remedy.label.code is Action.CHOOSE_ALPHA


def test_an_error_names_a_flag_or_a_control():
    with pytest.raises(InputError, match="--momentum") as caught:
        verdict_of(optimizer="adam", momentum=0.5)
    assert caught.value.message.settings == [Setting.MOMENTUM, Setting.BETA1]
    assert "“Momentum β”" in for_window(caught.value.message)
