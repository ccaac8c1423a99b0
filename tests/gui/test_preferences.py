import pytest

from gd_visualizer.gui.preferences import Preferences
from gd_visualizer.gui.window import Window


@pytest.mark.parametrize(
    "value",
    [
        "7",
        "@Point(1 2)",
        "@Invalid()",
        "@ByteArray(abc)",
        "a, @Point(1 2), @Invalid()",
        r"/a\0b",
        r"@Variant(\0\0\0\x2\0\0\0\x5)",
        r"@Variant(\0\0\0\x7f\0\0\0\x18PySide::PyObjectWrapper\0\0\0\0\x2zz)",
    ],
)
def test_a_preference_of_the_wrong_type_is_ignored(open_window, sales, tmp_path, value):
    keys = "recent", "theme", "geometry", r"splitters\main-columns"
    lines = ["[General]", *(f"{key}={value}" for key in keys)]
    (tmp_path / "preferences.ini").write_text("\n".join(lines))
    user = open_window()
    user.open(sales)
    user.window.commands.recent.aboutToShow.emit()
    assert [action.text() for action in user.window.commands.recent.actions()] == ["sales.csv"]
    assert user.window.theme.scheme == "system"


def test_a_theme_that_was_stored_by_its_label_is_kept(open_window, tmp_path):
    (tmp_path / "preferences.ini").write_text("[General]\ntheme=Dark\n")
    assert open_window().window.theme.scheme == "dark"


def test_recent_files_theme_and_layout_are_remembered(user, sales, tmp_path, qtbot):
    user.open(sales)
    user.window.commands.schemes["dark"].trigger()
    splitter = user.window.workspace.parent()
    splitter.setSizes([420, 500, 330])
    state = splitter.saveState()
    user.close()
    again = Window(Preferences(tmp_path / "preferences.ini"))
    qtbot.addWidget(again)
    again.commands.recent.aboutToShow.emit()
    assert [action.text() for action in again.commands.recent.actions()] == ["sales.csv"]
    assert (again.theme.scheme, again.workspace.parent().saveState()) == ("dark", state)
