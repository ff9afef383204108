"""A problem's learning search: made when first needed, kept from query to query, and judged."""

from collections.abc import Callable, Container, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from cspkit.backends.base import Query
from cspkit.backends.flat import form
from cspkit.backends.native.prepared import Prepared
from cspkit.engine.branching.weighted_degree import WeightedDegree
from cspkit.engine.learning.search import LearningSearch
from cspkit.engine.propagators.indexed import IndexedTable
from cspkit.engine.relaxation.steering import Steering

EVIDENCE = 100  # conflicts, before it is judged
REUSE = 1.5  # the fewest times, for each conflict, that learnt clauses must fire
# The most glue, as a share of the depth, at which learning is trusted. Where most variables must
# differ from others, clauses are spelt out value by value and the plain search is at its quickest.
GLUE, GLUE_IF_DISTINCT = 0.95, 0.3


class Learner:
    def __init__(self, prepared: Prepared, brancher: WeightedDegree, setting: Any) -> None:
        """`setting` is the keyword `learning`."""
        self.prepared, self.brancher = prepared, brancher
        store, propagators = prepared.store, prepared.network.propagators
        # A long indexed table edits its index's words itself, which the log cannot follow.
        self.allowed = setting is not False and not any(
            type(each) is IndexedTable and store.width_of(each.index) > 1 for each in propagators
        )
        self.always = self.allowed and bool(setting)
        self.decisive: Container[int] = ()  # the helpers that are worth deciding
        self.distinct = False  # is the model mostly one of variables that must differ?
        self.directed = 0  # how many variables the model's own heuristics decide
        self.schedule: Any = None  # of restarts, if the model gives one
        self.relax: Callable[[], Steering | None] = lambda: None
        self.best: Sequence[int] | None = None  # the solution to improve on

    @cached_property
    def search(self) -> LearningSearch:
        """Until it has conflicts to go by, it decides what the plain search has failed on most."""
        prepared, store = self.prepared, self.prepared.store
        sizes = np.array([float(store.bounds(x)[2]) for x in range(store.count)])
        scores = self.brancher.weights / sizes
        scores[prepared.size :] *= [
            1 if x in self.decisive else 1e-9 for x in range(prepared.size, store.count)
        ]
        scores *= 1e-3 / max(scores.max(), 1e-9)
        search = LearningSearch(prepared.network, self.brancher, prepared.cost, scores.tolist())
        search.steering = self.relax()
        return search

    def forget(self) -> None:
        if (search := vars(self).pop("search", None)) is not None:
            self.prepared.network.learnt.clear()
            if search.steering is not None:
                search.steering.close()

    def new_query(self, query: Query) -> None:
        search = self.search
        search.new_query()
        search.schedule, search.choices.directed = self.schedule, self.directed
        for variable, code in query.hint.items():
            search.choices.suggest(variable, code)

    def guide(self) -> None:
        assert self.best is not None
        self.search.choices.guide(self.best)
        self.forget_solutions(self.best[self.prepared.cost])

    def forget_solutions(self, cost: int | None = None) -> None:
        """In checking mode: the search no longer has to find those that cost this much, or any."""
        if (checker := self.prepared.network.checker) is not None:
            place = self.prepared.cost
            checker.solutions = [
                s for s in checker.solutions if cost is not None and s[place] < cost
            ]

    def judged(self) -> bool:
        return "search" in vars(self) and self.search.conflicts >= EVIDENCE

    def trusted(self) -> bool:
        """Should it have most of the time? Until it is judged, the model's structure says."""
        steering = self.search.steering if "search" in vars(self) else None
        if steering is not None and steering.pays():
            return True
        if not self.judged():
            return not self.distinct
        search, most = self.search, GLUE_IF_DISTINCT if self.distinct else GLUE
        reused = self.prepared.network.learnt.fired >= REUSE * search.conflicts
        glue = search.glue / search.depth
        return bool(glue < GLUE_IF_DISTINCT or (glue < most and reused))


def mostly_distinct(flat: form.Flat, size: int) -> bool:
    """Are the variables that must differ from others over half as many as the model's own?"""
    apart: set[int] = set()
    for each in flat.primitives:
        if type(each) is form.Distinct or (type(each) is form.Linear and each.relation == "!="):
            apart.update(each.variables)
    return 2 * len(apart) > sum(values[0] < values[-1] for values in flat.domains[:size])
