"""Start Qt, or say what this machine needs for it, where Qt itself would abort."""

import gc
import os
import sys
from pathlib import Path

from gd_visualizer.common.errors import InputError
from gd_visualizer.settings import Settings

_WITHOUT_WINDOW = "To fit without a window: gd-visualizer fit FILE"
_LIBRARIES = (
    "On Debian or Ubuntu, “make run” in the project's folder installs what Qt needs; so does: "
    "sudo apt-get install libegl1 libgl1 libdbus-1-3 libfontconfig1 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)
_DISPLAY = "Run it on a desktop, or connect with “ssh -X”."


def launch(file: Path | None, settings: Settings, *, start: bool) -> int:
    gc.disable()  # start-up makes little garbage, and the window collects it from then on
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(f"Qt cannot load ({error}). {_LIBRARIES}. {_WITHOUT_WINDOW}") from error

    complaints: list[str] = []

    def explain_abort(kind: QtMsgType, context: object, text: str) -> None:
        complaints.append(text)
        if kind == QtMsgType.QtFatalMsg:
            print(f"gd-visualizer: {_advice(complaints)} {_WITHOUT_WINDOW}", file=sys.stderr)
            sys.stderr.flush()
            os._exit(2)  # Qt aborts as soon as this handler returns

    qInstallMessageHandler(explain_abort)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)

    from gd_visualizer.gui.application import run

    return run(application, file, settings, start=start)


def _advice(complaints: list[str]) -> str:
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform == "linux" and not display:
        return f"There is no display to open the window on. {_DISPLAY}"
    if any("could not connect to display" in text for text in complaints):
        return f"The display “{display}” does not answer. {_DISPLAY}"
    return f"Qt cannot open a window ({complaints[0].strip().rstrip('.')}). {_LIBRARIES}."
