"""Choose a file to open or to write, without blocking the window's event loop."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

Chosen = Callable[[Path], None]


def stem_of(table_name: str) -> str:
    return Path(table_name.removesuffix(".gz")).stem


class Folder:
    """The folder last used, where the next dialog opens."""

    def __init__(self, window: QWidget) -> None:
        self._window = window
        self.path = Path.cwd()

    def ask_to_open(self, title: str, label: str, endings: Iterable[str], chosen: Chosen) -> None:
        patterns = " ".join(f"*{ending}" for ending in endings)
        dialog = self._dialog(title, [f"{label} ({patterns})", "All files (*)"], chosen)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def ask_to_save(self, title: str, name: str, label: str, ending: str, chosen: Chosen) -> None:
        def complete(path: Path) -> None:
            """Qt adds no ending to a name with a dot in it, such as “α 0.1”."""
            whole = path.with_name(path.name + ending)
            if path.suffix.lower() == ending:
                chosen(path)
            elif whole.exists():  # ask again, so that replacing it is confirmed
                self.ask_to_save(title, path.name, label, ending, chosen)
            else:
                chosen(whole)

        dialog = self._dialog(title, [f"{label} (*{ending})"], complete)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(ending)
        dialog.selectFile(name + ending)
        dialog.open()

    def _dialog(self, title: str, filters: list[str], chosen: Chosen) -> QFileDialog:
        def accept(name: str) -> None:
            self.path = Path(name).parent
            chosen(Path(name))

        modal = QApplication.activeModalWidget()
        while isinstance(modal, QFileDialog | QMessageBox):  # which is on its way out
            modal = modal.parentWidget()
        parent = modal.window() if modal else self._window
        dialog = QFileDialog(parent, title, str(self.path))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setNameFilters(filters)
        dialog.fileSelected.connect(accept)
        return dialog
