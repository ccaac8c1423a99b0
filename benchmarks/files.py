"""From a CSV file to a converged model, timing whole processes. Needs Linux."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.messy_tables import ROWS, write_clean, write_messy
from benchmarks.timing import Result

PEER = """
import json, sys, pandas, sklearn.linear_model
frame = pandas.read_csv(sys.argv[1])
y = frame.pop("y")
model = sklearn.linear_model.LinearRegression().fit(frame, y)
print(json.dumps({"status": "converged", "intercept": model.intercept_}))
"""
OURS = """
import sys, gd_visualizer.cli
gd_visualizer.cli.main(["fit", sys.argv[1], "--json"])
"""
# The process reports its own peak: `wait4` would count the memory of its parent too.
PEAK = """
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    intercept: float


def cost_of(script: str, file: Path) -> Cost:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        command = [sys.executable, "-c", script + PEAK, file]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        times.append(time.perf_counter() - start)
    report = json.loads(done.stdout)
    assert report["status"] == "converged"
    return Cost(statistics.median(times), int(done.stderr.split()[-1]) / 1024, report["intercept"])


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        clean = write_clean(Path(folder, "clean.csv"))
        ours, peer = cost_of(OURS, clean), cost_of(PEER, clean)
        assert abs(ours.intercept - peer.intercept) < 1e-6 * abs(peer.intercept)
        yield Result("a 200 MB CSV, against pandas and scikit-learn", ours.seconds, peer.seconds, 2)
        yield Result("its peak memory", ours.megabytes, peer.megabytes, 1, True, "MB")

        messy = cost_of(OURS, write_messy(Path(folder, "messy.csv")))
        yield Result("its messy twin, against the clean file", messy.seconds, ours.seconds, 3, True)

        tenth = cost_of(OURS, write_clean(Path(folder, "tenth.csv"), ROWS // 10))
        yield Result("ten times the rows: time", ours.seconds, tenth.seconds, 10, True)
        yield Result("ten times the rows: memory", ours.megabytes, tenth.megabytes, 10, True, "MB")

        small = write_clean(Path(folder, "small.csv"), 100)
        seconds = cost_of(OURS, small).seconds, cost_of(PEER, small).seconds
        yield Result("a 100-row CSV, against pandas and scikit-learn", *seconds, 3)
