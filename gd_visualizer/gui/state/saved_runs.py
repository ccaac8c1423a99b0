"""The list of earlier runs. A run joins it when it ends."""

from dataclasses import replace

from gd_visualizer.gui.state.events import Event
from gd_visualizer.gui.state.phases import Phase
from gd_visualizer.gui.state.request import Request
from gd_visualizer.gui.state.run_entry import SERIES, RunEntry, summary_of
from gd_visualizer.gui.state.session import Session
from gd_visualizer.gui.state.snapshots import Frame

_MOST_UNNAMED = 12


class SavedRuns:
    def __init__(self, session: Session) -> None:
        self.changed: Event[[]] = Event()
        self._session = session
        self.runs: list[RunEntry] = []  # newest first
        self._last_seen: object = None
        session.state_changed.connect(self._keep_ended_run)

    def overlays(self, frame: Frame) -> list[RunEntry]:
        return [
            run
            for run in self.runs
            if run.is_shown and run.is_comparable_with(frame) and run.request != frame.run.request
        ]

    def runs_on(self, request: Request) -> list[RunEntry]:
        """A project holds one reading of a file, so it cannot restore a run on another."""
        return [run for run in self.runs if run.request.rows_key == request.rows_key]

    def name_of(self, frame: Frame) -> str:
        alike = (run for run in self.runs if run.name and run.request == frame.run.request)
        named = (run.name for run in alike if frame.iteration <= run.iterations[-1])
        return next(named, summary_of(frame.run))

    def add(self, runs: list[RunEntry]) -> None:
        """A project that is opened again does not list its runs twice."""
        records = [run.record for run in runs]
        self.runs = [*runs, *(run for run in self.runs if run.record not in records)]
        self.changed.emit()

    def amend(self, run: RunEntry, **changes: object) -> None:
        vars(run).update(changes)
        self.changed.emit()

    def delete(self, runs: list[RunEntry]) -> None:
        self.runs = [run for run in self.runs if run not in runs]
        self.changed.emit()

    def restore(self, run: RunEntry) -> None:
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
        seen = frame.run.request, frame.iteration
        if seen == self._last_seen or not frame.iteration:
            return
        self._last_seen = seen
        taken = [run.colour for run in self.runs]
        new = RunEntry.of(frame, min(SERIES, key=taken.count))
        for old in self.runs:
            # Each move of a hand-drawn point ends a run; only the latest is worth a place.
            is_redrawn = new.request.edits and old.request.edits and not old.name
            if old.leads_to(new) or (is_redrawn and old.request.settings == new.request.settings):
                vars(old).update(vars(new), name=old.name, colour=old.colour, is_shown=old.is_shown)
                self.runs.remove(new := old)
                break
        self.runs.insert(0, new)
        self.delete([run for run in self.runs if not run.name][_MOST_UNNAMED:])
