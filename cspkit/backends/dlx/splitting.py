"""Where to divide a search on `dlx`: at the options of the item that has the fewest.

Which options are live is only estimated here. A poor estimate gives uneven parts, never wrong ones.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.backends.base import Query, Splitter
from cspkit.backends.dlx.runner import Runner
from cspkit.budget import Budget, Stats

MOST_CHILDREN = 100
MEMO_PAYS = 0.1  # hits a node, above which parts would each repeat what the memo shares


class ByItems(Splitter):
    evidence = 3000

    def __init__(self, runner: Runner) -> None:
        self.runner = runner

    @cached_property
    def _entries(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The option and the item of each entry of the cover."""
        cover = self.runner.arrangement.cover
        return cover.option_of_entries(), cover.item_of[cover.claims]

    def pays(self, stats: Stats) -> bool:
        memo = self.runner.search.memo
        return memo is None or memo.hits <= MEMO_PAYS * stats.nodes

    def children(self, query: Query, budget: Budget) -> list[tuple[float, Query]]:
        """One for each option being the first to be chosen, and a last one for none being so."""
        arrangement, (owners, items) = self.runner.arrangement, self._entries
        live, counts = self._live(query, budget)
        variables, values = arrangement.variable, arrangement.value
        shown = np.arange(arrangement.size) if query.on is None else query.on
        eligible = live & np.isin(variables, shown) & ~np.isin(variables, list(query.assume))
        choices = np.bincount(items[eligible[owners]], minlength=len(counts))
        candidates = np.flatnonzero((counts > 1) & (choices > 0))
        if not len(candidates):
            return []
        others = counts - choices  # options that all fall to the last child
        item = candidates[np.lexsort((counts[candidates], others[candidates] > 1))[0]]
        options = owners[(items == item) & eligible[owners]][:MOST_CHILDREN]
        children = []
        for id, code in zip(variables[options].tolist(), values[options].tolist(), strict=True):
            children.append(query.assuming(id, code))
            query = query.forbidding(id, [code])
        return [(float(self._live(each, budget)[0].sum()), each) for each in (*children, query)]

    def _live(self, query: Query, budget: Budget) -> tuple[NDArray[np.bool_], NDArray[Any]]:
        """The options left once the forced ones are chosen, and their number by open item."""
        arrangement, (owners, items) = self.runner.arrangement, self._entries
        cover = arrangement.cover
        live, chosen = np.ones(cover.options, dtype=bool), np.zeros(cover.options, dtype=bool)
        nothing = np.zeros_like(live), np.zeros_like(cover.low)
        if (givens := arrangement.givens(query)) is None:
            return nothing
        live[givens.banned], chosen[givens.chosen] = False, True
        while True:
            budget.check()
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
