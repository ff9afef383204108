"""`Solver`: a model prepared once and asked many questions."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any, Unpack

from cspkit.backends.base import Backend, Inference, Query
from cspkit.budget import Budget, Stats
from cspkit.errors import LimitReached
from cspkit.files import FilePath
from cspkit.model.domains import Codes
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Constraint, Problem
from cspkit.model.solution import Solution
from cspkit.solving.lender import Lender
from cspkit.solving.options import Keywords, Options
from cspkit.solving.queries import Given, checked, query_of
from cspkit.solving.results import Propagation, Result


class Solver:
    """The model as it stands now, prepared at the first question and reused for the rest.

    Each method takes `assume={x: value}` and `forbid={x: values}`, which hold for that call
    alone, and a `time_limit` or `seed` in place of the solver's own. `stats` is the last call's.
    """

    def __init__(self, model: Model | Problem, **keywords: Unpack[Keywords]) -> None:
        self._problem = freeze(model)
        self._satisfy = replace(self._problem, objective=None)
        self._options = Options.of(keywords)
        self._lender = Lender(self._options, (self._problem, self._satisfy))
        self.stats = Stats()

    def solve(
        self,
        *,
        assume: Given = None,
        forbid: Given = None,
        time_limit: float | None = None,
        seed: int | None = None,
        on_improve: Callable[[Result], None] | None = None,
    ) -> Result:
        """One solution, or the best. `on_improve` is called with each better one on the way."""
        problem, query = self._problem, self._query(assume, forbid, None, seed)
        best, complete = None, True
        with self._clock(time_limit) as budget:
            try:
                with self._searcher(problem, budget, problem.objective is not None) as backend:
                    if problem.objective is None:
                        best = self._checked(backend.first(query, budget), query)
                        budget.stats.solutions = int(best is not None)
                    else:
                        with closing(backend.improvements(query, budget)) as improvements:
                            for codes in improvements:
                                best = self._checked(codes, query)
                                budget.stats.solutions += 1
                                if on_improve is not None:
                                    budget.stats.seconds = time.perf_counter() - budget.started
                                    on_improve(Result(problem, best, False, replace(budget.stats)))
            except LimitReached:
                complete = False
        return Result(problem, best, complete, budget.stats)

    def solutions(
        self,
        on: Any = None,
        *,
        optimal: bool = False,
        assume: Given = None,
        forbid: Given = None,
        time_limit: float | None = None,
        seed: int | None = None,
    ) -> Iterator[Solution]:
        """Each solution once, lazily. With `on`, those that agree on its variables are one."""
        return self._solutions(self._query(assume, forbid, on, seed), optimal, time_limit)

    def _solutions(self, query: Query, optimal: bool, limit: float | None) -> Iterator[Solution]:
        shown = None if query.on is None else frozenset(query.on)
        kept: list[Solution] = []
        with self._clock(limit) as budget:
            try:
                problem = self._to_list(query, optimal, budget)
                with (
                    self._searcher(problem, budget) as backend,
                    closing(backend.solutions(query, budget)) as found,
                ):
                    for codes in found:
                        solution = Solution(problem, codes, shown)
                        budget.stats.solutions += 1
                        if budget.deadline < float("inf"):
                            kept.append(solution)
                        yield solution
                        budget.check()
            except LimitReached as cut:
                cut.count, cut.solutions = budget.stats.solutions, kept
                raise

    def count(
        self,
        on: Any = None,
        *,
        optimal: bool = False,
        assume: Given = None,
        forbid: Given = None,
        time_limit: float | None = None,
        seed: int | None = None,
        checkpoint: FilePath | None = None,
    ) -> int:
        """Exactly how many solutions `solutions` would give.

        Progress is kept in the file `checkpoint`, and a count that finds it there goes on from it.
        """
        query = self._query(assume, forbid, on, seed)
        with self._clock(time_limit) as budget:
            try:
                problem = self._to_list(query, optimal, budget)
                with self._searcher(problem, budget, checkpoint=checkpoint) as backend:
                    budget.stats.solutions = backend.count(query, budget)
            except LimitReached as cut:
                cut.count = budget.stats.solutions
                raise
        return budget.stats.solutions

    def propagate(
        self, *, assume: Given = None, forbid: Given = None, time_limit: float | None = None
    ) -> Propagation:
        """The values that inference alone leaves, on the constraints as they were declared."""
        query = self._query(assume, forbid, None, None)
        for id, code in query.assume.items():
            if code in query.forbid.get(id, ()):
                return Propagation(self._problem, Inference(None, id))
        with (
            self._clock(time_limit) as budget,
            self._lender.lend(self._satisfy, budget, auto="native") as backend,
        ):
            return Propagation(self._problem, backend.propagate(query, budget))

    def _query(self, assume: Given, forbid: Given, on: Any, seed: int | None) -> Query:
        options = self._options if seed is None else replace(self._options, seed=seed)
        return query_of(self._problem, assume, forbid, on, options.seed)

    def _checked(self, codes: Codes | None, query: Query) -> Codes | None:
        return checked(self._problem, codes, query, self.stats.backend)

    def _to_list(self, query: Query, optimal: bool, budget: Budget) -> Problem:
        """The problem whose solutions are to be listed or counted."""
        objective = self._problem.objective
        if not optimal or objective is None:
            return self._satisfy
        best = None
        with self._searcher(self._problem, budget) as backend:
            for codes in backend.improvements(replace(query, on=None), budget):
                best = self._checked(codes, query)
        value = 0 if best is None else Solution(self._problem, best)[objective.expression]
        at_optimum = Constraint(objective.expression == value, "the optimum", "", 0)
        return replace(self._satisfy, constraints=(*self._satisfy.constraints, at_optimum))

    @contextmanager
    def _clock(self, time_limit: float | None) -> Iterator[Budget]:
        options = self._options
        if time_limit is not None:
            options = replace(options, time_limit=time_limit)
        budget = Budget(options.time_limit, options.progress)
        self.stats = budget.stats
        try:
            yield budget
        finally:
            budget.stats.seconds = time.perf_counter() - budget.started

    @contextmanager
    def _searcher(
        self,
        problem: Problem,
        budget: Budget,
        exhaustive: bool = True,
        checkpoint: FilePath | None = None,
    ) -> Iterator[Backend]:
        """Lend a backend, spread over the workers if there are any."""
        options = self._options
        with self._lender.lend(problem, budget, exhaustive) as backend:
            if options.parallel or checkpoint is not None:
                from cspkit.solving.parallel.spread import Spread

                backend = Spread(backend, int(options.workers), options.executor, checkpoint)
            yield backend
