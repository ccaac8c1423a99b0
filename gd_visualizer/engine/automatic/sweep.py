"""Settings to compare side by side, all with one iteration count."""

from dataclasses import replace

from gd_visualizer.engine.automatic.workload import iteration_seconds
from gd_visualizer.engine.closed_form.forecast import has_closed_form
from gd_visualizer.engine.descent.optimizers import OPTIMIZERS
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.runs.run import Run
from gd_visualizer.settings import AUTO, DescentSettings

_SECONDS = 1.2  # for the steps of a whole sweep; choosing α takes some more
_FEWEST_ITERATIONS = 100  # unless the user has set the count
_SHARES_OF_LIMIT = (0.003, 0.01, 0.03, 0.1, 0.3, 0.8, 1.1)
_MULTIPLES = (0.03, 0.1, 0.3, 1, 3, 10, 30)


def alpha_sweep(run: Run, settings: DescentSettings) -> list[DescentSettings]:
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
    return [replace(shared, alpha=float(f"{alpha:.2g}")) for alpha in alphas]


def optimizer_sweep(run: Run, settings: DescentSettings) -> list[DescentSettings]:
    """Every optimizer that accepts these settings, with α and β automatic."""
    able = [each for each in OPTIMIZERS.values() if each.takes_l1 or not run.problem.l1]
    shared = _with_shared_count(run, settings, [run.plan.but(optimizer=each) for each in able])
    return [replace(shared, optimizer=each.name, alpha=AUTO, momentum=AUTO) for each in able]


def _with_shared_count(run: Run, settings: DescentSettings, plans: list[Plan]) -> DescentSettings:
    problem = run.problem
    stepped = [plan for plan in plans if not has_closed_form(problem, plan)]
    seconds = sum(iteration_seconds(problem, plan) for plan in stepped)
    # That this run ends early says nothing about how long the others need.
    is_free = settings.iterations == AUTO
    count = max(run.last, _FEWEST_ITERATIONS) if is_free else run.plan.iterations
    if stepped:
        count = min(count, int(_SECONDS / seconds))
    return replace(settings, iterations=max(count, 1), alpha_changes=(), horizon=None)
