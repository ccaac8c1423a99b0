"""What is to happen once the pending request is on screen. There is no Qt in this module.

An intent moves the run, and a later one replaces it: after Run and then Step, the run takes one
step. A follow-up completes a command, such as listing a project's runs, and nothing replaces it.
"""

from collections.abc import Callable
from dataclasses import dataclass

Command = Callable[[], object]


@dataclass(frozen=True)
class Play:
    pass


@dataclass(frozen=True)
class Step:
    pass


@dataclass(frozen=True)
class Seek:
    iteration: int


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
