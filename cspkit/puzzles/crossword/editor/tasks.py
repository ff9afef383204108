"""Work that takes a while, and so reports progress and can be cancelled."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cspkit.budget import Stats
from cspkit.puzzles.crossword.grid.crossword import Cell, Slot


class Cancelled(Exception):
    """Raised inside a task's work once nobody wants its result."""


@dataclass(frozen=True)
class Outcome:
    message: str
    pencil: Mapping[Cell, str] = field(default_factory=dict)  # what to write in the grid
    failed: bool = False
    culprits: Sequence[Slot] = ()


@dataclass
class Task:
    name: str
    number: int = 0
    progress: str = ""
    revision: int = 0  # of the puzzle when the task ended; after it, the outcome is old news
    outcome: Outcome | None = None  # setting it from outside cancels the work
    started: float = field(default_factory=time.perf_counter)

    @property
    def running(self) -> bool:
        return self.outcome is None

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.started

    def check(self, stats: Stats | None = None) -> None:
        if not self.running:
            raise Cancelled

    def report(self, stats: Stats) -> None:
        self.check()
        self.progress = f"{stats.nodes:,} words tried, {stats.failures:,} dead ends"
