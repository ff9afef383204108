"""Trials on the learning search, which stays where the last one left it.

The literals are its first decisions, so every clause that it learns serves the next trial, and
those literals that two trials begin with are propagated once. That a solution differs from the
known one is a nogood, and what is learnt from it is dropped when another becomes the known one.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from cspkit.backends.base import Impatient, Literals, Query, Trials, equalities
from cspkit.backends.metering import metered
from cspkit.backends.native.free_search import FreeSearch
from cspkit.backends.native.turns import ENDLESS
from cspkit.budget import Budget
from cspkit.engine.log import Creeping
from cspkit.engine.store import ABOVE, AT_MOST, EQUAL, UNEQUAL
from cspkit.model.domains import Codes

# Conflicts in one trial before costly inference joins in, and before the linear relaxation may
# lead, which it would do to the same solution whatever was wished.
HARD, VERY_HARD = 10, 5000


class LearningTrials(Trials):
    def __init__(self, free: FreeSearch, on: Sequence[int], budget: Budget) -> None:
        super().__init__(free, on, budget)
        self.free, self.learner, self.store = free, free.learner, free.prepared.store
        self.meter, self.size = metered(free.prepared.clock, budget), free.problem.size
        wide = np.array([self.store.width_of(id) != 1 for id in range(self.size)])
        self.wide = wide if wide.any() else None
        self.last: Codes = np.zeros(0, np.int64)  # the latest solution, with its helpers
        self.seed: int | None = None  # for the values of variables that have had none
        self.beside = False  # has what was last learnt relied on a known solution?
        self.look_beside(None)

    def look_beside(self, known: Codes | None) -> None:
        whole = None if known is None else self._with_helpers(known)
        super().look_beside(known)
        with self.meter:
            self.open = self.learner.allowed and self._enter(whole)  # may any solution be left?

    def _with_helpers(self, solution: Codes) -> Codes:
        if not np.array_equal(self.last[: len(solution)], solution) or not len(self.last):
            self.look_beside(None)
            self.find(equalities(np.arange(len(solution)), solution))
        return self.last

    def _enter(self, known: Codes | None) -> bool:
        """The search keeps close to the known solution."""
        free, prepared, query = self.free, self.free.prepared, Query()
        if not prepared.restrict(query):
            return False
        free.plan(None)
        self.learner.prepare_to_check(query, self.budget.stats)
        free.search.start(self.seed is not None, self.seed or 0)
        prepared.rewind()
        self.search = search = self.learner.search
        if self.beside:
            search.database.drop_guarded()
        self.beside = known is not None
        search.new_query()
        search.choices.directed = 0
        if not search.enter([]):
            return False
        if known is None:
            return True
        self.learner.heed_nogoods()
        search.choices.guide(known.tolist())
        others = zip(self.on.tolist(), known[self.on].tolist(), strict=True)
        return prepared.network.nogoods.add([(id, UNEQUAL, code) for id, code in others])

    def find(
        self, given: Literals, patience: int | None = None, hint: Literals | None = None
    ) -> Codes | None:
        if not self.learner.allowed:
            return super().find(given)
        if not self.open:
            self.core = ()
            return None
        search, rows = self.search, None
        if self.wide is not None:
            assumed, rows = self._as_bounds(given)
        try:
            with self.meter:
                search.assume(given if rows is None else assumed)
                if hint is not None:
                    search.choices.lean(hint)
                search.thorough_at = search.conflicts + HARD
                search.led_at = search.conflicts + VERY_HARD
                search.give_up_at = ENDLESS if patience is None else search.conflicts + patience
                if search.advance(ENDLESS):
                    self.last = self.store.snapshot(self.store.count)
                    found: Codes = self.last[: self.size]
                    return found
        except Creeping:
            self.learner.allowed = self.learner.always = False
            return super().find(given)
        if search.paused:
            raise Impatient(f"a search ran out of patience after {patience:,} conflicts")
        self.open = bool(search.core)
        self.core = search.core if rows is None else rows[search.core].tolist()
        return None

    def _as_bounds(self, given: Literals) -> tuple[Literals, Codes]:
        """To fix a wide variable takes two decisions. Also gives the row that each comes from."""
        assert self.wide is not None
        split = self.wide[given[:, 0]] & (given[:, 1] == EQUAL)
        rows = np.repeat(np.arange(len(given)), 1 + split)
        assumed, firsts = given[rows], np.searchsorted(rows, np.flatnonzero(split))
        assumed[firsts, 1], assumed[firsts + 1, 1] = ABOVE, AT_MOST
        assumed[firsts, 2] -= 1
        return assumed, rows

    def sample(self, given: Literals, wishes: Literals) -> Codes | None:
        """The wishes are only the search's first choices, so it is free to back out of any."""
        if not self.learner.allowed:
            return super().sample(given, wishes)
        self.seed = zlib.crc32(wishes.tobytes())
        self.look_beside(None)
        if self.open:
            self.search.choices.wish(wishes)
        return self.find(given)
