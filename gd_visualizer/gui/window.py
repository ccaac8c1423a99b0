"""The main window: lays out the panels, and opens the dialogs."""

from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QMainWindow, QScrollArea, QSplitter, QWidget

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.wording import count
from gd_visualizer.data.reading import EXTENSIONS
from gd_visualizer.data.sources import FileSource, PastedSource
from gd_visualizer.engine.run import Status
from gd_visualizer.gui.actions import Actions
from gd_visualizer.gui.dialogs.about import show_about
from gd_visualizer.gui.dialogs.data_view.dialog import DataView
from gd_visualizer.gui.dialogs.files import ask_to_open, ask_to_save
from gd_visualizer.gui.dialogs.generate import GenerateDialog
from gd_visualizer.gui.panels.banner import Banner
from gd_visualizer.gui.panels.data import DataPanel
from gd_visualizer.gui.panels.descent import DescentPanel
from gd_visualizer.gui.panels.model import ModelPanel
from gd_visualizer.gui.panels.status import StatusBar
from gd_visualizer.gui.panels.transport import Transport
from gd_visualizer.gui.panels.views import Views
from gd_visualizer.gui.plots.cost import CostPlot
from gd_visualizer.gui.plots.predicted import PredictedPlot
from gd_visualizer.gui.state.messages import Message
from gd_visualizer.gui.state.request import Request
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.state.shelf import Shelf
from gd_visualizer.gui.state.sketch import Sketch
from gd_visualizer.gui.state.staging import Failure
from gd_visualizer.gui.theme import RESOURCES, Theme
from gd_visualizer.gui.widgets.basics import card, column, holding
from gd_visualizer.gui.widgets.notes import names_a_setting
from gd_visualizer.model.exports import FORMATS, export
from gd_visualizer.model.fit import Fit
from gd_visualizer.settings import Settings

_GAP = 8


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("GD Visualizer")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.setAcceptDrops(True)
        self.session = session = Session(self)
        self.shelf, sketch = Shelf(session), Sketch(session)
        self.theme = theme = Theme(self)
        self._restyle()
        self.commands = commands = Actions(self, session, sketch, theme)
        self._folder = Path.cwd()

        self.banner = Banner(session)
        self.data = DataPanel(session, commands)
        self.descent = DescentPanel(session, theme)
        self.cost = CostPlot(session, theme, self.shelf)
        self.predicted = PredictedPlot(session, theme)
        self.views = Views(session, theme, sketch)
        self.transport = Transport(session, theme, commands)
        self.model = ModelPanel(session, self.shelf, commands)
        self.status = StatusBar(session, theme)
        self.setCentralWidget(self._lay_out())
        self.resize(self.screen().availableSize().boundedTo(QSize(1360, 820)))

        commands.open.triggered.connect(self._choose_table)
        commands.paste.triggered.connect(self._paste)
        commands.generate.triggered.connect(lambda: self.generator.open())
        commands.view_data.triggered.connect(lambda: self.data_view.present())
        commands.export.triggered.connect(self._choose_export)
        commands.about.triggered.connect(lambda: show_about(self))
        theme.changed.connect(self._restyle)
        session.scene_changed.connect(self._on_scene)
        session.failed.connect(self._on_failure)
        session.scene_changed.connect(self._focus_run, Qt.ConnectionType.SingleShotConnection)

    def _lay_out(self) -> QWidget:
        settings = QScrollArea(widgetResizable=True)
        settings.setWidget(holding(column((self.data, 1), self.descent, spacing=_GAP), "page"))
        settings.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        settings.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        settings.setMinimumWidth(self.data.minimumSizeHint().width() + 12)
        live = _splitter(
            Qt.Orientation.Horizontal, card(column(self.cost)), card(column(self.predicted))
        )
        plots = _splitter(Qt.Orientation.Vertical, live, card(column(self.views)))
        live.setSizes([1100, 1000])
        plots.setSizes([1000, 1150])
        middle = holding(column((plots, 1), self.transport, spacing=_GAP))
        body = _splitter(Qt.Orientation.Horizontal, settings, middle, self.model)
        body.setStretchFactor(1, 1)
        body.setSizes([270, 600, 345])
        layout = column(self.banner, (body, 1), self.status, spacing=_GAP)
        layout.setContentsMargins(_GAP, 2, _GAP, _GAP)
        return holding(layout, "page")

    def _restyle(self) -> None:
        self.setStyleSheet(self.theme.style_sheet)

    def open_file(
        self, path: Path, settings: Settings | None = None, *, start: bool = False
    ) -> None:
        self._folder = path.absolute().parent
        self.session.open(Request(FileSource(path), settings or Settings()), start=start)

    def _choose_table(self) -> None:
        tables = f"Tables ({' '.join('*' + ending for ending in EXTENSIONS)})"
        ask_to_open(self, "Open a table", self._folder, [tables], self.open_file)

    def _paste(self) -> None:
        clipboard = QGuiApplication.clipboard()
        if path := _file_in(clipboard.mimeData()):
            self.open_file(path)
        elif clipboard.text().strip():
            self.session.open(Request(PastedSource(clipboard.text()), Settings()))
        else:
            self.session.complain("There are no cells to paste. Copy some in a spreadsheet first.")

    @cached_property
    def generator(self) -> GenerateDialog:
        return GenerateDialog(self, self.session)

    @cached_property
    def data_view(self) -> DataView:
        return DataView(self, self.session, self.theme)

    def _choose_export(self) -> None:
        self.session.pause()
        if (fit := self.session.result) and self.session.frame:
            with self.session.frame.stage.lock:
                fit.model  # noqa: B018 - judged now, before a worker takes the run further
            labels = {ending: each.label for ending, each in FORMATS.items()}
            suggestion = self._folder / f"{fit.dataset.table.name.split('.')[0]} model"
            ask_to_save(self, "Export the model", suggestion, labels, partial(self._export, fit))

    def _export(self, fit: Fit, path: Path) -> None:
        try:
            export(fit, path)
        except InputError as error:
            self.session.complain(str(error))
            return
        self._folder = path.parent
        text = f"Saved “{path.name}”, from a run of {count(fit.iteration, 'iteration')}"
        if fit.status is Status.CONVERGED:
            message = Message(f"{text} that converged.", "success")
        else:
            message = Message(f"{text} that is unfinished, as the file says too.", "warning")
        self.session.announced.emit(message)

    def _focus_run(self) -> None:
        self.transport.run.setFocus()

    def _on_scene(self) -> None:
        assert self.session.frame
        dataset = self.session.frame.fit.dataset
        self.setWindowTitle(f"{dataset.table.name} – GD Visualizer")
        if dataset.suspect_marks:
            suspect = dataset.suspect_marks[0]
            gaps = (*self.session.settings.reading.gaps, suspect.mark)
            mend = partial(self.session.change, "reading", gaps=gaps)
            action = f"Treat {suspect.mark} as a gap", mend
            self.session.announced.emit(Message(suspect.warning, "warning", action))
        elif dataset.warnings:
            self.session.announced.emit(Message(dataset.warnings[0], "warning"))

    def _on_failure(self, failure: Failure) -> None:
        # Where the message names a setting, the data view is the place to set it.
        action = "Adjust…", lambda: self.data_view.present(failure)
        can_adjust = failure.table is not None or names_a_setting(failure.message)
        name = failure.request.source.name
        text = failure.message if name in failure.message else f"{name}: {failure.message}"
        self.session.announced.emit(Message(text, action=action if can_adjust else None))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _file_in(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _file_in(event.mimeData()):
            event.acceptProposedAction()
            self.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.shut_down()


def _file_in(mime: QMimeData | None) -> Path | None:
    urls = mime.urls() if mime else []
    return next((Path(url.toLocalFile()) for url in urls if url.isLocalFile()), None)


def _splitter(orientation: Qt.Orientation, *widgets: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=_GAP)
    for widget in widgets:
        splitter.addWidget(widget)
    return splitter
