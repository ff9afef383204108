"""Optimising with many workers, who share the best solution so far.

The invariant: any solution that is better than the best is in a region that is waiting or being
searched. A region is searched for a slice of time, and what is left of it comes back. Each region
keeps the bound that was proved on it or on its parent, and the weakest of these bounds the whole.

A search that `resumes` loses nothing when it is stopped, but each half of a region may need the
same refutation. So it gets short slices, and is divided only when the queue runs short. Any other
starts again in each piece, so it gets long slices, and many pieces to make the next try succeed.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from cspkit.backends.base import Answers, Backend, Query, RegionSearch
from cspkit.budget import Budget, Stats
from cspkit.errors import LimitReached
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution
from cspkit.solving.parallel.parts import DIVIDING, PARTS_A_WORKER, PIECES, Portable, divide
from cspkit.solving.parallel.timing import PATIENCE, Overdue, SplitStats, Stopwatch, closing_time
from cspkit.solving.parallel.workers import Workers, stop_if_dismissed

WARMING = (0.25, 2.0)  # the least and most seconds on one worker: with a poor bound, more is waste
SLICE = 0.1  # seconds, at the least
SLICE_SHARE = 0.05  # of the time so far: slices grow, so that a long search leaves few clauses
SHARING = 0.05  # seconds that a better solution waits to be reported, in case more follow


class Region(NamedTuple):
    content: Any  # the search's own account of it
    floor: Any = -math.inf  # nothing in it that beats the best costs less than this


class Slice(NamedTuple):
    stats: Stats
    best: Codes | None  # a better solution
    left: list[Any]  # these regions hold any solution of the one searched that is better still
    bound: Any  # the last that the search reported, if any


class Optimisation:
    def __init__(
        self, search: RegionSearch, problem: Problem, workers: int, executor: Any, budget: Budget
    ) -> None:
        assert problem.objective is not None
        self.search, self.problem, self.budget = search, problem, budget
        self.goal, self.sign = problem.objective.expression, -1 if problem.objective.maximize else 1
        self.workers = Workers(partial(_search_slice, search), workers, executor)
        self.effort = SplitStats(budget.stats, self.workers.size)
        self.waiting: deque[Region] = deque()
        self.running: dict[Future[Slice], Region] = {}
        self.undivided: list[Region] = []  # too slow for a slice, and neither resumed nor divided
        self.best: Codes | None = None
        self.least_cost: Any = math.inf
        self.started = time.perf_counter()

    def solutions(self) -> Answers:
        """Ever better solutions. To end is to have proved the last one optimal."""
        yield from self._here(Region(self.search.whole), *WARMING)
        running = self.running
        with self.workers:
            while self.waiting or running:
                while self.waiting and len(running) < self.workers.size:
                    region = self.waiting.popleft()
                    terms = self._terms(len(self.waiting) + len(running))
                    running[self.workers.submit(region.content, self.best, *terms)] = region
                region = running.pop(future := self.workers.finished(running, self.budget.check))
                if future.exception() is not None:
                    self._reproduce(region.content)
                stats, found, left, bound = future.result()
                kept = self.search.resumes or not left
                self.effort.enter(stats, kept=kept, discarded=not kept)
                floor = self._raised(region.floor, bound)
                if found is not None and self._keep_if_better(found):
                    self._queue(left, floor, first=self.search.resumes)
                    yield found[: self.problem.size]
                else:
                    self._queue(left, floor)
                self._report_bound()
        while self.undivided:
            yield from self._here(self.undivided.pop(0), math.inf, math.inf)

    def _here(self, region: Region, least: float, most: float) -> Answers:
        """Search in this process, for twice as long as it took to find the latest solution."""
        watch, left = Stopwatch.within(self.budget, math.inf), list[Any]()
        floor = region.floor

        def hear(bound: Any) -> None:
            nonlocal floor
            self._report_bound(floor := self._raised(floor, bound))

        watch.report_bound = hear
        self.search.enter(region.content, self.best, watch)
        before = watch.searched()
        watch.patience = before + least
        pieces = self.workers.size * (2 if self.search.resumes else PARTS_A_WORKER)
        with closing(_improve(self.search, watch, pieces, left)) as improvements:
            for codes in filter(self._keep_if_better, improvements):
                yield codes[: self.problem.size]
                watch.patience = before + min(max(least, 2 * (watch.searched() - before)), most)
        kept = self.search.resumes or not left
        self.effort.enter(Stats(seconds=watch.searched() - before), kept=kept, discarded=not kept)
        self._queue(left, floor)

    def _raised(self, floor: Any, bound: Any) -> Any:
        return floor if bound is None else max(floor, self.sign * bound)

    def _report_bound(self, floor_here: Any = math.inf) -> None:
        regions = *self.waiting, *self.running.values(), *self.undivided
        least = min([floor_here, *(region.floor for region in regions)])
        if -math.inf < least < math.inf:
            self.budget.report_bound(self.sign * least)

    def _terms(self, others: int) -> tuple[float, int]:
        """The seconds and the pieces for a region, with so many others waiting or running."""
        elapsed, size = time.perf_counter() - self.started, self.workers.size
        if self.search.resumes:
            idle = others + 1 < size
            seconds = 0 if idle else max(SLICE, SLICE_SHARE * elapsed)
            pieces = max(2 * size - others, 1)
        else:
            seconds, pieces = max(PATIENCE, elapsed / 4), PIECES
        latest = closing_time(self.budget)
        return (seconds, pieces) if seconds <= latest else (latest, 1)

    def _keep_if_better(self, codes: Codes) -> bool:
        value = Solution(self.problem, codes[: self.problem.size])[self.goal]
        if (cost := self.sign * value) < self.least_cost:
            self.best, self.least_cost = codes, cost
        return self.best is codes

    def _queue(self, left: list[Any], floor: Any, first: bool = False) -> None:
        """`first` is for what lies near a good solution, where a better one is likely."""
        regions = [Region(content, floor) for content in left]
        if len(regions) == 1 and not self.search.resumes:
            self.undivided += regions
        elif first:
            self.waiting.extendleft(regions)
        else:
            self.waiting.extend(regions)

    def _reproduce(self, region: Any) -> None:
        """If a user's function failed in a worker, let it fail here, with its usual traceback."""
        with suppress(LimitReached):
            _search_slice(
                self.search, region, self.best, PATIENCE, 1, lambda _: self.budget.check()
            )


def _search_slice(
    search: RegionSearch,
    region: Any,
    best: Codes | None,
    seconds: float,
    pieces: int,
    tick: Callable[[Stats], None] = stop_if_dismissed,
) -> Slice:
    watch, found, left = Stopwatch(tick), None, list[Any]()
    bounds: deque[Any] = deque([None], maxlen=1)
    watch.report_bound = bounds.append
    search.enter(region, best, watch)
    watch.patience = seconds
    for codes in _improve(search, watch, pieces, left):
        found = codes
        if search.resumes:
            watch.patience = min(watch.patience, watch.searched() + SHARING)
    watch.stats.seconds = time.perf_counter() - watch.started
    return Slice(watch.stats, found, left, bounds[0])


def _improve(search: RegionSearch, watch: Stopwatch, pieces: int, left: list[Any]) -> Answers:
    """Better solutions until patience runs out; then `left` gets the rest of the region."""
    watch.least_nodes = search.least_nodes
    try:
        yield from search.improvements(watch)
    except Overdue:
        watch.patience, watch.least_nodes = math.inf, lambda: 0
        divisions = search.divisions(pieces, watch)
        left[:] = next(divisions)
        watch.patience = watch.searched() + DIVIDING  # one half can take very long to propagate
        with suppress(Overdue):
            for finer in divisions:
                left[:] = finer


class RestartingSearch(Portable):
    """The `RegionSearch` of a backend that has none of its own. A region is a query."""

    resumes = False

    def __init__(self, backend: Backend, query: Query) -> None:
        super().__init__(backend)
        self.whole = self.region = query
        self.best: Codes | None = None
        self.evidence = 0

    def enter(self, region: Query, best: Codes | None, budget: Budget) -> None:
        self.region, self.best, splitter = region, best, self.splitter(budget)
        self.evidence = splitter.evidence if region is self.whole else 0

    def least_nodes(self) -> int:
        return self.evidence

    def improvements(self, budget: Budget) -> Answers:
        budget.check()
        query = replace(self.region, beat=self.best)
        with closing(self.prepared(budget).improvements(query, budget)) as improvements:
            for codes in improvements:
                yield codes
                budget.check()

    def divisions(self, pieces: int, budget: Budget) -> Iterator[list[Query]]:
        splitter = self.splitter(budget)
        pays = self.region is not self.whole or splitter.pays(budget.stats)
        yield divide(splitter, self.region, pieces if pays else 1, budget)
