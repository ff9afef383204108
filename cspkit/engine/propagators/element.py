# cython: infer_types=True
"""Constraints that carry values from one variable to another: equality, membership, indexing.

They remove single values from bitsets, and only move the bounds of a large interval.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import below, bit, longs, lowest, words
    from cspkit.engine.propagator import CHEAP
    from cspkit.engine.store import DOMAIN


def is_listable(store: Store, variable: int) -> bool:
    return store.width[variable] > 0 or store.high[variable] - store.low[variable] < 64


def follow(store: Store, target: int, source: int, offset: int) -> bool:
    """Keep the target's values that are one of the source's plus the offset."""
    if not store.clamp(target, store.low[source] + offset, store.high[source] + offset):
        return False
    if is_listable(store, target) and store.size[source] <= store.high[source] - store.low[source]:
        start = store.low[target] - ((store.low[target] - store.base[target]) & 63)
        while start <= store.high[target]:
            if not store.keep_window(target, start, store.window(source, start - offset)):
                return False
            start += 64
    return True


def equate(store: Store, left: int, right: int, offset: int) -> bool:
    """Make left == right + offset hold for the bounds, and for the values of bitsets."""
    while follow(store, left, right, offset) and follow(store, right, left, -offset):
        if store.low[left] - offset == store.low[right]:
            if store.high[left] - offset == store.high[right]:
                return True
    return False


def meets(store: Store, one: int, other: int) -> bool:
    """Could the two be equal? Only a long overlap is taken on trust."""
    start, end = max(store.low[one], store.low[other]), min(store.high[one], store.high[other])
    if end - start > 1024:
        return True
    while start <= end:
        if store.window(one, start) & store.window(other, start):
            return True
        start += 64
    return False


class Equal(Propagator):
    """left == right + offset."""

    def __init__(self, left: int, right: int, offset: int) -> None:
        super().__init__([left, right], DOMAIN, CHEAP)
        self.offset, self.idempotent = offset, True

    def propagate(self, store: Store) -> bool:
        return equate(store, self.variables[0], self.variables[1], self.offset)


class Member(Propagator):
    """The variable lies in one of some ascending runs just when `switch` equals `holds_at`."""

    def __init__(
        self, variable: int, runs: Sequence[tuple[int, int]], switch: int, holds_at: int
    ) -> None:
        super().__init__([variable, switch], DOMAIN, CHEAP)
        # Stretches between these edges lie outside and inside the set by turns.
        edges = [edge for low, high in runs for edge in (low, high + 1)]
        self.edges = longs(self.memory, [-(2**62), *edges, 2**62])
        self.stretches, self.holds_at = len(edges) + 1, holds_at
        self.work += self.stretches

    def propagate(self, store: Store) -> bool:
        variable, switch = self.variables[0], self.variables[1]
        if store.size[switch] > 1:
            if not self._reaches(store, variable, 1):
                return store.assign(switch, 1 - self.holds_at)
            return self._reaches(store, variable, 0) or store.assign(switch, self.holds_at)
        stretch = 0 if store.low[switch] == self.holds_at else 1
        while stretch < self.stretches:
            if not self._clear(store, variable, self.edges[stretch], self.edges[stretch + 1] - 1):
                return False
            stretch += 2
        return True

    def _reaches(self, store: Store, variable: int, stretch: int) -> bool:
        """Has the variable a value in this stretch, or in every other one after it?"""
        while stretch < self.stretches and self.edges[stretch] <= store.high[variable]:
            if store.next_value(variable, self.edges[stretch]) < self.edges[stretch + 1]:
                return True
            stretch += 2
        return False

    def _clear(self, store: Store, variable: int, start: int, end: int) -> bool:
        if start <= store.low[variable]:
            return store.at_least(variable, end + 1)
        if end >= store.high[variable]:
            return store.at_most(variable, start - 1)
        while start <= end and (start == end or is_listable(store, variable)):
            if not store.keep_window(variable, start, ~below(end - start + 1)):
                return False
            start += 64
        return True


class Lookup(Propagator):
    """values[index] == result."""

    def __init__(self, store: Store, values: Sequence[int], index: int, result: int) -> None:
        super().__init__([index, result], DOMAIN, CHEAP)
        self.values = longs(self.memory, values)
        self.seen = words(self.memory, store.width_of(result))
        self.work += len(values)
        self.idempotent = index != result

    def propagate(self, store: Store) -> bool:
        index, result = self.variables[0], self.variables[1]
        base, width = store.base[result], store.width[result]
        least, most = store.high[result], store.low[result]
        for place in range(width):
            self.seen[place] = 0
        start = store.low[index] - ((store.low[index] - store.base[index]) & 63)
        while start <= store.high[index]:
            kept = rest = store.window(index, start)
            while rest:
                value = self.values[start + lowest(rest)]
                if store.contains(result, value):
                    least, most = min(least, value), max(most, value)
                    if width:
                        self.seen[(value - base) >> 6] |= bit((value - base) & 63)
                else:
                    kept ^= bit(lowest(rest))
                rest &= rest - 1
            if not store.keep_window(index, start, kept):
                return False
            start += 64
        for place in range(width):
            if not store.keep_window(result, base + 64 * place, self.seen[place]):
                return False
        return store.clamp(result, least, most)


class Select(Propagator):
    """choices[index] == result, where the choices are variables."""

    def __init__(self, choices: Sequence[int], index: int, result: int) -> None:
        super().__init__([*choices, index, result], DOMAIN, CHEAP)

    def propagate(self, store: Store) -> bool:
        index, result = self.variables[self.count - 2], self.variables[self.count - 1]
        least, most = store.high[result], store.low[result]
        start, offered = store.low[result], 0
        place = store.low[index]
        while place <= store.high[index]:
            choice = self.variables[place]
            if meets(store, choice, result):
                least, most = min(least, store.low[choice]), max(most, store.high[choice])
                offered |= store.window(choice, start)
            elif not store.remove(index, place):
                return False
            place = store.next_value(index, place + 1)
        if store.size[index] > 1:
            return store.clamp(result, least, most) and store.keep_window(result, start, offered)
        choice = self.variables[store.low[index]]
        return equate(store, result, choice, 0)


class Inverse(Propagator):
    """forward[i] == j just when backward[j] == i, where all lie in 0..n-1."""

    def __init__(self, variables: Sequence[int]) -> None:
        super().__init__(variables, DOMAIN, CHEAP)

    def propagate(self, store: Store) -> bool:
        length = self.count // 2
        for place in range(self.count):
            variable = self.variables[place]
            own, opposite = place % length, length if place < length else 0
            if not store.clamp(variable, 0, length - 1):
                return False
            store.clock.spend(2 * store.size[variable])
            value = store.low[variable]
            while value <= store.high[variable]:
                if not store.contains(self.variables[opposite + value], own):
                    if not store.remove(variable, value):
                        return False
                value = store.next_value(variable, value + 1)
            if store.size[variable] == 1:
                if not store.assign(self.variables[opposite + store.low[variable]], own):
                    return False
        return True
