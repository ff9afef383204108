"""Optimising on `native` with many workers, who share the best solution so far.

The invariant: any solution that is better than the best is in a region that is waiting or being
searched. Dividing can multiply the work, as each half may need the same refutation. So a region is
divided only when the queue runs short, and it comes back after each slice of time for that.
"""

import time
from collections import deque
from concurrent.futures import Future
from typing import Any

from cspkit.backends.base import Answers, Query
from cspkit.backends.native.free_search import FreeSearch
from cspkit.budget import Budget
from cspkit.model.domains import Codes
from cspkit.solving.parallel.crew import Crew
from cspkit.solving.parallel.ledger import Ledger
from cspkit.solving.parallel.slices import Region, Slice, Slicer
from cspkit.solving.parallel.stopwatch import closing_time, warming_time

SLICE = 0.1  # seconds, at the least
SLICE_SHARE = 0.05  # of the time so far: slices grow, so that a long search leaves few clauses


class Improving:
    def __init__(
        self, search: FreeSearch, query: Query, workers: int, executor: Any, budget: Budget
    ) -> None:
        self.slicer, self.budget = Slicer(search, query), budget
        self.crew = Crew(self.slicer, workers, executor)
        self.cost, self.size = search.prepared.cost, search.problem.size
        self.waiting = deque([Region()])
        self.best: Codes | None = None
        self.started, self.ledger = time.perf_counter(), Ledger(budget.stats, self.crew.size)

    def solutions(self) -> Answers:
        """Ever better solutions. To end is to have proved the last one optimal."""
        yield from self._alone()
        running: set[Future[Slice]] = set()
        with self.crew:
            while self.waiting or running:
                while self.waiting and len(running) < self.crew.size:
                    region = self.waiting.popleft()
                    others = len(self.waiting) + len(running)
                    pieces = max(2 * self.crew.size - others, 1)
                    seconds = 0 if others + 1 < self.crew.size else self._seconds()  # some are idle
                    running.add(self.crew.submit(region, self.best, seconds, pieces))
                running.remove(future := self.crew.finished(running, self.budget.check))
                yield from self._take(future.result())

    def _alone(self) -> Answers:
        patience = warming_time(0)
        while self.waiting and (left := patience - self._elapsed()) > 0:
            region, seconds = self.waiting.pop(), min(left, self._seconds())
            done = self.slicer(region, self.best, seconds, 1, lambda _: self.budget.check())
            yield from self._take(done)
            self.budget.check()
            if done.best is not None:
                patience = warming_time(self._elapsed())

    def _elapsed(self) -> float:
        return time.perf_counter() - self.started

    def _seconds(self) -> float:
        return min(max(SLICE, SLICE_SHARE * self._elapsed()), closing_time(self.budget))

    def _take(self, done: Slice) -> Answers:
        self.ledger.enter(done.stats, kept=True)
        found, best = done.best, self.best
        if found is not None and (best is None or found[self.cost] < best[self.cost]):
            self.best = found
            self.waiting.extendleft(done.left)  # a better one yet is likely to be near
            yield found[: self.size]
        else:
            self.waiting.extend(done.left)
