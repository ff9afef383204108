# cython: infer_types=True
"""Constraints that carry values from one variable to another: equality, membership, indexing.

They remove single values from bitsets, and only move the bounds of a large interval.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import LOWERED, RAISED, REMOVED
    from cspkit.engine.machine import below, bit, longs, lowest, words
    from cspkit.engine.propagator import CHEAP
    from cspkit.engine.store import DOMAIN

    LOGGED_VALUES = 64  # of a list's result with more, learning moves only the bounds
    CHOSEN, OFFERED = -1, -2  # details of `Select`, other than the place that it ruled out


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


def explain_following(why: Explanation, source: int, offset: int) -> int:
    """The source, plus the offset, had undergone the change that is asked about."""
    if why.kind == RAISED:
        return why.at_least(source, why.bound - offset)
    if why.kind == LOWERED:
        return why.at_most(source, why.bound - offset)
    return why.lacks_window(source, why.start - offset, why.values)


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

    def explain(self, why: Explanation) -> int:
        if why.variable == self.variables[0]:
            return explain_following(why, self.variables[1], self.offset)
        return explain_following(why, self.variables[0], -self.offset)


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
            store.detail = stretch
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

    def explain(self, why: Explanation) -> int:
        variable, switch = self.variables[0], self.variables[1]
        if why.variable == switch:
            return why.domain(variable)
        why.bounds(switch)
        if why.kind == RAISED:
            return why.at_least(variable, self.edges[why.detail])
        return why.at_most(variable, self.edges[why.detail + 1] - 1) if why.kind == LOWERED else 0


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
        if not store.clamp(result, least, most):
            return False
        for place in range(0 if store.logging and store.size[result] > LOGGED_VALUES else width):
            if not store.keep_window(result, base + 64 * place, self.seen[place]):
                return False
        return True

    def explain(self, why: Explanation) -> int:
        index, result = self.variables[0], self.variables[1]
        if index == result:
            return Propagator.explain(self, why)
        if why.variable == index:
            rest = why.values
            while rest:
                why.lacks(result, self.values[why.start + lowest(rest)])
                rest &= rest - 1
            return 0
        start, end = why.root_low(index), why.root_high(index)
        while start <= end:
            places = 0
            for place in range(min(64, end + 1 - start)):
                places |= bit(place) * why.rules_out(self.values[start + place])
            why.lacks_window(index, start, places)
            start += 64
        return 0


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
            choice, store.detail = self.variables[place], place
            if meets(store, choice, result):
                least, most = min(least, store.low[choice]), max(most, store.high[choice])
                offered |= store.window(choice, start)
            elif not store.remove(index, place):
                return False
            place = store.next_value(index, place + 1)
        if store.size[index] > 1:
            store.detail = OFFERED
            return store.clamp(result, least, most) and store.keep_window(result, start, offered)
        choice = self.variables[store.low[index]]
        store.detail = CHOSEN
        return equate(store, result, choice, 0)

    def explain(self, why: Explanation) -> int:
        index, result = self.variables[self.count - 2], self.variables[self.count - 1]
        if why.detail == CHOSEN:
            choice = self.variables[why.low(index)]
            why.bounds(index)
            return explain_following(why, choice if why.variable == result else result, 0)
        if why.detail >= 0:
            return self._explain_apart(why, self.variables[why.detail], result)
        for place in range(why.root_low(index), why.root_high(index) + 1):
            choice = self.variables[place]
            if self._agrees(why, choice):
                explain_following(why, choice, 0)
            else:
                why.lacks(index, place)
        return 0

    def _agrees(self, why: Explanation, choice: int) -> bool:
        """Did the choice lack what the result is asked to have lost?"""
        if why.kind == RAISED:
            return why.low(choice) >= why.bound
        if why.kind == LOWERED:
            return why.high(choice) <= why.bound
        return not why.window(choice, why.start) & why.values

    def _explain_apart(self, why: Explanation, one: int, other: int) -> int:
        """They had no value in common."""
        if why.low(one) > why.low(other):
            one, other = other, one
        if why.high(one) < why.low(other):
            cut = max(why.high(one), why.root_low(other) - 1)
            why.at_most(one, cut)
            return why.at_least(other, cut + 1)
        start, end = why.low(other), min(why.high(one), why.high(other))
        if why.fixed(other):
            why.bounds(other)
            return why.lacks(one, start)
        why.at_least(other, start)
        why.at_most(one if why.high(one) == end else other, end)
        while start <= end:
            values = why.window(one, start) & below(end + 1 - start)
            why.lacks_window(other, start, values)
            why.lacks_window(one, start, below(end + 1 - start) & ~values)
            start += 64
        return 0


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
                    store.detail = place
                    if not store.remove(variable, value):
                        return False
                value = store.next_value(variable, value + 1)
            if store.size[variable] == 1:
                store.detail = place
                if not store.assign(self.variables[opposite + store.low[variable]], own):
                    return False
        return True

    def explain(self, why: Explanation) -> int:
        length, place = self.count // 2, why.detail
        if why.kind != REMOVED:
            return why.bounds(self.variables[place])
        opposite = length if place < length else 0
        return why.lacks(self.variables[opposite + why.start + lowest(why.values)], place % length)
