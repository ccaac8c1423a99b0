"""From a CSV file to a converged model, against a pandas and scikit-learn script."""

import json
import math
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.processes import Cost, cost_of
from benchmarks.tables import PEER, ROWS, each_kind, first_weight, write_clean
from benchmarks.timing import Result, median_seconds
from gd_visualizer import fit_table

OURS = """
import gd_visualizer.cli
gd_visualizer.cli.main(["fit", sys.argv[1], "--json"])
"""


def _peer_seconds(path: Path) -> float:
    """The peer's time once its libraries are loaded."""
    exec(PEER, peer := {})
    return median_seconds(partial(peer["fit"], path), 3)


def measure() -> Iterator[Result]:
    costs: dict[str, Cost] = {}
    with tempfile.TemporaryDirectory() as folder:
        for kind, path in each_kind(folder):
            ours, peer = cost_of(OURS, path), cost_of(f"{PEER}print(fit(sys.argv[1]))", path)
            report, costs[path.stem] = json.loads(ours.output), ours
            assert report["status"] == "converged"
            assert math.isclose(
                first_weight(report["coefficients"]), float(peer.output), rel_tol=1e-6
            )
            goal = 3 if path.stem == "small" else 2
            yield Result(
                f"`fit`, with start-up and imports: {kind}", ours.seconds, peer.seconds, goal
            )
            if path.stem == "tall":
                yield Result("its peak memory", ours.megabytes, peer.megabytes, 1, True, "MB")
            seconds = median_seconds(lambda path=path: fit_table(path).model, 3)
            yield Result(f"`fit_table`, without imports: {kind}", seconds, _peer_seconds(path), 2)
        tenth = cost_of(OURS, write_clean(Path(folder, "tenth.csv"), ROWS // 10))

    tall, messy = costs["tall"], costs["messy"]
    yield Result(
        "`fit`, with imports: the messy file, against the tall",
        messy.seconds,
        tall.seconds,
        3,
        True,
    )
    name = "`fit`, with imports: the tall file, against a tenth of its rows"
    yield Result(f"{name}: time", tall.seconds, tenth.seconds, 10, True)
    yield Result(f"{name}: memory", tall.megabytes, tenth.megabytes, 10, True, "MB")
