"""The table of learned beside exact coefficients. Only the rows in sight are ever formatted."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.gui.widgets.basics import tooltip
from gd_visualizer.model.dataset import Dataset
from gd_visualizer.model.exports import INTERCEPT

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_ROLE = Qt.ItemDataRole
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MEANINGS = {
    "Term": "The intercept b, then each feature's weight.",
    "Learned": "What descent has found so far, in the data's own units.",
    "Exact": "The direct least-squares solution, for comparison.",
    "True": "What the data was generated from. Noise keeps the exact solution a little off it.",
    "Standardized": "The learned weight per standard deviation of the feature.",
}


class CoefficientTable(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self._terms: list[str] = []
        self._columns: dict[str, Floats] = {}
        self._headers = ["Term"]

    def show_dataset(self, dataset: Dataset) -> None:
        self.beginResetModel()
        problem, truth = dataset.problem, dataset.table.truth
        self._terms = [INTERCEPT, *problem.names]
        zeros = np.zeros(len(self._terms))
        self._columns = {"Learned": zeros, "Exact": dataset.coefficients(problem.optimum)}
        if truth and truth.target == dataset.roles.target.name:
            weights = (truth.weights.get(name, 0.0) for name in problem.names)
            self._columns["True"] = np.array([truth.intercept, *weights])
        if problem.standardize:
            self._columns["Standardized"] = zeros
        self._headers = ["Term", *self._columns]
        self.endResetModel()

    def show_learned(self, learned: Floats, standardized: Floats) -> None:
        for header, values in (("Learned", learned), ("Standardized", standardized)):
            if header in self._columns:
                self._columns[header] = values
                at = self._headers.index(header)
                self.dataChanged.emit(self.index(0, at), self.index(len(values) - 1, at))

    def widest(self, section: int) -> list[str]:
        """Texts that the column must have room for; a learned value is on its way to the exact."""
        header = self._headers[section]
        values = np.abs(self._columns["True" if header == "True" else "Exact"])
        extremes = [number(values.max()), number(values.min())]
        return extremes if header == "True" else ["-0.000000", *(f"-{text}" for text in extremes)]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._terms)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._headers)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role == _ROLE.TextAlignmentRole:
            return _RIGHT if index.column() else _LEFT
        if role not in (_ROLE.DisplayRole, _ROLE.ToolTipRole):
            return None
        text = self._terms[index.row()]
        if index.column():
            value = float(self._columns[self._headers[index.column()]][index.row()])
            text = number(value) if role == _ROLE.DisplayRole else repr(value)
        return text if role == _ROLE.DisplayRole else tooltip(text)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._headers):
            return None
        if role == _ROLE.TextAlignmentRole:
            return _RIGHT if section else _LEFT
        if role == _ROLE.ToolTipRole:
            return tooltip(_MEANINGS[self._headers[section]])
        return self._headers[section] if role == _ROLE.DisplayRole else None
