# cython: infer_types=True
"""A table of allowed rows: Compact-Table (Demeulenaere and others).

The rows that are still possible are the bits of `live`. Each value of each column is a slot, with
a mask of the rows that it matches. A value stays while its mask meets `live`. Words of `live`
that are zero are never visited again, nor are slots whose value has gone.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import FAILED
    from cspkit.engine.machine import below, ints, longs, shifted, words
    from cspkit.engine.propagator import CHEAP, COSTLY
    from cspkit.engine.store import DOMAIN


class Table(Propagator):
    def __init__(
        self,
        store: Store,
        columns: Sequence[int],
        values: Sequence[Sequence[int]],
        masks: Any,
        rows: int,
        index: int,
        wildcards: bool,
    ) -> None:
        """`values` lists each column's slots, which must cover its variable's domain. `masks` has
        a row of words for each slot, and may be shared. `index` is the variable for the row's
        number, or -1. No variable appears twice.
        """
        super().__init__([*columns, index] if index >= 0 else columns, DOMAIN, CHEAP)
        self.columns, self.index, self.wildcards = len(columns), index, wildcards
        self.width = (rows + 63) // 64
        self.rank = COSTLY if self.width > 8 else CHEAP
        self.masks = words(self.memory, masks)
        self.value = longs(self.memory, [value for column in values for value in column])
        self.first_slot = ints(self.memory, [0, *accumulate(map(len, values))])
        slots = self.first_slot[self.columns]
        self.slots = ints(self.memory, range(slots))  # in each column, those left come first
        self.residue = ints(self.memory, slots)  # the word in which a slot last found a row
        self.nonzero = ints(self.memory, range(self.width))  # the words of `live` to visit
        self.scratch = words(self.memory, self.width)
        self.rows, self.doomed = rows, words(self.memory, self.width)
        # Places of the words that backtracking restores.
        self.live = store.reserve([below(rows - 64 * place) for place in range(self.width)])
        self.nonzero_count = store.reserve([self.width])
        self.slots_left = store.reserve([len(column) for column in values])
        self.known_size = store.reserve([0] * self.count)
        self.idempotent = all(map(store.width_of, self.scope))
        self.work += slots + self.columns * self.width

    def propagate(self, store: Store) -> bool:
        for place in range(self.count):
            if store.size[self.variables[place]] != store.bits[self.known_size + place]:
                if place < self.columns:
                    self._drop_rows(store, place)
                else:
                    self._follow_index(store)
                if store.bits[self.nonzero_count] == 0:
                    return False
        for column in range(self.columns):
            if store.size[self.variables[column]] > 1 and not self._drop_values(store, column):
                return False
        if self.index >= 0 and not self._narrow_index(store):
            return False
        for place in range(self.count):
            size = store.size[self.variables[place]]
            if size != store.bits[self.known_size + place] and self.idempotent:
                store.write(self.known_size + place, size)
        return True

    def _drop_rows(self, store: Store, column: int) -> int:
        """Take out the rows of the column's lost values, or keep those of the rest if fewer."""
        variable, first = self.variables[column], self.first_slot[column]
        before = end = first + store.bits[self.slots_left + column]
        for place in range(before - 1, first - 1, -1):
            if not store.contains(variable, self.value[self.slots[place]]):
                end -= 1
                self.slots[place], self.slots[end] = self.slots[end], self.slots[place]
        if end == before and store.bits[self.known_size + column]:
            return 0
        store.write(self.slots_left + column, end - first)
        by_loss = before - end < end - first and not self.wildcards
        by_loss = by_loss and store.bits[self.known_size + column] != 0
        visited = store.bits[self.nonzero_count]
        for place in range(visited):
            self.scratch[place] = 0
        for listed in range(end if by_loss else first, before if by_loss else end):
            mask = self.slots[listed] * self.width
            for place in range(visited):
                self.scratch[place] |= self.masks[mask + self.nonzero[place]]
        return self._intersect(store, by_loss)

    def _follow_index(self, store: Store) -> int:
        for place in range(store.bits[self.nonzero_count]):
            self.scratch[place] = store.window(self.index, 64 * self.nonzero[place])
        return self._intersect(store, False)

    def _intersect(self, store: Store, complement: bool) -> int:
        """Keep the live rows that are in `scratch`, or that are not."""
        before = count = store.bits[self.nonzero_count]
        for place in range(before - 1, -1, -1):
            where = self.nonzero[place]
            old = store.bits[self.live + where]
            new = old & ~self.scratch[place] if complement else old & self.scratch[place]
            if new != old:
                store.write(self.live + where, new)
                if not new:
                    count -= 1
                    self.nonzero[place], self.nonzero[count] = self.nonzero[count], where
        return store.write(self.nonzero_count, count) if count < before else 0

    def _drop_values(self, store: Store, column: int) -> bool:
        first = self.first_slot[column]
        before = end = first + store.bits[self.slots_left + column]
        for place in range(before - 1, first - 1, -1):
            slot = self.slots[place]
            if not self._supported(store, slot):
                if not store.remove(self.variables[column], self.value[slot]):
                    return False
                end -= 1
                self.slots[place], self.slots[end] = self.slots[end], slot
        if end < before:
            store.write(self.slots_left + column, end - first)
        return True

    def _supported(self, store: Store, slot: int) -> bool:
        mask, where = slot * self.width, self.residue[slot]
        if store.bits[self.live + where] & self.masks[mask + where]:
            return True
        for place in range(store.bits[self.nonzero_count]):
            where = self.nonzero[place]
            if store.bits[self.live + where] & self.masks[mask + where]:
                self.residue[slot] = where
                return True
        return False

    def _narrow_index(self, store: Store) -> bool:
        for where in range(store.low[self.index] >> 6, (store.high[self.index] >> 6) + 1):
            if not store.keep_window(self.index, 64 * where, store.bits[self.live + where]):
                return False
        return True

    def explain(self, why: Explanation) -> int:
        """Each row with the lost values had lost an entry. Columns take turns to account for as
        many of those rows as they can, first by what they lacked before any decision.
        """
        for place in range(self.width):
            self.doomed[place] = below(self.rows - 64 * place) * (why.kind == FAILED)
            if why.kind != FAILED and why.variable == self.index:
                self.doomed[place] = shifted(why.values, why.start - 64 * place)
        for column in range(self.columns):
            if self.variables[column] == why.variable:
                for slot in range(self.first_slot[column], self.first_slot[column + 1]):
                    for place in range(self.width if why.rules_out(self.value[slot]) else 0):
                        self.doomed[place] |= self.masks[slot * self.width + place]
        moment = why.moment
        for turn in range(2):
            why.moment = moment if turn else 1
            for column in range(self.columns):
                if self.variables[column] != why.variable:
                    self._account(why, column, turn == 1)
        for place in range(self.width if self.index >= 0 and why.variable != self.index else 0):
            why.lacks_window(self.index, 64 * place, self.doomed[place])
        return 0

    def _account(self, why: Explanation, column: int, stating: bool) -> int:
        """Strike off the doomed rows that the column did not match, and say what it lacked."""
        variable, dead, width = self.variables[column], self.scratch, self.width
        first, end = self.first_slot[column], self.first_slot[column + 1]
        for place in range(width):
            dead[place] = self.doomed[place]
        for slot in range(first, end):
            for place in range(width if why.contains(variable, self.value[slot]) else 0):
                dead[place] &= ~self.masks[slot * width + place]
        for slot in range(first, end if stating else first):
            for place in range(width):
                if dead[place] & self.masks[slot * width + place]:
                    why.lacks(variable, self.value[slot])
                    break
        for place in range(width):
            self.doomed[place] &= ~dead[place]
        return 0
