"""The model as an equation, with as many terms as there is room for."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from gd_visualizer.common.messages import gettext, ngettext
from gd_visualizer.common.wording import number, shortened

_LINES = 3
_NAME_LETTERS = 18


class Equation(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("equation")
        self.setAccessibleName(gettext("Equation"))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._model: tuple[str, Sequence[str], Sequence[float]] | None = None

    def show_terms(self, target: str, names: Sequence[str], theta: Sequence[float]) -> None:
        self._model = target, names, theta
        metrics, width = self.fontMetrics(), self.width()

        def fitted(name: str, beside: str) -> str:
            """A name gives way to the numbers on its line."""
            room = width - metrics.horizontalAdvance(beside) - 1
            name = shortened(" ".join(name.split()), _NAME_LETTERS)
            return metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room)

        def more(left: int) -> str:
            text = ngettext("{count:,} more", "{count:,} more", left).format(count=left)
            return f" + {text}" if left else ""

        intercept = " = " + "−" * (theta[0] < 0) + number(abs(theta[0]))
        lines = [fitted(target, intercept) + intercept]
        for shown, (name, weight) in enumerate(zip(names, theta[1:], strict=True)):
            factor = f" {'−' if weight < 0 else '+'} {number(abs(weight))}·"
            term, rest = factor + fitted(name, factor), more(len(names) - shown - 1)
            if metrics.horizontalAdvance(lines[-1] + term + rest * (len(lines) == _LINES)) <= width:
                lines[-1] += term
            elif len(lines) < _LINES - 1 or (
                len(lines) < _LINES and metrics.horizontalAdvance(term + rest) <= width
            ):
                lines.append(term)
            else:
                lines += [""] * (_LINES - len(lines))
                lines[-1] += more(len(names) - shown)
                break
        self.setText("\n".join(lines))
        self.setFixedHeight(_LINES * self._line_height)  # what is below holds still

    @property
    def _line_height(self) -> int:
        return self.fontMetrics().lineSpacing() + 3

    def paintEvent(self, event: QPaintEvent) -> None:
        """Lines are placed here, since Qt would space them further apart for Chinese names."""
        with QPainter(self) as painter:
            for position, line in enumerate(self.text().split("\n")):
                painter.drawText(
                    0, position * self._line_height + self.fontMetrics().ascent() + 2, line
                )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._model:
            self.show_terms(*self._model)
