"""What a worker does with a part: search it, and if that takes too long, divide it."""

import math
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from cspkit.backends.base import Answers, Backend, Query
from cspkit.budget import Budget, Stats
from cspkit.errors import LimitReached
from cspkit.model.domains import Codes
from cspkit.solving.parallel.crew import stop_if_dismissed
from cspkit.solving.parallel.packing import nodes_of
from cspkit.solving.parallel.parts import Part, divide
from cspkit.solving.parallel.stopwatch import Overdue, Stopwatch

Question = Literal["count", "list", "improve"]

MOST_CODES = 2**20  # in the solutions that one call sends back
MEMO_PAYS = 0.1  # hits a node, above which parts would each repeat what the memo shares
EVIDENCE = 3000  # nodes, before which it is too early to tell


class Task(NamedTuple):
    part: Part
    patience: float  # seconds of search, after which the part is divided
    pieces: int
    best: Codes | None = None  # of an optimisation so far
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


class Work:
    """A backend as a function of tasks. It travels as its problem, and is prepared on arrival."""

    def __init__(self, backend: Backend, question: Question | None) -> None:
        self.kind, self.problem, self.settings = type(backend), backend.problem, backend.settings
        self.question = question
        self.backend: Backend | None = backend

    def __getstate__(self) -> dict[str, Any]:
        return {"nodes": nodes_of(self.problem), **vars(self), "backend": None}

    def __call__(self, task: Task, tick: Callable[[Stats], None] = stop_if_dismissed) -> Report:
        budget = Stopwatch(tick)
        try:
            return self._attempt(task, budget)
        finally:
            budget.stats.seconds = time.perf_counter() - budget.started

    def _attempt(self, task: Task, budget: Stopwatch) -> Report:
        backend, part, report = self.prepared(budget), task.part, Report(budget.stats)
        if not part.overdue:
            budget.patience = task.patience
            budget.least_nodes = lambda: EVIDENCE if task.whole and backend.name == "dlx" else 0
            with suppress(Overdue):
                budget.check()
                self._search(backend, task, budget, report)
                return report
            budget.patience, report.count = math.inf, budget.stats.solutions
        if self.question == "list" and len(report.solutions):
            earlier = [] if part.listed is None else [part.listed]
            part = replace(part, listed=np.concatenate([*earlier, report.solutions]))
        report.left = [part] if task.is_hedge else self._divide(backend, part, task, budget)
        return report

    def prepared(self, budget: Budget) -> Backend:
        if self.backend is None:
            with budget.building(self.kind.name):
                self.backend = self.kind(self.problem, self.settings, budget)
        self.backend.prepare(budget)
        return self.backend

    def _search(self, backend: Backend, task: Task, budget: Stopwatch, report: Report) -> None:
        part = task.part
        if self.question == "count":
            report.count = backend.count(part.query, budget)
        elif self.question == "improve":
            query = replace(part.query, beat=task.best)
            with closing(backend.improvements(query, budget)) as improvements:
                for codes in improvements:
                    report.solutions = [codes]
                    budget.check()
        else:
            found: list[Codes] = []
            room = MOST_CODES // (self.problem.size + 16) + 1
            try:
                with closing(unlisted(backend, part, budget)) as solutions:
                    for codes in solutions:
                        found.append(codes)
                        if len(found) == room:
                            raise Overdue
            finally:
                report.solutions = np.array(found)

    def _divide(self, backend: Backend, part: Part, task: Task, budget: Budget) -> list[Part]:
        from cspkit.backends.dlx.backend import Dlx
        from cspkit.backends.native.backend import Native
        from cspkit.solving.parallel.by_items import ByItems
        from cspkit.solving.parallel.by_variables import ByVariables

        divider: ByItems | ByVariables
        if isinstance(backend, Dlx):
            memo = backend.runner.search.memo
            if task.whole and memo is not None and memo.hits > MEMO_PAYS * budget.stats.nodes:
                return [part]
            divider = ByItems(backend, budget)
        else:
            assert isinstance(backend, Native)
            divider = ByVariables(backend, budget)
        if task.whole and self.question == "count":
            if len(factors := divider.factors(part.query)) > 1:
                return [Part(query, number) for number, query in enumerate(factors)]
        return divide(part, task.pieces, divider.children)

    def first(self, query: Query, lane: int) -> tuple[bool, Codes | None, Stats]:
        """One lane of a race for any solution: is the question settled, and how?"""
        budget = Budget(progress=stop_if_dismissed)
        query = replace(query, seed=(query.seed or 0) + lane) if lane else query
        try:
            return True, self.prepared(budget).first(query, budget), budget.stats
        except LimitReached:  # local search can give up
            return False, None, budget.stats


def unlisted(backend: Backend, part: Part, budget: Budget) -> Answers:
    """The part's solutions, but for those that have been given already."""
    shown = slice(None) if part.query.on is None else list(part.query.on)
    given = set() if part.listed is None else {row.tobytes() for row in part.listed[:, shown]}
    with closing(backend.solutions(part.query, budget)) as solutions:
        for codes in solutions:
            budget.check()
            if not given or codes[shown].tobytes() not in given:
                yield codes
