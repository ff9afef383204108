# cython: infer_types=True
"""Sums that every solution satisfies: `floor <= sum(coefficient * column) <= ceiling`.

A column is a variable of the store, or the 0/1 truth of `variable == value`. Row 0 says that the
cost is at least some sum, and column 0 is the cost in that row alone. With no cost, row 0 is empty.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import cython

from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import doubles, ints, longs

Column = tuple[int, int | None, int, int]  # the variable, the value if any, and its first bounds
Row = tuple[Mapping[int, int], int, int]  # each column's coefficient, the floor and the ceiling


class Rows:
    def __init__(
        self, columns: Sequence[Column], rows: Sequence[Row], units: Sequence[float]
    ) -> None:
        """No row's terms may add up to more than 2**60, whatever their signs. The simplex
        measures each column in its unit, so that its numbers are all of a similar size.
        """
        self.memory: list[Any] = []
        memory = self.memory
        self.width, self.count, self.room = len(columns), 0, 4 * len(rows) + 50  # with cuts
        self.variable: memoryview = ints(memory, [column[0] for column in columns])
        self.is_truth: memoryview = ints(memory, [column[1] is not None for column in columns])
        self.value: memoryview = longs(memory, [column[1] or 0 for column in columns])
        self.first_low: memoryview = longs(memory, [column[2] for column in columns])
        self.first_high: memoryview = longs(memory, [column[3] for column in columns])
        self.unit: Any = doubles(memory, units)
        self.low: memoryview = longs(memory, self.width)  # as of the last `read`
        self.high: memoryview = longs(memory, self.width)
        self.term_room = 4 * sum([len(row[0]) for row in rows])
        self.start: memoryview = ints(memory, self.room + 1)  # of each row's terms
        self.column: memoryview = ints(memory, self.term_room)
        self.coefficient: memoryview = longs(memory, self.term_room)
        self.floor: memoryview = longs(memory, self.room)
        self.ceiling: memoryview = longs(memory, self.room)
        self.scale: Any = doubles(memory, self.room)  # makes the largest coefficient 1, by units
        self.magnitude: Any = doubles(memory, self.room)  # no part of the row can be greater
        for terms, floor, ceiling in rows:
            end = self.start[self.count]
            for column, coefficient in terms.items():
                self.column[end], self.coefficient[end] = column, coefficient
                end += 1
            self.close(end, floor, ceiling)

    def close(self, end: int, floor: int, ceiling: int) -> None:
        """Make a row of the terms that have been written after the last row's, up to `end`."""
        row, largest, magnitude = self.count, 1.0, 0.0
        for term in range(self.start[row], end):
            column, size = self.column[term], abs(self.coefficient[term])
            largest = max(largest, size * self.unit[column] if column else 1.0)
            magnitude += float(size) * max(-self.first_low[column], self.first_high[column], 1)
        self.floor[row], self.ceiling[row] = floor, ceiling
        self.scale[row] = 1.0 / largest
        self.magnitude[row] = max(magnitude, float(-floor), float(ceiling))
        self.start[row + 1], self.count = end, row + 1

    def read(self, store: Store) -> bool:
        """Take each column's bounds from the store. Is any wider than it was?"""
        wider = False
        for column in range(self.width):
            low, high = self.low[column], self.high[column]
            self.read_one(store, column)
            wider |= self.low[column] < low or self.high[column] > high
        store.clock.credit -= self.width
        return wider

    def read_one(self, store: Store, column: int) -> None:
        variable = self.variable[column]
        if self.is_truth[column]:
            self.high[column] = 1 if store.contains(variable, self.value[column]) else 0
            self.low[column] = self.high[column] if store.size[variable] == 1 else 0
        else:
            self.low[column], self.high[column] = store.low[variable], store.high[variable]
