import pytest

from gd_visualizer.gui.dialogs.data_view import reading
from gd_visualizer.gui.dialogs.data_view.columns import GAPS, REMARK, ROLE, TYPE
from tests.gui.driver import click_answer, coefficients, where


def test_the_data_view_shows_the_table_and_overrides_roles_and_types(user, tmp_path):
    rows = "".join(f"{n},{n % 3},{'' if n == 2 else n * n % 7},{n + n % 3}\n" for n in range(1, 13))
    (tmp_path / "t.csv").write_text("Survey\nid,zone,size,price\n" + rows)
    user.open(tmp_path / "t.csv")
    user.click(user.window.data.view)
    view = user.window.data_view
    assert [view.rows.text(1, column) for column in range(6)] == [
        "4",
        "training",
        "2",
        "2",
        "–",
        "4",
    ]
    assert view.columns.text(0, REMARK) == "Left out: an identifier."
    assert view.columns.text(2, GAPS) == "1"
    assert "Survey" in view.notes.toPlainText()
    assert len(where(view.column_view, user.colours.accent, 5)[0]) > 1000  # the histograms

    for row, column, choice in (
        (1, TYPE, "Categories"),
        (0, ROLE, "Feature"),
        (2, ROLE, "Left out"),
    ):
        user.click_cell(view.column_view, row, column)
        user.pick(view.menu, choice)
    view.close()
    assert coefficients(user) == pytest.approx({"id": 1, "zone=1": 1, "zone=2": 2})


def test_an_ambiguous_file_is_settled_from_its_message(user, tmp_path):
    (tmp_path / "t.csv").write_text("x;y\n1;1.250\n2;2.500\n3;3.750\n")
    user.open(tmp_path / "t.csv")
    assert "Decimal mark" in user.message
    click_answer(user, user.window.banner.choices, "Adjust…")
    user.choose(user.window.data_view.reading.decimal, "comma")
    user.window.data_view.close()
    assert coefficients(user) == pytest.approx({"x": 1250})


def test_a_separator_can_be_typed_by_its_translated_name(user, tmp_path, monkeypatch):
    monkeypatch.setitem(reading._MARKS, ";", "Semikolon")
    (tmp_path / "t.csv").write_text("x;y\n1;2\n2;4\n3;6\n")
    user.open(tmp_path / "t.csv")
    user.click(user.window.data.view)
    field = user.window.data_view.reading.separator
    assert field.placeholderText() == "auto: Semikolon"
    user.type(field, "semikolon")
    assert user.window.session.settings.reading.separator == ";"
    assert field.text() == "Semikolon"
    user.window.data_view.close()
