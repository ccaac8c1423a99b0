"""A value is read where something other than its size decides it. Otherwise the reader asks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_visualizer import DesignSettings, InputError, Settings, fit_table
from gd_visualizer.data.reading import read_table


def table_of(texts, separator="\t", other=""):
    rows = (f'{n % 2}{other}{separator}"{text}"\n' for n, text in enumerate(texts))
    return f"x{separator}v\n" + "".join(rows)


@pytest.mark.parametrize("separator", "\t;,")
@pytest.mark.parametrize(
    ("texts", "values"),
    [
        ("360k|1.20M|900K", [360_000, 1_200_000, 900_000]),
        ("$0.36M|$176K|$95,000|$1.5B", [360_000, 176_000, 95_000, 1.5e9]),
        ("£1.2m|£360k", [1_200_000, 360_000]),
        ("360 k€|1,2 M€", [360_000, 1_200_000]),
        ("9000万|1.2亿", [9e7, 1.2e8]),
        ("5k|7k|NA|0", [5000, 7000, None, 0]),
        ("300 K|290 K", [300, 290]),
        ("512B|900B", [512, 900]),
        ("12万|8万", [12, 8]),
        ("2,5|3,75|12,5|1.250", [2.5, 3.75, 12.5, 1250]),
        ("1.125|2.25|1,250", [1.125, 2.25, 1250]),
        ("2.5|3,5|4.5", [2.5, 3.5, 4.5]),
        ("$1,234|$900", [1234, 900]),
    ],
)
def test_a_cell_or_its_column_decides(read, cells, texts, values, separator):
    assert cells(read(table_of(texts.split("|"), separator)))["v"] == values


@pytest.mark.parametrize(
    ("texts", "separator", "other", "values"),
    [
        ("1.125|2.375|250|500", ",", "", [1.125, 2.375, 250, 500]),
        ("$3.450|$3.720", ",", "", [3.45, 3.72]),
        ("$3.450|$3.720", ",", ".5", [3.45, 3.72]),
        ("1,579|850", ",", "", [1579, 850]),
        ("620|1,050", ";", "", [620, 1.05]),
        ("620|1.050", ";", ",5", [620, 1050]),
        ("620|1.050", "\t", ".5", [620, 1.05]),
    ],
)
def test_the_dialect_decides(read, cells, texts, separator, other, values):
    assert cells(read(table_of(texts.split("|"), separator, other)))["v"] == values


@given(
    wholes=st.lists(st.integers(1, 999_999), min_size=1, max_size=12),
    separator=st.sampled_from("\t;,|"),
    thousands=st.sampled_from(".,"),
)
def test_the_setting_always_wins(read, cells, wholes, separator, thousands):
    text = table_of((f"{n:,}".replace(",", thousands) for n in wholes), separator)
    decimal = {".": ",", ",": "."}[thousands]
    assert cells(read(text, decimal=decimal, keep_totals=True))["v"] == wholes
    as_decimals = [n / 1000 if n > 999 else n for n in wholes]
    assert cells(read(text, decimal=thousands, keep_totals=True))["v"] == as_decimals


def readings(read, cells, text):
    """The question about a table, and its column “v” under each answer that reads it."""
    with pytest.raises(InputError) as asked:
        read(text)
    answered = [Settings().answered(answer) for answer in asked.value.answers]
    tables = [read(text, **vars(s.reading)) for s in answered if not s.design.ignore]
    return str(asked.value), [list(cells(table).values())[-1] for table in tables]


@pytest.mark.parametrize(
    ("texts", "separator", "cell", "first", "second"),
    [
        ("620|850|1.050", "\t", "“1.050” on line 4", [620, 850, 1.05], [620, 850, 1050]),
        ("120.000 €|95.500 €", ";", "“120.000 €” on line 2", [120, 95.5], [120_000, 95_500]),
        ("1,125|2,125|5.125", ",", "“5.125” on line 4", [1125, 2125, 5.125], [1.125, 2.125, 5125]),
        ("1.125|2.125|5,125", ",", "“5,125” on line 4", [1.125, 2.125, 5125], [1125, 2125, 5.125]),
        ("360k|240", ",", "“240” on line 3", [360_000, 240], ["360k", "240"]),
        ("512B|1.5K", ",", "“512B” on line 2", [512e9, 1500], ["512B", "1.5K"]),
        ("12%|15", ",", "“15” on line 3", [0.12, 15], ["12%", "15"]),
        ("5 kg|9 lb", ",", "“9 lb” on line 3", [5, 9], ["5 kg", "9 lb"]),
        ("01|2|3+", ",", "“3+” on line 4", [1, 2, None], ["01", "2", "3+"]),
        ("1|2|17.9¹", ",", "“17.9¹” on line 4", [1, 2, None], ["1", "2", "17.9¹"]),
        ("1|2|3|no|no", ",", "“no” on line 5", [1, 2, 3, None, None], ["1", "2", "3", "no", "no"]),
    ],
)
def test_two_readings_of_a_column_are_a_question(
    read, cells, texts, separator, cell, first, second
):
    question, found = readings(read, cells, table_of(texts.split("|"), separator))
    assert cell in question
    assert "--decimal" in question or "--number" in question
    assert found == [first, second]


def test_commas_in_a_table_of_points_may_be_codes(read, cells):
    question, found = readings(read, cells, table_of(["1", "1,2", "2,3"], ",", ".5"))
    assert "“1,2” on line 3" in question
    assert found == [[1, 1.2, 2.3], ["1", "1,2", "2,3"]]


@pytest.mark.parametrize(
    ("text", "flag", "first", "second"),
    [
        ("x,y\n" + "1,2\n2,5\n" * 3 + "9,21\n", "--keep-totals", [2, 5] * 3, [2, 5] * 3 + [21]),
        ("k,y\na,2\nb,5\nc,5\nTotal,9\n", "--keep-totals", [2, 5, 5], [2, 5, 5, 9]),
        ("0,1\n.5,.1\n.3,.9\n", "--header-row", [0.1, 0.9], [1, 0.1, 0.9]),
        ("id,400,402,404\na,1,5,2\nb,3,4,7\n", "--header-row", [2, 7], [404, 2, 7]),
    ],
)
def test_two_readings_of_a_row_are_a_question(read, cells, text, flag, first, second):
    question, found = readings(read, cells, text)
    assert flag in question
    assert found == [first, second]


def test_only_a_column_that_is_used_is_asked_about(tmp_path):
    (tmp_path / "t.csv").write_text("x,y,size\n1,3,5 kg\n2,5,9 lb\n4,9,1 kg\n")
    table = read_table(tmp_path / "t.csv")
    for design in (DesignSettings(ignore="size"), DesignSettings("y", "x")):
        assert fit_table(table, Settings(design=design)).model.coefficients == pytest.approx(
            {"x": 2}
        )
    for design in (DesignSettings(), DesignSettings(features="x"), DesignSettings("size")):
        with pytest.raises(InputError, match="“size” may mix units"):
            fit_table(table, Settings(design=design))
