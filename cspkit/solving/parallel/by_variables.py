"""Where to divide a search on `native`: at the values of its weightiest variable (dom/wdeg)."""

import math
from dataclasses import replace

import numpy as np

from cspkit.backends.base import Query
from cspkit.backends.metering import metered
from cspkit.backends.native.backend import Native
from cspkit.backends.native.components import components
from cspkit.budget import Budget
from cspkit.solving.parallel.parts import Children, narrowed

WIDEST = 4096  # values; dividing a larger domain would take too long a list of forbidden ones
MOST_CHILDREN = 24  # a domain with more values than this is halved
MOST_FACTORS = 8


class ByVariables:
    def __init__(self, backend: Native, budget: Budget) -> None:
        problem, search = backend.problem, backend.free_search(budget)
        self.search, self.size, self.budget = search, problem.size, budget
        self.constrained = {variable for scope in search.scopes for variable in scope}
        mentions = [variable for scope in search.scopes for variable in scope]
        degrees = np.bincount(mentions, minlength=self.size)[: self.size] + 0.001
        # The search that has just overrun has learnt which variables fail.
        self.weights = np.maximum(degrees, search.brancher.weights[: self.size])
        groups = reversed(list(enumerate(problem.branch_first)))
        self.ranks = {variable: rank for rank, group in groups for variable in group}

    def factors(self, query: Query) -> list[Query]:
        """Projections onto groups that no constraint joins. Their counts multiply.

        Dividing the whole instead would count one group again in each part of another.
        """
        sizes = self._undecided(query)
        groups = components(sizes, self.search.scopes)[::-1]
        apart = [group for group in groups[:MOST_FACTORS] if len(group) > 1]
        if len(apart) < 2:
            return [query]
        shown = set(range(self.size) if query.on is None else query.on)
        projections = [shown.intersection(group) for group in apart]
        projections[-1] = shown.difference(*projections[:-1])
        return [replace(query, on=sorted(on)) for on in projections]

    def children(self, query: Query) -> Children:
        sizes = self._undecided(query)
        shown = range(self.size) if query.on is None else query.on
        eligible = [x for x in shown if x in self.constrained and 1 < sizes.get(x, 1) <= WIDEST]
        if not eligible:
            return []
        chosen = min(
            eligible, key=lambda x: (self.ranks.get(x, math.inf), sizes[x] / self.weights[x])
        )
        # The values that propagation removed are in no solution, so they need no child.
        values = list(self.search.prepared.store.values(chosen))
        children = [narrowed(query, {chosen: value}, {}) for value in values[:MOST_CHILDREN]]
        if len(values) > MOST_CHILDREN:
            halves = values[len(values) // 2 :], values[: len(values) // 2]
            children = [narrowed(query, {}, {chosen: half}) for half in halves]
        return [(sum(map(math.log, self._undecided(each).values())), each) for each in children]

    def _undecided(self, query: Query) -> dict[int, int]:
        """The sizes of the domains that propagation leaves open; none if it fails."""
        prepared, store = self.search.prepared, self.search.prepared.store
        self.budget.check()
        with metered(prepared.clock, self.budget):
            if not prepared.restrict(query):
                return {}
        return {x: size for x in range(store.count) if (size := store.bounds(x)[2]) > 1}
