"""Drawing, moving and deleting points by hand, with undo and redo."""

from PySide6.QtCore import QObject

from gd_visualizer.data.edits import Edit, next_line
from gd_visualizer.gui.state.session import Session


class Sketch(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._undone: list[Edit] = []
        self._undone_from: object = None

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self._session.request.edits if self._session.request else ()

    @property
    def can_redo(self) -> bool:
        request = self._session.request
        return bool(self._undone and request and request.source is self._undone_from)

    def new_line(self) -> int:
        assert self._session.frame
        return next_line(self._session.frame.stage.scene.unedited, self.edits)

    def make(self, edit: Edit, *, amends: bool = False) -> None:
        """An edit that `amends` replaces the last one, so that a whole drag is one undo."""
        self._undone.clear()
        is_same_row = amends and self.edits and self.edits[-1].line == edit.line
        self._session.edit((*(self.edits[:-1] if is_same_row else self.edits), edit))

    def undo(self) -> None:
        if self._session.request and self.edits:
            self._undone = [*(self._undone if self.can_redo else ()), self.edits[-1]]
            self._undone_from = self._session.request.source
            self._session.edit(self.edits[:-1])

    def redo(self) -> None:
        if self.can_redo:
            self._session.edit((*self.edits, self._undone.pop()))
