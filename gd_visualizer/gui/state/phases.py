"""The phases of a run, the transitions between them, and what waits for a load to finish.

An intent moves the run, and a later one replaces it: after Run and then Step, the run takes one
step. A follow-up completes a command, such as listing a project's runs, and nothing replaces it.
"""

from dataclasses import dataclass
from enum import Enum, auto

from gd_visualizer.gui.state.events import Command


class Phase(Enum):
    READY = auto()  # at the start, with nothing learned
    RUNNING = auto()
    PAUSED = auto()
    ENDED = auto()  # stopped, or at the last iteration


class Transition(Enum):
    PLAY = auto()
    PAUSE = auto()
    SEEK = auto()
    STOP = auto()
    RESET = auto()
    FINISH = auto()  # the last iteration has come on screen
    EXTEND = auto()  # a run that had ended has got more iterations


# The phases in which each transition applies, and the phase that it leads to.
_TRANSITIONS = {
    Transition.PLAY: ({*Phase}, Phase.RUNNING),
    Transition.PAUSE: ({Phase.RUNNING}, Phase.PAUSED),
    Transition.SEEK: ({*Phase}, Phase.PAUSED),
    Transition.STOP: ({Phase.RUNNING, Phase.PAUSED}, Phase.ENDED),
    Transition.RESET: ({*Phase}, Phase.READY),
    Transition.FINISH: ({Phase.RUNNING, Phase.PAUSED}, Phase.ENDED),
    Transition.EXTEND: ({Phase.ENDED}, Phase.PAUSED),
}


def after(phase: Phase, transition: Transition) -> Phase:
    """A transition that does not apply in `phase` leaves it as it is."""
    sources, target = _TRANSITIONS[transition]
    return target if phase in sources else phase


@dataclass(frozen=True)
class Play:
    pass


@dataclass(frozen=True)
class Step:
    is_whole_epoch: bool = False


@dataclass(frozen=True)
class Seek:
    moment: float


Intent = Play | Step | Seek


class FollowUps:
    """Commands that each wait for one opening of data, which `Request.opening` numbers."""

    def __init__(self) -> None:
        self._waiting: list[tuple[int, Command]] = []

    def add(self, opening: int, command: Command) -> None:
        self._waiting.append((opening, command))

    def run(self, shown: int | None) -> None:
        """Call this when no work is pending. Data that is not shown by then never will be."""
        waiting, self._waiting = self._waiting, []
        for opening, command in waiting:
            if opening == shown:
                command()
