# cython: infer_types=True
"""The brancher for a model that names its heuristics. What it leaves open is `WeightedDegree`'s."""

from collections.abc import Sequence
from typing import Any

import cython

from cspkit.engine.branching.by_value import ByValue
from cspkit.engine.branching.weighted_degree import WeightedDegree

if not cython.compiled:
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.store import ABOVE, AT_MOST, UNEQUAL

    FIRST, MRV, MRV_DEGREE, DOM_WDEG, DEGREE, MOST_VALUES, SMALLEST, LARGEST, REGRET = range(9)
    MIN, MAX, MIDDLE, MEDIAN, RANDOM, SPLIT, REVERSE_SPLIT, RANDOM_SPLIT, INTERVAL = range(9)
    NOT_MIN, NOT_MAX, NOT_MEDIAN, NOT_RANDOM = range(9, 13)


class Directed(WeightedDegree):
    def __init__(
        self,
        selects: Sequence[int],
        orders: Sequence[int],
        constraints: Sequence[int],
        by_value: ByValue,
        *usual: Any,
    ) -> None:
        """Each variable has its tier's two heuristics, or -1, and its number of constraints."""
        super().__init__(*usual)
        self.select_of, self.order_of = ints(self.memory, selects), ints(self.memory, orders)
        self.constraints: memoryview = longs(self.memory, constraints)
        self.by_value = by_value

    def pick_variable(self, start: int, end: int) -> int:
        size, chosen = self.store.size, self.order[start]
        select = self.select_of[chosen]
        if select < 0:
            return WeightedDegree.pick_variable(self, start, end)
        if select == FIRST:
            return chosen
        if select == DOM_WDEG:
            self.store.clock.credit -= end - start
            return self.most_urgent(start, end)
        best, place = self._merit(select, chosen), start + 1
        while place < end and not (select == MRV and size[chosen] == 2):  # none can have fewer
            variable = self.order[place]
            place += 1
            if size[variable] > 1:
                merit = self._merit(select, variable)
                busier = self.constraints[variable] > self.constraints[chosen]
                if merit > best or (merit == best and select == MRV_DEGREE and busier):
                    chosen, best = variable, merit
        self.store.clock.credit -= place - start
        return chosen

    def _merit(self, select: int, variable: int) -> int:
        by_value = self.by_value
        if select in (MRV, MRV_DEGREE):
            return -self.store.size[variable]
        if select == MOST_VALUES:
            return self.store.size[variable]
        if select == DEGREE:
            return self.constraints[variable]
        if select == LARGEST:
            return by_value.value(variable, by_value.greatest(variable))
        least = by_value.least(variable)
        if select == SMALLEST:
            return -by_value.value(variable, least)
        second = by_value.up_from(variable, least + 1)
        return by_value.value(variable, second) - by_value.value(variable, least)

    def pick_value(self) -> int:
        variable, order = self.variable, self.order_of[self.variable]
        if order < 0 and self.select_of[variable] < 0:
            return WeightedDegree.pick_value(self)  # which may turn to another variable
        if order < 0:
            self.choose_value(variable)
            return 0
        for place in range(self.preferred_start[variable], self.preferred_start[variable + 1]):
            if self.store.contains(variable, self.preferred[place]):
                self.value = self.preferred[place]
                return 0
        if SPLIT <= order <= INTERVAL:
            self._split(variable, order)
            return 0
        self.value = self.by_value.code(variable, self._rank(variable, order))
        if order >= NOT_MIN:
            self.relation = UNEQUAL
        return 0

    def _rank(self, variable: int, order: int) -> int:
        """That of the value to try, or to rule out."""
        by_value, size = self.by_value, self.store.size[variable]
        if order in (MIN, NOT_MIN):
            return by_value.least(variable)
        if order in (MAX, NOT_MAX):
            return by_value.greatest(variable)
        if order in (MEDIAN, NOT_MEDIAN):
            return by_value.nth(variable, (size - 1) >> 1)
        if order == MIDDLE:
            return by_value.central(variable)
        return by_value.nth(variable, self.random(size))

    def _split(self, variable: int, order: int) -> None:
        by_value = self.by_value
        upper = order == REVERSE_SPLIT or (order == RANDOM_SPLIT and self.random(2) == 1)
        if by_value.shuffled[variable]:  # no bound on codes parts low values from high ones
            self.value = by_value.code(variable, self._rank(variable, MAX if upper else MIN))
            return
        last = by_value.halfway(variable)  # of the lower part
        if order == INTERVAL:
            end = by_value.end_of_first_run(variable)
            last = end if end < by_value.greatest(variable) else last
        if by_value.step[variable] > 0:
            self.relation, self.value = ABOVE if upper else AT_MOST, last
        else:
            self.relation, self.value = AT_MOST if upper else ABOVE, -last - 1
