"""Connecting an engine's clock to a call's budget."""

import warnings
from collections.abc import Callable

from cspkit.budget import Budget
from cspkit.compiling import COMPILED
from cspkit.engine.clock import Clock

SLOW = 2.0  # seconds of interpreted search after which the user is told why

_told = False


class metered:
    """In a `with` block, the clock's counts flow into the budget, which can stop the engine.

    One object serves for any number of blocks.
    """

    def __init__(self, clock: Clock, budget: Budget) -> None:
        self.clock, self.budget = clock, budget
        self.on_tally: Callable[[], None] | None = None

    def __enter__(self) -> None:
        self.clock.poll = self._poll

    def __exit__(self, *outcome: object) -> None:
        self._tally()

    def _tally(self) -> None:
        clock, stats = self.clock, self.budget.stats
        stats.nodes += clock.nodes
        stats.failures += clock.failures
        stats.checks += clock.checks
        if clock.restarts or clock.solutions or clock.conflicts or clock.learnt:  # seldom in a list
            stats.restarts += clock.restarts
            stats.solutions += clock.solutions
            stats.conflicts += clock.conflicts
            stats.learnt += clock.learnt
        clock.conflicts = clock.learnt = 0
        clock.nodes = clock.failures = clock.checks = clock.restarts = clock.solutions = 0
        if self.on_tally is not None:
            self.on_tally()

    def _poll(self) -> None:
        self._tally()
        self.budget.check()
        if not COMPILED and self.budget.stats.seconds > SLOW:
            _say_interpreted()


def _say_interpreted() -> None:
    global _told
    if not _told:
        _told = True
        warnings.warn(
            "cspkit's engine is running interpreted, which is far slower; "
            "install a C compiler, then reinstall cspkit",
            RuntimeWarning,
            stacklevel=1,
        )
