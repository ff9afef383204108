# cython: infer_types=True
"""All-different on variables plus offsets: the strong inferences, from Hall's marriage theorem.

If some k variables have only k values between them, no other variable can have one of those.
"""

from collections.abc import Sequence
from typing import Any

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import FAILED, RAISED
    from cspkit.engine.machine import as_word, bit, ints, longs, lowest, shifted, words
    from cspkit.engine.propagator import COSTLY
    from cspkit.engine.store import BOUNDS, DOMAIN


class HallIntervals(Propagator):
    """Finds such sets where the values are an interval, and moves bounds out of them."""

    def __init__(self, variables: Sequence[int], offsets: Sequence[int]) -> None:
        super().__init__(variables, BOUNDS, COSTLY)
        self.offset = longs(self.memory, offsets)
        self.low, self.high = longs(self.memory, self.count), longs(self.memory, self.count)
        self.repeats = len(set(variables)) < len(variables)
        self.by_high = ints(self.memory, range(self.count))

    def propagate(self, store: Store) -> bool:
        low, high, by_high = self.low, self.high, self.by_high
        for member in range(self.count):
            low[member] = store.low[self.variables[member]] + self.offset[member]
            high[member] = store.high[self.variables[member]] + self.offset[member]
        for end in range(1, self.count):  # insertion sort, as the order seldom changes much
            member, place = by_high[end], end
            while place and high[by_high[place - 1]] > high[member]:
                by_high[place] = by_high[place - 1]
                place -= 1
            by_high[place] = member
        for opener in range(self.count):
            if opener and low[opener] == low[opener - 1]:
                continue
            store.clock.spend(self.count)
            inside = unfixed = 0
            for place in range(self.count):
                member = by_high[place]
                within = low[member] >= low[opener]
                inside += within
                unfixed |= within & (high[member] > low[member])
                if within & (inside > high[member] - low[opener]):
                    if inside > high[member] - low[opener] + 1:
                        self._note(store, low[opener], high[member])
                        return store.fail(self.variables[member])
                    # The values of fixed variables have already left the others.
                    if unfixed and not self._keep_out(store, low[opener], high[member]):
                        return False
        return True

    def _keep_out(self, store: Store, start: int, end: int) -> bool:
        store.clock.spend(self.count)
        self._note(store, start, end)
        for member in range(self.count):
            variable, offset = self.variables[member], self.offset[member]
            if start <= self.low[member] <= end < self.high[member]:
                if not store.at_least(variable, end + 1 - offset):
                    return False
            elif self.low[member] < start <= self.high[member] <= end:
                if not store.at_most(variable, start - 1 - offset):
                    return False
        return True

    def _note(self, store: Store, start: int, end: int) -> int:
        if store.logging:
            store.detail = store.log.noted
            store.log.note(start)
            store.log.note(end)
        return 0

    def explain(self, why: Explanation) -> int:
        """The interval was full, and the variable's bound lay in it."""
        start, end = why.log.notes[why.detail], why.log.notes[why.detail + 1]
        wanted = end - start + 1 + (why.kind == FAILED)
        for member in range(self.count):
            variable, offset = self.variables[member], self.offset[member]
            low, high = why.low(variable) + offset, why.high(variable) + offset
            if variable == why.variable and self.repeats:
                return Propagator.explain(self, why)
            if variable == why.variable:
                if why.kind == RAISED:
                    why.at_least(variable, start - offset)
                else:
                    why.at_most(variable, end - offset)
            elif wanted and start <= low and high <= end:
                why.at_least(variable, start - offset)
                why.at_most(variable, end - offset)
                wanted -= 1
        return Propagator.explain(self, why) if wanted else 0


class Matching(Propagator):
    """Finds them all (Régin). Match each variable to a value of its own, and draw an arrow from
    that value to the variable's others. A variable can switch to a value just if the arrows lead
    from there to an unmatched value, or back to the one that it gives up.

    Values are numbered from `origin`, and sets of them are `width` words.
    """

    def __init__(
        self, variables: Sequence[int], offsets: Sequence[int], origin: int, width: int
    ) -> None:
        super().__init__(variables, DOMAIN, COSTLY)
        self.start = longs(self.memory, [origin - offset for offset in offsets])
        self.width = width
        self.domains = words(self.memory, self.count * width)
        self.value_of = ints(self.memory, [-1] * self.count)
        self.owner = ints(self.memory, [-1] * (64 * width))
        self.last_owner = ints(self.memory, 64 * width)  # in the last complete matching
        self.repeats = len(set(variables)) < len(variables)
        self.parent = ints(self.memory, 64 * width)
        self.frontier = ints(self.memory, self.count + 1)
        self.pending = ints(self.memory, self.count)
        self.seen, self.group = words(self.memory, width), words(self.memory, width)
        self.work *= 4 * width

    def propagate(self, store: Store) -> bool:
        width = self.width
        for member in range(self.count):
            for column in range(width):
                window = store.window(self.variables[member], self.start[member] + 64 * column)
                self.domains[member * width + column] = window
            value = self.value_of[member]
            if value >= 0 and not self.domains[member * width + (value >> 6)] & bit(value & 63):
                self.value_of[member] = self.owner[value] = -1
        for member in range(self.count):
            if self.value_of[member] < 0:
                store.clock.spend(self.work)
                if not self._augment(member):
                    store.detail = member
                    return store.fail(self.variables[member])
        for column in range(width):
            self.group[column] = bit(63) | (bit(63) - 1)
        for member in range(self.count):
            self.group[self.value_of[member] >> 6] ^= bit(self.value_of[member] & 63)
            self.pending[member] = self.last_owner[self.value_of[member]] = member
        # First the variables that lead to an unmatched value; then each cycle among the rest.
        left = self._settle(store, self.count, False)
        while left > 0:
            member = self.pending[0]
            self._explore(member)
            for column in range(width):
                self.group[column] = 0
            self.group[self.value_of[member] >> 6] = bit(self.value_of[member] & 63)
            left = self._settle(store, left, True)
        return left == 0

    def _explore(self, root: int) -> int:
        """Follow the arrows from a variable, marking values `seen`; stop at an unmatched one."""
        for column in range(self.width):
            self.seen[column] = 0
        self.frontier[0], head, tail = root, 0, 1
        while head < tail:
            member = self.frontier[head]
            head += 1
            for column in range(self.width):
                fresh = self.domains[member * self.width + column] & ~self.seen[column]
                self.seen[column] |= fresh
                while fresh:
                    value = 64 * column + lowest(fresh)
                    self.parent[value] = member
                    if self.owner[value] < 0:
                        return value
                    if self.owner[value] != root:
                        self.frontier[tail] = self.owner[value]
                        tail += 1
                    fresh &= fresh - 1
        return -1

    def _augment(self, root: int) -> bool:
        value = self._explore(root)
        if value < 0:
            return False
        while value >= 0:
            member = self.parent[value]
            self.owner[value] = member
            value, self.value_of[member] = self.value_of[member], value
        return True

    def _settle(self, store: Store, left: int, among_seen: bool) -> int:
        """Grow `group` by the pending variables that lead into it, and confine those to it.

        Returns how many are still pending, or -1 on a failure.
        """
        end, before = left, left + 1
        while left < before:
            store.clock.spend(left * self.width)
            before = left
            for place in range(left - 1, -1, -1):
                member = self.pending[place]
                column, own = self.value_of[member] >> 6, bit(self.value_of[member] & 63)
                if (not among_seen or self.seen[column] & own) and self._touches(member):
                    self.group[column] |= own
                    left -= 1
                    self.pending[place], self.pending[left] = self.pending[left], member
        for place in range(left, end):
            member = self.pending[place]
            for column in range(self.width):
                if self.domains[member * self.width + column] & ~self.group[column]:
                    start = self.start[member] + 64 * column
                    store.detail = member
                    if not store.keep_window(self.variables[member], start, self.group[column]):
                        return -1
        return left

    def _touches(self, member: int) -> bool:
        for column in range(self.width):
            if self.domains[member * self.width + column] & self.group[column]:
                return True
        return False

    def explain(self, why: Explanation) -> int:
        """Follow the arrows from the lost values, or from the variable that had no match. Those
        that are reached had only the values that are reached, and needed them all.

        Any later matching fits the domains of that moment too, so the latest will do.
        """
        if self.repeats:
            return Propagator.explain(self, why)
        owner = self.owner if why.kind == FAILED else self.last_owner
        for column in range(self.width):
            self.seen[column] = 0
        self.frontier[0], head, tail = why.detail, 0 if why.kind == FAILED else 1, 1
        for column in range(0 if why.kind == FAILED else self.width):
            start = self.start[why.detail] + 64 * column
            tail = self._reach(owner, column, shifted(why.values, why.start - start), tail)
        first = head
        while head < tail:
            member = self.frontier[head]
            head += 1
            for column in range(self.width):
                values = why.window(self.variables[member], self.start[member] + 64 * column)
                tail = self._reach(owner, column, values, tail)
        for place in range(first, tail):
            member = self.frontier[place]
            for column in range(self.width):
                start = self.start[member] + 64 * column
                why.lacks_window(self.variables[member], start, as_word(~self.seen[column]))
        return 0

    def _reach(self, owner: Any, column: int, values: int, tail: int) -> int:
        fresh = values & ~self.seen[column]
        self.seen[column] |= fresh
        while fresh:
            self.frontier[tail] = owner[64 * column + lowest(fresh)]
            tail += 1
            fresh &= fresh - 1
        return tail
