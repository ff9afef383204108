"""What a worker does for an optimisation on `native`: search a region for a slice of time.

A search that is stopped loses nothing. What it has refuted becomes clauses, as at a restart, and
travels with the region, along with the weights that it has learnt.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple

from cspkit.backends.base import Query
from cspkit.backends.metering import metered
from cspkit.backends.native.free_search import FreeSearch
from cspkit.budget import Stats
from cspkit.engine.store import ABOVE, AT_MOST
from cspkit.model.domains import Codes
from cspkit.solving.parallel.crew import stop_if_dismissed
from cspkit.solving.parallel.packing import nodes_of
from cspkit.solving.parallel.parts import DIVIDING
from cspkit.solving.parallel.stopwatch import Overdue, Stopwatch

Clause = Sequence[tuple[int, int, int]]  # literals: a variable, a relation and a value

MOST_LITERALS = 50_000  # that a region carries; to forget a clause costs only time
DIVES = 5  # a slice lasts for this many descents, since the next slice must descend again
SHARING = 0.05  # seconds that a better solution waits to be reported, in case more follow


@dataclass(frozen=True, eq=False)
class Region:
    """The solutions that satisfy some clauses, and what has been learnt of searching them."""

    clauses: Sequence[Clause] = ()
    weights: Any = None
    runs: int = 0


class Slice(NamedTuple):
    stats: Stats
    best: Codes | None  # a better solution, with the values of the helpers too
    left: list[Region]  # these hold any solution of the region that is better still


class Slicer:
    """A search as a function of regions. It travels flattened, and is prepared on arrival."""

    def __init__(self, search: FreeSearch, query: Query) -> None:
        self.problem, self.settings, self.flat = search.problem, search.settings, search.flat
        self.query = query
        self.search: FreeSearch | None = search

    def __getstate__(self) -> dict[str, Any]:
        return {"nodes": nodes_of(self.problem), **vars(self), "search": None}

    def __call__(
        self,
        region: Region,
        best: Codes | None,
        seconds: float,
        pieces: int,
        tick: Callable[[Stats], None] = stop_if_dismissed,
    ) -> Slice:
        """Look for solutions better than `best`, then divide what is left into `pieces`."""
        watch, found = Stopwatch(tick), None
        if self.search is None:
            with watch.building("native"):
                self.search = FreeSearch(self.problem, self.settings, watch, self.flat)
        native, left = self.search, []
        with metered(native.prepared.clock, watch):
            with watch.building("native"):
                alive = self._enter(native, region, best)
            watch.patience = seconds
            watch.least_nodes = lambda: DIVES * native.search.depth if found is None else 0
            with suppress(Overdue):
                while alive := alive and native.search.advance():
                    best = found = native.prepared.store.snapshot(len(self.flat.domains))
                    watch.patience = min(watch.patience, watch.searched() + SHARING)
            watch.patience = math.inf
            if alive:
                clauses = _shortest([*region.clauses, *native.search.nogoods()])
                rest = Region(clauses, native.brancher.weights.copy(), native.search.runs)
                watch.patience, watch.least_nodes = watch.searched() + DIVIDING, lambda: 0
                left = self._divide(native, rest, best, pieces)
                watch.patience = math.inf
        watch.check()
        return Slice(watch.stats, found, left)

    def _enter(self, native: FreeSearch, region: Region, best: Codes | None) -> bool:
        """Set the search up in the region; False if nothing there can beat `best`."""
        if not native.prepared.restrict(self.query):
            return False
        native.plan(None)
        native.start(self.query)
        bound, cost = [], native.prepared.cost
        if region.weights is not None:
            native.brancher.weights[:] = region.weights
        if best is not None:
            native.brancher.recall(best.tolist())
            bound = [[(cost, AT_MOST, int(best[cost]) - 1)]]
        return native.search.resume([*bound, *region.clauses], region.runs)

    def _divide(
        self, native: FreeSearch, region: Region, best: Codes | None, pieces: int
    ) -> list[Region]:
        """Halve the domain that the search would decide next, breadth first."""
        regions = [region]
        indivisible: list[Region] = []
        with suppress(Overdue):  # one half can take very long to propagate
            for _ in range(3 * pieces):  # and empty halves must not keep it going
                if not 0 < len(regions) < pieces - len(indivisible):
                    break
                alive = self._enter(native, regions[0], best)
                variable = native.brancher.next_variable() if alive else -1
                region = regions.pop(0)
                if variable >= 0:
                    low, high, _ = native.prepared.store.bounds(variable)
                    for relation in AT_MOST, ABOVE:
                        half = [(variable, relation, (low + high) // 2)]
                        regions.append(replace(region, clauses=[half, *region.clauses]))
                elif alive:
                    indivisible.append(region)
        return [*indivisible, *regions]


def _shortest(clauses: list[Clause]) -> list[Clause]:
    clauses.sort(key=len)
    totals = accumulate(map(len, clauses))
    return [each for each, total in zip(clauses, totals, strict=True) if total <= MOST_LITERALS]
