"""The table of learned beside exact coefficients."""

import numpy as np

from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.gui.widgets.table_model import TableModel
from gd_visualizer.model.dataset import Dataset
from gd_visualizer.model.exports import INTERCEPT

_TERM, _LEARNED, _EXACT, _TRUE, _STANDARD = range(5)
_HEADINGS = {
    _TERM: ("Term", "The intercept b, then each feature's weight."),
    _LEARNED: ("Learned", "What descent has found so far, in the data's own units."),
    _EXACT: ("Exact", "The direct least-squares solution, for comparison."),
    _TRUE: (
        "True",
        "What the data was generated from. Noise keeps the exact solution a little off it.",
    ),
    _STANDARD: (
        "Std. units",
        "Standardized: the learned weight per standard deviation of the feature.",
    ),
}


class CoefficientTable(TableModel):
    def __init__(self) -> None:
        super().__init__()
        self._terms: list[str] = []
        self._columns: dict[int, Floats] = {}

    def show_dataset(self, dataset: Dataset) -> None:
        self.beginResetModel()
        problem, truth = dataset.problem, dataset.table.truth
        self._terms = [INTERCEPT, *problem.names]
        zeros = np.zeros(len(self._terms))
        self._columns = {_LEARNED: zeros, _EXACT: dataset.coefficients(problem.optimum)}
        if truth and truth.target == dataset.roles.target.name:
            weights = (truth.weights.get(name, 0.0) for name in problem.names)
            self._columns[_TRUE] = np.array([truth.intercept, *weights])
        if problem.standardize:
            self._columns[_STANDARD] = zeros
        self._order = [_TERM, *self._columns]
        self.headers, self.rows = [_HEADINGS[key][0] for key in self._order], len(self._terms)
        self.endResetModel()

    def show_learned(self, learned: Floats, standardized: Floats) -> None:
        for key, values in ((_LEARNED, learned), (_STANDARD, standardized)):
            if key in self._columns:
                self._columns[key] = values
                at = self._order.index(key)
                self.dataChanged.emit(self.index(0, at), self.index(len(values) - 1, at))

    def widest(self, section: int) -> list[str]:
        """Texts that the column must have room for; a learned value is on its way to the exact."""
        if not section:
            return self._terms[:100]
        is_true = self._order[section] == _TRUE
        values = self._columns[_TRUE if is_true else _EXACT]
        return [*map(number, values[:100]), number(values.min()), *["-0.008888"] * (not is_true)]

    def text(self, row: int, column: int) -> str:
        return number(self._columns[self._order[column]][row]) if column else self._terms[row]

    def tip(self, row: int, column: int) -> str:
        return str(self._columns[self._order[column]][row]) if column else self._terms[row]

    def header_tip(self, column: int) -> str:
        return _HEADINGS[self._order[column]][1]
