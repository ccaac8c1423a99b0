"""Choose what to take away, see it, and save or copy it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase, QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QPlainTextEdit

from gd_visualizer.common.errors import InputError
from gd_visualizer.common.messages import for_window
from gd_visualizer.common.wording import count
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.gui.dialogs.export import figures
from gd_visualizer.gui.dialogs.export.animation import record
from gd_visualizer.gui.dialogs.export.offers import OFFERS, Kind, Offer
from gd_visualizer.gui.dialogs.files import Folder, stem_of
from gd_visualizer.gui.plots.plot import Plot
from gd_visualizer.gui.state.events import Announcement, Command
from gd_visualizer.gui.state.file_jobs import FileJobs
from gd_visualizer.gui.state.saved_runs import SavedRuns
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.widgets.basics import Choice, button, column, described, label, row
from gd_visualizer.gui.workspace import Workspace
from gd_visualizer.model.exports import CLIPBOARD, FORMATS, cost_history
from gd_visualizer.model.files import write_whole

_PREVIEW_LETTERS = 20_000


class ExportDialog(QDialog):
    def __init__(
        self,
        session: Session,
        saved_runs: SavedRuns,
        file_jobs: FileJobs,
        workspace: Workspace,
        folder: Folder,
    ) -> None:
        super().__init__(workspace)
        self.setWindowTitle("Export")
        self._session, self._saved_runs, self._file_jobs = session, saved_runs, file_jobs
        self._workspace, self._folder = workspace, folder
        self.offers = described(QListWidget(), "What to export", "Choose a format to see it.")
        self.offers.setFixedWidth(250)
        for heading, offers in OFFERS.items():
            title = QListWidgetItem(heading, self.offers)
            title.setFlags(Qt.ItemFlag.NoItemFlags)
            for offer in offers:
                QListWidgetItem(f"   {offer.label}", self.offers).setData(
                    Qt.ItemDataRole.UserRole, offer
                )
        self.offers.setCurrentRow(1)
        tip = (
            "The direct least-squares solution, labelled as such, instead of what descent learned."
        )
        self.exact = described(QCheckBox("The exact solution instead"), "Exact solution", tip)
        titles = [workspace.cost.title, workspace.predicted.title, *workspace.views.plot_titles]
        self.plot = described(Choice(((t, t) for t in titles), 16), "Plot", "The plot to save.")
        self.text = described(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True),
            "Preview",
            "What will be saved or copied.",
        )
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.picture = label()
        self.picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.origin = label(style="muted", wrap=True)
        self.confirm = button("Save…", "Save or copy what is shown.", self._confirm, "primary")
        self.confirm.setDefault(True)
        preview = column(row(self.exact, self.plot, None), (self.text, 1), (self.picture, 1))
        close = button("Close", "Close without exporting.", self.reject)
        layout = column(
            (row(self.offers, (preview, 1), spacing=10), 1),
            row((self.origin, 1), close, self.confirm),
            spacing=10,
        )
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(900, 500)

        self._later = QTimer(self, singleShot=True, interval=100)
        for signal in (
            self.offers.currentRowChanged,
            self.exact.clicked,
            self.plot.activated,
            self._later.timeout,
        ):
            signal.connect(self._show_preview)
        file_jobs.finished.connect(self._release)
        self._recorder = session.add_worker()
        self._recorder.produced.connect(self._draw)
        self._recorder.failed.connect(lambda _: self._release())

    def reject(self) -> None:
        if self.isEnabled():  # else a file is on its way
            super().reject()

    def _release(self) -> None:
        self.setEnabled(not self._file_jobs.is_busy)

    def present(self) -> None:
        self._session.pause()
        self.open()
        self._show_preview()

    @property
    def _offer(self) -> Offer:
        offer: Offer = self.offers.currentItem().data(Qt.ItemDataRole.UserRole)
        return offer

    @property
    def _plots(self) -> list[Plot]:
        """Only a plot that is in sight is up to date, so its tab is opened."""
        workspace, title = self._workspace, self.plot.currentText()
        workspace.views.open_tab(title)
        plot = next(
            p
            for p in (workspace.cost, workspace.predicted, workspace.views.current)
            if p.title == title
        )
        if self._offer.ending != ".gif":
            return [plot]
        return [workspace.cost, workspace.predicted if plot is workspace.cost else plot]

    def _show_preview(self) -> None:
        self.confirm.setEnabled(False)
        self._session.when_at_rest(self._fill_preview)

    def _fill_preview(self) -> None:
        session, offer = self._session, self._offer
        if not (self.isVisible() and session.frame):
            return
        is_figure, is_model = offer.kind is Kind.FIGURE, offer.kind in (Kind.FILE, Kind.CLIPBOARD)
        plots = self._plots if is_figure else []
        self._frame, self._name = session.frame, self._saved_runs.name_of(session.frame)
        self._fit = replace(self._frame.fit, name=self._name)
        self._footer = figures.provenance(self._frame, self._name)
        for widget, is_shown in (
            (self.exact, is_model),
            (self.plot, is_figure),
            (self.picture, is_figure),
            (self.text, not is_figure),
        ):
            widget.setVisible(is_shown)
        self.confirm.setText("Copy" if offer.kind is Kind.CLIPBOARD else "Save…")
        self.confirm.setEnabled(True)
        self.origin.setText(f"From {self._footer}.")
        if is_figure:
            size = figures.PANEL if len(plots) > 1 else figures.FIGURE
            image = figures.image_of(plots, self._footer, size, 2)
            image.setDevicePixelRatio(image.width() / 600)
            self.picture.setPixmap(QPixmap.fromImage(image))
            if plots[-1].is_blank:
                self.origin.setText(f"There is nothing in “{plots[-1].title}” to save yet.")
                self.confirm.setEnabled(False)
        else:
            try:
                self.text.setPlainText(self._text_of(offer)[:_PREVIEW_LETTERS])
            except InputError as error:
                self.text.setPlainText(for_window(error.message))
                self.confirm.setEnabled(False)
        if not session.is_settled:  # the forecast, or a plot's own work, is under way
            self._later.start()

    def _text_of(self, offer: Offer) -> str:
        is_exact = self.exact.isChecked()
        if offer.kind is not Kind.HISTORY and not is_exact and self._session.result is None:
            cause = (
                "A diverged run has no model" if self._frame.iteration else "Nothing is learned yet"
            )
            raise InputError(f"{cause}. Run to convergence, or export the exact solution instead.")
        if offer.kind is Kind.HISTORY:
            return cost_history(self._fit).decode("utf-8-sig")
        if offer.kind is Kind.CLIPBOARD:
            return CLIPBOARD[offer.key].render(self._fit, is_exact)
        return FORMATS[offer.ending].preview(self._fit, is_exact)

    def _confirm(self) -> None:
        offer = self._offer
        if offer.kind is Kind.CLIPBOARD:
            QGuiApplication.clipboard().setText(self._text_of(offer))
            self._conclude("Copied", offer)
            return
        noun = {Kind.FILE: "model", Kind.HISTORY: "costs"}.get(
            offer.kind, self.plot.currentText().lower()
        )
        name = f"{stem_of(self._fit.dataset.table.name)} {noun}"
        self._folder.ask_to_save(
            "Export", name, offer.label.split(" (")[0], offer.ending, partial(self._save, offer)
        )

    def _save(self, offer: Offer, path: Path) -> None:
        fit, is_exact = self._fit, self.exact.isChecked()

        def write(render: Callable[[], bytes]) -> None:
            table, target = fit.dataset.table, fit.dataset.roles.target.name
            self._file_jobs.do(
                lambda: write_whole(path, render(), table, target),
                lambda _: self._conclude(f"Saved “{path.name}”", offer),
                self._refuse,
            )

        def animate(images: list[QImage]) -> None:
            write(partial(figures.gif, images))

        self.setEnabled(False)
        if offer.kind is Kind.FILE:
            write(partial(FORMATS[offer.ending].render, fit, is_exact))
        elif offer.kind is Kind.HISTORY:
            write(partial(cost_history, fit))
        elif offer.ending == ".gif":
            self.origin.setText("Drawing the frames…")
            self._recorder.submit(partial(record, self._plots, self._frame, self._name, animate))
        else:
            draw = figures.png if offer.ending == ".png" else figures.svg
            write(partial(bytes, draw(self._plots[0], self._footer)))

    def _draw(self, command: Command) -> None:
        try:
            command()
        except Exception:
            self._recorder.cancel()
            self._release()
            raise

    def _refuse(self, message: str) -> None:
        self.origin.setText(message)
        self._session.complain(message)

    def _conclude(self, deed: str, offer: Offer) -> None:
        run = f"{deed}, from a run of {count(self._fit.iteration, 'iteration')} that"
        if offer.kind in (Kind.FIGURE, Kind.HISTORY):
            message = Announcement(f"{deed}.", "success")
        elif self.exact.isChecked():
            message = Announcement(f"{deed}: the exact solution.", "success")
        elif self._fit.status is Status.CONVERGED:
            message = Announcement(f"{run} converged.", "success")
        else:
            message = Announcement(
                f"{run} is unfinished: these are not the best parameters.", "warning"
            )
        self._session.announced.emit(message)
        self.accept()
