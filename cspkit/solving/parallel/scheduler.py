"""Handing out the parts of a count or a list until none is left.

The whole question is tried briefly first, as most need no more. A part that overruns its patience
comes back divided. Patience grows with the work done, which keeps what is thrown away a small share
of it. The invariant: each solution not yet reported is in just one of the unfinished parts.

Dividing can also multiply the work, where one search would have learnt a short refutation. So
while the parts of a count are slow and yield no solutions, one worker hedges: it tries the whole
question again, for at least twice as long each time.
"""

import math
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cspkit.backends.base import Query
from cspkit.budget import Budget, Stats
from cspkit.errors import LimitReached
from cspkit.solving.parallel.parts import PARTS_A_WORKER, PIECES, Part, PartSearch, Report, Task
from cspkit.solving.parallel.timing import PATIENCE, SplitStats, closing_time
from cspkit.solving.parallel.workers import Workers

BEFORE_STARTING = 0.05  # seconds of search that may save starting processes
BEFORE_DIVIDING = 0.01  # the same, where an executor's workers are already running
HEDGE = 0.05  # seconds; each hedge is more than twice the one before, and the first twice this


class Scheduler:
    def __init__(
        self, search: PartSearch, query: Query, workers: int, executor: Any, budget: Budget
    ) -> None:
        self.search, self.budget, self.entire = search, budget, Part(query)
        self.waiting = deque([self.entire])
        self.workers, self.has_executor = Workers(search, workers, executor), executor is not None
        self.running: dict[Future[Report], Task] = {}
        self.own: Task | None = None  # the last that was run in this process
        self.undivided: list[Part] = []  # too slow for their patience, but not to be divided
        self.whole = True  # is the one waiting part the entire question?
        self.effort = SplitStats(budget.stats, self.workers.size)
        self.hedged = HEDGE  # the patience of the last try at the whole question

    def resume(self, parts: list[Part]) -> None:
        self.waiting, self.whole = deque(parts), False

    def unfinished(self) -> list[Part]:
        begun = [task.part for task in self.running.values() if not task.is_hedge]
        return [*begun, *self.waiting, *self.undivided]

    def marked(self, parts: list[Part]) -> list[Part]:
        """Those under way are marked overdue, so that even brief runs of a count make headway."""
        tasks = [*self.running.values(), *([self.own] if self.own else [])]
        begun = {task.part for task in tasks if task.patience < math.inf}
        return [replace(part, overdue=True) if part in begun else part for part in parts]

    def reports(self) -> Generator[tuple[Part, Report], None, None]:
        """Each part with its report, once that has been taken into account here. A finished
        report on the `entire` part is the last, and stands in for all the others.

        The `undivided` parts of a count are searched to their end. Others are left to the caller.
        """
        alone = self.workers.size == 1 and not self.has_executor
        with self.workers:
            while self._any_waiting() or not all(task.is_hedge for task in self.running.values()):
                if alone or (self.whole and not self.has_executor):
                    task = self.own = self._next_task()
                    report = self._here(task)
                else:
                    while self._any_waiting() and len(self.running) < 2 * self.workers.size:
                        task = self._next_task()
                        self.running[self.workers.submit(task)] = task
                    future = self.workers.finished(self.running, self.budget.check)
                    task = self.running.pop(future)
                    if future.exception() is not None:
                        self._reproduce(task)
                    report = future.result()
                self._take(task, report)
                yield task.part, report

    def _any_waiting(self) -> bool:
        return bool(self.waiting or (self.undivided and self.search.counting))

    def _next_task(self) -> Task:
        closing, effort = closing_time(self.budget), self.effort
        if (patience := self._hedge()) > 2 * self.hedged:
            self.hedged = patience
            return Task(self.entire, min(patience, closing), 0)
        if not self.waiting:
            return Task(self.undivided.pop(), math.inf, 1)
        part, many = self.waiting.popleft(), PARTS_A_WORKER * self.workers.size
        if self.whole:
            patience = BEFORE_DIVIDING if self.has_executor else BEFORE_STARTING
            return Task(part, patience, many, whole=True)
        pieces = PIECES if effort.parts or len(self.waiting) > self.workers.size else many
        patience = max(PATIENCE, (effort.seconds + effort.discarded) / self.workers.size / 4)
        if closing < patience and not self.search.counting:
            patience, pieces = closing, 1
        return Task(part, patience, pieces)

    def _hedge(self) -> float:
        """The seconds that the whole question now deserves."""
        barren = self.search.counting and not self.budget.stats.solutions
        if self.whole or not barren or any(task.is_hedge for task in self.running.values()):
            return 0
        finished, discarded = self.effort.seconds, self.effort.discarded
        return 2 * finished / max(self.effort.parts, 1) + 4 * max(discarded - finished, 0)

    def _take(self, task: Task, report: Report) -> None:
        self.whole = False
        self.effort.enter(report.stats, kept=not report.left, discarded=not task.is_hedge)
        self.budget.stats.build_seconds += report.stats.build_seconds if task.whole else 0
        if not report.left:
            if task.part is self.entire:
                self.waiting, self.running, self.undivided = deque(), {}, []
        elif not task.is_hedge:
            if len(report.left) == 1:
                self.undivided += [replace(report.left[0], overdue=False)]
            else:
                self.waiting.extendleft(reversed(report.left))

    def _here(self, task: Task) -> Report:
        def tick(stats: Stats) -> None:
            if self.search.counting:
                self.budget.stats.solutions = max(self.budget.stats.solutions, stats.solutions)
            self.budget.check()

        self.budget.check()
        return self.search(task, tick)

    def _reproduce(self, task: Task) -> None:
        """If a user's function failed in a worker, let it fail here, with its usual traceback."""
        with suppress(LimitReached):
            self._here(task._replace(patience=PATIENCE, pieces=0))
