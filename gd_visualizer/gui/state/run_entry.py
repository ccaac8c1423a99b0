"""One type for every run that is listed or compared: the current one, saved ones, a sweep's.

An entry keeps its curve and its request, and none of the data. To play it, load its request.
"""

import zlib
from dataclasses import dataclass
from typing import Self

import numpy as np

from gd_visualizer.common.messages import for_window, gettext, ngettext
from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import number
from gd_visualizer.data.design import Design
from gd_visualizer.data.sources import Source
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.gui.state.request import Request
from gd_visualizer.gui.state.snapshots import Frame, RunSnapshot
from gd_visualizer.model.project import RunRecord
from gd_visualizer.settings import ReadSettings

# For curves side by side: after Okabe and Ito, toned to show on both backgrounds.
SERIES = ("#cc79a7", "#009e73", "#d55e00", "#56b4e9", "#b8a000", "#8a6fd1", "#8c8c8c", "#a0622d")

_SCHEDULE_NAMES = {
    "step": gettext("step"),
    "inverse-time": gettext("inverse-time"),
    "cosine": gettext("cosine"),
}
_SAVED_AS_IS = set(RunRecord.__struct_fields__) - {"setup", "iterations", "costs"}


@dataclass(eq=False)
class RunEntry:
    request: Request
    target: str
    texts: tuple[str, ...]
    summary: str
    iterations: Floats
    costs: Floats
    status: Status
    colour: str
    name: str = ""  # the user's own, or a sweep's
    is_shown: bool = True
    plan: Plan | None = None  # unknown for a run from a project
    rmse: float | None = None  # on the training rows; unknown for a run from an older project
    held_out_rmse: float | None = None
    split: int = 0  # the same for two runs that held out the same rows

    @classmethod
    def of(cls, frame: Frame, colour: str, name: str = "") -> Self:
        """The run as far as `frame`."""
        run, dataset, held = frame.run, frame.dataset, frame.validation_metrics
        before = run.trace.iterations < frame.iteration
        return cls(
            run.request,
            dataset.roles.target.name,
            dataset.table.texts,
            summary_of(run),
            np.append(run.trace.iterations[before], frame.iteration),
            np.append(run.trace.costs[before], frame.metrics.cost),
            frame.status,
            colour,
            name,
            plan=run.plan,
            rmse=_finite(frame.metrics.rmse),
            held_out_rmse=_finite(held.rmse) if held else None,
            split=_checksum_of(dataset.validation),
        )

    @classmethod
    def from_record(cls, record: RunRecord, source: Source, texts: tuple[str, ...]) -> Self:
        """A run from a project, whose text columns, `texts`, may be other than the run's."""
        types = ReadSettings(
            categories=tuple(name for name in record.texts if name not in texts),
            numbers=tuple(name for name in texts if name not in record.texts),
        )
        request = Request.of(source, record.setup).with_reading(types)
        fields = {name: getattr(record, name) for name in _SAVED_AS_IS}
        iterations, costs = np.array(record.iterations), np.array(record.costs)
        return cls(request, iterations=iterations, costs=costs, **fields)

    @property
    def record(self) -> RunRecord:
        costs = np.fmin(self.costs, 1e300)  # JSON has no infinity
        curve = {"iterations": self.iterations.tolist(), "costs": costs.tolist()}
        fields = {name: getattr(self, name) for name in _SAVED_AS_IS}
        return RunRecord(self.request.setup, **curve, **fields)

    @property
    def label(self) -> str:
        return self.name or self.summary

    def is_comparable_with(self, frame: Frame) -> bool:
        """Costs can share an axis only if they are for the same table and target."""
        ours, theirs = self.request, frame.run.request
        is_same_table = ours.rows_key == theirs.rows_key and ours.edits == theirs.edits
        return is_same_table and self.target == frame.dataset.roles.target.name

    def leads_to(self, other: "RunEntry") -> bool:
        """Whether `other` is this run again or, if this one has no name, this run continued."""
        end, other_end = self.iterations[-1], other.iterations[-1]
        if end > other_end or (self.name and end < other_end):
            return False
        if not (self.plan and other.plan):
            return self.request == other.request
        is_same_bowl = self.request.dataset_key == other.request.dataset_key
        shared = other.plan.shared_iterations(self.plan)
        return is_same_bowl and bool(end <= shared)


def _checksum_of(rows: Design | None) -> int:
    return zlib.crc32(np.asarray(rows.in_table(np.arange(rows.rows)), "<i8").data) if rows else 0


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def summary_of(run: RunSnapshot) -> str:
    plan, settings = run.plan, run.request.settings
    descent, design = settings.descent, settings.design
    alphas = [plan.alpha, *(alpha for _, alpha in plan.alpha_changes[-2:])]
    features = len(run.problem.names)
    counted = ngettext("{count:,} feature", "{count:,} features", features)
    parts = {
        "α " + " → ".join(number(alpha, 3) for alpha in alphas): True,
        for_window(plan.optimizer.label): plan.optimizer.name != "gd",
        gettext("raw"): not descent.standardize,
        gettext("batch {size}").format(size=plan.batch_size): plan.batch_size,
        _SCHEDULE_NAMES.get(plan.schedule, plan.schedule): plan.schedule != "constant",
        f"l2 {number(descent.l2)}": descent.l2,
        f"l1 {number(descent.l1)}": descent.l1,
        counted.format(count=features): design.features or design.ignore,
        gettext("degree {degree}").format(degree=design.degree): design.degree > 1,
        gettext("{share:.0%} held out").format(share=design.validation): design.validation,
        gettext("seed {seed}").format(seed=design.seed): design.validation and design.seed,
        gettext("edited points"): run.request.edits,
    }
    return ", ".join(text for text, applies in parts.items() if applies)
