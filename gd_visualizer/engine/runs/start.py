"""Turns settings into a run, by checking them and making every automatic choice."""

from dataclasses import replace

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Progress, RowSource, no_progress, part_of
from gd_visualizer.engine.automatic.choose import choose_settings, with_count
from gd_visualizer.engine.closed_form.forecast import has_closed_form
from gd_visualizer.engine.descent.batches import Batches, FullBatch, MiniBatches
from gd_visualizer.engine.descent.blocked_rows import can_block_rows, load_blas
from gd_visualizer.engine.descent.optimizers import DEFAULT_BETA, OPTIMIZERS, Optimizer, adam
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.descent.schedules import SCHEDULES
from gd_visualizer.engine.messages import Text
from gd_visualizer.engine.objective.problem import Problem
from gd_visualizer.engine.runs.closed_form import ClosedFormRun
from gd_visualizer.engine.runs.run import Run
from gd_visualizer.engine.runs.stepped import SteppedRun
from gd_visualizer.settings import ADAM_BETAS, AUTO, DescentSettings


def start_run(
    problem: Problem,
    settings: DescentSettings,
    rows: RowSource,
    progress: Progress = no_progress,
    previous: Run | None = None,
    *,
    until_overflow: bool = False,
) -> Run:
    """Plan a run without taking steps. It reuses the steps that it shares with `previous`."""
    plan = _as_given(problem, settings)
    batches: Batches = FullBatch(problem)
    if plan.batch_size:
        copying = part_of(progress, 0, 0.3)
        batches = MiniBatches(problem, rows, plan.batch_size, plan.shuffle_seed, copying)
    earlier = previous.problem if previous else problem
    if earlier.summary is not problem.summary or earlier.options != problem.options:
        previous = None
    if previous and _carries_on(settings, previous):
        plan = previous.plan
    else:
        plan = choose_settings(batches, plan, settings, part_of(progress, 0.3, 1))
    if plan.alpha_changes != settings.alpha_changes:
        plan = plan.but(alpha_changes=settings.alpha_changes)
    if plan.until_overflow != until_overflow:
        plan = plan.but(until_overflow=until_overflow)
    plan = with_count(problem, plan, settings)

    if has_closed_form(problem, plan):
        return ClosedFormRun(problem, plan, settings)
    if can_block_rows(plan, problem.l1):
        load_blas()  # load it now, rather than within a timed slice
    run = SteppedRun(problem, plan, settings, batches)
    if isinstance(previous, SteppedRun):
        run.take_over(previous)
    return run


def _carries_on(settings: DescentSettings, previous: Run) -> bool:
    """Whether `settings` only change α on the way, or lengthen the run over the same horizon."""
    earlier = replace(previous.settings, alpha_changes=settings.alpha_changes)
    if settings.horizon == previous.plan.horizon and settings.iterations != AUTO:
        earlier = replace(earlier, horizon=settings.horizon, iterations=settings.iterations)
    return settings == earlier


def _as_given(problem: Problem, settings: DescentSettings) -> Plan:
    """Return the plan as the user gave it, with placeholders for whatever is automatic."""
    optimizer = _chosen_optimizer(settings, problem)
    beta = DEFAULT_BETA if settings.momentum == AUTO else float(settings.momentum)
    size, notes = settings.batch_size, []
    initial = settings.initial or (0.0,) * len(problem.optimum)
    if len(initial) != len(problem.optimum):
        raise InputError(Text.START_LENGTH(count=len(problem.optimum), given=len(initial)))
    if settings.schedule not in SCHEDULES:
        raise InputError(Text.UNKNOWN_SCHEDULE(name=settings.schedule, names=", ".join(SCHEDULES)))
    if initial[0] and not problem.intercept:
        initial = (0.0, *initial[1:])
        notes.append(Text.START_WITHOUT_INTERCEPT())
    if (betas := (settings.beta1, settings.beta2)) != ADAM_BETAS:
        if optimizer.betas:
            optimizer = adam(*betas)
        else:
            notes.append(Text.BETAS_UNUSED())
    iterations = 0 if settings.iterations == AUTO else int(settings.iterations)
    return Plan(
        optimizer,
        alpha=1.0 if settings.alpha == AUTO else float(settings.alpha),
        beta=beta if optimizer.has_beta else 0.0,
        iterations=iterations,
        initial=initial,
        batch_size=int(size) if size and size < problem.summary.rows else None,
        shuffle_seed=int(settings.shuffle_seed),
        schedule=settings.schedule,
        horizon=int(settings.horizon or max(iterations, 1)),
        notes=tuple(notes),
    )


def _chosen_optimizer(settings: DescentSettings, problem: Problem) -> Optimizer:
    if settings.optimizer == AUTO:
        return OPTIMIZERS["gd" if settings.momentum == AUTO else "momentum"]
    if not (optimizer := OPTIMIZERS.get(settings.optimizer)):
        names = ", ".join([AUTO, *OPTIMIZERS])
        raise InputError(Text.UNKNOWN_OPTIMIZER(name=settings.optimizer, names=names))
    if settings.momentum != AUTO and not optimizer.has_beta:
        text = Text.ADAM_TAKES_BETA1 if optimizer.betas else Text.TAKES_NO_MOMENTUM
        raise InputError(text(name=optimizer.name))
    if problem.l1 and not optimizer.takes_l1:
        raise InputError(Text.TAKES_NO_L1(optimizer=optimizer.label))
    return optimizer
