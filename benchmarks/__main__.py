"""Run the named benchmarks, or all of them, and print a Markdown table."""

import compileall
import importlib
import sys

import gd_visualizer
from benchmarks.timing import Result

NAMES = ("fitting", "files", "stepping", "predicting", "exporting", "launch", "window", "endurance")


def amount(value: float, unit: str) -> str:
    value, unit = (value * 1000, "ms") if unit == "s" and value < 1 else (value, unit)
    return (f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}").strip()


def line(result: Result) -> str:
    goal = f"{'≤' if result.is_ceiling else '≥'} {result.goal:g}×"
    cells = (
        result.name,
        amount(result.ours, result.unit),
        amount(result.peer, result.unit),
        amount(result.ratio, "×").replace(" ", ""),
        goal if result.is_met else f"{goal}, **missed**",
    )
    return f"| {' | '.join(cells)} |"


# Installing compiled the peers. A checkout may not be, under PYTHONDONTWRITEBYTECODE.
compileall.compile_dir(gd_visualizer.__path__[0], quiet=1)
print("| work | ours | baseline | ratio | goal |\n| --- | --- | --- | --- | --- |")
for name in sys.argv[1:] or NAMES:
    for result in importlib.import_module(f"benchmarks.{name}").measure():
        print(line(result), flush=True)
