"""The model as an equation, with as many terms as there is room for."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from gd_visualizer.common.wording import number, shortened

_LINES = 3
_NAME_LETTERS = 18


class Equation(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("equation")
        self.setAccessibleName("Equation")
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._model: tuple[str, Sequence[str], Sequence[float]] | None = None

    def show_terms(self, target: str, names: Sequence[str], theta: Sequence[float]) -> None:
        self._model = target, names, theta
        metrics = self.fontMetrics()
        self.setFixedHeight(_LINES * metrics.lineSpacing() + 4)  # what is below holds still
        intercept = "−" * (theta[0] < 0) + number(abs(theta[0]))
        lines = [f"{shortened(target, _NAME_LETTERS)} = {intercept}"]
        for shown, (name, weight) in enumerate(zip(names, theta[1:], strict=True)):
            term = f" {'−' if weight < 0 else '+'} {number(abs(weight))}·"
            term += shortened(" ".join(name.split()), _NAME_LETTERS)
            rest = f" + {len(names) - shown:,} more"
            needs_rest = len(lines) == _LINES and shown < len(names) - 1
            if metrics.horizontalAdvance(lines[-1] + term + rest * needs_rest) <= self.width():
                lines[-1] += term
            elif len(lines) < _LINES:
                lines.append(term)
            else:
                lines[-1] += rest
                break
        self.setText("\n".join(lines))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._model:
            self.show_terms(*self._model)
