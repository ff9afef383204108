# cython: infer_types=True
"""One inequality, `sum(coefficient * column) <= limit`, made by adding up multiples of rows.

Any multiples give a true inequality, so the simplex is never trusted: its multipliers are rounded
to integers and the rest is exact (as in Neumaier and Shcherbina). The inequality then propagates
and explains itself as any sum does. With row 0 in it, that bounds the cost, and rules out whatever
would cost too much: reduced-cost fixing.
"""

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.relaxation.rows import Rows
from cspkit.engine.relaxation.simplex import Simplex
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import FAILED, RAISED
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.propagator import OPTIONAL
    from cspkit.engine.store import BOUNDS

    COLUMN_BITS = 20  # a `detail` is where the inequality is in the log's notes, and a column


class Combination(Propagator):
    def __init__(self, rows: Rows) -> None:
        """No variable wakes it: it runs when it has been given new multipliers."""
        super().__init__([], BOUNDS, OPTIONAL)
        self.rows, self.limit = rows, 0
        self.coefficient: memoryview = longs(self.memory, rows.width)
        self.columns = ints(self.memory, rows.width)  # of the terms that can matter
        self.rise = longs(self.memory, rows.width)  # of each term from its root bound, to explain
        self.bounds_cost = True  # below the root, only the cost's upper bound is of use

    def add_up(self, simplex: Simplex) -> None:
        """The multipliers are scaled up as far as is safe. Rounding at most doubles one, so no
        sum here or in `propagate` passes 2**62.
        """
        rows, bulk = self.rows, 0.0
        for index in range(simplex.many):
            bulk += abs(simplex.multiplier[index]) * max(rows.magnitude[simplex.used[index]], 1.0)
        for column in range(rows.width):
            self.coefficient[column] = 0
        self.limit = 0
        for index in range(simplex.many if 1e-100 < bulk < 1e100 else 0):
            row, scaled = simplex.used[index], simplex.multiplier[index] / bulk * 2.0**58
            times = cython.cast(cython.longlong, scaled + (0.5 if scaled > 0 else -0.5))
            self.limit += times * (rows.ceiling[row] if times > 0 else rows.floor[row])
            for term in range(rows.start[row], rows.start[row + 1]):
                self.coefficient[rows.column[term]] += times * rows.coefficient[term]
            simplex.clock.credit -= 4 + ((rows.start[row + 1] - rows.start[row]) >> 1)

    def propagate(self, store: Store) -> bool:
        rows, slack, noted = self.rows, self.limit, -1
        store.clock.spend(2 * rows.width)
        for column in range(rows.width):
            weight = self.coefficient[column]
            slack -= weight * (rows.low[column] if weight > 0 else rows.high[column])
        if slack < 0:
            store.detail = self._note(store) << COLUMN_BITS
            return False
        for column in range(0 if self.bounds_cost else 1, rows.width):
            weight = self.coefficient[column]
            if abs(weight) * (rows.high[column] - rows.low[column]) > slack:
                noted = self._note(store) if noted < 0 else noted
                store.detail = noted << COLUMN_BITS | column
                if not self._confine(store, column, slack // abs(weight)):
                    return False
        return True

    def _confine(self, store: Store, column: int, steps: int) -> bool:
        """Keep the column within so many steps of the bound that makes its term least."""
        rows, variable = self.rows, self.rows.variable[column]
        if self.coefficient[column] > 0:
            if rows.is_truth[column]:
                return store.remove(variable, rows.value[column])
            return store.at_most(variable, rows.low[column] + steps)
        if rows.is_truth[column]:
            return store.assign(variable, rows.value[column])
        return store.at_least(variable, rows.high[column] - steps)

    def _note(self, store: Store) -> int:
        """Keep the inequality for `explain`: its limit, its length, and its terms."""
        log, start = store.log, store.log.noted
        if store.logging:
            log.note(self.limit)
            log.note(0)
            for column in range(self.rows.width):
                if self.coefficient[column]:
                    log.note(column)
                    log.note(self.coefficient[column])
            log.notes[start + 1] = (log.noted - start - 2) >> 1
            store.clock.credit -= log.noted - start
        return start

    def explain(self, why: Explanation) -> int:
        """Without the change, the sum would be over its limit. What it would be over by is spent
        on leaving terms out, the smallest first.
        """
        rows, notes, start = self.rows, why.log.notes, why.detail >> COLUMN_BITS
        own = -1 if why.kind == FAILED else why.detail - (start << COLUMN_BITS)
        spare, count = -notes[start] - 1, 0
        for term in range(notes[start + 1]):
            column, weight = notes[start + 2 + 2 * term], notes[start + 3 + 2 * term]
            if column != own:
                near = self._bound(why, column, weight > 0)
                spare += weight * near
                rise = weight * (near - self._root_bound(why, column, weight > 0))
                self.columns[count], self.rise[count] = column, rise
                count += rise > 0
            elif rows.is_truth[column]:
                spare += max(weight, 0)
            else:
                spare += weight * (why.bound - 1 if why.kind == RAISED else why.bound + 1)
        why.store.clock.credit -= 3 * notes[start + 1] + 4 * count
        for shift in range(8, -1, -2):
            small = spare >> shift
            for term in range(count):
                if self.rise[term] <= min(small, spare):
                    spare -= self.rise[term]
                    self.rise[term] = 0
        term = start + 2
        for index in range(count):
            while notes[term] != self.columns[index]:
                term += 2
            if self.rise[index]:
                steps = spare // abs(notes[term + 1])
                spare -= steps * abs(notes[term + 1])
                self._state(why, self.columns[index], notes[term + 1] > 0, steps)
        return 0

    def _bound(self, why: Explanation, column: int, lower: bool) -> int:
        variable, value = self.rows.variable[column], self.rows.value[column]
        if not self.rows.is_truth[column]:
            return why.low(variable) if lower else why.high(variable)
        if lower:
            return 1 if why.low(variable) == value and why.high(variable) == value else 0
        return 1 if why.contains(variable, value) else 0

    def _root_bound(self, why: Explanation, column: int, lower: bool) -> int:
        moment, why.moment = why.moment, 1
        bound = self._bound(why, column, lower)
        why.moment = moment
        return bound

    def _state(self, why: Explanation, column: int, lower: bool, steps: int) -> int:
        """The column's bound, made weaker by so many steps."""
        variable = self.rows.variable[column]
        if self.rows.is_truth[column]:
            return why.bounds(variable) if lower else why.lacks(variable, self.rows.value[column])
        if lower:
            return why.at_least(variable, why.low(variable) - steps)
        return why.at_most(variable, why.high(variable) + steps)
