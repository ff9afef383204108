"""Where to divide a search on `dlx`: at the options of the item that has the fewest.

Which options are live is only estimated here. A poor estimate gives uneven parts, never wrong ones.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.backends.base import Query
from cspkit.backends.dlx.backend import Dlx
from cspkit.budget import Budget
from cspkit.solving.parallel.parts import Children, by_first_true

MOST_CHILDREN = 100


class ByItems:
    def __init__(self, backend: Dlx, budget: Budget) -> None:
        self.arrangement, self.budget = backend.runner.arrangement, budget
        self.cover = self.arrangement.cover
        self.owners = self.cover.option_of_entries()
        self.items = self.cover.item_of[self.cover.claims]

    def factors(self, query: Query) -> list[Query]:
        return [query]

    def children(self, query: Query) -> Children:
        live, counts = self._live(query)
        variables, values = self.arrangement.variable, self.arrangement.value
        shown = np.arange(self.arrangement.size) if query.on is None else query.on
        eligible = live & np.isin(variables, shown) & ~np.isin(variables, list(query.assume))
        choices = np.bincount(self.items[eligible[self.owners]], minlength=self.cover.items)
        candidates = np.flatnonzero((counts > 1) & (choices > 0))
        if not len(candidates):
            return []
        others = counts - choices  # options that all fall to the last child
        item = candidates[np.lexsort((counts[candidates], others[candidates] > 1))[0]]
        options = self.owners[(self.items == item) & eligible[self.owners]][:MOST_CHILDREN]
        pairs = list(zip(variables[options].tolist(), values[options].tolist(), strict=True))
        return [(float(self._live(each)[0].sum()), each) for each in by_first_true(query, pairs)]

    def _live(self, query: Query) -> tuple[NDArray[np.bool_], NDArray[Any]]:
        """The options left once the forced ones are chosen, and their number by open item."""
        cover, owners, items = self.cover, self.owners, self.items
        live, chosen = np.ones(cover.options, dtype=bool), np.zeros(cover.options, dtype=bool)
        nothing = np.zeros_like(live), np.zeros_like(cover.low)
        if (givens := self.arrangement.givens(query)) is None:
            return nothing
        live[givens.banned], chosen[givens.chosen] = False, True
        while True:
            self.budget.check()
            made = np.bincount(cover.claims[chosen[owners]], minlength=len(cover.item_of))
            used = np.bincount(items[chosen[owners]], minlength=cover.items)
            same_colour = (cover.claims >= cover.items) & (made[cover.claims] > 0)
            live[owners[(used >= cover.high)[items] & ~same_colour]] = False
            live &= ~chosen
            counts = np.bincount(items[live[owners]], minlength=cover.items)
            wanted = cover.low - used
            if (counts < wanted).any():
                return nothing
            forced = live[owners] & ((wanted > 0) & (counts == wanted))[items]
            if not forced.any():
                return live, counts * (
                    (used < cover.high) & (np.arange(cover.items) < cover.primary)
                )
            chosen[owners[forced]] = True
