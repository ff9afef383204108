"""The engine's tally, and its way back into Python.

Every long loop reports its work here. Every few milliseconds that calls `poll`, which is plain
Python, so one mechanism gives time limits, progress and Ctrl-C: whatever `poll` raises unwinds
the search. It is a call and not a return because one propagation alone can run for ever.
"""

from collections.abc import Callable

import cython


class Clock:
    def __init__(self, poll: Callable[[], None]) -> None:
        self.poll = poll
        self.nodes = self.failures = self.checks = self.restarts = self.solutions = 0
        self.conflicts = self.learnt = 0
        self.credit = self.granted = 0

    def spend(self, work: int) -> int:
        """Count some work, in steps of a few nanoseconds each."""
        self.credit -= work
        if self.credit < 0:
            credit = 500_000 if cython.compiled else 5_000
            self.granted += credit - self.credit
            self.credit = credit
            self.poll()
        return 0

    def work(self) -> int:
        """All the steps so far: a measure of time that is the same on every run."""
        return self.granted - self.credit
