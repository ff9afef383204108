"""`native` left to itself: any rewriting, any branching, and restarts."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from cspkit.backends.base import FREE, Answers, Backend, Query, Settings
from cspkit.backends.flat import form
from cspkit.backends.flat.flatten import flatten
from cspkit.backends.metering import metered
from cspkit.backends.native import branching
from cspkit.backends.native.components import components
from cspkit.backends.native.directions import set_restarts
from cspkit.backends.native.lowering import style_for
from cspkit.backends.native.prepared import Prepared
from cspkit.backends.native.wiring import Manner
from cspkit.budget import Budget
from cspkit.engine.search import Search
from cspkit.errors import LimitReached
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem


class FreeSearch(Backend):
    def __init__(
        self, problem: Problem, settings: Settings, budget: Budget, flat: form.Flat | None = None
    ) -> None:
        """Searches that are given one `flat` form agree on the numbers of its helpers."""
        super().__init__(problem, settings, budget)
        self.flat = flat = flat or flatten(problem, budget, style_for(Manner.FREE))
        self.prepared = Prepared(flat, problem.size, Manner.FREE, budget)
        self.scopes = [form.variables_of(each) for each in flat.primitives]
        self.brancher = branching.brancher_for(problem, flat, self.scopes, self.prepared.network)
        self.search = Search(self.prepared.network, self.brancher, self.prepared.cost)
        set_restarts(problem, self.search)
        self.decisive = branching.decisive_helpers(flat)
        self.planned_for_all = False

    def plan(self, on: frozenset[int] | None, variables: Iterable[int] | None = None) -> None:
        whole = on is None and variables is None
        if not (whole and self.planned_for_all):
            self.planned_for_all = False
            decisions: list[int] = []
            helpers: list[int] = []
            for x in range(len(self.flat.domains)) if variables is None else variables:
                (decisions if x < self.problem.size or x in self.decisive else helpers).append(x)
            tiers, projected = branching.tiers(self.problem, decisions, on)
            tiers = [branching.as_listed(self.problem, tier) for tier in tiers]
            self.brancher.plan([*tiers, helpers], projected)
        self.planned_for_all = whole

    def start(self, query: Query) -> None:
        self.search.start(query.seed is not None, (query.seed or 0) % 2**64)

    def solutions(self, query: Query, budget: Budget) -> Answers:
        prepared, meter = self.prepared, metered(self.prepared.clock, budget)
        with meter:
            if not prepared.restrict(query):
                return
        self.plan(None if query.on is None else frozenset(query.on))
        self.start(query)
        while True:
            with meter:
                if not self.search.advance():
                    return
            yield prepared.store.snapshot(self.problem.size)

    improvements = solutions  # with a cost, each solution that the search finds is a better one

    def count(self, query: Query, budget: Budget) -> int:
        """The product of the counts of the independent parts."""
        prepared, store, stats = self.prepared, self.prepared.store, budget.stats
        on = None if query.on is None else frozenset(query.on)
        with metered(prepared.clock, budget):
            if not prepared.restrict(query):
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
            self.start(query)
            with metered(prepared.clock, budget):
                if not self.search.advance():
                    return 0
            store.undo(mark)
        for part in searched:
            budget.check()
            self.plan(on, part)
            self.start(query)
            stats.solutions = 0
            try:
                with metered(prepared.clock, budget):
                    self.search.count()
            finally:
                stats.solutions = total = total * max(stats.solutions, len(searched) > 1)
            store.undo(mark)
        return total

    @cached_property
    def _loosely_pruned(self) -> set[int]:
        """The variables that may still have failing values when all their neighbours are fixed."""
        loose: set[int] = set()
        for each, scope in zip(self.flat.primitives, self.scopes, strict=True):
            exact = isinstance(each, form.Linear | form.Distinct | form.Clause) or (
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
