# cython: infer_types=True
"""The question "why did that happen?", and the facts that answer it.

A propagator's `explain` is handed one of these. It asks about one change to `variable`:

- `RAISED`: why is it at least `bound`? That may be less than the propagator proved.
- `LOWERED`: why is it at most `bound`?
- `REMOVED`: why has it lost `values`, a mask in which bit 0 stands for `start`?
- `FAILED`: why did the propagator return False? Then there is no variable.

The methods that read show the domains as they were just before the change. The methods that state
add a fact, which must have been true then. Together with the constraint, the facts must imply the
change. Fewer and weaker facts make better clauses; those that held before the first decision are
dropped here.

A fact is kept as the entry of the log that made it true, and an amount. For a wide variable that
is the bound or the missing value, by the entry's kind. For a narrow one it is always a mask of
values that are gone, so a learnt clause has one literal for each narrow variable.
"""

from typing import Any

import cython
import numpy as np

from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import FAILED, LOWERED, RAISED, REMOVED
    from cspkit.engine.machine import (
        as_integer,
        as_word,
        below,
        bit,
        highest,
        ints,
        longs,
        lowest,
        shifted,
    )
    from cspkit.engine.store import ABOVE, AT_MOST, EQUAL, UNEQUAL, WITHIN


class Explanation:
    def __init__(self, store: Store) -> None:
        self.store, self.log = store, store.log
        self.memory: list[Any] = []
        self.near = ints(self.memory, store.count)
        self.bound = self.start = self.values = 0
        self.count, self.room = 0, 256
        self.entry_buffer, self.amount_buffer = np.zeros(256, np.int32), np.zeros(256, np.int64)
        self.entries, self.amounts = ints([], self.entry_buffer), longs([], self.amount_buffer)

    def ask(self, entry: int, amount: int) -> None:
        """Ask about as much of a fact as its own entry accounts for."""
        log = self.log
        self.moment, self.detail = entry, log.detail[entry]
        self.variable, self.kind = log.variable[entry], log.kind[entry]
        if self.store.width[self.variable] != 1:
            self.bound, self.start, self.values = amount, amount, 1
            return
        self.start = base = self.store.base[self.variable]
        mask = as_word(amount)
        if self.kind == RAISED:
            self.bound = base + highest(mask & below(log.value[entry] - base)) + 1
            self.values = below(self.bound - base)
        elif self.kind == LOWERED:
            self.bound = base + lowest(mask & ~below(log.value[entry] + 1 - base)) - 1
            self.values = below(64) ^ below(self.bound + 1 - base)
        else:
            self.values = mask & log.gone[entry]

    def ask_failure(self) -> None:
        self.moment, self.detail = self.log.size, self.store.detail
        self.variable, self.kind = -1, FAILED

    def rules_out(self, value: int) -> bool:
        """Is the question about the loss of this value?"""
        if self.kind == RAISED:
            return value < self.bound
        if self.kind == LOWERED:
            return value > self.bound
        return shifted(self.values, self.start - value) & 1 != 0

    # Reading.

    def _since(self, variable: int) -> int:
        """The variable's first entry from the moment on; 0 if it has not changed since."""
        entry: int = self.log.last[variable]
        if entry < self.moment:
            return 0
        near = self.near[variable]  # analysis goes backwards, so last time's answer is a short cut
        if self.moment <= near < entry and self.log.variable[near] == variable:
            entry = near
        while self.log.previous[entry] >= self.moment:
            entry = self.log.previous[entry]
            self.store.clock.credit -= 1
        self.near[variable] = entry
        return entry

    def _before(self, variable: int) -> int:
        """Its last entry before the moment; 0 if it has none."""
        entry = self._since(variable)
        return self.log.previous[entry] if entry else self.log.last[variable]

    def low(self, variable: int) -> int:
        entry = self._since(variable)
        return self.log.low[entry] if entry else self.store.low[variable]

    def high(self, variable: int) -> int:
        entry = self._since(variable)
        return self.log.high[entry] if entry else self.store.high[variable]

    def fixed(self, variable: int) -> bool:
        return self.low(variable) == self.high(variable)

    def root_low(self, variable: int) -> int:
        """Its lower bound before the first decision."""
        return self.log.root_low[variable] if self.log.last[variable] else self.store.low[variable]

    def root_high(self, variable: int) -> int:
        changed = self.log.last[variable]
        return self.log.root_high[variable] if changed else self.store.high[variable]

    def bits(self, variable: int) -> int:
        """The domain of a narrow variable."""
        found, entry = self.store.bits[variable], self.log.last[variable]
        while entry >= self.moment:
            found |= self.log.gone[entry]
            entry = self.log.previous[entry]
        return found

    def contains(self, variable: int, value: int) -> bool:
        if self.store.width[variable] == 1:
            return shifted(self.bits(variable), self.store.base[variable] - value) & 1 != 0
        if not self.low(variable) <= value <= self.high(variable):
            return False
        entry = self.log.last[variable]
        while entry >= self.moment:
            if self.log.kind[entry] == REMOVED and self.log.value[entry] == value:
                return True
            entry = self.log.previous[entry]
        return self.store.spared(variable, value)

    def window(self, variable: int, start: int) -> int:
        """The 64 values from `start` on, as bits."""
        if self.store.width[variable] == 1:
            return shifted(self.bits(variable), self.store.base[variable] - start)
        rest = below(self.high(variable) - start + 1) & ~below(self.low(variable) - start)
        inside, found, entry = rest, 0, self.log.last[variable]
        while entry >= self.moment:
            if self.log.kind[entry] == REMOVED:
                found |= shifted(1, self.log.value[entry] - start)
            entry = self.log.previous[entry]
        while rest:
            found |= bit(lowest(rest)) * self.store.spared(variable, start + lowest(rest))
            rest &= rest - 1
        return found & inside

    # Stating.

    def _state(self, entry: int, amount: int) -> int:
        if self.count == self.room:
            self.room *= 2
            self.entry_buffer = np.resize(self.entry_buffer, self.room)
            self.amount_buffer = np.resize(self.amount_buffer, self.room)
            self.entries, self.amounts = ints([], self.entry_buffer), longs([], self.amount_buffer)
        self.entries[self.count], self.amounts[self.count] = entry, amount
        self.count += entry != 0
        return 0

    def at_least(self, variable: int, value: int) -> int:
        if self.store.width[variable] == 1:
            return self.lacks_bits(variable, below(value - self.store.base[variable]))
        entry = self._before(variable)
        while entry and self.log.low[entry] >= value:
            entry = self.log.previous[entry]
        return self._state(entry, value)

    def at_most(self, variable: int, value: int) -> int:
        if self.store.width[variable] == 1:
            return self.lacks_bits(variable, ~below(value + 1 - self.store.base[variable]))
        entry = self._before(variable)
        while entry and self.log.high[entry] <= value:
            entry = self.log.previous[entry]
        return self._state(entry, value)

    def bounds(self, variable: int) -> int:
        """Both bounds were what they were. For a fixed variable, that is its value."""
        if self.store.width[variable] == 1:
            base = self.store.base[variable]
            mask = below(self.low(variable) - base) | ~below(self.high(variable) + 1 - base)
            return self.lacks_bits(variable, mask)
        self.at_least(variable, self.low(variable))
        return self.at_most(variable, self.high(variable))

    def lacks_bits(self, variable: int, mask: int) -> int:
        """A narrow variable had none of these values."""
        entry = self.log.last[variable]
        while entry and not self.log.gone[entry] & mask:
            entry = self.log.previous[entry]
        return self._state(entry, as_integer(mask))

    def lacks(self, variable: int, value: int) -> int:
        if self.store.width[variable] == 1:
            return self.lacks_bits(variable, shifted(1, value - self.store.base[variable]))
        entry = self.log.last[variable]
        if not entry or not self.log.root_low[variable] <= value <= self.log.root_high[variable]:
            return 0
        while entry:
            if self.log.kind[entry] == REMOVED and self.log.value[entry] == value:
                return self._state(entry, value)
            entry = self.log.previous[entry]
            self.store.clock.credit -= 1
        if not self.store.spared(variable, value):
            return 0
        if value < self.low(variable):
            return self.at_least(variable, value + 1)
        return self.at_most(variable, value - 1)

    def lacks_window(self, variable: int, start: int, mask: int) -> int:
        """It had none of these values, where bit 0 stands for `start`."""
        if self.store.width[variable] == 1:
            return self.lacks_bits(variable, shifted(mask, start - self.store.base[variable]))
        while mask and self.log.last[variable]:
            self.lacks(variable, start + lowest(mask))
            mask &= mask - 1
        return 0

    def holes(self, variable: int, start: int, end: int) -> int:
        """A wide variable lacked the values from `start` to `end` that it had lost one by one."""
        entry = self._before(variable)
        while entry:
            if self.log.kind[entry] == REMOVED:
                if start <= self.log.value[entry] <= end:
                    self._state(entry, self.log.value[entry])
            entry = self.log.previous[entry]
            self.store.clock.credit -= 1
        return 0

    def domain(self, variable: int) -> int:
        """Its domain was what it was."""
        if self.store.width[variable] == 1:
            return self.lacks_bits(variable, ~self.bits(variable))
        self.bounds(variable)
        return self.holes(variable, self.low(variable), self.high(variable))

    def refutation(self, variable: int, relation: int, value: int) -> int:
        """The literal was false."""
        if relation == WITHIN:
            return self.lacks_bits(variable, as_word(value))
        if relation == AT_MOST:
            return self.at_least(variable, value + 1)
        if relation == ABOVE:
            return self.at_most(variable, value)
        return self.lacks(variable, value) if relation == EQUAL else self.bounds(variable)

    def skipped(self) -> int:
        """The answer for a bound that went on past holes."""
        if self.kind == RAISED:
            self.at_least(self.variable, self.low(self.variable))
            return self.holes(self.variable, self.low(self.variable), self.bound - 1)
        self.at_most(self.variable, self.high(self.variable))
        return self.holes(self.variable, self.bound + 1, self.high(self.variable))

    # For checking.

    def stated(self, start: int) -> list[tuple[int, int]]:
        return [(self.entries[place], self.amounts[place]) for place in range(start, self.count)]

    def literal(self, entry: int, amount: int) -> tuple[int, int, int]:
        """A fact as (variable, relation, value)."""
        variable, kind = self.log.variable[entry], self.log.kind[entry]
        if self.store.width[variable] == 1:
            return variable, WITHIN, ~amount
        if kind == REMOVED:
            return variable, UNEQUAL, amount
        return (variable, ABOVE, amount - 1) if kind == RAISED else (variable, AT_MOST, amount)
