"""The formats that a fit can be saved in. A new one is a function and a line in `FORMATS`."""

import csv
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from gd_visualizer.common.errors import InputError
from gd_visualizer.model.files import atomic_file, refuse_to_overwrite
from gd_visualizer.model.fit import Fit

INTERCEPT = "(intercept)"


def _json(fit: Fit) -> bytes:
    return msgspec.json.format(msgspec.json.encode(fit.model)) + b"\n"


def _csv(fit: Fit) -> bytes:
    model, standard = fit.model, fit.model.standardized
    terms = [(INTERCEPT, model.intercept, standard.intercept)]
    terms += [(name, w, standard.coefficients[name]) for name, w in model.coefficients.items()]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["term", "coefficient", "standardized", "status", "iterations", "alpha"])
    training = model.training
    for name, *values in terms:
        writer.writerow([_inert(name), *values, training.status, fit.iteration, training.alpha])
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a local code page


def _inert(text: str) -> str:
    """Keep a spreadsheet from running a column's name as a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


@dataclass(frozen=True)
class Format:
    label: str
    render: Callable[[Fit], bytes]


FORMATS = {
    ".json": Format("Model for predicting", _json),
    ".csv": Format("Coefficients for a spreadsheet", _csv),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"“{path.name}” must end in one of {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]


def export(fit: Fit, path: str | Path) -> None:
    """Save `fit` in the format that the file's ending names. A diverged run is refused."""
    path = Path(path)
    refuse_to_overwrite(path, fit.dataset.table.path)
    content = format_of(path).render(fit)
    with atomic_file(path) as file:
        file.write(content)
