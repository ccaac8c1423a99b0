"""Choose a file to open or to write, without blocking the window's event loop."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget


def ask_to_open(
    parent: QWidget, title: str, folder: Path, filters: list[str], chosen: Callable[[Path], None]
) -> None:
    dialog = _dialog(parent, title, folder, [*filters, "All files (*)"], chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_to_save(
    parent: QWidget,
    title: str,
    suggestion: Path,
    labels: Mapping[str, str],
    chosen: Callable[[Path], None],
) -> None:
    """`labels` describes each file ending on offer. A name without one gets the chosen one."""
    endings = {f"{label} (*{ending})": ending for ending, label in labels.items()}
    dialog = _dialog(parent, title, suggestion.parent, [*endings], chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(labels)))
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(endings[name]))
    dialog.selectFile(suggestion.name)
    dialog.open()


def _dialog(
    parent: QWidget, title: str, folder: Path, filters: list[str], chosen: Callable[[Path], None]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog
