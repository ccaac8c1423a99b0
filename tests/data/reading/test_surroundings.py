"""Summaries below a table and jottings beside it go; real rows and columns stay."""

import pytest

SHOPS = (
    "shop,staff,rating,sales\nA,3,4.1,120\nB,5,3.9,210\nC,4,4.5,170\n"
    "D,8,4.0,330\nE,6,4.2,250\nF,2,3.8,90\n"
)
PLAIN = "x,y\n3,120\n5,210\n4,170\n8,330\n6,250\n2,95\n"


@pytest.mark.parametrize(
    ("table", "closing"),
    [
        (SHOPS, "Total / average,4.67,4.08,1170"),
        (SHOPS, "Total sales,4.7,4.1,1170"),
        (SHOPS, "Total,5,4,1170"),
        (SHOPS, "Average shop,4.7,4.1,195"),
        (SHOPS, ",28,4.08,1170"),
        (SHOPS, "Total,28,24.5,1170\n,4.67,4.08,195"),
        (PLAIN, "Average y,195.83"),
        (PLAIN, "\nYearly sums\nx,y\n30,900\n40,950"),
        (SHOPS, "Min,2,3.8,90\nMax,8,4.5,330\nTotal,28,24.5,1170"),
        (PLAIN, "\nStaff\nage,pay\n30,900\n40,950"),
    ],
)
def test_closing_rows(read, cells, table, closing):
    found = read(table + closing)
    assert cells(found) == cells(read(table))
    assert "Left out " in str(found.notes[0])


@pytest.mark.parametrize(
    "text",
    [
        SHOPS + "Total War,5,4.1,190\n",
        SHOPS + "G,28,4.4,300\n",
        PLAIN + "\ntbd,tbd\n7,280\n",
        "x,y\n1,2\n2,4\n4,8\n5,10\n0,0\n6,12\n3,6\n",
        "x,y\n0,1\n1,3\n0,1\n1,3\n0,1\n1,3\n0.5,2\n",
        "one,y\n1,1\n1,1\n1,2\n1,4\n1,8\n1,16\n",
    ],
)
def test_real_last_rows_stay(read, text):
    assert read(text).rows == len([*filter(None, text.splitlines())]) - 1


def test_files_joined_end_to_end_are_one_table(read):
    assert read(PLAIN + "\n" + PLAIN).rows == 12


def beside(jottings):
    lines = PLAIN.split() + [","] * 2
    return "".join(f"{line},{jottings.get(at, '')}\n" for at, line in enumerate(lines))


@pytest.mark.parametrize(
    "jottings",
    [
        {0: ",,", 1: ",mean,195", 2: ",max,330"},
        {0: ",mean,195", 1: ",max,330"},
        {0: ",,", 8: ",check,7"},
        {2: "195"},
    ],
)
def test_jottings_beside_the_table(read, cells, jottings):
    table = read(beside(jottings))
    assert cells(table) == cells(read(PLAIN))
    assert "beside the table" in " ".join(map(str, table.notes))


def test_named_or_full_columns_stay(read):
    assert read(beside({0: ",lab", 1: ",4"})).names == ["x", "y", "lab"]
    full = {0: ",", **{at: f",{at}" for at in range(1, 7)}}
    assert read(beside(full)).names == ["x", "y", "column 3"]
