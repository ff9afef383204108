# cython: infer_types=True
"""Weighted sums, compared with a constant, perhaps under a 0/1 variable that says if they hold.

The slack between the constant and the least (or greatest) possible sum limits how far each term
can rise (or fall). An equation with few open terms and little slack goes further: it finds the
reachable partial sums as bit masks, and keeps exactly the values on a path (Trick's knapsack).
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import RAISED, REMOVED
    from cspkit.engine.machine import (
        below,
        bit,
        ints,
        longs,
        lowest,
        shifted,
        words,
    )
    from cspkit.engine.propagator import CHEAP
    from cspkit.engine.propagators.element import equate
    from cspkit.engine.store import BOUNDS, DOMAIN

    EXACT_TERMS, EXACT_WIDTH = 3, 12  # the most open terms, and widest, for finding sums
    BY_VALUE = 1  # the detail of an inference that bounds do not account for


class Linear(Propagator):
    def __init__(
        self,
        variables: Sequence[int],
        coefficients: Sequence[int],
        constant: int,
        equation: bool,
        switch: int,
        holds_at: int,
        widest: int,
    ) -> None:
        """The sum is at most the constant, or equals it, just when `switch` equals `holds_at`.

        `widest` is the widest span of a variable: a short equation on narrow ones heeds each value.
        """
        terms = [(coefficients[term], variables[term]) for term in range(len(variables))]
        terms.sort(reverse=True)
        event = DOMAIN if equation and len(terms) <= 9 and widest < 64 else BOUNDS
        scope, weights, self.positives = [], [], 0
        for weight, variable in terms:
            scope.append(variable)
            weights.append(weight)
            self.positives += weight > 0
        scope.append(switch)
        Propagator.__init__(self, scope, event, CHEAP)
        self.coefficient: memoryview = longs(self.memory, tuple(weights))
        self.terms = len(terms)
        self.constant, self.equation = constant, equation
        self.switch, self.holds_at = switch, holds_at
        self.idempotent = switch not in variables
        self.rise = longs(self.memory, (0,) * len(terms))  # of each from its root bound, to explain
        if equation:
            self.open = ints(self.memory, (0,) * EXACT_TERMS)
            self.reachable = words(self.memory, EXACT_TERMS + 1)

    def propagate(self, store: Store) -> bool:
        self._measure(store)
        if store.size[self.switch] > 1:
            return self._decide(store)
        if store.low[self.switch] != self.holds_at:
            if self.equation:
                return self._avoid(store)
            return self._tighten(store, self.constant + 1, self.most)
        if not self.equation:
            return self._tighten(store, self.least, self.constant)
        if store.logging:
            return self._equate_by_bounds_first(store)
        while True:
            if self.open_terms == 2 and self._find_difference(store):
                return self._match_difference(store)
            if self.open_terms <= EXACT_TERMS and 0 <= self.constant - self.least < 64:
                if self.open_terms < 3 or self.widest < EXACT_WIDTH:
                    return self._keep_reachable(store)
            if not self._tighten(store, self.constant, self.constant):
                return False
            if not self.moved:
                return True
            store.clock.spend(self.work)
            self._measure(store)

    def _equate_by_bounds_first(self, store: Store) -> bool:
        """Bounds have the shortest explanations, so learning has them do all that they can."""
        while self._tighten(store, self.constant, self.constant):
            if not self.moved:
                if self.event != DOMAIN or not 2 <= self.open_terms <= EXACT_TERMS:
                    return True
                if self.constant - self.least >= 64 or (
                    self.open_terms == 3 and self.widest >= EXACT_WIDTH
                ):
                    return True
                store.detail = BY_VALUE
                return self._keep_reachable(store)
            store.clock.spend(self.work)
            self._measure(store)
        return False

    def _find_difference(self, store: Store) -> bool:
        """Are the two open terms `plus` - `minus`?"""
        self.plus = self.minus = -1
        for term in range(self.terms):
            if store.size[self.variables[term]] > 1:
                if self.coefficient[term] == 1:
                    self.plus = self.variables[term]
                elif self.coefficient[term] == -1:
                    self.minus = self.variables[term]
        return self.plus >= 0 and self.minus >= 0

    def _match_difference(self, store: Store) -> bool:
        gap = self.constant - self.least + store.low[self.plus] - store.high[self.minus]
        return equate(store, self.plus, self.minus, gap)

    def _measure(self, store: Store) -> None:
        least = most = widest = open_terms = 0
        for term in range(self.terms):
            variable, coefficient = self.variables[term], self.coefficient[term]
            one, other = coefficient * store.low[variable], coefficient * store.high[variable]
            least += min(one, other)
            most += max(one, other)
            widest = max(widest, max(one, other) - min(one, other))
            open_terms += one != other
        self.least, self.most, self.widest, self.open_terms = least, most, widest, open_terms

    def _tighten(self, store: Store, floor: int, ceiling: int) -> bool:
        rise, fall = ceiling - self.least, self.most - floor
        self.moved = False
        if rise < 0 or fall < 0:
            return False
        if self.widest <= min(rise, fall):
            return True
        self.moved = True
        for term in range(self.terms):
            variable, size = self.variables[term], abs(self.coefficient[term])
            low, high = store.low[variable], store.high[variable]
            if size * (high - low) > min(rise, fall):
                up, down = (rise, fall) if size == 1 else (rise // size, fall // size)
                if term >= self.positives:
                    up, down = down, up
                up, down = min(up, high - low), min(down, high - low)
                if not store.clamp(variable, high - down, low + up):
                    return False
        return True

    def _decide(self, store: Store) -> bool:
        """Set the switch, if the sum settles it."""
        if self.least > self.constant or (self.equation and self.most < self.constant):
            return store.assign(self.switch, 1 - self.holds_at)
        if self.open_terms == 0 or (not self.equation and self.most <= self.constant):
            store.detail = BY_VALUE * self.equation
            return store.assign(self.switch, self.holds_at)
        if self.equation and self.open_terms == 1 and not self._solve_for_last(store):
            store.detail = BY_VALUE
            return store.assign(self.switch, 1 - self.holds_at)
        return True

    def _avoid(self, store: Store) -> bool:
        store.detail = BY_VALUE
        if self.open_terms == 0:
            return self.least != self.constant
        if self.open_terms == 1 and self._solve_for_last(store):
            return store.remove(self.last, self.needed)
        return True

    def _solve_for_last(self, store: Store) -> bool:
        """Find the one open variable; can it take the value `needed` to make the sum equal?"""
        term = 0
        while store.size[self.variables[term]] == 1:
            term += 1
        self.last, size = self.variables[term], abs(self.coefficient[term])
        if not self.least <= self.constant <= self.most or (self.constant - self.least) % size:
            return False
        steps = (self.constant - self.least) // size
        rising = term < self.positives
        self.needed = store.low[self.last] + steps if rising else store.high[self.last] - steps
        return store.contains(self.last, self.needed)

    def _keep_reachable(self, store: Store) -> bool:
        """Bit k of a mask stands for a partial sum that is k more than its least."""
        slack, count = self.constant - self.least, 0
        reachable = self.reachable
        reachable[0] = 1
        for term in range(self.terms):
            if store.size[self.variables[term]] > 1:
                self.open[count] = term
                count += 1
        for place in range(count - 1):
            term = self.open[place]
            values, sums = self._near_values(store, term, slack), 0
            while values:
                sums |= shifted(reachable[place], self._excess(term, lowest(values)))
                values &= values - 1
            reachable[place + 1] = sums
        wanted = bit(slack)
        for place in range(count - 1, -1, -1):
            term = self.open[place]
            values = self._near_values(store, term, slack)
            kept = earlier = 0
            while values:
                position = lowest(values)
                meets = (wanted >> self._excess(term, position)) & reachable[place]
                earlier |= meets
                kept |= bit(position) * (meets != 0)
                values &= values - 1
            if not kept or not self._keep_near(store, term, kept):
                return False
            wanted = earlier
        return wanted == 1

    def _start(self, store: Store, term: int) -> int:
        """Where the window begins that holds the 64 values which make the term least."""
        variable = self.variables[term]
        return store.low[variable] if term < self.positives else store.high[variable] - 63

    def _near_values(self, store: Store, term: int, slack: int) -> int:
        size = abs(self.coefficient[term])
        steps = slack if size == 1 else slack // size
        within = below(steps + 1) if term < self.positives else ~below(63 - steps)
        return store.window(self.variables[term], self._start(store, term)) & within

    def _excess(self, term: int, position: int) -> int:
        return self.coefficient[term] * (position if term < self.positives else position - 63)

    def _keep_near(self, store: Store, term: int, kept: int) -> bool:
        variable, start = self.variables[term], self._start(store, term)
        if store.width[variable] == 1:
            return store.keep(variable, shifted(kept, start - store.base[variable]))
        return store.clamp(variable, start, start + 63) and store.keep_window(variable, start, kept)

    def explain(self, why: Explanation) -> int:
        if not self.idempotent:  # the switch is a term too
            return Propagator.explain(self, why)
        if why.variable != self.switch:
            why.bounds(self.switch)
        if why.detail == BY_VALUE:
            return self._explain_values(why)
        holds = why.store.low[self.switch] == self.holds_at
        if why.variable == self.switch:  # it was the opposite that the bounds ruled out
            holds = not holds
        if not holds:
            return self._explain_excess(why, -1, self.constant + 1)
        if not self.equation:
            return self._explain_excess(why, 1, self.constant)
        least = 0
        for term in range(self.terms):
            variable = self.variables[term]
            if variable == why.variable:
                too_small = (why.kind == RAISED) == (term < self.positives)
                return self._explain_excess(why, -1 if too_small else 1, self.constant)
            near = why.low(variable) if term < self.positives else why.high(variable)
            least += self.coefficient[term] * near
        return self._explain_excess(why, 1 if least > self.constant else -1, self.constant)

    def _explain_excess(self, why: Explanation, sign: int, limit: int) -> int:
        """Without the change, the sum would be over the limit, or with a sign of -1, under it.
        Whatever it would be over by is spent on leaving terms out, and on weakening bounds.
        """
        spare = -sign * limit - 1
        for term in range(self.terms):
            variable, weight = self.variables[term], sign * self.coefficient[term]
            if variable == why.variable:
                spare += weight * (why.bound - 1 if why.kind == RAISED else why.bound + 1)
                self.rise[term] = 0
            elif weight > 0:
                near = why.low(variable)
                spare += weight * near
                self.rise[term] = near - why.root_low(variable)
            else:
                near = why.high(variable)
                spare += weight * near
                self.rise[term] = why.root_high(variable) - near
        for term in range(self.terms if spare else 0):
            if 0 < abs(self.coefficient[term]) * self.rise[term] <= spare:
                spare -= abs(self.coefficient[term]) * self.rise[term]
                self.rise[term] = 0
        for term in range(self.terms):
            if rise := self.rise[term]:
                variable, size = self.variables[term], abs(self.coefficient[term])
                if spare >= size:
                    rise, spare = rise - spare // size, spare % size
                if sign * self.coefficient[term] > 0:
                    why.at_least(variable, why.root_low(variable) + rise)
                else:
                    why.at_most(variable, why.root_high(variable) - rise)
        return 0

    def _explain_values(self, why: Explanation) -> int:
        """If just one other term was open, it lacked the values that would have made up the sum."""
        rest, own, partner, others = self.constant, 0, 0, 0
        for term in range(self.terms):
            variable = self.variables[term]
            if variable == why.variable:
                own = self.coefficient[term]
            elif why.fixed(variable):
                rest -= self.coefficient[term] * why.low(variable)
                why.bounds(variable)
            else:
                partner, others = term, others + 1
        if others == 1 and (why.variable == self.switch or why.kind == REMOVED):
            values = why.values if own else 1
            while values:
                wanted = rest - own * (why.start + lowest(values))
                if wanted % self.coefficient[partner] == 0:
                    why.lacks(self.variables[partner], wanted // self.coefficient[partner])
                values &= values - 1
            return 0
        for term in range(self.terms if others else 0):
            variable = self.variables[term]
            if not why.fixed(variable) and (variable != why.variable or why.kind != REMOVED):
                why.domain(variable)
        return 0
