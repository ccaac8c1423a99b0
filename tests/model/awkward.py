"""A fit with categories, gaps, powers and names that try to be code, and rows to predict."""

import csv
from dataclasses import replace
from functools import cache

import numpy as np

from gd_visualizer import DesignSettings, ReadSettings, Settings, fit_table

YEAR, AREA, LIFT = "=1+1", '面积 """); raise SystemExit #\\', "<r><t>x</t></r>"
KIND, GRADE, SOLD, TARGET = "@kind_$%^&{}~", "-grade", "class", "+price'\\end{document}"
KINDS = ["a", "A", "a*", "?", "~", '=HYPERLINK("x")', "<r>&</r>", "two\nlines", "长" * 300, ""]
GRADES = ["1.0", "2.5", "007", "7", "1234567890123456789", "1234567890123456788", "0", "-200"]
NAMES = [YEAR, AREA, LIFT, KIND, GRADE, SOLD]

_USUAL = dict(zip(NAMES, ["2001", "55.5", "1", "a", "2.5", "TRUE"], strict=True))
_CHANGES = [
    *({KIND: kind, YEAR: str(1990 + 4 * at)} for at, kind in enumerate(KINDS)),
    *({GRADE: grade} for grade in [*GRADES, "1", "2.50", "", "-200.0", "Lost"]),
    *({AREA: area} for area in ["", "NA", "-200", "-200.0", "lost", "0", "-1e3"]),
    {SOLD: "false", KIND: " A ", LIFT: "0", YEAR: ""},
]
_UNSEEN = [{KIND: "ab"}, {KIND: "*"}, {GRADE: "07"}, {GRADE: "3"}, {SOLD: ""}]
ROWS = [_USUAL | change for change in _CHANGES]
UNSEEN_ROWS = [_USUAL | change for change in _UNSEEN]


@cache
def awkward_fit():
    random, rows = np.random.default_rng(0), 240
    year, area = random.integers(1980, 2025, rows), random.uniform(20, 200, rows)
    table = {
        YEAR: year,
        AREA: [(None, -200, "lost")[at % 3] if at < 12 else x for at, x in enumerate(area)],
        LIFT: random.integers(2, size=rows),
        KIND: random.choice(KINDS, rows),
        GRADE: random.choice(GRADES, rows),
        SOLD: random.choice(["TRUE", "FALSE"], rows),
        TARGET: 900 + (year - 2000) ** 2 / 9 + area + random.normal(0, 20, rows),
    }
    reading = ReadSettings(gaps=("-200", "LOST"), categories=(GRADE, SOLD))
    design = DesignSettings(TARGET, tuple(NAMES), degree=3, validation=0.1)
    return replace(fit_table(table, Settings(reading, design)), name='=run """\n[1]')


def columns_of(rows):
    return {name: [row[name] for row in rows] for name in NAMES}


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
