"""Make data to order."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import for_window, gettext
from gd_visualizer.common.wording import parse_count, parse_number, parse_numbers
from gd_visualizer.data.generator import GeneratorSettings, generate
from gd_visualizer.data.sources import MadeSource
from gd_visualizer.gui.state.request import Request
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.widgets.basics import about, button, column, described, form, label, row
from gd_visualizer.gui.widgets.field import spelled
from gd_visualizer.settings import Settings


def _parse_weights(text: str) -> tuple[float, ...] | None:
    return parse_numbers(text) or None


def _parse_percent(text: str) -> float:
    return parse_number(text.removesuffix("%")) / 100


_FIELDS: dict[str, tuple[str, Callable[[str], Any], str]] = {
    "rows": (gettext("Rows"), parse_count, gettext("How many examples, such as 200 or 1e6.")),
    "features": (gettext("Features"), parse_count, gettext("How many columns to predict from.")),
    "weights": (
        gettext("True weights"),
        _parse_weights,
        gettext("One for each feature, such as 1, 2, 3."),
    ),
    "intercept": (
        gettext("True intercept"),
        parse_number,
        gettext("The target where every feature is zero."),
    ),
    "noise": (
        gettext("Noise"),
        parse_number,
        gettext("The standard deviation of the error added to the target."),
    ),
    "correlation": (
        gettext("Correlation"),
        parse_number,
        gettext("Between features. Near 1 it makes a valley."),
    ),
    "scale_ratio": (
        gettext("Scale ratio"),
        parse_number,
        gettext("The last feature's spread over the first's."),
    ),
    "outliers": (
        gettext("Outliers (%)"),
        _parse_percent,
        gettext("The share of rows whose target is far off."),
    ),
    "seed": (gettext("Seed"), parse_count, gettext("The same seed gives the same data.")),
}


class GenerateDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle(gettext("Generate data"))
        self._session = session
        self.fields: dict[str, QLineEdit] = {}
        for key, (name, _, tip) in _FIELDS.items():
            default = getattr(GeneratorSettings(), key)
            text = "" if default is None else spelled(default)
            self.fields[key] = described(QLineEdit(text), name, tip)
        self.fields["weights"].setPlaceholderText(gettext("drawn at random"))
        self.error = label(style="error", wrap=True)
        self.error.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.confirm = button(
            gettext("Generate"), gettext("Make the data and load it."), self._generate, "primary"
        )
        self.confirm.setDefault(True)
        layout = column(
            label(gettext("y = intercept + weights · x + noise"), "muted"),
            form(*self.fields.values()),
            self.error,
            row(
                None,
                button(gettext("Cancel"), gettext("Close without generating."), self.reject),
                self.confirm,
            ),
            spacing=10,
        )
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        self.setMinimumWidth(380)

    def _generate(self) -> None:
        try:
            recipe = GeneratorSettings(**{key: self._value_of(key) for key in _FIELDS})
        except InputError as error:
            self.error.setText(for_window(error.message))
            return
        self.error.clear()
        self._session.open(
            Request(MadeSource(gettext("Generated"), partial(generate, recipe)), Settings())
        )
        self.accept()

    def _value_of(self, key: str) -> Any:
        name, parse, _ = _FIELDS[key]
        try:
            return parse(self.fields[key].text().strip())
        except InputError as error:
            self.fields[key].setFocus()
            raise InputError(about(name, error.message)) from error
