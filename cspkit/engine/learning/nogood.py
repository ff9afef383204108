# cython: infer_types=True
"""A set of facts that cannot all hold. Each is known by the entry of the log that made it true.

Facts about one narrow variable, or about one bound of a wide one, share a slot, and are joined.
"""

from typing import Any

import cython

from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import LOWERED, RAISED, REMOVED
    from cspkit.engine.machine import ints, longs

    UNSEEN, HELD, DROPPED = range(3)


class Nogood:
    def __init__(self, store: Store) -> None:
        self.memory: list[Any] = []
        self.store, self.log = store, store.log
        self.holder = ints(self.memory, 2 * store.count + 1)  # the entry in each slot, or 0
        self.room = self.size = self.touched = 0

    def clear(self) -> int:
        """Call this while the log still has the entries."""
        for place in range(self.touched):
            if self.state[self.history[place]] == HELD:
                self.drop(self.history[place])
            self.state[self.history[place]] = UNSEEN
        self.touched = 0
        if self.room < max(self.log.room, self.log.level + 1):
            self.room, self.by_entry = self.log.room + 2 * self.log.level, list[Any]()
            self.state: memoryview = ints(self.by_entry, self.room)
            self.amount: memoryview = longs(self.by_entry, self.room)
            self.history: memoryview = ints(self.by_entry, self.room)  # all that were ever held
            self.at_level: memoryview = ints(self.by_entry, self.room)  # how many facts
        return 0

    def slot(self, entry: int) -> int:
        """0, which stays empty, for a hole in a wide variable."""
        variable = self.log.variable[entry]
        if self.store.width[variable] == 1:
            return 2 * variable + 1
        kind = self.log.kind[entry]
        return 0 if kind == REMOVED else 2 * variable + 1 + (kind == LOWERED)

    def joined(self, entry: int, one: int, other: int) -> int:
        """The amount that says both, for two facts in this entry's slot."""
        if self.store.width[self.log.variable[entry]] == 1:
            return one | other
        return max(one, other) if self.log.kind[entry] == RAISED else min(one, other)

    def add(self, entry: int, amount: int) -> None:
        slot = self.slot(entry)
        held = self.holder[slot] if slot else entry * (self.state[entry] == HELD)
        if held:
            amount = self.joined(entry, amount, self.amount[held])
            if held >= entry:
                self.amount[held] = amount
                return
            self.drop(held)
        if self.state[entry] == UNSEEN:
            self.history[self.touched] = entry
            self.touched += 1
        self.state[entry], self.amount[entry] = HELD, amount
        self.holder[slot] = entry * (slot != 0)
        self.at_level[self.log.level_of[entry]] += 1
        self.size += 1

    def drop(self, entry: int) -> None:
        self.state[entry], self.holder[self.slot(entry)] = DROPPED, 0
        self.at_level[self.log.level_of[entry]] -= 1
        self.size -= 1

    def latest(self, before: int) -> int:
        """The last fact that comes before this entry; 0 if there is none."""
        before -= 1
        while before and self.state[before] != HELD:
            before -= 1
        return before
