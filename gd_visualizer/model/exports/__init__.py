"""The ways to take a fit away. A new format is a module and a line in `FORMATS`."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import msgspec

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.wording import count, shortened
from gd_visualizer.model.exports import archive, equations, formulas, script, tables, workbook
from gd_visualizer.model.exports.tables import cost_history
from gd_visualizer.model.files import INTERCEPT, write_whole
from gd_visualizer.model.fit import Fit
from gd_visualizer.model.model import Model

__all__ = ["CLIPBOARD", "FORMATS", "INTERCEPT", "Format", "cost_history", "export", "format_of"]

_PREVIEW_LINES, _PREVIEW_WIDTH = 300, 300


@dataclass(frozen=True)
class Format:
    label: str
    render: Callable[[Fit, bool], bytes]
    describe: Callable[[Fit, bool], str] | None = None  # for a format that is not text

    def preview(self, fit: Fit, exact: bool = False) -> str:
        """The start of the content, or a description of it, as plain text."""
        describe = self.describe
        text = describe(fit, exact) if describe else self.render(fit, exact).decode("utf-8-sig")
        lines = text.splitlines()
        shown = [shortened(line, _PREVIEW_WIDTH) for line in lines[:_PREVIEW_LINES]]
        if more := len(lines) - len(shown):
            shown.append(f"… and {count(more, 'more line')}")
        return "\n".join(shown)


def _json(model: Model) -> str:
    return msgspec.json.format(msgspec.json.encode(model)).decode() + "\n"


def _text(write: Callable[[Model], str], encoding: str = "utf-8") -> Callable[[Fit, bool], bytes]:
    return lambda fit, exact: write(fit.model_of(exact)).encode(encoding)


FORMATS = {
    ".json": Format("Model for predicting", _text(_json)),
    ".csv": Format("Coefficients for a spreadsheet", _text(tables.coefficients, tables.FOR_EXCEL)),
    ".npz": Format("Coefficients for NumPy", archive.render, archive.describe),
    ".py": Format("Python file that predicts", _text(script.source)),
    ".xlsx": Format("Workbook that predicts", workbook.render, workbook.describe),
}

CLIPBOARD: dict[str, Callable[[Fit, bool], str]] = {
    "Equation as text": equations.as_text,
    "Equation as LaTeX": equations.as_latex,
    "Spreadsheet formula": formulas.whole_formula,
    "θ as a NumPy array": equations.as_numpy,
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"“{path.name}” must end in one of {', '.join(FORMATS)}.")
    return FORMATS[path.suffix.lower()]


def export(fit: Fit, path: str | PathLike[str], *, exact: bool = False) -> None:
    """Save `fit` in the format that the file's ending names.

    A diverged run is refused. With `exact`, the direct solution is saved instead of the run's.
    """
    path = Path(path)
    write_whole(
        path, format_of(path).render(fit, exact), fit.dataset.table, fit.dataset.roles.target.name
    )
