"""The coefficients and the cost history, as rows and as CSV."""

from gd_visualizer.model.fit import Fit
from gd_visualizer.model.inert import csv_text
from gd_visualizer.model.model import INTERCEPT, Model

FOR_EXCEL = "utf-8-sig"  # without the mark, Excel assumes a local code page
TERM_HEADINGS = ("term", "coefficient", "standardized")


def terms(model: Model) -> list[tuple[str, float, float]]:
    standard = model.standardized
    rows = [(name, w, standard.coefficients[name]) for name, w in model.coefficients.items()]
    return [(INTERCEPT, model.intercept, standard.intercept), *rows]


def coefficients(model: Model) -> str:
    training = model.training
    origin = (training.status, training.iterations, training.alpha, training.run)
    header = (*TERM_HEADINGS, "status", "iterations", "alpha", "run")
    return csv_text([header, *((*term, *origin) for term in terms(model))])


def costs(fit: Fit) -> tuple[list[str], list[tuple[float, ...]]]:
    """The headings, and a row for each recorded iteration up to the fit's own."""
    trace, problem, held = fit.run.trace(), fit.run.problem, fit.dataset.validation_summary
    earlier = trace.iterations < fit.iteration
    columns = {
        "iteration": [*map(int, trace.iterations[earlier]), fit.iteration],
        "cost": [*trace.costs[earlier].tolist(), problem.cost(fit.theta)],
    }
    if held:
        last = float(problem.costs(fit.theta, held))
        columns["validation cost"] = [*problem.costs(trace.thetas[earlier], held).tolist(), last]
    return list(columns), list(zip(*columns.values(), strict=True))


def cost_history(fit: Fit) -> bytes:
    """The costs as CSV. A diverged run has a history too."""
    headings, rows = costs(fit)
    origin = (fit.name, f"{fit.status.value} at iteration {fit.iteration}")
    table = [(*headings, "run", "outcome"), *((*row, *origin) for row in rows)]
    return csv_text(table).encode(FOR_EXCEL)
