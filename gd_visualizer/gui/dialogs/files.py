"""Choose a file to open or to write, without blocking the window's event loop."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

Chosen = Callable[[Path], None]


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
        dialog = self._dialog(title, [f"{label} (*{ending})"], chosen)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(ending)
        dialog.selectFile(name + ending)
        dialog.open()

    def _dialog(self, title: str, filters: list[str], chosen: Chosen) -> QFileDialog:
        def accept(name: str) -> None:
            self.path = Path(name).parent
            chosen(Path(name))

        parent = QApplication.activeModalWidget() or self._window
        dialog = QFileDialog(parent, title, str(self.path))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setNameFilters(filters)
        dialog.fileSelected.connect(accept)
        return dialog
