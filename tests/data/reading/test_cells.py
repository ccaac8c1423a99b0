"""Spellings of numbers, and the line between numbers and text."""

import pytest


def column_of(*texts):
    return "v\ty\n" + "".join(f"{text}\t{row % 2}\n" for row, text in enumerate(texts))


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["0,435", "1,250"], [0.435, 1.25]),
        (["1.234,5", "1.250"], [1234.5, 1250]),
        (["$1,234", "($5.50)", "-$2"], [1234, -5.5, -2]),
        (["1\u00a0234,5 €", "7 €"], [1234.5, 7]),
        (["1'234.5", "1,23,456"], [1234.5, 123456]),
        (["−3", "4-", "１２", "1.5D+02"], [-3, -4, 12, 150]),
        (["1.1%", "50 %", "0"], [0.011, 0.5, 0]),
        (
            ["29.48 p", "17.9*", "5 †", "2.5[1]", "7 (e)", ": c", "3"],
            [29.48, 17.9, 5, 2.5, 7, None, 3],
        ),
        (["1 year", "2 years"], [1, 2]),
        (["12 kg", "7kg"], [12, 7]),
        (["1", "NA", "?", "-", "#DIV/0!", "nan", ""], [1, *[None] * 6]),
        (["1", "N.A.", "<NA>", "\\N", "nil", "missing", "k.A.", "…", "Err:502"], [1, *[None] * 8]),
        (["TRUE", "false", "NA"], [1, 0, None]),
        (["1", "2", "oops"], [1, 2, None]),
        (["Golf", "Polo", "500"], ["Golf", "Polo", "500"]),
        (["north", "NORTH", "north", "No rth.", "ｎｏｒｔｈ"], ["north"] * 5),
        (["Yes", "yes", "yes", "no", "no", "NO"], ["yes"] * 3 + ["no"] * 3),
        (["AA", "Aa", "aa", "A", "a"], ["AA", "Aa", "aa", "A", "a"]),
        (["1Fam", "1Fam", "Duplex"], ["1Fam", "1Fam", "Duplex"]),
        (["red", " None ", "NA", "", "007", "blue"], ["red", "None", "NA", None, "007", "blue"]),
        (["é", "e\u0301"], ["é", "é"]),
        (["", ""], [None, None]),
    ],
)
def test_spellings(read, cells, texts, values):
    assert cells(read(column_of(*texts)))["v"] == values


def test_a_stray_word_is_named(read):
    (note,) = read(column_of("1", "oops", "3")).column("v").notes
    assert all(part in str(note) for part in ("“v”", "line 3", "oops"))


@pytest.mark.parametrize(
    "text", ["2020-01-31", "31.01.2020", "1/31/20 9:05 PM", "3 Jan 2020", "18.00.00"]
)
def test_dates_stay_text(read, text):
    assert read(column_of(text, text)).column("v").is_date


def test_cells_past_the_first_rows_count(read, cells):
    assert cells(read(column_of(*["1"] * 600, "2,5")))["v"][-1] == 2.5
    late = cells(read(column_of(*["1.250"] * 600, *["2,5"] * 200)))["v"]
    assert (late[0], late[-1]) == (1250, 2.5)
    codes = cells(read(column_of(*["01"] * 600, *(f"c{row}" for row in range(900)))))["v"]
    assert (codes[0], codes[-1]) == ("01", "c899")


def test_settings_override_guesses(read, cells):
    assert cells(read(column_of("1,234", "2,500"), decimal="."))["v"] == [1234, 2500]
    assert cells(read(column_of("1,234", "2,500"), decimal=","))["v"] == [1.234, 2.5]
    assert cells(read(column_of("01", "2.50"), categories=("v",)))["v"] == ["01", "2.50"]
    assert cells(read(column_of("1", "a", "b"), numbers=("1",)))["v"] == [1, None, None]
    marked = read(column_of("1", "-200.0", "inf", "lost"), gaps=("-200", "inf", "lost"))
    assert cells(marked)["v"] == [1, None, None, None]


def test_many_levels(read, cells):
    labels = [f"id{row}" for row in range(10_001)]
    assert cells(read(column_of(*labels)))["v"] == labels


def test_merged_levels_are_pointed_out(read):
    (note,) = read(column_of("north", "south", "North.")).column("v").notes
    assert "“North.” → “north”" in str(note)
