# cython: infer_types=True
"""Domains as seen in the order of their values, which need not be the order of their codes.

A value's rank rises with it. Most codes are their own rank and value. Where codes are positions in
a range, the value is `origin + step * code`; where they are positions in a list, a table gives
the code and the value of each rank.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints, longs


class ByValue:
    def __init__(
        self,
        store: Store,
        ranges: Mapping[int, tuple[int, int]],
        lists: Sequence[tuple[Sequence[int], Sequence[int], Sequence[int]]],
    ) -> None:
        """`ranges` gives some variables an origin and a step. Each of the `lists` is: variables,
        their codes from the least value up, and those values.
        """
        self.memory: list[Any] = []
        self.store = store
        self.origin: memoryview = longs(self.memory, store.count)
        self.step: memoryview = longs(self.memory, np.ones(store.count))
        for variable, (origin, step) in ranges.items():
            self.origin[variable], self.step[variable] = origin, step
        self.table: memoryview = longs(
            self.memory, np.full(store.count, -1)
        )  # where its rows begin
        self.rows = longs(self.memory, store.count)
        self.shuffled = ints(self.memory, store.count)  # do codes go both up and down with rank?
        all_codes: list[int] = []
        all_values: list[int] = []
        for variables, codes, values in lists:
            shuffled = list(codes) != sorted(codes)
            for variable in variables:
                self.table[variable], self.rows[variable] = len(all_codes), len(codes)
                self.shuffled[variable] = shuffled
            all_codes += codes
            all_values += values
        self.codes: memoryview = longs(self.memory, all_codes)
        self.values: memoryview = longs(self.memory, all_values)

    def code(self, variable: int, rank: int) -> int:
        if self.shuffled[variable]:
            return self.codes[self.table[variable] + rank]
        return rank if self.step[variable] > 0 else -rank

    def value(self, variable: int, rank: int) -> int:
        if self.table[variable] >= 0:
            return self.values[self.table[variable] + rank]
        return self.origin[variable] + self.step[variable] * self.code(variable, rank)

    def least(self, variable: int) -> int:
        """The least rank that is left."""
        if self.shuffled[variable]:
            return self.up_from(variable, 0)
        return self.store.low[variable] if self.step[variable] > 0 else -self.store.high[variable]

    def greatest(self, variable: int) -> int:
        if self.shuffled[variable]:
            return self.down_from(variable, self.rows[variable] - 1)
        return self.store.high[variable] if self.step[variable] > 0 else -self.store.low[variable]

    def up_from(self, variable: int, rank: int) -> int:
        """The first rank that is left, from this one up. There must be one."""
        if self.shuffled[variable]:
            while not self.store.contains(variable, self.code(variable, rank)):
                self.store.clock.credit -= 1
                rank += 1
            return rank
        if self.step[variable] > 0:
            return self.store.next_value(variable, rank)
        return -self.store.previous_value(variable, -rank)

    def down_from(self, variable: int, rank: int) -> int:
        if self.shuffled[variable]:
            while not self.store.contains(variable, self.code(variable, rank)):
                self.store.clock.credit -= 1
                rank -= 1
            return rank
        if self.step[variable] > 0:
            return self.store.previous_value(variable, rank)
        return -self.store.next_value(variable, -rank)

    def nth(self, variable: int, number: int) -> int:
        """The rank that is left with this many left below it."""
        store = self.store
        low, high = self.least(variable), self.greatest(variable)
        if store.size[variable] == high - low + 1:
            return low + number
        if self.shuffled[variable]:
            store.clock.credit -= number
            while number:
                low = self.up_from(variable, low + 1)
                number -= 1
            return low
        while low < high:
            middle = low + ((high - low) >> 1)
            one, other = self.code(variable, low), self.code(variable, middle)
            passed = store._between(variable, min(one, other), max(one, other))
            store.clock.credit -= 1 + store.width[variable]
            if passed > number:
                high = middle
            else:
                low, number = middle + 1, number - passed
        return low

    def halfway(self, variable: int) -> int:
        """The last rank, left or not, whose value is at most the mean of the bounds."""
        low, high = self.least(variable), self.greatest(variable)
        if self.table[variable] < 0:
            return low + ((high - low) >> 1)
        least = self.value(variable, low)
        mean = least + ((self.value(variable, high) - least) >> 1)
        while low + 1 < high:
            middle = (low + high) >> 1
            if self.value(variable, middle) <= mean:
                low = middle
            else:
                high = middle
        return low

    def central(self, variable: int) -> int:
        """The rank left whose value is nearest the mean of the bounds; of two, the lower."""
        half = self.halfway(variable)
        lower, upper = self.down_from(variable, half), self.up_from(variable, half + 1)
        from_least = self.value(variable, lower) - self.value(variable, self.least(variable))
        to_greatest = self.value(variable, self.greatest(variable)) - self.value(variable, upper)
        return lower if from_least >= to_greatest else upper

    def end_of_first_run(self, variable: int) -> int:
        """The last rank left before there is a gap in the values."""
        least = self.value(variable, self.least(variable))
        inside, beyond = 0, self.store.size[variable]
        while inside + 1 < beyond:
            middle = inside + ((beyond - inside) >> 1)
            if self.value(variable, self.nth(variable, middle)) - least == middle:
                inside = middle
            else:
                beyond = middle
        return self.nth(variable, inside)
