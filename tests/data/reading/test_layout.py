"""Separators, headers, and rows that are not data."""

import pytest

XY = {"x": [1, 3, 7], "y": [2.5, 4, 9]}
BODY = "1,2.5\n3,4\n7,9\n"


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + BODY,
        "x;y\r1;2.5\r3;4\r7;9",
        '"x", "y"\n"1", "2.5"\n3, 4\n7, 9\n',
        "  x    y\n  1  2.5 \n  3\t  4\n\n  7    9\n",
        "x,y\n1,2.5,\n3,4,\n,,\n7,9,\n",
        ",x,y,\n,1,2.5,\n,3,4,\n,7,9,\n",
        "sep=;\nx;y\n1;2.5\n3;4\n7;9\n",
        "# x y\n1 2.5\n3 4\n7 9\n",
        "# x,y\n" + BODY,
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_plain_tables_need_no_notes(read, cells, text, ending):
    table = read(text.replace("\n", ending))
    assert cells(table) == XY
    assert table.notes == ()
    assert not table.has_row_labels


@pytest.mark.parametrize(
    ("text", "said", "lines"),
    [
        ("Sales, spring survey\n\nx,y\n" + BODY, "Sales", [4, 5, 6]),
        ("Sales, spring survey\nx,y\n" + BODY, "Sales", [3, 4, 5]),
        ("Samples,3\nx,y\n" + BODY, "Samples", [3, 4, 5]),
        ("# made: today\nx,y\n" + BODY, "made", [3, 4, 5]),
        ("x,y\nkg,m\n" + BODY, "units", [3, 4, 5]),
        ("| x | y |\n|---|---|\n| 1 | 2.5 |\n| 3 | 4 |\n| 7 | 9 |\n", "line 2", [3, 4, 5]),
        ("x,y\n1,2.5\n# pause\n3,4\nx,y\n7,9\n", "line 5", [2, 4, 6]),
        ("x,y\n" + BODY + "\nSource: a survey, 2020, p. 4\n", "Source", [2, 3, 4]),
        ("x,y\n" + BODY + "Total,15.5\n", "--keep-totals", [2, 3, 4]),
        ("x,y\n" + BODY + ",15.5\n", "--keep-totals", [2, 3, 4]),
    ],
)
def test_rows_that_are_not_data_are_left_out_with_a_note(read, cells, text, said, lines):
    table = read(text)
    assert cells(table) == XY
    assert said in " ".join(map(str, table.notes))
    assert list(table.lines) == lines


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2,3\n4,5,6\n", ["column 1", "column 2", "column 3"], 2),
        ("A title\n1,2\n4,5\n", ["column 1", "column 2"], 2),
        ("a,1,2\nb,4,5\n", ["column 1", "column 2", "column 3"], 2),
        ("1,oops,3\n4,5,6\n7,8,9\n", ["column 1", "column 2", "column 3"], 3),
        ("land,2019,2020\nA,1,2\nB,3,5\n", ["land", "2019", "2020"], 2),
        ("area,2020,2021\n50,2,300\n70,3,500\n", ["area", "2020", "2021"], 2),
        ("oops,1990,1991\n5,1985,1999\n7,2001,2003\n", ["column 1", "column 2", "column 3"], 3),
        (",0,1\n0,.5,.1\n1,.3,.9\n", ["column 1", "0", "1"], 2),
        ("# Bench test\n# second run\n1 2\n4 5\n", ["column 1", "column 2"], 2),
        ("# second run\n1 2 3\n4 5 7\n", ["column 1", "column 2", "column 3"], 2),
        ("#  decimal mean\n#  date level\n1 2\n4 5\n", ["column 1", "column 2"], 2),
        ('# From "Wear of\n# belts" (2nd ed.)\nx,y\n1,2\n4,5\n', ["x", "y"], 2),
        ("Inputs,,wear\nload,speed,\n1,2,3\n4,5,7\n", ["load", "speed", "wear"], 2),
        ("x,y\n1,2.5,3\n2,4.5,1\n", ["column 1", "x", "y"], 2),
        ("a,a,a (2),\n1,2,3,4\n", ["a", "a (3)", "a (2)", "column 4"], 1),
        ("#,a,b\n1,2,3\n2,5,6\n", ["#", "a", "b"], 2),
        ("Lot,Size,\nid,w,h\n1,2,3\n2,5,6\n", ["id", "w", "h"], 2),
        ("floor area\n1,5\n2\n", ["floor area"], 2),
        ("a\tb\n" + "".join(f"k\t{'see 1 2 ' * n}it\n" for n in range(9)), ["a", "b"], 9),
        ("name,colour\nAda,red\n", ["name", "colour"], 1),
    ],
)
def test_names(read, text, names, rows):
    table = read(text)
    assert (table.names, table.rows) == (names, rows)


@pytest.mark.parametrize("text", [",x,y\na,1,2\nb,3,5\n", '"x" "y"\n"1" 1 2\n"2" 3 5\n'])
def test_row_labels(read, text):
    table = read(text)
    assert table.has_row_labels
    assert table.names == ["column 1", "x", "y"]


@pytest.mark.parametrize(
    "text", ['x,y\n"4",1,2\n"2",3,5\n', "x,y\na,1,2\nb,3,5\n", "x y\n1 1 2\n2 3 5\n"]
)
def test_row_names_under_a_short_header_are_stated(read, cells, text):
    table = read(text)
    assert (cells(table)["x"], cells(table)["y"]) == ([1, 3], [2, 5])
    assert "row names" in str(table.notes[0])


def test_a_full_row_is_data_whatever_it_starts_with(read):
    labels = ["# 5 special", "Alder", "#1", "*Star", "// x", "% off", "Note: B", "*"]
    assert (
        read("act,x,y\n" + "".join(f"{a},{n},{n * n % 7}\n" for n, a in enumerate(labels))).rows
        == 8
    )


def test_the_header_row_can_be_set(read, cells):
    assert cells(read("5,6\n1,2\n", header_row=1)) == {"5": [1], "6": [2]}
    assert read("x,y\n" + BODY, header_row=0).rows == 4


def test_totals_are_checked_against_the_figures(read):
    grouped = "k,y\na,1\nb,2\nSubtotal,3\nc,4\nd,6\nSubtotal,10\nTotal,13\n"
    assert list(read(grouped).lines) == [2, 3, 5, 6]
    assert read(grouped, keep_totals=True).rows == 7
    assert read("brand,y\nShell,5\nTotal,6\nEsso,7\n").rows == 3
    assert read("brand,y\nTotal,4\nShell,5\nEsso,7\nTotal,6\n").rows == 4
    assert list(read("k,y\nAll,9\na,2\nb,3\nc,4\n").lines) == [3, 4, 5]


def test_lines_count_breaks_inside_cells(read, cells):
    table = read('t,y\n"two\nlines",1\n5" pipe,2\n')
    assert cells(table)["t"] == ["two\nlines", '5" pipe']
    assert list(table.lines) == [2, 4]


def test_a_short_line_is_pointed_out(read):
    assert "Line 3" in str(read("a,b,y\n1,2,3\n4,5").notes[0])
