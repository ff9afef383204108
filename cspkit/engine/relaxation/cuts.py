# cython: infer_types=True
"""New rows that hold in integers but not in the simplex's solution: mixed-integer rounding.

Items of over half a bin cannot share one, though fractions of them can: divide the bin's row by
just over half its size, and round down. In general, measure each column from one of its bounds so
that none is negative, divide, and round as Nemhauser and Wolsey do. The first bounds are used, so
a cut holds in every solution. The simplex only says which of these rows are worth keeping.
"""

from typing import Any

import cython

from cspkit.engine.relaxation.rows import Rows
from cspkit.engine.relaxation.simplex import Simplex

if not cython.compiled:
    from cspkit.engine.machine import doubles, floor_divide, longs

    AMOUNTS = 8  # the most columns in a row that have over two values
    TRIED = 8  # coefficients of one row, as divisors

DEEP = 1e-3  # the least square of the distance by which a cut must miss the solution


def rounded(number: int, divisor: int, rest: int) -> int:
    """What becomes of a coefficient or the limit, where dividing the limit leaves `rest`. It is
    never further from 0 than the number was.
    """
    whole = floor_divide(number, divisor)
    return whole * (divisor - rest) + max(number - whole * divisor - rest, 0)


class Cutter:
    def __init__(self, rows: Rows, simplex: Simplex) -> None:
        self.memory: list[Any] = []
        self.rows, self.simplex, self.given = rows, simplex, rows.count
        # The row in hand: sum(weight * distance) <= limit, each distance being from a bound.
        self.weight: memoryview = longs(self.memory, rows.width)
        self.direction: memoryview = longs(self.memory, rows.width)  # 1 from below, -1 from above
        self.distance: Any = doubles(self.memory, rows.width)
        self.first = self.length = self.limit = self.divisor = 0
        self.depth = 0.0
        for row in range(1, self.given):
            if self._can_round(row):
                self._keep_clique(row)

    def _can_round(self, row: int) -> bool:
        """It must have a coefficient over 1, be far from overflowing, and leave room for a cut.
        Cuts among many amounts would make those fractional, where they would come out whole.
        """
        rows, amounts = self.rows, 0
        end = rows.start[rows.count] + rows.start[row + 1] - rows.start[row]
        if rows.count == rows.room or end > rows.term_room:
            return False
        if rows.scale[row] >= 1.0 or rows.magnitude[row] > 1e15:
            return False
        for term in range(rows.start[row], rows.start[row + 1]):
            amounts += rows.first_high[rows.column[term]] - rows.first_low[rows.column[term]] > 1
        return amounts <= AMOUNTS

    def _keep_clique(self, row: int) -> None:
        """The cut for items of over half the limit is so often needed that it is made at once."""
        self._measure(row, 1, False)
        self.divisor, large = (self.limit >> 1) + 1, 0
        for term in range(self.length):
            large += self.weight[term] >= self.divisor
        if large > 2 and self.divisor > 1:
            self._keep()

    def cut(self) -> bool:
        """Try to round each given row. Did that add any?"""
        rows, count = self.rows, self.rows.count
        for row in range(1, self.given):
            for sign in range(1, -2 if rows.floor[row] == rows.ceiling[row] else 0, -2):
                for nearest in range(2):
                    if self._can_round(row):
                        self._cut(row, sign, nearest == 1)
        self.simplex.clock.credit -= 4 * self.given
        return rows.count > count

    def _cut(self, row: int, sign: int, nearest: bool) -> None:
        rows = self.rows
        self._measure(row, sign, nearest)
        self.divisor, self.depth, tried = 0, DEEP, 0
        for parts in range(2, 5 if self.limit > 0 else 0):
            self._try(self.limit // parts + 1)
        for term in range(self.length):
            column = rows.column[self.first + term]
            span = rows.first_high[column] - rows.first_low[column]
            if tried < TRIED and 1e-6 < self.distance[term] < span - 1e-6:
                self._try(abs(self.weight[term]))
                tried += 1
        divisor = self.divisor
        if divisor:
            for shift in range(1, 4):
                self._try(divisor >> shift)
            self._keep()

    def _measure(self, row: int, sign: int, nearest: bool) -> None:
        """From the bounds `nearest` to the solution, or else those that leave weights positive."""
        rows = self.rows
        self.first, self.length = rows.start[row], rows.start[row + 1] - rows.start[row]
        self.limit = rows.ceiling[row] if sign > 0 else -rows.floor[row]
        for term in range(self.length):
            column = rows.column[self.first + term]
            weight = sign * rows.coefficient[self.first + term]
            low, high = rows.first_low[column], rows.first_high[column]
            value = self.simplex.amount(column)
            from_above = 2 * value > low + high if nearest else weight < 0
            self.direction[term] = -1 if from_above else 1
            self.weight[term] = weight * self.direction[term]
            self.distance[term] = high - value if from_above else value - low
            self.limit -= weight * (high if from_above else low)
        self.simplex.clock.credit -= 2 * self.length

    def _try(self, divisor: int) -> None:
        """Remember the divisor whose cut is deepest."""
        if divisor < 2:
            return
        rest = self.limit - floor_divide(self.limit, divisor) * divisor
        excess, norm = -float(rounded(self.limit, divisor, rest)), 1e-9
        for term in range(self.length):
            weight = float(rounded(self.weight[term], divisor, rest))
            excess += weight * self.distance[term]
            norm += weight * weight * (self.distance[term] > 1e-6)
        self.simplex.clock.credit -= 2 * self.length
        if excess > 1e-3 and excess * excess > self.depth * norm:
            self.divisor, self.depth = divisor, excess * excess / norm

    def _keep(self) -> None:
        rows, divisor = self.rows, self.divisor
        rest = self.limit - floor_divide(self.limit, divisor) * divisor
        end, least, limit = rows.start[rows.count], 0, rounded(self.limit, divisor, rest)
        for term in range(self.length):
            column = rows.column[self.first + term]
            low, high = rows.first_low[column], rows.first_high[column]
            weight = rounded(self.weight[term], divisor, rest) * self.direction[term]
            if weight:
                rows.column[end], rows.coefficient[end] = column, weight
                end += 1
                limit += weight * (low if self.direction[term] > 0 else high)
                least += weight * (low if weight > 0 else high)
        rows.close(end, min(least, limit), limit)
