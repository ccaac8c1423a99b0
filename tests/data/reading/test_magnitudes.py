"""Cells that could be read a thousand times too large or too small."""

import pytest

from gd_visualizer.common.errors import InputError


def table_of(texts, separator="\t"):
    return f"x{separator}v\n" + "".join(f"{n % 2}{separator}{t}\n" for n, t in enumerate(texts))


@pytest.mark.parametrize("separator", "\t;")
@pytest.mark.parametrize(
    ("texts", "values"),
    [
        ("620|850|1.050|1.300", [620, 850, 1050, 1300]),
        ("620|850|1,050|1,300", [620, 850, 1050, 1300]),
        ("1.209 €|990 €|1.298 €", [1209, 990, 1298]),
        ("120.000 €|95.500 €", [120_000, 95_500]),
        ("480|1.04k|1.1k", [480, 1040, 1100]),
        ("360k|1.20M|900K", [360_000, 1_200_000, 900_000]),
        ("$0.36M|$176K|$95,000", [360_000, 176_000, 95_000]),
        ("£1.2m|£360k", [1_200_000, 360_000]),
        ("360 k€|1,2 M€", [360_000, 1_200_000]),
        ("9000万|1.2亿", [9e7, 1.2e8]),
        ("5k|7k|NA", [5000, 7000, None]),
        ("300 K|290 K", [300, 290]),
        ("12万|8万", [12, 8]),
        ('12"|7.5"', [12, 7.5]),
        ("1|2|3|4|5|6|12B", [1, 2, 3, 4, 5, 6, None]),
        ("500K|1M|500K|1M", [5e5, 1e6, 5e5, 1e6]),
        ("1B|2M|1B|2M", ["1B", "2M", "1B", "2M"]),
        ("2,5|3,75|12,5|1.250", [2.5, 3.75, 12.5, 1250]),
    ],
)
def test_values(read, cells, texts, values, separator):
    assert cells(read(table_of(texts.split("|"), separator)))["v"] == values


@pytest.mark.parametrize(
    "texts",
    ["1.050 1.300", "123.456 234.567 345", "99.500 100 98.250", "1.250 2.500 999", "1.250 3 12"],
)
def test_three_decimals_stay_decimals(read, cells, texts):
    assert cells(read(table_of(texts.split())))["v"] == [float(text) for text in texts.split()]


@pytest.mark.parametrize("order", [1, -1])
def test_thousands_in_a_long_sorted_table(read, cells, order):
    values = list(range(300, 2000))[::order]
    assert cells(read(table_of(f"{value:,}".replace(",", ".") for value in values)))["v"] == values


@pytest.mark.parametrize(
    ("texts", "other", "values"),
    [
        ("1,125 2,125 5.125 6,125", "0,5", [1.125, 2.125, 5.125, 6.125]),
        ("1.125 2.125 5,125 6.125", "0.5", [1.125, 2.125, 5.125, 6.125]),
        ("1,125 2,125 5.125 6,125", "0.5", [1125, 2125, 5125, 6125]),
    ],
)
def test_a_mistyped_mark_follows_its_column(read, texts, other, values):
    column = read("v;z\n" + "".join(f"{text};{other}\n" for text in texts.split())).column("v")
    assert column.values.tolist() == values
    assert "line 4" in column.notes[-1]


def test_a_suffix_that_may_have_been_left_off_is_asked_about(read, cells):
    text = table_of(["360k", "240", "570k"])
    with pytest.raises(InputError, match=r"mixes units.*“360k” on line 2.*--number"):
        read(text)
    assert cells(read(text, numbers=("v",)))["v"] == [360_000, 240, 570_000]
