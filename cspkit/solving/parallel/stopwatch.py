"""Timing the pieces of a search, which end long before the caller's time limit."""

import math
import time
from collections.abc import Callable

from cspkit.budget import Budget, Stats

REPORTING = 0.15  # seconds that a report may take to come back
WARMING = (0.25, 2.0)  # the least and most seconds that an optimisation spends on one worker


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


def warming_time(improved: float) -> float:
    """How long an optimisation stays on one worker, if it last improved after so many seconds.

    Parts that are searched with a poor bound are mostly waste, and most questions need no parts.
    """
    return min(max(WARMING[0], 2 * improved), WARMING[1])
