"""Timing the pieces of a search, which end long before the time limit, and adding them up."""

import math
import time
from collections.abc import Callable

from cspkit.budget import Budget, Stats

REPORTING = 0.15  # seconds that a report may take to come back
PATIENCE = 1.0  # the least seconds for a piece whose work is lost if it overruns


class Overdue(Exception):
    """A piece of a search has had its time."""


class Stopwatch(Budget):
    """Its patience starts to run once the backend is prepared."""

    def __init__(self, tick: Callable[[Stats], None] | None) -> None:
        super().__init__(progress=tick)
        self.patience = math.inf
        self.least_nodes: Callable[[], int] = lambda: 0  # before which it does not run out

    @classmethod
    def within(cls, budget: Budget, patience: float) -> "Stopwatch":
        """One that shares the budget's clock, limit and tally."""
        watch = cls(budget.progress)
        watch.stats, watch.started, watch.deadline = budget.stats, budget.started, budget.deadline
        watch.patience = patience
        return watch

    def searched(self) -> float:
        return time.perf_counter() - self.started - self.stats.build_seconds

    def check(self) -> None:
        super().check()
        if self.searched() > self.patience and self.stats.nodes >= self.least_nodes():
            raise Overdue


def closing_time(budget: Budget) -> float:
    """The most seconds for a piece: what it finds is lost if the limit comes before its report."""
    return max(budget.remaining() - REPORTING, 0.01)


class SplitStats:
    """The account of a divided search, as it appears in the call's `Stats`."""

    def __init__(self, stats: Stats, workers: int) -> None:
        self.stats, self.workers = stats, workers
        self.parts = 0
        self.seconds = self.longest = 0.0  # of the parts
        self.discarded = 0.0  # seconds in dividing, and in searches that were then begun again

    def enter(self, effort: Stats, *, kept: bool = False, discarded: bool = False) -> None:
        """Add a worker's effort. A try at the whole question is neither of the two."""
        add_effort(self.stats, effort)
        seconds = effort.seconds - effort.build_seconds
        if kept:
            self.parts += 1
            self.seconds += seconds
            self.longest = max(self.longest, seconds)
        elif discarded:
            self.discarded += seconds
        shown = "workers", "parts", "seconds", "longest", "discarded"
        self.stats.details["split"] = {name: getattr(self, name) for name in shown}


def add_effort(total: Stats, effort: Stats) -> None:
    total.nodes += effort.nodes
    total.failures += effort.failures
    total.checks += effort.checks
    total.restarts += effort.restarts
    total.conflicts += effort.conflicts
    total.learnt += effort.learnt
    total.details |= effort.details
