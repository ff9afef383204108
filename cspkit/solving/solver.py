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
from cspkit.solving.assumptions import Given, checked, query_of
from cspkit.solving.attempts import first_solution
from cspkit.solving.choosing import Chooser
from cspkit.solving.options import Keywords, Options
from cspkit.solving.results import Propagation, Result


class Prepared:
    """A model at one moment, with the backends that have been built for it."""

    def __init__(self, problem: Problem, options: Options) -> None:
        self.problem, self.satisfy = problem, replace(problem, objective=None)
        self.chooser = Chooser(options, (problem, self.satisfy))


class Solver:
    """Each question is about the model as it is then, which is prepared again only if it changed.

    Each method takes `assume={x: value}` and `forbid={x: values}`, which hold for that call
    alone, and a `time_limit` or `seed` in place of the solver's own. `stats` is the last call's.
    """

    def __init__(self, model: Model | Problem, **keywords: Unpack[Keywords]) -> None:
        self._model, self._options = model, Options.of(keywords)
        self._prepared = Prepared(freeze(model), self._options)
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
        prepared, query = self._ask(assume, forbid, None, seed)
        problem, best, complete = prepared.problem, None, True

        def search() -> Codes | None:
            with self._searcher(prepared, problem, budget) as backend:
                return backend.first(query, budget)

        with self._clock(time_limit) as budget:
            try:
                if problem.objective is None:
                    codes = first_solution(prepared.chooser, problem, query, budget, search)
                    best = checked(problem, codes, query, budget.stats.backend)
                    budget.stats.solutions = int(best is not None)
                else:
                    with (
                        self._searcher(prepared, problem, budget) as backend,
                        closing(backend.improvements(query, budget)) as improvements,
                    ):
                        for codes in improvements:
                            best = checked(problem, codes, query, budget.stats.backend)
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
        return self._solutions(*self._ask(assume, forbid, on, seed), optimal, time_limit)

    def _solutions(
        self, prepared: Prepared, query: Query, optimal: bool, limit: float | None
    ) -> Iterator[Solution]:
        shown = None if query.on is None else frozenset(query.on)
        with self._clock(limit) as budget:
            try:
                problem = self._to_list(prepared, query, optimal, budget)
                with (
                    self._searcher(prepared, problem, budget) as backend,
                    closing(backend.solutions(query, budget)) as found,
                ):
                    for codes in found:
                        budget.stats.solutions += 1
                        yield Solution(problem, codes, shown)
                        budget.check()
            except LimitReached as cut:
                cut.count = budget.stats.solutions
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
        prepared, query = self._ask(assume, forbid, on, seed)
        with self._clock(time_limit) as budget:
            try:
                problem = self._to_list(prepared, query, optimal, budget)
                with self._searcher(prepared, problem, budget, checkpoint=checkpoint) as backend:
                    budget.stats.solutions = backend.count(query, budget)
            except LimitReached as cut:
                cut.count = budget.stats.solutions
                raise
        return budget.stats.solutions

    def propagate(
        self, *, assume: Given = None, forbid: Given = None, time_limit: float | None = None
    ) -> Propagation:
        """The values that inference alone leaves, on the constraints as they were declared."""
        prepared, query = self._ask(assume, forbid, None, None)
        for id, code in query.assume.items():
            if code in query.forbid.get(id, ()):
                return Propagation(prepared.problem, Inference(None, id))
        with (
            self._clock(time_limit) as budget,
            prepared.chooser.lend(prepared.satisfy, budget, inference=True) as backend,
        ):
            return Propagation(prepared.problem, backend.propagate(query, budget))

    def _ask(
        self, assume: Given, forbid: Given, on: Any, seed: int | None
    ) -> tuple[Prepared, Query]:
        if (problem := freeze(self._model)) is not self._prepared.problem:
            self._prepared = Prepared(problem, self._options)
        options = self._options if seed is None else replace(self._options, seed=seed)
        return self._prepared, query_of(problem, assume, forbid, on, options.seed)

    def _to_list(self, prepared: Prepared, query: Query, optimal: bool, budget: Budget) -> Problem:
        """The problem whose solutions are to be listed or counted."""
        problem, satisfy = prepared.problem, prepared.satisfy
        if not optimal or problem.objective is None:
            return satisfy
        best, cost = None, problem.objective.expression
        with self._searcher(prepared, problem, budget) as backend:
            for codes in backend.improvements(replace(query, on=None), budget):
                best = checked(problem, codes, query, budget.stats.backend)
        value = 0 if best is None else Solution(problem, best)[cost]
        at_optimum = Constraint(cost == value, "the optimum", "", 0)
        return replace(satisfy, constraints=(*satisfy.constraints, at_optimum))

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
        prepared: Prepared,
        problem: Problem,
        budget: Budget,
        checkpoint: FilePath | None = None,
    ) -> Iterator[Backend]:
        """Lend a backend, spread over the workers if there are any."""
        options = self._options
        with prepared.chooser.lend(problem, budget) as backend:
            if options.parallel or checkpoint is not None:
                from cspkit.solving.parallel.backend import Parallel

                backend = Parallel(backend, int(options.workers), options.executor, checkpoint)
            yield backend
