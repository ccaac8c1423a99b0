"""Print one benchmark's results as rows of a Markdown table."""

import importlib
import sys

from benchmarks.timing import Result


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


for result in importlib.import_module(f"benchmarks.{sys.argv[1]}").measure():
    print(line(result), flush=True)
