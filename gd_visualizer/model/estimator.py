"""Linear regression on arrays, in scikit-learn's manner."""

import warnings
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gd_visualizer.common.errors import ConvergenceWarning, DivergenceError, InputError
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import listing
from gd_visualizer.engine.arrays import ArrayRows, as_features, column_names, require_finite
from gd_visualizer.engine.diagnosis.notes import problem_notes
from gd_visualizer.engine.diagnosis.verdict import judge
from gd_visualizer.engine.problem.problem import Problem
from gd_visualizer.engine.problem.summary import summarize
from gd_visualizer.engine.runs.run import Run, Status
from gd_visualizer.engine.runs.start import start_run
from gd_visualizer.model.messages import Text
from gd_visualizer.model.regressor import NotFittedError, Regressor
from gd_visualizer.settings import AUTO, Auto, DescentSettings


class _Outcome:
    """What a run tells about itself, worked out when first asked for.

    A pickle holds these answers and not the run, which may hold the training rows.
    """

    def __init__(self, run: Run) -> None:
        self._run, self.feature_names = run, run.problem.names

    @cached_property
    def cost(self) -> float:
        return self._run.problem.cost(self._run.theta_at(self._run.last))

    @cached_property
    def exact_theta(self) -> Floats:
        return self._run.problem.to_data_units(self._run.problem.optimum)

    @cached_property
    def verdict(self) -> str:
        return judge(self._run, self._run.last, self._run.settings).sentence

    @cached_property
    def notes(self) -> list[str]:
        return [*problem_notes(self._run.problem), *self._run.plan.notes]

    @cached_property
    def cost_history(self) -> tuple[Floats, Floats]:
        trace = self._run.trace()
        return trace.iterations, trace.costs

    def __getstate__(self) -> dict[str, Any]:
        answers = [name for name, each in vars(_Outcome).items() if type(each) is cached_property]
        return {name: getattr(self, name) for name in ("feature_names", *answers)}


class LinearRegression(Regressor):
    """Fits h(x) = b + w·x by gradient descent. With no settings it runs to the optimum.

    The arguments are those of `DescentSettings`.

    After `fit`: `theta` (intercept first), `intercept_` and `coef_`, all in the data's own
    units; `status_`, `verdict_`, `notes_`, `cost_`, `n_iter_`, `alpha_`, `alpha_limit_`,
    `exact_theta_` and `cost_history_`.

    >>> model = LinearRegression().fit([[1], [2], [3]], [3, 5, 7])
    >>> model.theta.round(6)
    array([1., 2.])
    """

    def __init__(
        self,
        alpha: float | Auto = DescentSettings.alpha,
        num_iterations: int | Auto = DescentSettings.iterations,
        *,
        standardize: bool = DescentSettings.standardize,
        fit_intercept: bool = DescentSettings.intercept,
        optimizer: str = DescentSettings.optimizer,
        momentum: float | Auto = DescentSettings.momentum,
        batch_size: int | None = DescentSettings.batch_size,
        schedule: str = DescentSettings.schedule,
        l2: float = DescentSettings.l2,
        l1: float = DescentSettings.l1,
        shuffle_seed: int = DescentSettings.shuffle_seed,
        initial: tuple[float, ...] | None = DescentSettings.initial,
        alpha_changes: tuple[tuple[int, float], ...] = DescentSettings.alpha_changes,
        horizon: int | None = DescentSettings.horizon,
    ) -> None:
        self.alpha = alpha
        self.num_iterations = num_iterations
        self.standardize = standardize
        self.fit_intercept = fit_intercept
        self.optimizer = optimizer
        self.momentum = momentum
        self.batch_size = batch_size
        self.schedule = schedule
        self.l2 = l2
        self.l1 = l1
        self.shuffle_seed = shuffle_seed
        self.initial = initial
        self.alpha_changes = alpha_changes
        self.horizon = horizon

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from X of shape (m, n) and y of shape (m,) or (m, 1).

        Raises `DivergenceError` if α is past the stability limit, or the cost blows up.
        """
        settings = DescentSettings(
            alpha=self.alpha,
            iterations=self.num_iterations,
            standardize=self.standardize,
            intercept=self.fit_intercept,
            optimizer=self.optimizer,
            momentum=self.momentum,
            batch_size=self.batch_size,
            schedule=self.schedule,
            l2=self.l2,
            l1=self.l1,
            shuffle_seed=self.shuffle_seed,
            initial=self.initial,
            alpha_changes=self.alpha_changes,
            horizon=self.horizon,
        )
        rows = ArrayRows.of(X, y)
        problem = Problem.of(summarize(rows), settings)
        run = start_run(problem, settings, rows).finish()
        theta = run.theta_at(run.last)
        status = run.status_of(theta)
        if status is Status.DIVERGED:
            raise DivergenceError(judge(run, run.last, settings).sentence)

        self._outcome, self._names = _Outcome(run), column_names(X)
        self.theta_ = problem.to_data_units(theta)
        self.status_ = status.value
        self.n_iter_ = run.last
        self.n_features_in_ = len(rows.names)
        self.alpha_ = run.plan.alpha
        self.alpha_limit_ = problem.alpha_limit
        if status is Status.UNFINISHED and settings.iterations == AUTO:
            warnings.warn(self.verdict_, ConvergenceWarning, stacklevel=2)
        return self

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        if self._names is None:
            raise AttributeError("X had no column names.")
        return np.array(self._names, dtype=object)

    @property
    def theta(self) -> Floats:
        return self.theta_  # scikit-learn wants what `fit` sets to end in an underscore

    @property
    def intercept_(self) -> float:
        return float(self.theta[0])

    @property
    def coef_(self) -> Floats:
        return self.theta[1:]

    @property
    def cost_(self) -> float:
        return self._outcome.cost

    @property
    def exact_theta_(self) -> Floats:
        """The direct solution, penalties included, for comparison."""
        return self._outcome.exact_theta

    @property
    def verdict_(self) -> str:
        return self._outcome.verdict

    @property
    def notes_(self) -> list[str]:
        return self._outcome.notes

    @property
    def cost_history_(self) -> tuple[Floats, Floats]:
        """Iterations and their costs: every one for a short run, thinned for a long one."""
        return self._outcome.cost_history

    def predict(self, X: ArrayLike) -> Floats:
        """Predictions of shape (m,). A data frame's columns match by name."""
        if not hasattr(self, "theta_"):
            raise NotFittedError(Text.NOT_FITTED())
        if self._names and (names := column_names(X)) and names != self._names:
            if missing := [name for name in self._names if name not in names]:
                raise InputError(Text.X_LACKS(names=listing(missing)))
            X = X[list(self._names)]  # type: ignore[index, call-overload]
        features = as_features(X, flat_is_row=self.n_features_in_ > 1)
        if features.shape[1] != self.n_features_in_:
            raise InputError(Text.X_WIDTH(given=features.shape[1], needed=self.n_features_in_))
        with np.errstate(all="ignore"):
            predictions: Floats = features @ self.coef_ + self.intercept_
        if not np.isfinite(predictions).all():
            names = self._outcome.feature_names
            require_finite(ArrayRows(features, np.zeros(len(features)), names))
            raise InputError(Text.X_OVERFLOWS())
        return predictions

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R². For a constant y: 1 if the predictions equal it, else 0."""
        rows = ArrayRows.of(self.predict(X), y)
        predictions, target = rows.features[:, 0], rows.target.astype(np.float64)
        if not np.isfinite(target).all():
            require_finite(rows)
        if not np.ptp(target):
            return float(np.allclose(predictions, target, rtol=1e-8, atol=0))
        return float(1 - np.square(target - predictions).mean() / target.var())
