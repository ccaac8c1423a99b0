"""Settings to compare side by side, each with a short label and all with one iteration count."""

from dataclasses import replace

from gd_visualizer.common.messages import Note
from gd_visualizer.common.wording import number
from gd_visualizer.engine.automatic.workload import iteration_seconds
from gd_visualizer.engine.closed_form.forecast import has_closed_form
from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.runs.run import Run
from gd_visualizer.settings import AUTO, DescentSettings

Entry = tuple[Note, DescentSettings]

_SECONDS = 1.2  # for the steps of a whole sweep; choosing α takes some more
_SHARES_OF_LIMIT = (0.003, 0.01, 0.03, 0.1, 0.3, 0.8, 1.1)
_MULTIPLES = (0.03, 0.1, 0.3, 1, 3, 10, 30)


def alpha_sweep(run: Run, settings: DescentSettings) -> list[Entry]:
    """Try α from too small to just past the stability limit, or else around the run's own α."""
    plan = run.plan
    if run.alpha_limit is None:
        alphas = [plan.alpha * multiple for multiple in _MULTIPLES]
    else:
        alphas = [run.alpha_limit * share for share in _SHARES_OF_LIMIT]
    shared = replace(
        _with_shared_count(run, settings, [plan] * len(alphas)),
        optimizer=plan.optimizer.name,
        momentum=plan.beta if plan.optimizer.has_beta else AUTO,
    )
    rounded = [float(f"{alpha:.2g}") for alpha in alphas]
    return [(f"α {number(alpha)}", replace(shared, alpha=alpha)) for alpha in rounded]


def optimizer_sweep(run: Run, settings: DescentSettings) -> list[Entry]:
    """Every optimizer that accepts these settings, with α and β automatic."""
    able = [each for each in OPTIMIZERS.values() if each.takes_l1 or not run.problem.l1]
    shared = _with_shared_count(run, settings, [run.plan.but(optimizer=each) for each in able])
    return [
        (each.label, replace(shared, optimizer=each.name, alpha=AUTO, momentum=AUTO))
        for each in able
    ]


def _with_shared_count(run: Run, settings: DescentSettings, plans: list[Plan]) -> DescentSettings:
    problem = run.problem
    stepped = [plan for plan in plans if not has_closed_form(problem, plan)]
    seconds = sum(iteration_seconds(problem, plan) for plan in stepped)
    count = run.last
    if run.is_unstable:  # it ended early, which says nothing about how long the others need
        count = max(count, 100) if settings.iterations == AUTO else run.plan.iterations
    if stepped:
        count = min(count, int(_SECONDS / seconds))
    return replace(settings, iterations=max(count, 1), alpha_changes=(), horizon=None)
