"""What is remembered from one launch to the next: recent files, the layout and the theme."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QMainWindow, QSplitter

_MOST_RECENT = 8


class Preferences:
    def __init__(self, file: Path) -> None:
        self._store = QSettings(str(file), QSettings.Format.IniFormat)

    @property
    def scheme(self) -> str:
        return str(self._store.value("theme", ""))

    @property
    def recent(self) -> list[Path]:
        stored = self._store.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self._store.setValue("recent", [str(each) for each in paths][:_MOST_RECENT])

    def remember(self, window: QMainWindow, scheme: str) -> None:
        self._store.setValue("theme", scheme)
        self._store.setValue("geometry", window.saveGeometry())
        for splitter in _named_splitters(window):
            self._store.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())
        self._store.sync()

    def restore(self, window: QMainWindow) -> None:
        if isinstance(geometry := self._store.value("geometry"), QByteArray):
            window.restoreGeometry(geometry)
        for splitter in _named_splitters(window):
            if isinstance(
                state := self._store.value(f"splitters/{splitter.objectName()}"), QByteArray
            ):
                splitter.restoreState(state)


def _named_splitters(window: QMainWindow) -> list[QSplitter]:
    return [each for each in window.findChildren(QSplitter) if each.objectName().startswith("main")]
