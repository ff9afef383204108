"""A backend that answers by sharing another's search among many workers."""

import math
import time
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from cspkit.backends.base import Answers, Backend, Query
from cspkit.budget import Budget, Stats
from cspkit.errors import LimitReached, ModelError
from cspkit.files import FilePath
from cspkit.model.domains import Codes
from cspkit.solving.parallel.optimising import Optimisation, RestartingSearch
from cspkit.solving.parallel.parts import Part, PartSearch, Portable, Report, unlisted
from cspkit.solving.parallel.scheduler import BEFORE_STARTING, Scheduler
from cspkit.solving.parallel.timing import Overdue, Stopwatch, add_effort
from cspkit.solving.parallel.workers import race, stop_if_dismissed


class Parallel(Backend):
    def __init__(
        self, backend: Backend, workers: int, executor: object, checkpoint: FilePath | None = None
    ) -> None:
        super().__init__(backend.problem, backend.settings, Budget())
        self.backend, self.workers, self.executor = backend, workers, executor
        self.checkpoint = checkpoint
        # An executor's workers may be elsewhere, so they say nothing of the cores here.
        self.threads = workers if backend.threaded and executor is None else 1

    def first(self, query: Query, budget: Budget) -> Codes | None:
        """A race of seeds. Dividing would spoil the restarts, on which a first solution relies."""
        if self.threads > 1 or not self.backend.races or self.settings.explicit:
            return self.backend.first(replace(query, threads=self.threads), budget)
        if self.executor is None:
            self.backend.prepare(budget)
            with suppress(Overdue):
                return self.backend.first(query, Stopwatch.within(budget, BEFORE_STARTING))
        lane = partial(_run_lane, Portable(self.backend), query)
        settled, codes, stats = race(
            lane, lambda result: result[0], self.workers, self.executor, budget.check
        )
        add_effort(budget.stats, stats)
        if not settled:
            raise LimitReached("every worker's search gave up")
        return codes

    def solutions(self, query: Query, budget: Budget) -> Answers:
        if self.backend.split() is None:
            yield from self.backend.solutions(query, budget)
            return
        scheduler = self._scheduler(query, budget, counting=False)
        with closing(scheduler.reports()) as reports:
            for _, report in reports:
                yield from report.solutions
        for part in scheduler.undivided:  # too many solutions, perhaps, to send at once
            yield from unlisted(self.backend, part, budget)

    def improvements(self, query: Query, budget: Budget) -> Answers:
        if (splitter := self.backend.split()) is None:
            return self.backend.improvements(replace(query, threads=self.threads), budget)
        search = splitter.resumable(query, budget) or RestartingSearch(self.backend, query)
        return Optimisation(search, self.problem, self.workers, self.executor, budget).solutions()

    def count(self, query: Query, budget: Budget) -> int:
        if self.backend.split() is None:
            if self.checkpoint is not None:
                raise ModelError(f"a checkpoint needs native or dlx, not {self.backend.name}")
            return self.backend.count(query, budget)
        scheduler = self._scheduler(query, budget, counting=True)
        so_far, checkpoint = CountSoFar([0]), None
        if self.checkpoint is not None:
            from cspkit.solving.checkpoints.file import Checkpoint

            checkpoint = Checkpoint(self.checkpoint, self.problem, query, budget)
            if (stored := checkpoint.load()) is not None:
                so_far = CountSoFar(stored[0])
                scheduler.resume([Part(*each) for each in stored[1]])
        state = so_far.found, scheduler.unfinished()  # replaced whole, so Ctrl-C cannot tear it

        def save() -> None:
            if checkpoint is not None:
                parts = [(x.query, x.factor, x.overdue) for x in scheduler.marked(state[1])]
                checkpoint.save(state[0], parts)

        save()  # a file that cannot be written is better known now
        budget.stats.solutions = so_far.at_least
        try:
            with closing(scheduler.reports()) as reports:
                for part, report in reports:
                    seen = so_far.add(part, report, part is scheduler.entire)
                    budget.stats.solutions = max(budget.stats.solutions, seen)
                    if checkpoint is not None:
                        state = so_far.found, scheduler.unfinished()
                        if time.perf_counter() >= checkpoint.due:
                            save()
        finally:
            save()
        return so_far.total

    def _scheduler(self, query: Query, budget: Budget, counting: bool) -> Scheduler:
        search = PartSearch(self.backend, counting)
        return Scheduler(search, query, self.workers, self.executor, budget)


def _run_lane(backend: Portable, query: Query, lane: int) -> tuple[bool, Codes | None, Stats]:
    """One lane of a race for any solution: is the question settled, and how?"""
    budget = Budget(progress=stop_if_dismissed)
    query = replace(query, seed=(query.seed or 0) + lane) if lane else query
    try:
        return True, backend.prepared(budget).first(query, budget), budget.stats
    except LimitReached:  # local search can give up
        return False, None, budget.stats


class CountSoFar:
    """A product of factors, each the sum of its parts' counts."""

    def __init__(self, found: list[int]) -> None:
        self.found = found  # by factor, in finished parts; replaced, never changed

    @property
    def total(self) -> int:
        """The count, once every part is finished."""
        return math.prod(self.found)

    @property
    def at_least(self) -> int:
        """One solution of any factor shows that each of the others has one too."""
        return math.prod(max(count, 1) for count in self.found) if any(self.found) else 0

    def add(self, part: Part, report: Report, entire: bool) -> int:
        """Returns the lower bound on the whole count that this report proves.

        `entire` says that the part is the whole question, whatever else has been counted.
        """
        factors = 1 + max((each.factor for each in report.left), default=0)
        found = self.found + [0] * (factors - len(self.found))
        if entire:
            self.found = found if report.left else [report.count]
            return report.count
        if report.left:  # its pieces will find those solutions again
            return report.count + (found[0] if len(found) == 1 else 0)
        found[part.factor] += report.count
        self.found = found
        return self.at_least
