"""A problem's learning search: made when first needed, kept from query to query, and judged."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from cspkit.backends.base import Query
from cspkit.backends.flat import form
from cspkit.backends.native.branching import decisive_helpers
from cspkit.backends.native.directions import restart_schedule
from cspkit.backends.native.prepared import Prepared
from cspkit.budget import Stats
from cspkit.engine.branching.packing import Packing
from cspkit.engine.branching.visits import Visits
from cspkit.engine.branching.weighted_degree import WeightedDegree
from cspkit.engine.propagators.indexed import IndexedTable
from cspkit.engine.store import EQUAL
from cspkit.model.problem import Problem

if TYPE_CHECKING:  # an easy model never needs it, and a short command would wait for it
    from cspkit.engine.learning.search import LearningSearch

EVIDENCE = 100  # conflicts, before it is judged
REUSE = 1.5  # the fewest times, for each conflict, that learnt clauses must fire
# The most glue, as a share of the depth, at which learning is trusted: usually, and on a model of a
# kind that favours the plain search.
GLUE, GLUE_AGAINST_ODDS = 0.95, 0.3


class Learner:
    def __init__(
        self,
        problem: Problem,
        flat: form.Flat,
        scopes: Sequence[Sequence[int]],
        prepared: Prepared,
        brancher: WeightedDegree,
        setting: Any,
    ) -> None:
        """`setting` is the keyword `learning`."""
        self.problem, self.flat, self.scopes = problem, flat, scopes
        self.prepared, self.brancher, self.setting = prepared, brancher, setting
        store, propagators = prepared.store, prepared.network.propagators
        # A long indexed table edits its index's words itself, which the log cannot follow.
        self.allowed = setting is not False and not any(
            type(each) is IndexedTable and store.width_of(each.index) > 1 for each in propagators
        )
        self.always = self.allowed and bool(setting)
        self.directed = 0  # how many variables the model's own heuristics decide
        self.best: Sequence[int] | None = None  # the solution to improve on

    @cached_property
    def favoured(self) -> bool:
        plain = type(self.brancher) in (Packing, Visits)
        return not plain and not _mostly_distinct(self.flat, self.problem.size)

    @cached_property
    def search(self) -> "LearningSearch":
        """Until it has conflicts to go by, it decides what the model says to, then what the plain
        search has failed on most, and helpers last.
        """
        from cspkit.backends.native.relaxation.relax import steering_for
        from cspkit.engine.learning.search import LearningSearch

        prepared, store = self.prepared, self.prepared.store
        rank = np.where(np.arange(store.count) < prepared.size, 1.0, 1e-9)
        rank[[*decisive_helpers(self.flat)]] = 1
        rank[[*self.problem.places]] = 1e6
        sizes = [float(store.bounds(x)[2]) for x in range(store.count)]
        scores = rank * self.brancher.weights / sizes
        scores *= 1e-3 / max(scores.max(), 1e-9)
        search = LearningSearch(prepared.network, self.brancher, prepared.cost, scores.tolist())
        search.schedule = restart_schedule(self.problem)
        search.steering = steering_for(self.flat, self.scopes, prepared.network)
        return search

    @property
    def used(self) -> bool:
        return "search" in vars(self)

    def prepare_to_check(self, query: Query, stats: Stats) -> None:
        """The store is left restricted to the query, as it must be beforehand."""
        network = self.prepared.network
        if self.setting == "check" and self.allowed:
            if network.checker is None:
                from cspkit.backends.native.checking import Checker

                network.checker = Checker(self.flat, self.prepared)
                self.prepared.restrict(query)
            network.checker.new_query(stats.details)

    def new_query(self, query: Query) -> None:
        search = self.search
        search.new_query()
        search.choices.directed = self.directed
        for variable, code in query.hint.items():
            search.choices.suggest(variable, code)

    def guide(self) -> None:
        assert self.best is not None
        self.search.choices.guide(self.best)
        self.give_up_solutions(self.best[self.prepared.cost])

    def heed_nogoods(self) -> None:
        """From here on it obeys the nogoods, so what it learns is for this query alone."""
        self.search.database.guard(self.prepared.size, EQUAL, 1)  # that variable is always 1
        self.give_up_solutions()
        self.search.heed_nogoods()

    def give_up_solutions(self, cost: int | None = None) -> None:
        """The search no longer has to find those that cost this much, or any at all."""
        if (checker := self.prepared.network.checker) is not None:
            checker.give_up_solutions(cost)

    def judged(self) -> bool:
        return self.used and self.search.conflicts >= EVIDENCE

    def trusted(self) -> bool:
        """Should it have most of the time? Until it is judged, the model's structure says."""
        if self.used and self.search.steering is not None and self.search.steering.pays():
            return True
        if not self.judged():
            return self.favoured
        reused = self.prepared.network.learnt.fired >= REUSE * self.search.conflicts
        glue = self.search.glue / max(self.search.depth, 1)
        return glue < (GLUE if self.favoured and reused else GLUE_AGAINST_ODDS)


def _mostly_distinct(flat: form.Flat, size: int) -> bool:
    """Are the variables that must differ from others over a third as many as the model's own? Then
    clauses are spelt out value by value, and the plain search is at its quickest.
    """
    unequal = [each for each in form.of_kind(flat.primitives, form.Linear) if each.relation == "!="]
    scopes = [each.variables for each in form.of_kind(flat.primitives, form.Distinct)]
    scopes += [each.variables for each in unequal]
    sizes, apart = np.fromiter(map(len, flat.domains), np.uint64), np.zeros(len(flat.domains), bool)
    apart[np.fromiter(chain.from_iterable(scopes), np.int64)] = True
    return bool(3 * np.count_nonzero(sizes[apart] > 2) > np.count_nonzero(sizes[:size] > 1))
