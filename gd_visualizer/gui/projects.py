"""Save the window's work as a project, open one, and ask before hand-made work is lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox

from gd_visualizer.common.wording import count
from gd_visualizer.data.sources import MadeSource
from gd_visualizer.gui.dialogs.files import Folder, stem_of
from gd_visualizer.gui.state.chores import Chores
from gd_visualizer.gui.state.messages import Message
from gd_visualizer.gui.state.request import Request
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.state.shelf import SavedRun, Shelf
from gd_visualizer.gui.workspace import Workspace
from gd_visualizer.model.project import ENDING, Project, State, load_project, save_project

_Button = QMessageBox.StandardButton


class Projects(QObject):
    used = Signal(object)  # the path of a project that was opened or saved

    def __init__(
        self, session: Session, shelf: Shelf, chores: Chores, workspace: Workspace, folder: Folder
    ) -> None:
        super().__init__(session)
        self._session, self._shelf, self._chores = session, shelf, chores
        self._workspace, self._folder = workspace, folder
        self._homes: dict[object, Path] = {}  # for the data on screen, where it was last saved
        self._kept: dict[Path | None, set[object]] = {}  # by file; under None, what was let go
        session.guard_drawing = self._guard_drawing

    @property
    def home(self) -> Path | None:
        request = self._session.request
        return self._homes.get(request.source) if request else None

    @property
    def _safe(self) -> set[object]:
        return set().union(*self._kept.values())

    @property
    def has_unsaved_work(self) -> bool:
        return bool(self._handiwork() - self._safe)

    def _handiwork(self, request: Request | None = None) -> set[object]:
        """The named runs and the drawn points; with `request`, those on its table only."""
        runs = self._runs_on(request) if request else self._shelf.runs
        return self._drawing() | {(run.request, run.name) for run in runs if run.name}

    def _runs_on(self, request: Request) -> list[SavedRun]:
        """A project holds one reading of a file, so it cannot restore a run on another."""
        return [run for run in self._shelf.runs if run.request.rows_key == request.rows_key]

    def _drawing(self) -> set[object]:
        request = self._session.request
        return {(request.source, request.edits)} if request and request.edits else set()

    def open(self, path: Path, *, start: bool = False) -> None:
        self._chores.do(partial(load_project, path), partial(self._adopt, path, start))

    def _adopt(self, path: Path, start: bool, project: Project) -> None:
        state, source = project.state, MadeSource(project.table.name, lambda _: project.table)
        request = Request.of(source, state.setup, state.lesson)
        runs = [SavedRun.of(record, source, project.table.texts) for record in state.runs]

        def finish() -> None:
            self._shelf.add(runs)
            self._workspace.restore_view(state.view)
            if start:
                self._session.play()
            elif state.iteration:
                self._session.seek(state.iteration)
            self._keep(source, path, self._handiwork(request))

        self._session.open(request, then=finish)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._session.is_busy:  # a value that was just typed has yet to take effect
            once = Qt.ConnectionType.SingleShotConnection
            self._session.state_changed.connect(partial(self.save, then), once)
        elif self.home:
            self._write(then, self.home)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if self._session.request:
            name = stem_of(self._session.request.source.name)
            self._folder.ask_to_save(
                "Save the project", name, "Project", ENDING, partial(self._write, then)
            )

    def _write(self, then: Callable[[], object] | None, path: Path) -> None:
        frame = self._session.frame
        if frame is None:
            return
        request = frame.stage.request
        runs = tuple(run.record for run in self._runs_on(request))
        state = State(request.setup, request.lesson, frame.iteration, runs, self._workspace.view)
        work, others = self._handiwork(request), len(self._shelf.runs) - len(runs)

        def finish(_: None) -> None:
            self._keep(request.source, path, work)
            omitted = f" It leaves out {count(others, 'run')} on other data." * bool(others)
            self._session.announced.emit(Message(f"Saved “{path.name}”.{omitted}", "success"))
            if then:
                then()

        project = Project(frame.stage.scene.unedited, state)
        self._chores.do(partial(save_project, project, path), finish)

    def _keep(self, source: object, path: Path, work: set[object]) -> None:
        self._homes = {source: path}
        self._kept[path.resolve()] = work
        self.used.emit(path)

    def offer_to_save(self, then: Callable[[], object]) -> None:
        """Calls `then` once the drawn points and named runs are saved, or let go."""
        self._secure(self._handiwork(), "There are drawn points or named runs", then)

    def _guard_drawing(self, leave: Callable[[], object]) -> None:
        self._secure(self._drawing(), "Other data would replace the drawn points", leave)

    def _secure(self, work: set[object], subject: str, then: Callable[[], object]) -> None:
        if not (unsaved := work - self._safe):
            then()
            return
        text = f"{subject}, which are not saved in a project."
        request, buttons = self._session.request, _Button.Discard | _Button.Cancel
        can_save = bool(request and self._handiwork(request) & unsaved)
        if can_save:
            buttons |= _Button.Save
        else:
            text += " They belong to other data: restore a run to save its project."
        box = QMessageBox(QMessageBox.Icon.Question, "Unsaved work", text, buttons, self._workspace)
        box.setDefaultButton(_Button.Save if can_save else _Button.Cancel)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def answer(choice: int) -> None:
            if choice == _Button.Save:
                self.save(then)
            elif choice == _Button.Discard:
                self._kept.setdefault(None, set()).update(unsaved)
                then()

        box.finished.connect(answer)
        box.open()
