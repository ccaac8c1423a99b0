"""The rows of a table, each behind its prediction and any remark."""

import math
from typing import Any

from PySide6.QtGui import QColor

from gd_visualizer.common.messages import for_window
from gd_visualizer.common.wording import number
from gd_visualizer.gui.theme import Theme
from gd_visualizer.gui.widgets.table_model import TableModel
from gd_visualizer.model.prediction import Prediction


class PredictionTable(TableModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.prediction: Prediction | None = None

    def show_prediction(self, prediction: Prediction | None) -> None:
        self.beginResetModel()
        self.prediction, self.rows = prediction, prediction.table.rows if prediction else 0
        self.headers = ("Prediction", "Remark", *prediction.reading.header) if prediction else ()
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        assert self.prediction
        if column > 1:
            cell = self.prediction.reading.written[column - 2][row]
            return f"{cell:.15g}" if isinstance(cell, float) else cell or "–"
        if column:
            return self.prediction.remark(row, for_window)
        value = float(self.prediction.values[row])
        return number(value, 6) * math.isfinite(value)

    def is_number(self, column: int) -> bool:
        assert self.prediction
        return not column or (
            column > 1 and self.prediction.reading.written[column - 2].dtype.is_float()
        )

    def colour(self, row: int, column: int) -> Any:
        colours = self._theme.colours
        return QColor(colours.warning if column else colours.accent) if column < 2 else None
