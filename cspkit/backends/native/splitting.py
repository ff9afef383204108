"""Dividing a search on `native`, at the variables that have failed most (dom/wdeg).

A count or a list is divided by assumptions. An optimisation is divided by clauses, so that it
loses nothing when it is stopped: what it has refuted becomes clauses too, as at a restart.
"""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import Any

from cspkit.backends.base import Answers, Query, RegionSearch, Splitter
from cspkit.backends.metering import metered
from cspkit.backends.native.components import components
from cspkit.backends.native.free_search import FreeSearch
from cspkit.budget import Budget
from cspkit.engine.store import ABOVE, AT_MOST
from cspkit.model.domains import Codes

Clause = Sequence[tuple[int, int, int]]  # literals: a variable, a relation and a value

WIDEST = 4096  # values; dividing a larger domain would take too long a list of forbidden ones
MOST_CHILDREN = 24  # a domain with more values than this is halved
MOST_FACTORS = 8
MOST_LITERALS = 50_000  # that a region carries; to forget a clause costs only time
DIVES = 5  # a region is searched for this many descents, since the next search must descend again


class ByVariables(Splitter):
    def __init__(self, free_search: Callable[[Budget], FreeSearch], resumes: bool) -> None:
        self.free_search, self.resumes = free_search, resumes
        self.weights: dict[int, float] = {}  # of the variables that are in some constraint
        self.ranks: dict[int, int] = {}  # of those that are to be decided first

    def factors(self, query: Query, budget: Budget) -> list[Query]:
        """Projections onto groups that no constraint joins.

        Dividing the whole instead would count one group again in each part of another.
        """
        native = self.free_search(budget)
        groups = components(_undecided(native, query, budget), native.scopes)[::-1]
        apart = [group for group in groups[:MOST_FACTORS] if len(group) > 1]
        if len(apart) < 2:
            return [query]
        shown = set(range(native.problem.size) if query.on is None else query.on)
        projections = [shown.intersection(group) for group in apart]
        projections[-1] = shown.difference(*projections[:-1])
        return [replace(query, on=sorted(on)) for on in projections]

    def children(self, query: Query, budget: Budget) -> list[tuple[float, Query]]:
        native = self.free_search(budget)
        if not self.weights:
            self._weigh(native)
        sizes, weights = _undecided(native, query, budget), self.weights
        shown = range(native.problem.size) if query.on is None else query.on
        eligible = [x for x in shown if x in weights and 1 < sizes.get(x, 1) <= WIDEST]
        if not eligible:
            return []
        chosen = min(eligible, key=lambda x: (self.ranks.get(x, math.inf), sizes[x] / weights[x]))
        # The values that propagation removed are in no solution, so they need no child.
        values = list(native.prepared.store.values(chosen))
        if len(values) > MOST_CHILDREN:
            halves = values[len(values) // 2 :], values[: len(values) // 2]
            children = [query.forbidding(chosen, half) for half in halves]
        else:
            children = [query.assuming(chosen, value) for value in values]
        left = (_undecided(native, each, budget).values() for each in children)
        return [
            (sum(map(math.log, sizes)), each) for sizes, each in zip(left, children, strict=True)
        ]

    def _weigh(self, native: FreeSearch) -> None:
        """The search that has just overrun has learnt which variables fail."""
        degrees, learnt = Counter(chain(*native.scopes)), native.brancher.weights.tolist()
        self.weights = {x: max(degree, learnt[x]) for x, degree in degrees.items()}
        groups = reversed(list(enumerate(native.problem.branch_first)))
        self.ranks = {variable: rank for rank, group in groups for variable in group}

    def resumable(self, query: Query, budget: Budget) -> RegionSearch | None:
        return ResumingSearch(self.free_search(budget), query) if self.resumes else None


def _undecided(native: FreeSearch, query: Query, budget: Budget) -> dict[int, int]:
    """The sizes of the domains that propagation leaves open; none if it fails."""
    prepared, store = native.prepared, native.prepared.store
    budget.check()
    with metered(prepared.clock, budget):
        if not prepared.restrict(query):
            return {}
    return {x: size for x in range(store.count) if (size := store.bounds(x)[2]) > 1}


@dataclass(frozen=True, eq=False)
class Region:
    """The solutions that satisfy some clauses, and what has been learnt of searching them."""

    clauses: Sequence[Clause] = ()
    weights: Any = None
    runs: int = 0


class ResumingSearch:
    """A `RegionSearch`. It travels flattened, so that all workers number the helpers alike."""

    resumes = True
    whole = Region()

    def __init__(self, native: FreeSearch, query: Query) -> None:
        self.native, self.query = native, query
        self.recipe = native.problem, native.settings, native.flat

    def __getstate__(self) -> dict[str, Any]:
        return {"recipe": self.recipe, "query": self.query}

    def enter(self, region: Region, best: Codes | None, budget: Budget) -> None:
        self.region, self.best, self.improved = region, best, False
        with budget.building("native"):
            if not hasattr(self, "native"):
                problem, settings, flat = self.recipe
                self.native = FreeSearch(problem, settings, budget, flat)
            self.alive = self._set_up(region, budget)

    def improvements(self, budget: Budget) -> Answers:
        for codes in self.native.improve(self.turns, budget) if self.alive else ():
            self.best, self.improved = codes, True
            yield codes

    def least_nodes(self) -> int:
        return 0 if self.improved else DIVES * self.native.search.depth

    def divisions(self, pieces: int, budget: Budget) -> Iterator[list[Region]]:
        """Halve the domain that the search would decide next, breadth first."""
        native = self.native
        clauses = _shortest([*self.region.clauses, *native.search.nogoods()])
        regions = deque([Region(clauses, native.brancher.weights.copy(), native.search.runs)])
        indivisible: list[Region] = []
        yield list(regions)
        for _ in range(3 * pieces):  # empty halves must not keep it going
            if not 0 < len(regions) < pieces - len(indivisible):
                return
            if self._set_up(region := regions.popleft(), budget):
                if (variable := native.brancher.next_variable()) < 0:
                    indivisible.append(region)
                else:
                    low, high, _ = native.prepared.store.bounds(variable)
                    for relation in AT_MOST, ABOVE:
                        half = [(variable, relation, (low + high) // 2)]
                        regions.append(replace(region, clauses=[half, *region.clauses]))
            yield [*indivisible, *regions]

    def _set_up(self, region: Region, budget: Budget) -> bool:
        """Start the search in the region; False if nothing there can beat the best."""
        native = self.native
        with metered(native.prepared.clock, budget):
            if not native.prepared.restrict(self.query):
                return False
            native.plan(None)
            self.turns = native.start(self.query, budget)
            # Learning assumes the halvings, so that what it learns serves the next region too.
            units = (clause[0] for clause in region.clauses if len(clause) == 1)
            self.turns.given = [unit for unit in units if unit[1] in (AT_MOST, ABOVE)]
            if region.weights is not None:
                native.brancher.weights[:] = region.weights
            if self.best is not None and not self.turns.beat(self.best.tolist()):
                return False
            return native.search.resume(region.clauses, region.runs)


def _shortest(clauses: list[Clause]) -> list[Clause]:
    clauses.sort(key=len)
    totals = accumulate(map(len, clauses))
    return [each for each, total in zip(clauses, totals, strict=True) if total <= MOST_LITERALS]
