"""`Spread`: a backend that answers by handing parts of the search to many workers."""

import time
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from cspkit.backends.base import Answers, Backend, Query
from cspkit.budget import Budget
from cspkit.errors import LimitReached, ModelError
from cspkit.files import FilePath
from cspkit.model.domains import Codes
from cspkit.model.solution import Solution
from cspkit.solving.parallel.ledger import add_effort
from cspkit.solving.parallel.maps import race
from cspkit.solving.parallel.run import BEFORE_STARTING, Run
from cspkit.solving.parallel.stopwatch import Overdue, Stopwatch, warming_time
from cspkit.solving.parallel.tally import Tally
from cspkit.solving.parallel.work import Question, Work, unlisted


class Spread(Backend):
    def __init__(
        self, backend: Backend, workers: int, executor: object, checkpoint: FilePath | None = None
    ) -> None:
        super().__init__(backend.problem, backend.settings, Budget())
        self.backend, self.workers, self.executor = backend, workers, executor
        self.checkpoint = checkpoint

    @property
    def _uses_threads(self) -> bool:
        """An executor's workers may be elsewhere, so they say nothing of the cores here."""
        return self.backend.threaded and self.executor is None

    def first(self, query: Query, budget: Budget) -> Codes | None:
        """A race of seeds. Dividing would spoil the restarts, on which a first solution relies."""
        if self._uses_threads:
            return self.backend.first(replace(query, threads=self.workers), budget)
        if not self.backend.races or self.settings.explicit:
            return self.backend.first(query, budget)
        work = Work(self.backend, None)
        if self.executor is None:
            with suppress(Overdue):
                return self.backend.first(query, _watch(work, budget, BEFORE_STARTING))
        lane = partial(work.first, query)
        settled, codes, stats = race(
            lane, lambda result: result[0], self.workers, self.executor, budget.check
        )
        add_effort(budget.stats, stats)
        if not settled:
            raise LimitReached("every worker's search gave up")
        return codes

    def solutions(self, query: Query, budget: Budget) -> Answers:
        if not self.backend.splits:
            yield from self.backend.solutions(query, budget)
            return
        run = self._run("list", query, budget)
        with closing(run.reports()) as reports:
            for _, report in reports:
                yield from report.solutions
        for part in run.undivided:  # too many solutions, perhaps, for a worker to send at once
            yield from unlisted(self.backend, part, budget)

    def improvements(self, query: Query, budget: Budget) -> Answers:
        from cspkit.backends.native.backend import Native
        from cspkit.solving.parallel.improving import Improving

        if self._uses_threads:
            return self.backend.improvements(replace(query, threads=self.workers), budget)
        if isinstance(self.backend, Native) and not self.settings.explicit:
            search = self.backend.free_search(budget)
            return Improving(search, query, self.workers, self.executor, budget).solutions()
        if self.backend.splits:
            return self._improvements_in_parts(query, budget)
        return self.backend.improvements(query, budget)

    def _improvements_in_parts(self, query: Query, budget: Budget) -> Answers:
        """For the searches that learn nothing, and so lose little by being begun again."""
        run, goal = self._run("improve", query, budget), self.problem.objective
        assert goal is not None

        def cost(codes: Codes) -> Any:
            return Solution(self.problem, codes)[goal.expression] * (-1 if goal.maximize else 1)

        def better(codes: Codes) -> bool:
            if run.best is None or cost(codes) < cost(run.best):
                run.best = codes
            return run.best is codes

        watch = _watch(run.work, budget, warming_time(0))
        with suppress(Overdue), closing(self.backend.improvements(query, watch)) as improvements:
            watch.check()
            for codes in filter(better, improvements):
                yield codes
                watch.patience = warming_time(watch.searched())
            return
        with closing(run.reports()) as reports:
            for _, report in reports:
                yield from filter(better, report.solutions)
        for part in run.undivided:
            rest = replace(part.query, beat=run.best)
            yield from filter(better, self.backend.improvements(rest, budget))

    def count(self, query: Query, budget: Budget) -> int:
        if not self.backend.splits:
            if self.checkpoint is not None:
                raise ModelError(f"a checkpoint needs native or dlx, not {self.backend.name}")
            return self.backend.count(query, budget)
        run, tally, checkpoint = self._run("count", query, budget), Tally([0]), None
        if self.checkpoint is not None:
            from cspkit.solving.parallel.checkpoints.file import Checkpoint

            checkpoint = Checkpoint(self.checkpoint, self.problem, query, budget)
            if (stored := checkpoint.load()) is not None:
                tally = Tally(stored[0])
                run.resume(stored[1])
        state = tally.found, run.unfinished()  # replaced whole, so that Ctrl-C cannot tear it

        def save() -> None:
            if checkpoint is not None:
                checkpoint.save(state[0], run.marked(state[1]))

        save()  # a file that cannot be written is better known now
        budget.stats.solutions = tally.at_least
        try:
            with closing(run.reports()) as reports:
                for part, report in reports:
                    seen = tally.add(part, report, part is run.entire)
                    budget.stats.solutions = max(budget.stats.solutions, seen)
                    if checkpoint is not None:
                        state = tally.found, run.unfinished()
                        if time.perf_counter() >= checkpoint.due:
                            save()
        finally:
            save()
        return tally.total

    def _run(self, question: Question, query: Query, budget: Budget) -> Run:
        return Run(Work(self.backend, question), query, self.workers, self.executor, budget)


def _watch(work: Work, budget: Budget, patience: float) -> Stopwatch:
    """The same budget, with a patience that starts once the backend is prepared."""
    work.prepared(budget)
    return Stopwatch.within(budget, patience)
