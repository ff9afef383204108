# cython: infer_types=True
"""The decision that the simplex's solution suggests.

Split on the fractional column that should raise the cost most, whichever way it goes. That is
estimated from its past splits (pseudo-costs), and at first from the next pivot (Driebeck's
penalties). Once no column is fractional, give each its value.
"""

from typing import Any

import cython

from cspkit.engine.relaxation.rows import Rows
from cspkit.engine.relaxation.simplex import Simplex
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import doubles
    from cspkit.engine.store import ABOVE, AT_MOST, EQUAL, UNEQUAL

    RELIABLE = 4  # splits, after which a column's penalties are not worked out

WHOLE = 1e-6  # the most that a value may be from an integer, and count as one


class Advice:
    def __init__(self, store: Store, rows: Rows, simplex: Simplex) -> None:
        self.memory: list[Any] = []
        self.store, self.rows, self.simplex = store, rows, simplex
        # For each column, downwards and then upwards: the rises in cost for a unit, and how many.
        self.rises: Any = doubles(self.memory, 2 * rows.width)
        self.tries: Any = doubles(self.memory, 2 * rows.width)
        self.penalty: Any = doubles(self.memory, 2)
        self.variable = self.relation = self.value = 0
        self.branch, self.distance = -1, 1.0  # the last split, until its rise is known
        self.cursor = 0  # how far it has got in giving each column its value; 0 if it is not

    def observe(self, rise: float) -> None:
        if self.branch >= 0:
            self.rises[self.branch] += max(rise, 0.0) / self.distance
            self.tries[self.branch] += 1

    def choose(self) -> bool:
        """Set `variable`, `relation` and `value`; False if it has nothing to suggest."""
        rows, chosen, best = self.rows, 0, 0.0
        if self.cursor:
            return self._follow()
        self.store.clock.credit -= rows.width
        for column in range(1, rows.width):
            if rows.low[column] < rows.high[column]:
                part = self.simplex.amount(column) - self._floor(column)
                if WHOLE < part < 1 - WHOLE:
                    score = self._score(column) * part * (1 - part)
                    if score > best:
                        chosen, best = column, score
        if not chosen:
            self.cursor = 1
            return self._follow()
        part = self.simplex.amount(chosen) - self._floor(chosen)
        self.branch, self.distance = 2 * chosen + (part > 0.5), min(part, 1 - part)
        self._split(chosen)
        return True

    def _follow(self) -> bool:
        """Two passes: first the columns that are above their lower bounds, as they settle more."""
        rows = self.rows
        while self.cursor < 2 * rows.width:
            column = self.cursor % rows.width
            value = self.simplex.amount(column)
            rows.read_one(self.store, column)
            if column and not rows.low[column] - 0.5 < value < rows.high[column] + 0.5:
                break
            if column and rows.low[column] < rows.high[column]:
                if self.cursor > column or value > rows.low[column] + 0.5:
                    self._split(column)
                    return True
            self.cursor += 1
            self.store.clock.credit -= 2
        self.cursor = 0
        return False

    def _score(self, column: int) -> float:
        """Yes-or-no questions come first: amounts often come out whole once those are settled."""
        self.penalty[0] = self.penalty[1] = 0.0
        if min(self.tries[2 * column], self.tries[2 * column + 1]) < RELIABLE:
            self._find_penalties(self.simplex.place[column])
        score = 1.0 if self.rows.first_high[column] - self.rows.first_low[column] == 1 else 1e-6
        for way in range(2):
            branch = 2 * column + way
            score *= 1e-9 + (2 * self.rises[branch] + self.penalty[way]) / (
                2 * self.tries[branch] + 1
            )
        return score

    def _find_penalties(self, line: int) -> None:
        """The least prices at which the line's unknown can fall, and can rise."""
        simplex = self.simplex
        self.penalty[0] = self.penalty[1] = 1e6
        for place in range(simplex.width if line >= 0 else 0):
            unknown, rate = simplex.resting[place], simplex.tableau[line * simplex.width + place]
            if abs(rate) > WHOLE and simplex.low[unknown] < simplex.high[unknown]:
                way = 1 if (rate > 0) == (simplex.value[unknown] == simplex.low[unknown]) else 0
                self.penalty[way] = min(self.penalty[way], abs(simplex.reduced[place] / rate))
        self.store.clock.credit -= simplex.width >> 1

    def _floor(self, column: int) -> int:
        """The column's value rounded down, but such that a greater one is left."""
        low, high = self.rows.low[column], self.rows.high[column]
        above = self.simplex.amount(column) - float(low)
        if not 0 < above < 4e18:
            return low
        steps: int = cython.cast(cython.longlong, above)
        return low + min(steps, high - low - 1)

    def _split(self, column: int) -> None:
        """Towards the nearer integer."""
        store, variable, floor = self.store, self.rows.variable[column], self._floor(column)
        up = self.simplex.amount(column) - floor > 0.5
        self.variable, self.relation, self.value = variable, ABOVE if up else AT_MOST, floor
        if self.rows.is_truth[column]:
            self.relation, self.value = EQUAL if up else UNEQUAL, self.rows.value[column]
            if up and store.width[variable] != 1:  # a decision moves only one bound
                self.relation = AT_MOST if self.value == store.low[variable] else ABOVE
                self.value -= self.relation == ABOVE
