"""`Solver`: a model prepared once and asked many questions."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import Any, Unpack

from cspkit.backends.base import Answers, Backend, Inference, Query
from cspkit.budget import Budget, Stats
from cspkit.errors import LimitReached
from cspkit.files import FilePath
from cspkit.model.domains import Codes
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Constraint, Problem
from cspkit.model.solution import Solution
from cspkit.solving.assumptions import Assumed, Given, checked, divided
from cspkit.solving.attempts import first_solution
from cspkit.solving.forcing import Forced, literals_of, used_codes
from cspkit.solving.hints import Hint, hinted_codes, hinted_solution
from cspkit.solving.options import Keywords, Options, whole
from cspkit.solving.prepared import Prepared
from cspkit.solving.results import Propagation, Result
from cspkit.solving.standing import Standing
from cspkit.solving.uniqueness import Uniqueness


class Solver:
    """Each question is about the model as it is then, which is prepared again only if it changed.

    Each method takes `assume={x: value}` or `assume=[conditions]`, and `forbid={x: values}`, which
    hold for that call alone, and a `time_limit` or `seed` in place of the solver's own. `stats` is
    the last call's.
    """

    def __init__(self, model: Model | Problem, **keywords: Unpack[Keywords]) -> None:
        self._model, self._options = model, Options.of(keywords)
        self._prepared = Prepared(freeze(model), self._options)
        self.stats = Stats()
        # Told of each new objective or bound in `solve`. Unlike `on_improve`, it costs no check.
        self.on_standing: Callable[[Stats], None] | None = None

    def solve(
        self,
        *,
        assume: Assumed = None,
        forbid: Given = None,
        time_limit: float | None = None,
        seed: int | None = None,
        on_improve: Callable[[Result], None] | None = None,
        hint: Hint = None,
    ) -> Result:
        """One solution, or the best. `on_improve` is called with each better one on the way.

        The search starts from `hint`: some variables' values, or an earlier result.
        """
        prepared, query = self._ask(assume, forbid, None, seed)
        problem = prepared.problem
        if hint is not None:
            query = replace(query, hint=hinted_codes(problem, hint))
        with self._clock(time_limit) as budget:
            if problem.objective is None:
                best, complete = self._satisfy(prepared, query, budget)
                return Result(problem, best, complete, budget.stats)
            standing = Standing(problem, budget.stats, self.on_standing)
            with (
                suppress(LimitReached),
                closing(self._improve(prepared, query, standing, budget)) as found,
            ):
                for codes in found:
                    budget.stats.solutions += 1
                    if on_improve is not None:
                        checked(problem, codes, query, budget.stats.backend)
                        budget.stats.seconds = time.perf_counter() - budget.started
                        on_improve(Result(problem, codes, False, replace(budget.stats)))
            best = checked(problem, standing.best, query, budget.stats.backend)
            return Result(problem, best, standing.settled, budget.stats)

    def _satisfy(
        self, prepared: Prepared, query: Query, budget: Budget
    ) -> tuple[Codes | None, bool]:
        """Any one solution, and whether the question was answered."""
        problem = prepared.problem
        best = hinted = hinted_solution(problem, query)

        def search() -> Codes | None:
            with self._searcher(prepared, problem, budget) as backend:
                return backend.first(query, budget) if hinted is None else hinted

        try:
            codes = first_solution(prepared.chooser, problem, query, budget, search)
            best = checked(problem, codes, query, budget.stats.backend)
        except LimitReached:
            if best is None:
                return None, False
        budget.stats.solutions = int(best is not None)
        return best, True

    def _improve(
        self, prepared: Prepared, query: Query, standing: Standing, budget: Budget
    ) -> Answers:
        """Ever better solutions, from the hint on if that is one. `standing` keeps the score."""
        problem, budget.report_bound = prepared.problem, standing.tighten
        budget.stats.bound = prepared.bound
        if (hinted := hinted_solution(problem, query)) is not None and standing.offer(hinted):
            query = replace(query, beat=hinted)
            yield hinted
        with (
            self._searcher(prepared, problem, budget) as backend,
            closing(backend.improvements(query, budget)) as improvements,
        ):
            for codes in improvements:
                if standing.offer(codes):
                    yield codes
        standing.finish()

    def solutions(
        self,
        on: Any = None,
        *,
        optimal: bool = False,
        assume: Assumed = None,
        forbid: Given = None,
        time_limit: float | None = None,
        seed: int | None = None,
        hint: Hint = None,
    ) -> Iterator[Solution]:
        """Each solution once, lazily. With `on`, those that agree on its variables are one."""
        prepared, query = self._ask(assume, forbid, on, seed)
        start = hinted_codes(prepared.problem, hint)
        return self._solutions(prepared, query, optimal, start, time_limit)

    def _solutions(
        self,
        prepared: Prepared,
        query: Query,
        optimal: bool,
        start: dict[int, int],
        limit: float | None,
    ) -> Iterator[Solution]:
        shown = None if query.on is None else frozenset(query.on)
        with self._clock(limit) as budget:
            try:
                problem = self._to_list(prepared, query, optimal, start, budget)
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
        assume: Assumed = None,
        forbid: Given = None,
        time_limit: float | None = None,
        seed: int | None = None,
        checkpoint: FilePath | None = None,
        hint: Hint = None,
    ) -> int:
        """Exactly how many solutions `solutions` would give.

        Progress is kept in the file `checkpoint`, and a count that finds it there goes on from it.
        """
        prepared, query = self._ask(assume, forbid, on, seed)
        start = hinted_codes(prepared.problem, hint)
        with self._clock(time_limit) as budget:
            try:
                problem = self._to_list(prepared, query, optimal, start, budget)
                with self._searcher(prepared, problem, budget, checkpoint=checkpoint) as backend:
                    budget.stats.solutions = backend.count(query, budget)
            except LimitReached as cut:
                cut.count = budget.stats.solutions
                raise
        return budget.stats.solutions

    def propagate(
        self, *, assume: Assumed = None, forbid: Given = None, time_limit: float | None = None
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

    def unique(
        self,
        on: Any = None,
        *,
        assume: Assumed = None,
        forbid: Given = None,
        time_limit: float | None = None,
        seed: int | None = None,
    ) -> Uniqueness:
        """Whether there is exactly one solution, counting those that agree on `on` as one."""
        prepared, query = self._ask(assume, forbid, on, seed, tie=True)
        problem, complete = prepared.satisfy, False
        found: list[Codes] = []
        with self._clock(time_limit) as budget, suppress(LimitReached):
            with (
                self._searcher(prepared, problem, budget) as backend,
                closing(backend.solutions(query, budget)) as solutions,
            ):
                for codes in islice(solutions, 2):
                    checked(problem, codes, query, budget.stats.backend)
                    found.append(codes)
                    budget.stats.solutions += 1
            complete = True
        return Uniqueness(self._prepared.problem, query.on, found, complete, budget.stats)

    def forced(
        self,
        on: Any = None,
        *,
        assume: Assumed = None,
        forbid: Given = None,
        time_limit: float | None = None,
        patience: int | None = None,
    ) -> Forced:
        """The values that some solution uses, for each variable in `on`.

        It raises `LimitReached` if time runs out, or one search passes `patience` conflicts.
        """
        prepared, query = self._ask(assume, forbid, on, None, tie=True)
        problem, own = prepared.satisfy, self._prepared.problem
        with (
            self._clock(time_limit) as budget,
            prepared.chooser.lend(problem, budget, inference=True) as backend,
        ):
            trials = backend.trials(range(own.size) if query.on is None else query.on, budget)
            used, first = used_codes(trials, literals_of(query), whole("patience", patience))
            checked(problem, first, query, budget.stats.backend)
            return Forced(own, used, first, budget.stats)

    def _ask(
        self, assume: Assumed, forbid: Given, on: Any, seed: int | None, tie: bool = False
    ) -> tuple[Prepared, Query]:
        """With `tie`, what is prepared may have variables after the model's own."""
        if (problem := freeze(self._model)) is not self._prepared.problem:
            self._prepared = Prepared(problem, self._options)
        options = self._options if seed is None else replace(self._options, seed=seed)
        query, conditions = divided(problem, assume, forbid, on, options.seed)
        if not conditions:
            return self._prepared, query
        if tie:
            return self._prepared.tied(query, conditions)
        return self._prepared.narrowed(conditions), query

    def _to_list(
        self, prepared: Prepared, query: Query, optimal: bool, start: dict[int, int], budget: Budget
    ) -> Problem:
        """The problem whose solutions are to be listed or counted."""
        problem, satisfy = prepared.problem, prepared.satisfy
        if not optimal or problem.objective is None:
            return satisfy
        standing, cost = Standing(problem, budget.stats), problem.objective.expression
        for _ in self._improve(prepared, replace(query, on=None, hint=start), standing, budget):
            pass
        best = checked(problem, standing.best, query, budget.stats.backend)
        value = 0 if best is None else budget.stats.objective
        at_optimum = Constraint(cost == value, "the optimum", "", 0)
        return satisfy.narrowed([at_optimum])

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
