"""Every command, with its menu and shortcut. Buttons mirror these."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import TypeVar

from PySide6.QtCore import QByteArray, QObject
from PySide6.QtGui import QAction, QActionGroup, QIcon, QKeySequence, QPixmap
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from gd_visualizer.common.messages import for_window, gettext
from gd_visualizer.data.examples import EXAMPLES
from gd_visualizer.gui.state.clock import SPEEDS
from gd_visualizer.gui.state.edit_history import EditHistory
from gd_visualizer.gui.state.phases import Phase
from gd_visualizer.gui.state.request import Request
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.theme import SCHEMES, Theme
from gd_visualizer.gui.widgets.basics import tooltip
from gd_visualizer.gui.widgets.field import Field

Key = TypeVar("Key")

RUN_TEXTS = {
    Phase.READY: (gettext("Run"), gettext("Start gradient descent.")),
    Phase.RUNNING: (gettext("Pause"), gettext("Hold the run where it is.")),
    Phase.PAUSED: (gettext("Resume"), gettext("Go on with the run.")),
    Phase.ENDED: (gettext("Continue"), gettext("Go on from here for more iterations.")),
}


_ICON_PATHS = {
    "play": "M4 2.5v11l9.5-5.5z",
    "pause": "M3.5 3h3v10h-3zM9.5 3h3v10h-3z",
    "step": "M3 3v10l7.5-5zM11 3h2v10h-2z",
    "back": "M13 3v10l-7.5-5zM3 3h2v10h-2z",
    "stop": "M3.5 3.5h9v9h-9z",
    "reset": "M8 2.5a5.5 5.5 0 1 1-5.4 6.5h1.85A3.7 3.7 0 1 0 8 4.3v2.2L4 3.4 8 .3z",
}


def _draw_icon(name: str, colour: str, disabled_colour: str) -> QIcon:
    made = QIcon()
    for mode, fill in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled_colour)):
        svg = (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" width="48" height="48">'
            f'<path d="{_ICON_PATHS[name]}" fill="{fill}"/></svg>'
        )
        pixmap = QPixmap()
        pixmap.loadFromData(QByteArray(svg.encode()))
        made.addPixmap(pixmap, mode)
    return made


class Actions(QObject):
    """The window connects those that open a dialog."""

    def __init__(
        self, window: QMainWindow, session: Session, edit_history: EditHistory, theme: Theme
    ) -> None:
        super().__init__(window)
        self._session, self._edit_history, self._theme = session, edit_history, theme
        self._icon = cache(_draw_icon)
        file, edit, run, view, help_ = map(
            window.menuBar().addMenu,
            (
                gettext("&File"),
                gettext("&Edit"),
                gettext("&Run"),
                gettext("&View"),
                gettext("&Help"),
            ),
        )

        self.open = _add(
            file,
            gettext("&Open…"),
            "Ctrl+O",
            gettext("Open a table, a project or a model, or drop one on the window."),
        )
        self.recent = file.addMenu(gettext("Open &recent"))
        self.paste = _add(
            file, gettext("&Paste cells"), "Ctrl+V", gettext("Use cells copied from a spreadsheet.")
        )
        self.generate = _add(
            file, gettext("&Generate…"), "Ctrl+G", gettext("Make data from weights that you know.")
        )
        self.examples = file.addMenu(gettext("E&xamples"))
        self.examples.setToolTipsVisible(True)
        for position, example in enumerate(EXAMPLES, 1):
            lesson = for_window(example.lesson)
            show = partial(session.open, Request(example.source, example.settings, lesson))
            _add(self.examples, example.source.name, f"Ctrl+{position}", lesson, show)
        file.addSeparator()
        self.save = _add(
            file,
            gettext("&Save project"),
            "Ctrl+S",
            gettext("Keep the data, settings, runs and view."),
        )
        self.save_as = _add(
            file,
            gettext("Save project &as…"),
            "Ctrl+Shift+S",
            gettext("Keep them in another file."),
        )
        self.export = _add(
            file, gettext("&Export…"), "Ctrl+E", gettext("Save the model, an equation or a figure.")
        )
        self.predict = _add(
            file, gettext("Pre&dict…"), "Ctrl+P", gettext("Predict from typed values or a table.")
        )
        file.addSeparator()
        _add(file, gettext("&Quit"), "Ctrl+Q", gettext("Close the window."), window.close)

        tip = gettext("Undo the last change to a point or the start, or a click on the α map.")
        self.undo = _add(edit, gettext("&Undo"), "Ctrl+Z", tip, edit_history.undo)
        self.redo = _add(
            edit,
            gettext("&Redo"),
            "Ctrl+Shift+Z",
            gettext("Make that change again."),
            edit_history.redo,
        )

        self.run = _add(run, gettext("Run"), "Ctrl+R", "", self._run_or_pause)
        self.run.setShortcuts([QKeySequence("Ctrl+R"), QKeySequence("F5")])
        self.step = _add(run, gettext("S&tep"), "Ctrl+]", gettext("Take one step."), self._step)
        self.back = _add(
            run, gettext("Step &back"), "Ctrl+[", gettext("Go back one step."), session.step_back
        )
        self.stop = _add(
            run, gettext("&Stop"), "Ctrl+.", gettext("End the run here."), session.stop
        )
        self.reset = _add(run, gettext("R&eset"), "Ctrl+0", "", self._reset)
        run.addSeparator()
        self._speeds = _one_of(run.addMenu(gettext("S&peed")), SPEEDS, session.set_speed)

        self.view_data = _add(
            view, gettext("&Data…"), "Ctrl+D", gettext("See and correct how the table was read.")
        )
        self.schemes = _one_of(view.addMenu(gettext("&Theme")), SCHEMES, theme.choose)
        self.schemes[theme.scheme].setChecked(True)
        self.about = _add(
            help_, gettext("&About GD Visualizer"), "F1", gettext("How it works, in brief.")
        )

        session.state_changed.connect(self._show_state)
        theme.changed.connect(self._show_state)
        self._show_state()

    def _run_or_pause(self) -> None:
        if self._session.phase is Phase.RUNNING:
            self._session.pause()
        elif self.commit_typing():
            self._session.play()

    def _step(self) -> None:
        if self.commit_typing():
            self._session.step()

    @property
    def _would_zero_start(self) -> bool:
        """Reset keeps a chosen start for another run, and gives it up only from there."""
        return self._session.phase is Phase.READY and self._edit_history.is_start_moved

    def _reset(self) -> None:
        if self._would_zero_start:
            self._edit_history.move_start(None)
        else:
            self._session.reset()

    def commit_typing(self) -> bool:
        """A shortcut leaves the focus in a field, whose text has not been taken yet."""
        field = QApplication.focusWidget()
        return not isinstance(field, Field) or field.commit()

    def _show_state(self) -> None:
        session, colours, phase = self._session, self._theme.colours, self._session.phase
        text, tip = RUN_TEXTS[phase if session.can_advance else Phase.READY]
        self.run.setText(text)
        self.run.setStatusTip(tip)
        self.run.setIcon(
            self._icon(
                "pause" if phase is Phase.RUNNING else "play", colours.on_accent, colours.faint
            )
        )
        has_begun = phase is not Phase.READY and not session.is_busy
        self.run.setEnabled(session.request is not None)
        tip = gettext("Go back to iteration 0.")
        if self._would_zero_start:
            tip = gettext("Put the starting point back at θ = 0.")
        elif self._edit_history.is_start_moved:
            tip = gettext("Go back to your starting point. Reset again to start from θ = 0.")
        self.reset.setStatusTip(tip)
        self.reset.setToolTip(tooltip(tip))
        self.undo.setEnabled(self._edit_history.can_undo)
        self.redo.setEnabled(self._edit_history.can_redo)
        for name, action, is_enabled in (
            ("step", self.step, session.can_advance),
            ("back", self.back, has_begun),
            ("stop", self.stop, has_begun and phase is not Phase.ENDED),
            ("reset", self.reset, has_begun or self._would_zero_start),
        ):
            action.setEnabled(is_enabled)
            action.setIcon(self._icon(name, colours.text, colours.faint))
        for speed, action in self._speeds.items():
            action.setChecked(speed == session.speed)

        for action in (self.save, self.save_as, self.export):
            action.setEnabled(session.frame is not None and not session.is_busy)
        self.view_data.setEnabled(session.frame is not None)


def _add(
    menu: QMenu, text: str, keys: str, tip: str, command: Callable[[], object] | None = None
) -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.setStatusTip(tip)
    action.setToolTip(tooltip(tip))
    action.setIconVisibleInMenu(False)
    if command:
        action.triggered.connect(lambda: command())
    return action


def _one_of(
    menu: QMenu, labels: Mapping[Key, str], choose: Callable[[Key], None]
) -> dict[Key, QAction]:
    group = QActionGroup(menu)
    actions = {key: _add(menu, text, "", "", partial(choose, key)) for key, text in labels.items()}
    for action in actions.values():
        action.setCheckable(True)
        group.addAction(action)
    return actions
