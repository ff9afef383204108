"""What a worker does with a part of a count or a list: search it, and if that is slow, divide it.

A part is a set of assumed and forbidden values. This is "embarrassingly parallel search" (Régin,
Rezgui and Malapert, 2013): with many more parts than workers, the loads even out.
"""

import heapq
import math
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from cspkit.backends.base import Answers, Backend, Query, Splitter
from cspkit.budget import Budget, Stats
from cspkit.model.domains import Codes
from cspkit.solving.parallel.timing import Overdue, Stopwatch
from cspkit.solving.parallel.workers import stop_if_dismissed

PARTS_A_WORKER = 32  # in the first division
PIECES = 12  # into which a part that overruns is divided
DIVIDING = 0.5  # seconds, after which a division makes do with the parts that it has
MOST_CODES = 2**20  # in the solutions that one call sends back


@dataclass(frozen=True, eq=False)
class Part:
    query: Query
    factor: int = 0  # a count may be a product of independent counts: which one this adds to
    overdue: bool = False  # divide it without trying it first
    listed: Codes | None = None  # its solutions that an unfinished search has already given


class Task(NamedTuple):
    part: Part
    patience: float  # seconds of search, after which the part is divided
    pieces: int
    whole: bool = False  # is the part the entire question?

    @property
    def is_hedge(self) -> bool:
        """A try on the side, which is given up if it overruns: other parts cover it."""
        return self.pieces == 0


@dataclass
class Report:
    stats: Stats
    count: int = 0  # exact if no parts are left, and otherwise a lower bound
    solutions: list[Codes] | Codes = field(default_factory=list)
    left: list[Part] = field(default_factory=list)  # in the part's place; one if it is undivided


class Portable:
    """A backend that travels as its problem, and is prepared on arrival."""

    def __init__(self, backend: Backend) -> None:
        self.kind, self.problem, self.settings = type(backend), backend.problem, backend.settings
        self.backend: Backend | None = backend

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"backend": None}

    def prepared(self, budget: Budget) -> Backend:
        if self.backend is None:
            with budget.building(self.kind.name):
                self.backend = self.kind(self.problem, self.settings, budget)
        self.backend.prepare(budget)
        return self.backend

    def splitter(self, budget: Budget) -> Splitter:
        splitter = self.prepared(budget).split()
        assert splitter is not None
        return splitter


class PartSearch(Portable):
    """Called with a task, it counts or lists the part's solutions."""

    def __init__(self, backend: Backend, counting: bool) -> None:
        super().__init__(backend)
        self.counting = counting

    def __call__(self, task: Task, tick: Callable[[Stats], None] = stop_if_dismissed) -> Report:
        watch = Stopwatch(tick)
        try:
            return self._attempt(task, watch)
        finally:
            watch.stats.seconds = time.perf_counter() - watch.started

    def _attempt(self, task: Task, watch: Stopwatch) -> Report:
        splitter, part, report = self.splitter(watch), task.part, Report(watch.stats)
        if not part.overdue:
            watch.patience = task.patience
            watch.least_nodes = lambda: splitter.evidence if task.whole else 0
            with suppress(Overdue):
                watch.check()
                self._search(part, watch, report)
                return report
            watch.patience, report.count = math.inf, watch.stats.solutions
        if len(report.solutions):
            earlier = [] if part.listed is None else [part.listed]
            part = replace(part, listed=np.concatenate([*earlier, report.solutions]))
        report.left = self._divide(splitter, part, task, watch)
        return report

    def _search(self, part: Part, watch: Stopwatch, report: Report) -> None:
        backend = self.prepared(watch)
        if self.counting:
            report.count = backend.count(part.query, watch)
            return
        found: list[Codes] = []
        room = MOST_CODES // (self.problem.size + 16) + 1
        try:
            with closing(unlisted(backend, part, watch)) as solutions:
                for codes in solutions:
                    found.append(codes)
                    if len(found) == room:
                        raise Overdue
        finally:
            report.solutions = np.array(found)

    def _divide(self, splitter: Splitter, part: Part, task: Task, budget: Budget) -> list[Part]:
        if task.is_hedge or (task.whole and not splitter.pays(budget.stats)):
            return [part]
        if task.whole and self.counting:
            if len(factors := splitter.factors(part.query, budget)) > 1:
                return [Part(query, number) for number, query in enumerate(factors)]
        queries = divide(splitter, part.query, task.pieces, budget)
        return [Part(query, part.factor, listed=_within(query, part.listed)) for query in queries]


def divide(splitter: Splitter, query: Query, pieces: int, budget: Budget) -> list[Query]:
    """About `pieces` queries, the largest first, made by dividing the largest again and again."""
    order, deadline = count(), time.perf_counter() + DIVIDING
    heap = [(0.0, next(order), query)]
    indivisible: list[tuple[float, int, Query]] = []
    while heap and len(heap) + len(indivisible) < pieces:
        *_, largest = entry = heapq.heappop(heap)
        children = splitter.children(largest, budget)
        indivisible += [] if children else [entry]
        for size, child in children:
            heapq.heappush(heap, (-size, next(order), child))
        if time.perf_counter() > deadline:
            break
    return [each for *_, each in sorted(heap + indivisible)]


def unlisted(backend: Backend, part: Part, budget: Budget) -> Answers:
    """The part's solutions, but for those that have been given already."""
    shown = slice(None) if part.query.on is None else list(part.query.on)
    given = set() if part.listed is None else {row.tobytes() for row in part.listed[:, shown]}
    with closing(backend.solutions(part.query, budget)) as solutions:
        for codes in solutions:
            budget.check()
            if not given or codes[shown].tobytes() not in given:
                yield codes


def _within(query: Query, solutions: Codes | None) -> Codes | None:
    if solutions is None:
        return None
    keep = (solutions[:, list(query.assume)] == list(query.assume.values())).all(axis=1)
    for id, codes in query.forbid.items():
        keep &= ~np.isin(solutions[:, id], list(codes))
    return np.asarray(solutions[keep])
