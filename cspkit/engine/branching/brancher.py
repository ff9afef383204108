# cython: infer_types=True
"""What every brancher is: something that names the search's next decision.

This one takes the variables in order, least value first. A subclass replaces `pick_variable` or
`pick_value`, and may listen to the search through `reset`, `restart`, `blame` and `remember`.
"""

from collections.abc import Sequence
from typing import Any

import cython

from cspkit.engine.network import Network

if not cython.compiled:
    from cspkit.engine.machine import ints
    from cspkit.engine.store import EQUAL


class Brancher:
    def __init__(self, network: Network) -> None:
        self.memory: list[Any] = []
        self.network, self.store = network, network.store
        self.order: memoryview = ints(self.memory, self.store.count)
        self.tier_of = ints(self.memory, self.store.count)  # where its tier ends; 0 if in none
        self.length = self.projected_end = 0
        self.ambitious = False  # should this run begin by asking for a much lower cost?

    def plan(self, tiers: Sequence[Sequence[int]], projected: int) -> int:
        """Decide each tier's variables before the next's. The first `projected` tiers are those
        that tell solutions apart.
        """
        for place in range(self.length):
            self.tier_of[self.order[place]] = 0
        self.length = self.projected_end = 0
        for number, tier in enumerate(tiers):
            end = self.length + len(tier)
            for variable in tier:
                self.order[self.length], self.tier_of[variable] = variable, end
                self.length += 1
            if number < projected:
                self.projected_end = end
        return 0

    def choose(self, start: int) -> int:
        """Set `variable`, `relation` and `value`. Those before `start` in the order are fixed;
        returns the place of the first that is not, or -1 if all are.
        """
        size = self.store.size
        while start < self.length and size[self.order[start]] == 1:
            start += 1
        if start == self.length:
            return -1
        self.variable = self.pick_variable(start, self.tier_of[self.order[start]])
        self.relation = EQUAL
        self.pick_value()
        return start

    def next_variable(self) -> int:
        """The one that it would decide now; -1 if all are fixed."""
        return -1 if self.choose(0) < 0 else self.variable

    def pick_variable(self, start: int, end: int) -> int:
        """One that is not fixed, from these places in the order. The first place has one."""
        return self.order[start]

    def pick_value(self) -> int:
        """Set `value`, and perhaps `relation`. Both branches must leave the variable a value."""
        self.value = self.store.low[self.variable]
        return 0

    def reset(self, seeded: bool, seed: int) -> int:
        """A search begins: forget any earlier one."""
        return 0

    def restart(self, number: int) -> int:
        """The search begins its run of this number."""
        return 0

    def blame(self, decided: int) -> int:
        """Propagation has failed, after a decision on this variable."""
        return 0

    def remember(self) -> None:
        """The store holds the best solution so far."""
