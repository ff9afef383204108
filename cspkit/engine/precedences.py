# cython: infer_types=True
"""Constraints of the form `before + gap <= after`, each under a 0/1 variable that says if it holds.

Orderings and schedules have thousands, so they are rows in arrays, as links are. Passing bounds
along them is Bellman and Ford's algorithm, with its test for a cycle: a bound that has come through
more rows than there are variables has gone round one, and would rise for ever. Learning
looks for the cycle sooner, since its switches alone make a far better clause than any bounds.
"""

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.explanation import Explanation
from cspkit.engine.links import starts
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import FAILED, PRECEDENCE, RAISED
    from cspkit.engine.machine import longs

    BEFORE, GAP, AFTER, SWITCH, HOLDS_AT, ROW = range(6)


class Precedences:
    def __init__(self, store: Store, rows: Sequence[tuple[int, int, int, int, int]]) -> None:
        """A row (before, gap, after, switch, value) holds just when the switch has that value."""
        self.memory: list[Any] = []
        table = np.array(rows, dtype=np.int64).reshape(-1, 5)
        # Each row is listed under all three of its variables.
        owners = table[:, [0, 2, 3]].ravel()
        order = np.argsort(owners, kind="stable")
        self.start = longs(self.memory, starts(owners[order], store.count))
        self.cells = longs(self.memory, table[order // 3])
        self.longest = np.count_nonzero(np.bincount(table[:, [0, 2]].ravel()))
        # The last lower bound that a row gave each variable, when, and through how many rows.
        self.given, self.epoch = longs(self.memory, store.count), longs(self.memory, store.count)
        self.chain = longs(self.memory, store.count)
        self.through = longs(self.memory, store.count)  # the last of those rows
        self.before = self.gap = self.after = 0

    def revise(self, store: Store, variable: int) -> bool:
        """Follow the rows of a variable whose bounds have moved."""
        cells, low, high = self.cells, store.low, store.high
        store.reason = PRECEDENCE
        for number in range(self.start[variable], self.start[variable + 1]):
            row = ROW * number
            before, gap, after = cells[row + BEFORE], cells[row + GAP], cells[row + AFTER]
            switch, holds_at = cells[row + SWITCH], cells[row + HOLDS_AT]
            store.detail = row
            if store.size[switch] > 1:
                if low[before] + gap > high[after]:
                    store.assign(switch, 1 - holds_at)
                elif high[before] + gap <= low[after]:
                    store.assign(switch, holds_at)
                continue
            if low[switch] != holds_at:
                before, gap, after = after, 1 - gap, before
            if (low[before] + gap > low[after] and not self._delay(store, before, gap, after)) or (
                high[after] - gap < high[before] and not store.at_most(before, high[after] - gap)
            ):
                return False
        return True

    def _delay(self, store: Store, before: int, gap: int, after: int) -> bool:
        earliest, length = store.low[before] + gap, 1
        if self.epoch[before] == store.epoch and self.given[before] == store.low[before]:
            length += self.chain[before]
        self.given[after], self.epoch[after], self.chain[after] = earliest, store.epoch, length
        self.through[after] = store.detail
        if store.logging:
            if length > 1 and length & (length - 1) == 0:
                if self._closes_cycle(store, after, length):
                    return store.fail(after)
        elif length > self.longest:
            return store.fail(after)
        return store.at_least(after, earliest)

    def _orient(self, store: Store, row: int) -> None:
        """Set `before`, `gap` and `after` to what a row with a fixed switch says."""
        cells = self.cells
        self.before, self.gap, self.after = (
            cells[row + BEFORE],
            cells[row + GAP],
            cells[row + AFTER],
        )
        if store.low[cells[row + SWITCH]] != cells[row + HOLDS_AT]:
            self.before, self.gap, self.after = self.after, 1 - self.gap, self.before

    def _closes_cycle(self, store: Store, after: int, length: int) -> bool:
        """Do the rows that raised this bound lead back to its variable, with gaps over 0?"""
        variable, total = after, 0
        while length and self.epoch[variable] == store.epoch and abs(total) >> 61 == 0:
            self._orient(store, self.through[variable])
            variable, total, length = self.before, total + self.gap, length - 1
            if variable == after:
                return total > 0
        return False

    def explain(self, why: Explanation) -> int:
        cells, row = self.cells, why.detail
        if why.kind == FAILED:
            variable = why.store.victim
            while True:
                why.bounds(cells[self.through[variable] + SWITCH])
                self._orient(why.store, self.through[variable])
                variable = self.before
                if variable == why.store.victim:
                    return 0
        switch = cells[row + SWITCH]
        self._orient(why.store, row)
        if why.variable == switch:  # there was no room for the opposite: after + 1 - gap <= before
            earliest = max(why.high(self.before) + self.gap, why.root_low(self.after))
            why.at_least(self.after, earliest)
            return why.at_most(self.before, earliest - self.gap)
        why.bounds(switch)
        if why.kind == RAISED:
            return why.at_least(self.before, why.bound - self.gap)
        return why.at_most(self.after, why.bound + self.gap)
