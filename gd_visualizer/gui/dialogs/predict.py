"""Predict from typed values or for a whole table, with the run's model or a saved one."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Slot
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QLineEdit, QScrollArea, QWidget

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.types import Progress
from gd_visualizer.common.wording import count, number, shortened
from gd_visualizer.data.encoding import NumberFeature
from gd_visualizer.data.reading import EXTENSIONS
from gd_visualizer.data.table import NumberColumn, Table
from gd_visualizer.gui.dialogs.data_view.rows import cell_text
from gd_visualizer.gui.dialogs.files import Folder, stem_of
from gd_visualizer.gui.state.chores import Chores
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.theme import Theme
from gd_visualizer.gui.widgets.basics import (
    Choice,
    Line,
    button,
    column,
    described,
    form,
    holding,
    label,
    row,
)
from gd_visualizer.gui.widgets.notes import Notes, without_flags
from gd_visualizer.gui.widgets.table_model import TableModel, table_view
from gd_visualizer.model.files import refuse_to_overwrite
from gd_visualizer.model.model import Model, load_model
from gd_visualizer.model.prediction import Prediction, predict_table, predict_typed


class PredictionTable(TableModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.prediction: Prediction | None = None

    def show_prediction(self, prediction: Prediction | None) -> None:
        self.beginResetModel()
        self.prediction, self.rows = prediction, prediction.table.rows if prediction else 0
        self.headers = ("Prediction", "Remark", *prediction.table.names) if prediction else ()
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        assert self.prediction
        if column > 1:
            return cell_text(self.prediction.table.columns[column - 2], row)
        value = float(self.prediction.values[row])
        return self.prediction.remark(row) if column else number(value, 6) * math.isfinite(value)

    def is_number(self, column: int) -> bool:
        assert self.prediction
        return not column or (
            column > 1 and isinstance(self.prediction.table.columns[column - 2], NumberColumn)
        )

    def colour(self, row: int, column: int) -> Any:
        colours = self._theme.colours
        return QColor(colours.warning if column else colours.accent) if column < 2 else None


def _predict(model: Model, source: Path | Table, progress: Progress) -> Iterator[Prediction | str]:
    try:
        outcome: Prediction | str = predict_table(model, source, progress=progress)
    except InputError as error:
        outcome = str(error)
    yield outcome


class PredictDialog(QDialog):
    def __init__(
        self, parent: QWidget, session: Session, theme: Theme, chores: Chores, folder: Folder
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Predict")
        self._session, self._chores, self._folder = session, chores, folder
        self._model: Model | None = None
        self._training: Table | None = None
        self.inputs: dict[str, QLineEdit | Choice] = {}
        self.origin, self.answer = Line("muted"), Line("equation")
        self.remark, self.status = (
            label(style="warning", wrap=True),
            label(style="muted", wrap=True),
        )
        self._form = QScrollArea(widgetResizable=True)
        self._form.setFixedWidth(290)
        self.predictions = PredictionTable(theme)
        self.table = table_view(self.predictions, "Predictions", "One for every row, in order.")
        self.notes = Notes()
        self.notes.setFixedHeight(70)
        self.open_model = button(
            "Open a model…", "Use a model exported as JSON.", self._choose_model
        )
        self.open_table = button(
            "Open a table…", "Predict for each of its rows.", self._choose_table
        )
        tip = "Predict for every row, including those that had no target."
        self.use_training = button(
            "Use the training table", tip, lambda: self._predict(self._training)
        )
        self.save = button(
            "Save…", "Save the rows with their predictions.", self._choose_output, "primary"
        )

        typed = column(label("ONE ROW", "heading"), (self._form, 1), self.answer, self.remark)
        sources = row(label("A TABLE", "heading"), None, self.open_table, self.use_training)
        rows = column(sources, (self.table, 1), self.notes)
        layout = column(
            row((self.origin, 1), self.open_model),
            (row(typed, (rows, 1), spacing=16), 1),
            row((self.status, 1), button("Close", "Close this window.", self.reject), self.save),
            spacing=10,
        )
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(960, 560)
        self._worker = session.hire()
        self._worker.produced.connect(self._show_prediction)
        self._worker.progressed.connect(lambda done: self.status.setText(f"Predicting… {done:.0%}"))

    def present(self) -> None:
        """With the run's model as it stands, if there is one."""
        session = self._session
        session.pause()
        if (fit := session.result) and session.frame:
            with session.frame.stage.lock:
                self._use(fit.model, fit.dataset.table)
        elif self._training or not self._model:
            self._use(None)
        self.open()

    def present_saved(self, path: Path) -> None:
        def use(model: Model) -> None:
            self._use(model)
            self.open()

        self._chores.do(
            partial(load_model, path), use, self._complain if self.isVisible() else None
        )

    def done(self, result: int) -> None:
        self._worker.cancel()
        super().done(result)

    def _use(self, model: Model | None, training: Table | None = None) -> None:
        self._model, self._training = model, training
        self._worker.cancel()
        self._show_prediction("")
        self.open_table.setEnabled(model is not None)
        self.use_training.setEnabled(training is not None)
        self.inputs = {}
        for feature in model.features if model else ():
            if isinstance(feature, NumberFeature):
                span = f"{number(feature.low)} to {number(feature.high)}"
                tip = f"Trained on {span}. Blank is the mean."
                field = QLineEdit(placeholderText=number(feature.fill))
                field.textChanged.connect(self._predict_typed)
                self.inputs[feature.column] = described(field, feature.column, tip)
            else:
                choice = Choice((level, level) for level in feature.known_levels)
                choice.activated.connect(self._predict_typed)
                self.inputs[feature.column] = described(
                    choice, feature.column, "A level seen in training."
                )
        fields = form()
        for name, control in self.inputs.items():
            fields.addRow(label(shortened(name, 20)), control)
        self._form.setWidget(holding(fields, "page"))
        if model:
            learned = model.training
            self.origin.setText(f"“{model.target}”, from {learned.data}. {learned.verdict}")
        else:
            self.origin.setText("There is no model yet. Run first, or open an exported one.")
        self._predict_typed()

    def _predict_typed(self) -> None:
        self.answer.clear()
        self.remark.clear()
        if self._model:
            cells = {
                name: each.text() if isinstance(each, QLineEdit) else each.currentText()
                for name, each in self.inputs.items()
            }
            try:
                prediction = predict_typed(self._model, cells)
            except InputError as error:
                self.remark.setText(str(error))
            else:
                self.answer.setText(
                    f"{shortened(self._model.target, 18)} = {number(prediction.values[0], 6)}"
                )
                self.remark.setText(prediction.remark(0))

    def _choose_model(self) -> None:
        self._folder.ask_to_open("Open a model", "Models", [".json"], self.present_saved)

    def _choose_table(self) -> None:
        self._folder.ask_to_open("Open a table", "Tables", EXTENSIONS, self._predict)

    def _predict(self, source: Path | Table | None) -> None:
        if self._model and source:
            self._worker.submit(partial(_predict, self._model, source))

    @Slot(object)
    def _show_prediction(self, outcome: Prediction | str) -> None:
        prediction = None if isinstance(outcome, str) else outcome
        self.predictions.show_prediction(prediction)
        self.table.setColumnWidth(1, 190)
        self.notes.show_notes(prediction.notes if prediction else ())
        self.save.setEnabled(prediction is not None)
        if isinstance(outcome, str):
            self._complain(outcome)
        else:
            self._say(f"{outcome.table.name}: {count(outcome.table.rows, 'row')}.", "muted")

    def _choose_output(self) -> None:
        if prediction := self.predictions.prediction:
            name = f"{stem_of(prediction.table.name)} predictions"
            self._folder.ask_to_save(
                "Save the predictions", name, "Table", ".csv", partial(self._save, prediction)
            )

    def _save(self, prediction: Prediction, path: Path) -> None:
        frame = self._session.frame

        def save() -> None:
            refuse_to_overwrite(path, frame.fit.dataset.table.path if frame else None)
            prediction.save(path)

        self._say("Saving…", "muted")
        self._chores.do(save, lambda _: self._say(f"Saved “{path.name}”.", "muted"), self._complain)

    def _complain(self, message: str) -> None:
        self._say(without_flags(message), "error")

    def _say(self, text: str, style: str) -> None:
        self.status.setText(text)
        self.status.setObjectName(style)
        self.status.style().polish(self.status)
