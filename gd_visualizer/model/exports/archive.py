"""The coefficients as NumPy arrays, none of which needs a pickle."""

from io import BytesIO
from typing import Any

import numpy as np

from gd_visualizer.model.exports.tables import terms, validation_scores
from gd_visualizer.model.fit import Fit
from gd_visualizer.model.model import Model


def _arrays(model: Model) -> dict[str, Any]:
    _, theta, standardized = zip(*terms(model), strict=True)
    contents = {
        "about": model.origin,
        "status": model.training.status,
        "target": model.target,
        "names": list(model.coefficients),
        "coefficients": theta[1:],
        "intercept": model.intercept,
        "theta": theta,
        "standardized_theta": standardized,
        **validation_scores(model),
    }
    if model.training.iterations is not None:
        contents["iterations"] = model.training.iterations
    return {name: np.array(content) for name, content in contents.items()}


def render(fit: Fit, exact: bool) -> bytes:
    file = BytesIO()
    np.savez(file, **_arrays(fit.model_of(exact)))
    return file.getvalue()


def describe(fit: Fit, exact: bool) -> str:
    return "\n".join(
        f"{name}{f' {array.shape}' if array.ndim else ''}: "
        + np.array2string(array, threshold=12, separator=", ", max_line_width=200)
        for name, array in _arrays(fit.model_of(exact)).items()
    )
