"""The model as it stands: its equation, its coefficients, and the notes on how it was made."""

import time

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QPlainTextEdit

from gd_visualizer.gui.actions import Actions
from gd_visualizer.gui.panels.coefficients import CoefficientTable
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.widgets.basics import (
    button_for,
    column,
    described,
    holding,
    label,
    style_as_card,
)
from gd_visualizer.gui.widgets.equation import Equation
from gd_visualizer.gui.widgets.table_model import table_view

_READABLE_SECONDS = 0.1  # digits that change faster are a blur, and cost frames


class ModelPanel(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._shown_at = 0.0
        self.equation = Equation()

        self.coefficients = CoefficientTable()
        explanation = "Learned beside exact coefficients."
        self.table = table_view(self.coefficients, "Coefficients", explanation, bare=True)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)

        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        described(self.notes, "Notes", "What was assumed, filled in or left out.")
        self.notes.setObjectName("bare")
        self.notes.document().setDocumentMargin(0)
        self._notes = holding(column(label("NOTES", "heading"), self.notes))
        self.export = button_for(actions.export)
        style_as_card(
            self,
            column(
                label("MODEL", "heading"),
                self.equation,
                (self.table, 5),
                (self._notes, 2),
                self.export,
            ),
        )
        session.scene_changed.connect(self._show_scene)
        session.stage_changed.connect(self._show_notes)
        session.frame_changed.connect(self._show_frame)

    def _show_scene(self) -> None:
        assert self._session.frame
        self.coefficients.show_dataset(self._session.frame.fit.dataset)
        header, measure = self.table.horizontalHeader(), self.table.fontMetrics().horizontalAdvance
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section in range(1, header.count()):
            title = self.coefficients.headers[section]
            texts = [title, *self.coefficients.widest(section)]
            header.resizeSection(section, max(map(measure, texts)) + 10)

    def _show_notes(self) -> None:
        assert self._session.frame
        notes = self._session.frame.fit.notes
        if (text := "\n".join(f"• {note}" for note in notes)) != self.notes.toPlainText():
            self.notes.setPlainText(text)
        self._notes.setVisible(bool(notes))

    def _show_frame(self) -> None:
        frame, now = self._session.frame, time.monotonic()
        if frame is None or (frame.verdict is None and now - self._shown_at < _READABLE_SECONDS):
            return
        self._shown_at = now
        dataset, theta = frame.fit.dataset, frame.fit.theta
        learned = dataset.coefficients(theta)
        self.coefficients.show_learned(learned, dataset.problem.to_standard_units(theta))
        target, names = dataset.roles.target.name, dataset.problem.names
        self.equation.show_terms(target, names, learned.tolist())
