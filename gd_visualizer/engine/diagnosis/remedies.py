"""Changes of settings that mend a run. Each changes only what its label says."""

from dataclasses import dataclass, replace
from typing import Any

from gd_visualizer.common.messages import Message
from gd_visualizer.common.wording import number
from gd_visualizer.engine.automatic.choose import needs_momentum
from gd_visualizer.engine.automatic.full_batch import needed_iterations, to_converge
from gd_visualizer.engine.closed_form.forecast import alpha_limit
from gd_visualizer.engine.messages import Action
from gd_visualizer.engine.problem.problem import Problem, variant_of
from gd_visualizer.engine.runs.run import Run
from gd_visualizer.settings import AUTO, DescentSettings

# The shares of a new stability limit between which the user's own α is worth keeping.
_TOO_SMALL, _TOO_LARGE = 1e-3, 0.95
_CHOSEN_ALPHA: dict[str, Any] = {"alpha": AUTO, "alpha_changes": ()}


@dataclass(frozen=True)
class Remedy:
    label: Message
    settings: DescentSettings


@dataclass(frozen=True)
class Remedies:
    """What can be offered for `run`, which was planned from `settings`."""

    run: Run
    settings: DescentSettings

    def choose_alpha(self) -> Remedy | None:
        if not self.is_alpha_given:
            return self.simplify()
        problem, plan, iterations = self.run.problem, self.run.plan, self.settings.iterations
        if plan.is_steady and iterations != AUTO:
            best = to_converge(problem, plan.but(alpha_changes=()), tunes_beta=False)
            if iterations < needed_iterations(problem, best) <= 2 * iterations:  # it just misses
                label = Action.CHOOSE_ALPHA_AND_CONVERGE()
                return self._offer(label, iterations=AUTO, **_CHOSEN_ALPHA)
        return self._offer(Action.CHOOSE_ALPHA(), **_CHOSEN_ALPHA)

    def tune_beta(self) -> Remedy:
        optimizer = self.run.plan.optimizer.name  # which a given β alone may have implied
        return self._offer(Action.TUNE_BETA(), optimizer=optimizer, momentum=AUTO, **_CHOSEN_ALPHA)

    def use_momentum(self) -> Remedy:
        label = Action.USE_MOMENTUM()
        return self._offer(label, optimizer="momentum", momentum=AUTO, **_CHOSEN_ALPHA)

    def run_longer(self) -> Remedy | None:
        if self.settings.iterations == AUTO:
            return self.simplify()
        label = Action.CONVERGE() if self.run.plan.is_steady else Action.RUN_LONGER()
        return self._offer(label, iterations=AUTO)

    def let_alpha_decay(self, iterations: int) -> Remedy:
        label = Action.DECAY_ALPHA(count=iterations)
        return self._offer(label, schedule="cosine", iterations=iterations)

    def standardize(self) -> Remedy:
        # A starting point is in the old units.
        label = (
            Action.STANDARDIZE_FROM_ZERO() if any(self.run.plan.initial) else Action.STANDARDIZE()
        )
        return self._offer(label, standardize=True, initial=None)

    def use_ridge(self, l2: float) -> Remedy:
        label = Action.SWAP_LASSO if self.settings.l1 else Action.USE_RIDGE
        return self._offer(label(l2=number(l2)), l2=l2, l1=0.0)

    def simplify(self) -> Remedy | None:
        """A step towards the automatic method, which converges where anything can."""
        settings = self.settings
        if self.run.plan.batch_size:
            return self._offer(Action.USE_FULL_BATCHES(), batch_size=None)
        method = ("alpha", "alpha_changes", "iterations", "optimizer", "momentum", "schedule")
        changes = {name: getattr(DescentSettings, name) for name in method}
        if replace(settings, **changes) == settings:
            return None
        return self._offer(Action.USE_AUTOMATIC(), **changes)

    @property
    def is_alpha_given(self) -> bool:
        return self.settings.alpha != AUTO or bool(self.settings.alpha_changes)

    def _offer(self, label: Message, **changes: Any) -> Remedy:
        plan, old = self.run.plan, self.settings
        new = replace(old, **changes)
        problem = variant_of(self.run.problem, standardize=new.standardize, l2=new.l2, l1=new.l1)
        if "alpha" not in changes and self.is_alpha_given and not self._suits_alpha(problem, new):
            label, new = Action.ALSO_CHOOSE_ALPHA(action=label), replace(new, **_CHOSEN_ALPHA)
        if "iterations" in changes or new.schedule == "constant":
            new = replace(new, horizon=None)

        # An automatic α would take β, and perhaps the optimizer, with it. Keep them as they ran.
        frees_beta = plan.optimizer.has_beta and old.alpha != AUTO and new.alpha == AUTO
        if frees_beta and "momentum" not in changes:
            new = replace(new, momentum=plan.beta)
        frees_optimizer = new.leaves_the_steps_free and plan.optimizer.name == "gd"
        if frees_optimizer and "optimizer" not in changes and needs_momentum(problem, new):
            new = replace(new, optimizer="gd")
        return Remedy(label, new)

    def _suits_alpha(self, problem: Problem, new: DescentSettings) -> bool:
        """Whether the user's α is sure to be stable, and of some use, after the change."""
        run, plan, alpha = self.run, self.run.plan, self.run.plan.largest_alpha
        is_rescaled = problem.standardize != run.problem.standardize
        if plan.optimizer.is_adaptive:  # its α is a distance, in the units that descent sees
            return not is_rescaled and alpha == plan.alpha
        if plan.batch_size and new.batch_size:
            return problem is run.problem and alpha <= run.safe_alpha
        limit = alpha_limit(problem, plan)
        if problem is run.problem and plan.is_steady and not problem.l1:
            return alpha <= limit
        return _TOO_SMALL * is_rescaled * limit < alpha < _TOO_LARGE * limit
