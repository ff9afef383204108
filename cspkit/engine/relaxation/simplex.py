# cython: infer_types=True
"""The least cost at which the rows hold in real numbers, by the dual simplex method.

The unknowns are the columns, and after them the sum of each row. Every one has two bounds. Each
line of the tableau gives a basic unknown in terms of the others, and `reduced` gives the cost in
the same terms. Those others rest at whichever bound is cheaper, so `cost` is always a lower bound.
A pivot brings a basic unknown back within its bounds, and raises the cost. When the search changes
some bounds the tableau is still true, and a few pivots mend the solution.

Most rows never matter, so a row has a line only from when it is broken until it has long been idle.
"""

from typing import Any

import cython

from cspkit.engine.clock import Clock
from cspkit.engine.relaxation.rows import Rows

if not cython.compiled:
    from cspkit.engine.machine import doubles, ints, scramble

    SOLVED, IMPOSSIBLE, TOO_DEAR, UNFINISHED = range(4)
    CELLS = 1 << 23  # the most in the tableau
    IDLE = 20  # solutions in a row that a line may have no part in

ZERO, PIVOT, TIE, BROKEN, DRIFT = 1e-11, 1e-7, 1e-10, 1e-7, 1e-5  # tolerances


class Simplex:
    def __init__(self, rows: Rows, clock: Clock) -> None:
        self.memory: list[Any] = []
        memory, width, unknowns = self.memory, rows.width, rows.width + rows.room
        self.rows, self.clock, self.width = rows, clock, width
        self.room = min(rows.room, CELLS // rows.width)
        self.tableau: Any = doubles(memory, self.room * rows.width)
        self.low: Any = doubles(memory, rows.width + rows.room)
        self.high: Any = doubles(memory, unknowns)
        self.value: Any = doubles(memory, unknowns)
        self.place: memoryview = ints(memory, unknowns)  # its line, or the ~ of where it rests
        self.idle = ints(memory, unknowns)  # for how long a row has been; -1 if it is left out
        self.basic: memoryview = ints(memory, self.room)
        self.norm: Any = doubles(memory, self.room)  # the sum of the squares of each line
        self.resting: memoryview = ints(memory, width)
        self.reduced: Any = doubles(memory, width)
        self.places, self.candidates = ints(memory, width), ints(memory, width)
        # The proof of the last result: so `many` rows, and a multiplier for each.
        self.used: memoryview = ints(memory, width + 1)
        self.multiplier: Any = doubles(memory, width + 1)
        self.many = self.pivots = 0
        self.start_afresh()

    def start_afresh(self) -> None:
        """Each price is nudged by a different amount, as ties make the method go in circles."""
        rows = self.rows
        self.lines, self.cost, self.stale = 0, 0.0, False
        nudge = max(0.01 * rows.scale[0] / self.width, 1e-8)
        for column in range(self.width):
            self.resting[column], self.place[column], self.value[column] = column, ~column, 0.0
            reach = max(-rows.first_low[column], rows.first_high[column], 1)
            self.reduced[column] = (
                rows.unit[column] * nudge * (1 + (scramble(column) & 1023) / 1024.0) / reach
            )
        for term in range(rows.start[1]):
            if column := rows.column[term]:
                self.reduced[column] += rows.coefficient[term] * rows.unit[column] * rows.scale[0]
        for row in range(rows.room):
            self.idle[self.width + row] = -1

    def solve(self, dearest: float, until: int) -> int:
        """Mend the solution for the bounds that the rows have read. Give up once it costs more
        than `dearest`, or the clock's work reaches `until`.
        """
        rows = self.rows
        if self.stale:
            self.start_afresh()
        for column in range(self.width):
            unit = rows.unit[column]
            self.low[column], self.high[column] = rows.low[column] / unit, rows.high[column] / unit
        for place in range(self.width):
            self._rest(place)
        self.clock.spend(self.width)
        while self.cost <= dearest:
            line = self._most_broken()
            if line < 0 and not self._add_broken_rows():
                self._drop_idle_lines(IDLE)
                return UNFINISHED if self.stale else SOLVED
            if self.stale or self.clock.work() >= until:
                return UNFINISHED
            if line >= 0 and not self._mend(line):
                return IMPOSSIBLE
        return TOO_DEAR

    def amount(self, column: int) -> float:
        """The column's value in the solution, as the store would count it."""
        amount: float = self.value[column] * self.rows.unit[column]
        return amount

    def fits(self) -> bool:
        """Is the last solution within the bounds that the rows have read?"""
        rows = self.rows
        self.clock.credit -= self.width >> 1
        for column in range(1, self.width):
            if not rows.low[column] - BROKEN <= self.amount(column) <= rows.high[column] + BROKEN:
                return False
        return True

    def prove_cost(self) -> None:
        """The multipliers that bound the cost are the reduced costs of the rows' sums."""
        self.used[0], self.multiplier[0], self.many = 0, self.rows.scale[0], 1
        for place in range(self.width):
            self._use(self.resting[place], -self.reduced[place])

    def prove_line(self, line: int, sign: float) -> None:
        """The multipliers that a line of the tableau was made with."""
        self.many = 0
        self._use(self.basic[line], -sign)
        for place in range(self.width):
            self._use(self.resting[place], sign * self.tableau[line * self.width + place])

    def _use(self, unknown: int, multiplier: float) -> None:
        if unknown >= self.width and abs(multiplier) > ZERO:
            self.used[self.many] = unknown - self.width
            self.multiplier[self.many] = multiplier * self.rows.scale[unknown - self.width]
            self.many += 1

    def _rest(self, place: int) -> None:
        """Put an unknown that is not basic at its cheaper bound."""
        unknown, price = self.resting[place], self.reduced[place]
        value, low, high = self.value[unknown], self.low[unknown], self.high[unknown]
        target = high if price < -TIE or (price <= TIE and value >= high) else low
        if target != value:
            self._move(place, target - value)
            self.value[unknown] = target

    def _move(self, place: int, step: float) -> None:
        tableau, value, basic, width = self.tableau, self.value, self.basic, self.width
        for line in range(self.lines):
            value[basic[line]] += step * tableau[line * width + place]
        value[self.resting[place]] += step
        self.cost += step * self.reduced[place]
        self.clock.credit -= 2 + (self.lines >> 1)

    def _most_broken(self) -> int:
        """The line whose unknown is furthest out of bounds for its norm: the steepest edge."""
        chosen, best = -1, 0.0
        for line in range(self.lines):
            unknown = self.basic[line]
            value = self.value[unknown]
            excess = max(self.low[unknown] - value, value - self.high[unknown])
            if excess > BROKEN and excess * excess > best * self.norm[line]:
                chosen, best = line, excess * excess / self.norm[line]
        self.clock.credit -= self.lines
        return chosen

    def _mend(self, line: int) -> bool:
        """Bring the line's unknown to the bound that it is past. False if nothing can."""
        unknown, start = self.basic[line], line * self.width
        sign = 1.0 if self.value[unknown] < self.low[unknown] else -1.0
        target = self.low[unknown] if sign > 0 else self.high[unknown]
        tableau, places, filled = self.tableau, self.places, 0
        for place in range(self.width):
            places[filled] = place
            filled += abs(tableau[start + place]) > ZERO
        self.clock.spend(20 + (self.width >> 1) + 4 * filled)
        entering = self._cheapest(start, filled, sign, abs(target - self.value[unknown]))
        if entering < 0:
            self.prove_line(line, sign)
            return False
        self._move(entering, (target - self.value[unknown]) / tableau[start + entering])
        self.value[unknown] = target
        self._pivot(line, entering, filled)
        for index in range(filled):
            self._rest(places[index])
        return True

    def _cheapest(self, start: int, filled: int, sign: float, excess: float) -> int:
        """The ratio test: the place of the unknown that removes the excess at the least price.
        Those whose whole range is not enough are passed over, and will go to their other bound.
        """
        tableau, candidates, count = self.tableau, self.candidates, 0
        for index in range(filled):
            place = self.places[index]
            unknown, rate = self.resting[place], sign * tableau[start + place]
            if (rate > PIVOT and self.value[unknown] < self.high[unknown]) or (
                rate < -PIVOT and self.value[unknown] > self.low[unknown]
            ):
                candidates[count] = place
                count += 1
        while count:
            ratio, chosen, steepest, left = 1e300, -1, 0.0, 0
            for index in range(count):
                place = candidates[index]
                ratio = min(ratio, (abs(self.reduced[place]) + TIE) / abs(tableau[start + place]))
            for index in range(count):
                place = candidates[index]
                unknown, rate = self.resting[place], abs(tableau[start + place])
                if abs(self.reduced[place]) / rate > ratio:
                    candidates[left] = place
                    left += 1
                else:
                    excess -= rate * (self.high[unknown] - self.low[unknown])
                    if rate > steepest:  # of near ties, the one that rounds least
                        chosen, steepest = place, rate
            self.clock.credit -= 2 * count
            if excess <= BROKEN:
                return chosen
            count = left
        return -1

    def _pivot(self, line: int, entering: int, filled: int) -> None:
        """Solve the line for the entering unknown, and put that into the other lines."""
        tableau, places, start = self.tableau, self.places, line * self.width
        inverse, norm = 1.0 / tableau[start + entering], 1.0
        tableau[start + entering] = -1.0
        for index in range(filled):
            cell = start + places[index]
            tableau[cell] *= -inverse
            norm += tableau[cell] * tableau[cell]
        for other in range(self.lines):
            begin = other * self.width
            factor = tableau[begin + entering]
            if other != line and factor != 0:
                tableau[begin + entering] = 0.0
                if abs(factor) > ZERO:
                    overlap = 0.0
                    for index in range(filled):
                        place = places[index]
                        overlap += tableau[begin + place] * tableau[start + place]
                        tableau[begin + place] += factor * tableau[start + place]
                    growth = factor * (2 * overlap + factor * (norm - 2))
                    self.norm[other] = max(self.norm[other] + growth, 1.0)
                    self.clock.credit -= 4 + (filled >> 1)
        factor, self.reduced[entering] = self.reduced[entering], 0.0
        for index in range(filled):
            self.reduced[places[index]] += factor * tableau[start + places[index]]
        leaving, unknown = self.basic[line], self.resting[entering]
        self.basic[line], self.resting[entering], self.norm[line] = unknown, leaving, norm
        self.place[unknown], self.place[leaving], self.idle[leaving] = line, ~entering, 0
        self.clock.credit -= self.lines >> 1
        self.pivots += 1

    def _add_broken_rows(self) -> bool:
        """Is there any, with room for it? This also notices when rounding errors have piled up."""
        rows, added = self.rows, False
        if self.lines == self.room:
            self._drop_idle_lines(0)
        for row in range(1, rows.count):
            total, bulk = 0.0, 0.0
            for term in range(rows.start[row], rows.start[row + 1]):
                part = rows.coefficient[term] * self.amount(rows.column[term])
                total += part
                bulk += abs(part)
            scale, unknown = rows.scale[row], self.width + row
            if self.idle[unknown] >= 0:
                if not abs(total * scale - self.value[unknown]) <= DRIFT * (1 + bulk * scale):
                    self.stale = True
            elif max(rows.floor[row] - total, total - rows.ceiling[row]) * scale > BROKEN:
                if self.lines < self.room:
                    self._add_line(row, total * scale)
                    added = True
        self.clock.credit -= rows.count + (rows.start[rows.count] >> 1)
        return added

    def _add_line(self, row: int, total: float) -> None:
        rows, tableau, width, line = self.rows, self.tableau, self.width, self.lines
        start, unknown, scale, norm = line * width, width + row, rows.scale[row], 1.0
        for place in range(width):
            tableau[start + place] = 0.0
        for term in range(rows.start[row], rows.start[row + 1]):
            column = rows.column[term]
            source, factor = self.place[column], rows.coefficient[term] * rows.unit[column] * scale
            if source < 0:
                tableau[start + ~source] += factor
            else:
                for place in range(width):
                    tableau[start + place] += factor * tableau[source * width + place]
                self.clock.credit -= width >> 2
        for place in range(width):
            norm += tableau[start + place] * tableau[start + place]
        self.low[unknown], self.high[unknown] = rows.floor[row] * scale, rows.ceiling[row] * scale
        self.value[unknown], self.place[unknown], self.idle[unknown] = total, line, 0
        self.basic[line], self.norm[line], self.lines = unknown, norm, line + 1
        self.clock.credit -= width >> 1

    def _drop_idle_lines(self, patience: int) -> None:
        """No other line mentions a basic sum, so its own can simply go."""
        tableau, width = self.tableau, self.width
        for line in range(self.lines - 1, -1, -1):
            unknown = self.basic[line]
            if unknown >= width:
                self.idle[unknown] += 1
                if self.idle[unknown] > patience:
                    self.lines -= 1
                    last = self.lines
                    for place in range(width):
                        tableau[line * width + place] = tableau[last * width + place]
                    self.basic[line], self.norm[line] = self.basic[last], self.norm[last]
                    self.place[self.basic[line]], self.idle[unknown] = line, -1
                    self.clock.credit -= width >> 2
