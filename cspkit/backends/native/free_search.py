"""`native` left to itself: any rewriting, any branching, restarts and learning."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from cspkit.backends.base import FREE, Answers, Backend, Query, Settings
from cspkit.backends.flat import form
from cspkit.backends.metering import metered
from cspkit.backends.native import branching, tours
from cspkit.backends.native.components import components
from cspkit.backends.native.directions import restart_schedule, spelt_out
from cspkit.backends.native.learner import Learner
from cspkit.backends.native.prepared import Prepared
from cspkit.backends.native.turns import FIRST_TURN, Turns
from cspkit.backends.native.wiring import Manner
from cspkit.budget import Budget
from cspkit.engine.search import Search
from cspkit.errors import LimitReached
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem


class FreeSearch(Backend):
    def __init__(
        self, problem: Problem, settings: Settings, budget: Budget, flat: form.Flat
    ) -> None:
        """Searches that are given one `flat` form agree on the numbers of its helpers."""
        super().__init__(problem, settings, budget)
        self.flat = flat
        setting = settings.tuning.get("learning")
        self.prepared = Prepared(flat, problem.size, Manner.FREE, budget, bool(setting))
        self.scopes = list(map(form.variables_of, flat.primitives))
        self.brancher = branching.brancher_for(problem, flat, self.scopes, self.prepared.network)
        self.search = Search(self.prepared.network, self.brancher, self.prepared.cost)
        if (schedule := restart_schedule(problem)) is not None:
            self.search.follow(schedule, spelt_out(problem))
        self.decisive = branching.decisive_helpers(flat)
        self.planned_for_all = False
        self.learner = Learner(problem, flat, self.scopes, self.prepared, self.brancher, setting)
        self.shown: list[int] = []  # under the plan, the variables that tell solutions apart

    def plan(self, on: frozenset[int] | None, variables: Iterable[int] | None = None) -> None:
        whole = on is None and variables is None
        if not (whole and self.planned_for_all):
            self.planned_for_all = False
            size, decisive = self.problem.size, self.decisive
            every = range(len(self.flat.domains)) if variables is None else list(variables)
            decisions = [x for x in every if x < size or x in decisive]
            helpers = [x for x in every if x >= size and x not in decisive]
            tiers, projected = branching.tiers(self.problem, decisions, on)
            tiers = [branching.as_listed(self.problem, tier) for tier in tiers]
            self.brancher.plan([*tiers, helpers], projected)
            self.shown = [x for tier in tiers[:projected] for x in tier if x < size]
            advised = takewhile(lambda tier: tier[0] in self.problem.places, tiers)
            self.learner.directed = sum(map(len, advised)) * self.problem.directed
        self.planned_for_all = whole

    def start(self, query: Query, budget: Budget) -> Turns:
        """The store must be restricted to the query."""
        self.learner.prepare_to_check(query, budget.stats)
        self.search.start(query.seed is not None, (query.seed or 0) % 2**64)
        turns = Turns(self.prepared, self.search, self.learner, query)
        turns.shown = self.shown
        return turns

    def solutions(self, query: Query, budget: Budget) -> Answers:
        prepared, meter = self.prepared, metered(self.prepared.clock, budget)
        with meter:
            if not self.prepared.restrict(query):
                return
            self.plan(None if query.on is None else frozenset(query.on))
            turns = self.start(query, budget)
        while True:
            with meter:
                if not turns.advance():
                    return
            yield prepared.store.snapshot(self.problem.size)

    def first(self, query: Query, budget: Budget) -> Codes | None:
        if (hinted := self._completed(query, query.hint, budget)) is not None:
            return hinted[: self.problem.size]
        return super().first(query, budget)

    def core(self, query: Query, budget: Budget) -> Codes | set[int]:
        """Only learning can tell which assumptions mattered, so it has every turn."""
        with metered(self.prepared.clock, budget):
            if not self.prepared.restrict(Query()):
                return set()
            self.plan(None)
            turns = self.start(query, budget)
            if turns.learn_alone():
                solution: Codes = self.prepared.store.snapshot(self.problem.size)
                return solution
        return turns.blamed()

    def improvements(self, query: Query, budget: Budget) -> Answers:
        start = query.hint if query.beat is None else Query.exactly(query.beat).assume
        start = start or self._short_tours(query, budget)
        if (hinted := self._completed(query, start, budget)) is not None:
            yield hinted[: self.problem.size]
        with metered(self.prepared.clock, budget):
            if not self.prepared.restrict(query):
                return
            self.plan(None)
            turns = self.start(query, budget)
            if hinted is not None and not turns.beat(hinted.tolist()):
                return
        for codes in self.improve(turns, budget):
            yield codes[: self.problem.size]

    def improve(self, turns: Turns, budget: Budget) -> Answers:
        """Ever better solutions, with their helpers."""
        meter, store = metered(self.prepared.clock, budget), self.prepared.store
        meter.on_tally = lambda: budget.report_bound(self.flat.scale.objective(turns.least_cost()))
        while True:
            with meter:
                if not turns.advance():
                    return
            yield store.snapshot(store.count)

    def _short_tours(self, query: Query, budget: Budget) -> Mapping[int, int]:
        with metered(self.prepared.clock, budget):
            if self._tours and self.prepared.restrict(query):
                return tours.short_tours(self._tours, self.prepared.store)
        return {}

    @cached_property
    def _tours(self) -> list[tours.WeightedTour]:
        """None where the model says how it is to be searched."""
        return [] if spelt_out(self.problem) else tours.flat_tours(self.flat)

    def _completed(self, query: Query, hint: Mapping[int, int], budget: Budget) -> Codes | None:
        """A solution with the hint's values, and its helpers, if a short search finds one."""
        prepared = self.prepared
        with metered(prepared.clock, budget):
            if hint and prepared.restrict(replace(query, assume={**hint, **query.assume})):
                self.plan(None)
                self.search.start(query.seed is not None, (query.seed or 0) % 2**64)
                self.search.pause_at = prepared.clock.work() + 10 * FIRST_TURN
                if self.search.advance():
                    solution: Codes = prepared.store.snapshot(prepared.store.count)
                    return solution
        return None

    def count(self, query: Query, budget: Budget) -> int:
        """The product of the counts of the independent parts."""
        prepared, store, stats = self.prepared, self.prepared.store, budget.stats
        on = None if query.on is None else frozenset(query.on)
        with metered(prepared.clock, budget):
            if not self.prepared.restrict(query):
                return 0
        sizes = {x: size for x in range(store.count) if (size := store.bounds(x)[2]) > 1}
        parts, mark = components(sizes, self.scopes), store.mark()
        total, searched = 1, []
        for part in parts:
            if len(part) == 1 and part[0] not in self._loosely_pruned:
                counted = part[0] < self.problem.size if on is None else part[0] in on
                total *= sizes[part[0]] if counted else 1
            else:
                searched.append(part)
        self.search.trust(x for x in sizes if x not in self._loosely_pruned)
        # A count so far is a lower bound only once every other part is known to have a solution.
        for part in searched if len(searched) > 1 else ():
            budget.check()
            self.plan(on, part)
            with metered(prepared.clock, budget):
                turns = self.start(query, budget)
                if not turns.advance():
                    return 0
                mark = self._back_to(mark, turns)
        for part in searched:
            budget.check()
            self.plan(on, part)
            stats.solutions = 0
            try:
                with metered(prepared.clock, budget):
                    turns = self.start(query, budget)
                    turns.count()
                    mark = self._back_to(mark, turns)
            finally:
                stats.solutions = total = total * max(stats.solutions, len(searched) > 1)
        return total

    def _back_to(self, mark: int, turns: Turns) -> int:
        """Undo one part's search. Learning goes below the mark, so then it is made again."""
        if not turns.started:
            self.prepared.store.undo(mark)
            return mark
        self.prepared.restrict(turns.query)
        return self.prepared.store.mark()

    @cached_property
    def _loosely_pruned(self) -> set[int]:
        """The variables that may still have failing values when all their neighbours are fixed."""
        loose: set[int] = set()
        for each, scope in zip(self.flat.primitives, self.scopes, strict=True):
            exact = isinstance(each, form.Linear | form.Distinct | form.Clause | form.Either) or (
                isinstance(each, form.Member) and len(each.values) == 1
            )
            if not exact or len(set(scope)) < len(scope):
                loose.update(scope)
        return loose

    def batch(self, givens: Codes, limit: int, budget: Budget) -> tuple[Codes, Codes, Codes]:
        results = np.zeros((len(givens), 3 + self.problem.size), dtype=np.int64)
        try:
            with metered(self.prepared.clock, budget):
                if self.prepared.restrict(Query()):
                    self.plan(None)
                    self.search.solve_each(givens, FREE, min(limit, 2**62), results)
        except LimitReached:
            results = results[results[:, 0] == 1]
        return results[:, 1], results[:, 3:], results[:, 2]
