"""Earlier runs. Each keeps its curve and its request, and none of the data."""

import zlib
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from PySide6.QtCore import QObject, Signal

from gd_visualizer.common.types import Floats
from gd_visualizer.common.wording import count, number
from gd_visualizer.data.design import Design
from gd_visualizer.data.sources import Source
from gd_visualizer.engine.descent.plan import Plan
from gd_visualizer.engine.runs.run import Status
from gd_visualizer.gui.state.request import Request
from gd_visualizer.gui.state.scene import Frame, Stage
from gd_visualizer.gui.state.session import Phase, Session
from gd_visualizer.gui.theme import SERIES
from gd_visualizer.model.project import RunRecord
from gd_visualizer.settings import ReadSettings

_MOST_UNNAMED = 12


@dataclass(eq=False)
class SavedRun:
    request: Request
    target: str
    texts: tuple[str, ...]
    summary: str
    iterations: Floats
    costs: Floats
    status: Status
    colour: str
    name: str = ""  # the user's own
    is_shown: bool = True
    plan: Plan | None = None  # unknown for a run from a project
    rmse: float | None = None  # on the training rows; unknown for a run from an older project
    held_out_rmse: float | None = None
    split: int = 0  # the same for two runs that held out the same rows

    @classmethod
    def of(cls, record: RunRecord, source: Source, texts: tuple[str, ...]) -> Self:
        """A run from a project, whose text columns, `texts`, may be other than the run's."""
        curve = np.array(record.iterations), np.array(record.costs)
        types = ReadSettings(
            categories=tuple(name for name in record.texts if name not in texts),
            numbers=tuple(name for name in texts if name not in record.texts),
        )
        request = Request.of(source, record.setup).with_reading(types)
        return cls(
            request,
            record.target,
            record.texts,
            record.summary,
            *curve,
            record.status,
            record.colour,
            record.name,
            record.is_shown,
            rmse=record.rmse,
            held_out_rmse=record.held_out_rmse,
            split=record.split,
        )

    @property
    def record(self) -> RunRecord:
        costs = np.fmin(self.costs, 1e300)  # JSON has no infinity
        return RunRecord(
            self.request.setup,
            self.target,
            self.texts,
            self.summary,
            self.name,
            self.colour,
            self.is_shown,
            self.status,
            self.iterations.tolist(),
            costs.tolist(),
            self.rmse,
            self.held_out_rmse,
            self.split,
        )

    @property
    def label(self) -> str:
        return self.name or self.summary

    def is_comparable_with(self, frame: Frame) -> bool:
        """Costs can share an axis only if they are for the same table and target."""
        ours, theirs = self.request, frame.stage.request
        is_same_table = ours.rows_key == theirs.rows_key and ours.edits == theirs.edits
        return is_same_table and self.target == frame.fit.dataset.roles.target.name

    def leads_to(self, other: "SavedRun") -> bool:
        """Whether `other` is this run again or, if this one has no name, this run continued."""
        end, other_end = self.iterations[-1], other.iterations[-1]
        if end > other_end or (self.name and end < other_end):
            return False
        if not (self.plan and other.plan):
            return self.request == other.request
        is_same_bowl = self.request.dataset_key == other.request.dataset_key
        shared = other.plan.shared_iterations(self.plan)
        return is_same_bowl and bool(end <= shared)


class Shelf(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.runs: list[SavedRun] = []  # newest first
        self._last_seen: object = None
        session.state_changed.connect(self._keep_ended_run)

    def overlays(self, frame: Frame) -> list[SavedRun]:
        return [
            run
            for run in self.runs
            if run.is_shown and run.is_comparable_with(frame) and run.request != frame.stage.request
        ]

    def runs_on(self, request: Request) -> list[SavedRun]:
        """A project holds one reading of a file, so it cannot restore a run on another."""
        return [run for run in self.runs if run.request.rows_key == request.rows_key]

    def name_of(self, frame: Frame) -> str:
        alike = (run for run in self.runs if run.name and run.request == frame.stage.request)
        named = (run.name for run in alike if frame.iteration <= run.iterations[-1])
        return next(named, _summary_of(frame.stage))

    def add(self, runs: list[SavedRun]) -> None:
        """A project that is opened again does not list its runs twice."""
        records = [run.record for run in runs]
        self.runs = [*runs, *(run for run in self.runs if run.record not in records)]
        self.changed.emit()

    def amend(self, run: SavedRun, **changes: object) -> None:
        vars(run).update(changes)
        self.changed.emit()

    def delete(self, runs: list[SavedRun]) -> None:
        self.runs = [run for run in self.runs if run not in runs]
        self.changed.emit()

    def restore(self, run: SavedRun) -> None:
        """Points drawn since the run stay."""
        now, then = self._session.request, run.request
        if now and now.rows_key == then.rows_key:
            edits = now.edits if now.keeps_drawing_of(then) else then.edits
            then = replace(then, edits=edits, opening=now.opening)
        self._session.open(then)

    def _keep_ended_run(self) -> None:
        session, frame = self._session, self._session.frame
        if session.phase is not Phase.ENDED or session.is_busy or not (frame and frame.verdict):
            return
        stage, seen = frame.stage, (frame.stage.request, frame.iteration)
        if seen == self._last_seen or not frame.iteration:
            return
        self._last_seen = seen
        before = stage.trace.iterations < frame.iteration
        taken, held = [run.colour for run in self.runs], frame.validation_metrics
        new = SavedRun(
            stage.request,
            frame.fit.dataset.roles.target.name,
            frame.fit.dataset.table.texts,
            _summary_of(stage),
            np.append(stage.trace.iterations[before], frame.iteration),
            np.append(stage.trace.costs[before], frame.metrics.cost),
            frame.verdict.status,
            min(SERIES, key=taken.count),
            plan=stage.run.plan,
            rmse=_finite(frame.metrics.rmse),
            held_out_rmse=_finite(held.rmse) if held else None,
            split=_checksum_of(frame.fit.dataset.validation),
        )
        for old in self.runs:
            # Each move of a hand-drawn point ends a run; only the latest is worth a place.
            is_redrawn = new.request.edits and old.request.edits and not old.name
            if old.leads_to(new) or (is_redrawn and old.request.settings == new.request.settings):
                vars(old).update(vars(new), name=old.name, colour=old.colour, is_shown=old.is_shown)
                self.runs.remove(new := old)
                break
        self.runs.insert(0, new)
        self.delete([run for run in self.runs if not run.name][_MOST_UNNAMED:])


def _checksum_of(rows: Design | None) -> int:
    return zlib.crc32(np.asarray(rows.in_table(np.arange(rows.rows)), "<i8").data) if rows else 0


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def _summary_of(stage: Stage) -> str:
    plan, settings = stage.run.plan, stage.request.settings
    descent, design = settings.descent, settings.design
    alphas = [plan.alpha, *(alpha for _, alpha in plan.alpha_changes[-2:])]
    parts = {
        "α " + " → ".join(number(alpha, 3) for alpha in alphas): True,
        plan.optimizer.label: plan.optimizer.name != "gd",
        "raw": not descent.standardize,
        f"batch {plan.batch_size}": plan.batch_size,
        plan.schedule: plan.schedule != "constant",
        f"l2 {number(descent.l2)}": descent.l2,
        f"l1 {number(descent.l1)}": descent.l1,
        count(len(stage.run.problem.names), "feature"): design.features or design.ignore,
        f"degree {design.degree}": design.degree > 1,
        f"{design.validation:.0%} held out": design.validation,
        f"seed {design.seed}": design.validation and design.seed,
        "edited points": stage.request.edits,
    }
    return ", ".join(text for text, applies in parts.items() if applies)
