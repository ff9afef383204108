# cython: infer_types=True
"""Clauses, with two watched literals each, as in the Chaff SAT solver (Moskewicz and others).

A literal says that a narrow variable is `WITHIN` a mask, or compares a wide one with a value. So
no literal takes any room until a clause has it. It is kept as a key, `variable << 3 | relation`,
and a value.

A clause need not be looked at until one of its two watched literals is refuted, and the watches
need no undoing. Each waits on the part of the domain whose loss could refute it, or for
`!=`, on the variable's being fixed there. A watch also
carries another literal of its clause, the blocker: while that holds, the clause is not read.
"""

from collections.abc import Sequence

import cython
import numpy as np

from cspkit.engine.explanation import Explanation
from cspkit.engine.store import Store
from cspkit.engine.watches import Watches

if not cython.compiled:
    from cspkit.engine.log import FAILED
    from cspkit.engine.machine import (
        as_integer,
        as_word,
        below,
        highest,
        longs,
        lowest,
        popcount,
        shifted,
    )
    from cspkit.engine.store import ABOVE, AT_MOST, EQUAL, UNEQUAL, WITHIN
    from cspkit.engine.watches import BLOCKER, COUNT, HEAD, LIST, OWN, START, WATCH

    # A clause in `cells`: where its literals end, where the next clause begins, two figures for
    # learning, then the literals. The first two are watched; only the first is ever imposed.
    END, NEXT, GLUE, USED, LITERALS = range(5)


class Clauses:
    def __init__(self, store: Store, reason: int) -> None:
        self.store, self.reason, self.watches = store, reason, Watches(store)
        self.first = self.watches.first
        self.buffer = np.zeros(64, np.int64)
        self.cells, self.used, self.room = longs([], self.buffer), 0, 64
        self.fired = 0  # how often one has imposed a literal, or failed
        self.units: list[tuple[int, int]] = []  # the clauses that came down to one literal

    def clear(self) -> int:
        self.used = self.fired = 0
        self.units.clear()
        return self.watches.clear()

    def add(self, literals: Sequence[tuple[int, int, int]]) -> bool:
        """Add a clause of (variable, relation, value), simplified for the domains as they are.
        False if none of them can hold.
        """
        store, clause = self.store, self.begin(len(literals))
        masks: dict[int, int] = {}
        for variable, relation, value in literals:
            if store.width[variable] == 1:
                masks[variable] = masks.get(variable, 0) | self.as_mask(variable, relation, value)
            elif store.refutes(variable, relation ^ 1, value):
                return True
            elif not store.refutes(variable, relation, value):
                self.put(clause, variable << 3 | relation, value)
        for variable, value in masks.items():
            if self.holds(variable << 3 | WITHIN, value):
                return True
            if not self.refuted(variable << 3 | WITHIN, value):
                self.put(clause, variable << 3 | WITHIN, value)
        if self.cells[clause + END] == clause + LITERALS:
            return store.fail(literals[0][0] if literals else -1)
        if self.cells[clause + END] == clause + LITERALS + 2:
            key, value = self.cells[clause + LITERALS], self.cells[clause + LITERALS + 1]
            self.units.append((key, value))
            return store.impose(key >> 3, key & 7, value)
        self.used = self.cells[clause + NEXT]
        self.watch(clause, 0)
        return True

    def impose_units(self) -> bool:
        for key, value in self.units:  # noqa: SIM110 (a generator would not compile)
            if not self.store.impose(key >> 3, key & 7, value):
                return False
        return True

    def as_mask(self, variable: int, relation: int, value: int) -> int:
        """The value of the `WITHIN` literal that says the same of a narrow variable."""
        if relation == WITHIN:
            return value
        offset = value - self.store.base[variable]
        mask = shifted(1, offset) if relation & ~1 == EQUAL else below(offset + 1)
        return as_integer(~mask if relation & 1 else mask)

    def begin(self, length: int) -> int:
        """Start a clause of at most so many literals. It is kept once `used` is moved past it."""
        clause = self.used
        if clause + LITERALS + 2 * length > self.room:
            self.room = 2 * (clause + LITERALS + 2 * length)
            if self.room >> 29:
                raise MemoryError("too many clauses")
            self.buffer = np.resize(self.buffer, self.room)
            self.cells = longs([], self.buffer)
        self.cells[clause + END] = self.cells[clause + NEXT] = clause + LITERALS
        self.cells[clause + GLUE] = self.cells[clause + USED] = 0
        return clause

    def put(self, clause: int, key: int, value: int) -> None:
        end = self.cells[clause + END]
        self.cells[end], self.cells[end + 1] = key, value
        self.cells[clause + END] = self.cells[clause + NEXT] = end + 2

    def literals(self, clause: int) -> list[tuple[int, int, int]]:
        cells = self.buffer[clause + LITERALS : self.cells[clause + END]].reshape(-1, 2).tolist()
        return [(key >> 3, key & 7, value) for key, value in cells]

    def watch(self, clause: int, lost_last: int) -> int:
        """If the second literal is refuted, and narrow, `lost_last` are the values that did it."""
        cells, first = self.cells, clause + LITERALS
        self._watch(clause, cells[first], cells[first + 1], cells[first + 2], cells[first + 3], 0)
        return self._watch(
            clause, cells[first + 2], cells[first + 3], cells[first], cells[first + 1], lost_last
        )

    def refuted(self, key: int, value: int) -> bool:
        variable, relation = key >> 3, key & 7
        if relation == WITHIN:
            return not self.store.bits[variable] & as_word(value)
        if relation == AT_MOST:
            return self.store.low[variable] > value
        if relation == ABOVE:
            return self.store.high[variable] <= value
        return self.store.refutes(variable, relation, value)

    def holds(self, key: int, value: int) -> bool:
        if key & 7 == WITHIN:
            return not self.store.bits[key >> 3] & as_word(~value)
        return self.refuted(key ^ 1, value)

    def _watch(
        self, clause: int, key: int, value: int, other: int, blocker: int, lost_last: int
    ) -> int:
        store, variable, fixing = self.store, key >> 3, key & 7 == UNEQUAL
        if key & 7 == WITHIN:
            values = below(store.parts[variable]) & ~as_word(value)
            fixing = store.parts[variable] > 2 and popcount(values) == 1
            if not fixing:
                values = (store.bits[variable] | lost_last) & as_word(value)
            # Of a bound's values, wait on the one that the other bound meets last.
            part = highest(values) if value & 1 else lowest(values)
        else:
            part = (value + (key & 7 == ABOVE) - store.base[variable]) >> store.scale[variable]
        head = clause << 34 | (key & 7) << 31 | other
        return self.watches.add(variable, part, fixing, head, blocker, value)

    def revise(self, variable: int, lost: int) -> bool:
        """Visit the clauses that watch the parts in which a variable has lost values."""
        store, watches = self.store, self.watches
        store.reason = self.reason
        lost &= watches.watched[variable]
        while lost:
            if not self._visit(variable, self.first[variable] + LIST * lowest(lost)):
                return False
            lost &= lost - 1
        if watches.awaited[variable] and store.size[variable] == 1:
            part = (store.low[variable] - store.base[variable]) >> store.scale[variable]
            return self._visit(
                variable, self.first[variable] + LIST * (store.parts[variable] + part)
            )
        return True

    def _visit(self, variable: int, at: int) -> bool:
        """The list is whole at every step, as a time limit may strike at any."""
        watches, cells, seen = self.watches, self.cells, 0
        self.store.clock.credit -= watches.lists[at + COUNT]
        while seen < watches.lists[at + COUNT]:
            pool, watch = watches.pool, watches.lists[at + START] + WATCH * seen
            head, own = pool[watch + HEAD], pool[watch + OWN]
            key, clause = variable << 3 | (head >> 31) & 7, head >> 34
            other, blocker = head & 0x7FFFFFFF, pool[watch + BLOCKER]
            seen += 1
            if self.holds(other, blocker):
                continue
            if self.refuted(key, own):
                first = clause + LITERALS
                if cells[first] == key and cells[first + 1] == own:
                    cells[first], cells[first + 1] = cells[first + 2], cells[first + 3]
                    cells[first + 2], cells[first + 3] = key, own
                other, blocker = cells[first], cells[first + 1]
                pool[watch + HEAD], pool[watch + BLOCKER] = head >> 31 << 31 | other, blocker
                if self.holds(other, blocker):
                    continue
                place, end = first + 4, cells[clause + END]
                while place < end and self.refuted(cells[place], cells[place + 1]):
                    place += 2
                self.store.clock.credit -= 4 + ((place - first) >> 1)
                if place == end:
                    self.store.detail = clause
                    self.fired += 1
                    if self.refuted(other, blocker):
                        return self.store.fail(other >> 3)
                    self.store.impose(other >> 3, other & 7, blocker)
                    continue
                cells[first + 2], cells[first + 3] = cells[place], cells[place + 1]
                cells[place], cells[place + 1] = key, own
                key, own = cells[first + 2], cells[first + 3]
            elif key & 7 != WITHIN or self.holds(key, own):
                continue
            seen -= 1  # the watch moves, and the last of the list takes its place
            watches.lists[at + COUNT] -= 1
            last = watches.lists[at + START] + WATCH * watches.lists[at + COUNT]
            pool[watch + HEAD], pool[watch + BLOCKER] = pool[last + HEAD], pool[last + BLOCKER]
            pool[watch + OWN] = pool[last + OWN]
            self._watch(clause, key, own, other, blocker, 0)
        return True

    def explain(self, why: Explanation) -> int:
        """Every other literal was false."""
        cells, clause = self.cells, why.detail
        cells[clause + USED] = 1
        place = clause + LITERALS
        if why.kind != FAILED:
            if cells[place] & 7 == WITHIN:
                why.values = as_word(~cells[place + 1])
            place += 2
        while place < cells[clause + END]:
            why.refutation(cells[place] >> 3, cells[place] & 7, cells[place + 1])
            place += 2
        return 0
