"""The real process: how it starts where it cannot, and how it ends."""

import os
import subprocess
import sys

import pytest

# Closes the window once the run is under way, as a user might.
CLOSE_MID_RUN = """
import sys
from gd_visualizer.cli import main
from gd_visualizer.gui.window import Window

def show(window):
    session = window.session
    session.frame_changed.connect(lambda: session.frame.iteration > 1 and window.close())
    window.setVisible(True)

Window.show = show
sys.exit(main(sys.argv[1:]))
"""


def launch(script, *arguments, tmp_path, **changes):
    environment = {
        **os.environ,
        "XDG_DATA_HOME": str(tmp_path),
        "XDG_CONFIG_HOME": str(tmp_path),
        **changes,
    }
    return subprocess.run(
        [sys.executable, "-c", script, *arguments],
        env={name: value for name, value in environment.items() if value is not None},
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )


def test_closing_mid_run_exits_cleanly(sales, tmp_path):
    done = launch(CLOSE_MID_RUN, str(sales), "--alpha=0.001", "--start", tmp_path=tmp_path)
    assert done.returncode == 0
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_with_no_display_it_says_what_to_do(tmp_path):
    unset = dict.fromkeys(["DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_SESSION_TYPE"])
    done = launch(CLOSE_MID_RUN, tmp_path=tmp_path, **unset)
    assert done.returncode == 2
    assert "no display" in done.stderr
    assert "gd-visualizer fit" in done.stderr


def test_with_a_missing_library_it_says_what_to_install(tmp_path):
    script = (
        "import sys; sys.modules['PySide6.QtWidgets'] = None;"
        "from gd_visualizer.cli import main; sys.exit(main([]))"
    )
    done = launch(script, tmp_path=tmp_path)
    assert done.returncode == 2
    assert "apt-get install" in done.stderr
