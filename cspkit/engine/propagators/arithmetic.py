# cython: infer_types=True
"""Products, absolute values, maxima and minima, by reasoning on bounds."""

from collections.abc import Sequence
from math import isqrt

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.log import FAILED, LOWERED, RAISED, REMOVED
    from cspkit.engine.machine import ceiling_divide, floor_divide, longs
    from cspkit.engine.propagator import CHEAP
    from cspkit.engine.store import BOUNDS


class Times(Propagator):
    """left * right == result. The result's first bounds hold every product, so none overflows."""

    def __init__(self, left: int, right: int, result: int) -> None:
        super().__init__([left, right, result], BOUNDS, CHEAP)

    def propagate(self, store: Store) -> bool:
        left, right, result = self.variables[0], self.variables[1], self.variables[2]
        a, b = store.low[left] * store.low[right], store.low[left] * store.high[right]
        c, d = store.high[left] * store.low[right], store.high[left] * store.high[right]
        if not store.clamp(result, min(a, b, c, d), max(a, b, c, d)):
            return False
        if left == right:
            return self._root(store, left, result)
        return self._divide(store, left, right, result) and self._divide(store, right, left, result)

    def _divide(self, store: Store, factor: int, other: int, result: int) -> bool:
        if store.contains(result, 0):
            if store.contains(other, 0):
                return True
        elif not store.remove(other, 0):
            return False
        low, high = store.low[result], store.high[result]
        if store.low[other] < 0 < store.high[other]:
            return store.clamp(factor, min(low, -high), max(high, -low))
        one, two = store.low[other], store.high[other]
        if one < 0:
            low, high, one, two = -high, -low, -two, -one
        least = min(ceiling_divide(low, one), ceiling_divide(low, two))
        return store.clamp(factor, least, max(floor_divide(high, one), floor_divide(high, two)))

    def _root(self, store: Store, factor: int, square: int) -> bool:
        if not store.at_least(square, 0):
            return False
        most = isqrt(store.high[square])
        least = isqrt(store.low[square] - 1) + 1 if store.low[square] > 0 else 0
        return bound_magnitude(store, factor, least, most)

    def explain(self, why: Explanation) -> int:
        """Where nothing is negative, a bound of the product needs one bound of each factor."""
        left, right, result = self.variables[0], self.variables[1], self.variables[2]
        signs = min(why.root_low(left), why.root_low(right))
        if signs < 0 or left == right or why.kind == FAILED or why.kind == REMOVED:
            return Propagator.explain(self, why)
        other = right if why.variable == left else left
        if why.variable == result and why.kind == RAISED:
            why.at_least(left, why.low(left))
            return why.at_least(right, why.low(right))
        if why.variable == result:
            if why.high(left) and why.high(right):
                why.at_most(left, why.high(left))
                return why.at_most(right, why.high(right))
            return why.at_most(right if why.high(left) else left, 0)
        if why.kind == RAISED and (why.bound - 1) * why.high(other) < why.low(result):
            why.at_most(other, why.high(other))
            return why.at_least(result, (why.bound - 1) * why.high(other) + 1)
        if why.kind == LOWERED and (why.bound + 1) * why.low(other) > why.high(result):
            why.at_least(other, why.low(other))
            return why.at_most(result, (why.bound + 1) * why.low(other) - 1)
        return Propagator.explain(self, why)


def bound_magnitude(store: Store, variable: int, least: int, most: int) -> bool:
    if not store.clamp(variable, -most, most):
        return False
    if store.low[variable] > -least:
        return store.at_least(variable, least)
    return store.high[variable] >= least or store.at_most(variable, -least)


class Magnitude(Propagator):
    """abs(operand) == result."""

    def __init__(self, operand: int, result: int) -> None:
        super().__init__([operand, result], BOUNDS, CHEAP)

    def propagate(self, store: Store) -> bool:
        operand, result = self.variables[0], self.variables[1]
        low, high = store.low[operand], store.high[operand]
        if not store.clamp(result, max(0, low, -high), max(-low, high)):
            return False
        return bound_magnitude(store, operand, store.low[result], store.high[result])

    def explain(self, why: Explanation) -> int:
        operand, result = self.variables[0], self.variables[1]
        if why.variable == result and why.kind == LOWERED:
            why.at_least(operand, -why.bound)
            return why.at_most(operand, why.bound)
        why.bounds(operand)
        return 0 if why.variable == result else why.bounds(result)


class Greatest(Propagator):
    """max(operand + offset) == result; a sign of -1 mirrors everything, for the minimum."""

    def __init__(
        self, operands: Sequence[int], offsets: Sequence[int], sign: int, result: int
    ) -> None:
        """No variable appears twice."""
        super().__init__([*operands, result], BOUNDS, CHEAP)
        self.sign, self.last = sign, len(operands)
        self.offset: memoryview = longs(self.memory, [sign * offset for offset in (*offsets, 0)])

    def propagate(self, store: Store) -> bool:
        sign, last, variables, offset = self.sign, self.last, self.variables, self.offset
        near, far = (store.low, store.high) if sign > 0 else (store.high, store.low)
        least, most = sign * near[variables[0]] + offset[0], sign * far[variables[0]] + offset[0]
        for place in range(1, last):
            least = max(least, sign * near[variables[place]] + offset[place])
            most = max(most, sign * far[variables[place]] + offset[place])
        if not self._clamp(store, last, least, most):
            return False
        least, most = sign * near[variables[last]], sign * far[variables[last]]
        able = candidates = 0
        for place in range(last):
            if sign * far[variables[place]] + offset[place] > most:
                if not self._clamp(
                    store, place, sign * near[variables[place]] + offset[place], most
                ):
                    return False
            if sign * far[variables[place]] + offset[place] >= least:
                able, candidates = place, candidates + 1
        return candidates != 1 or self._clamp(store, able, least, most)

    def _clamp(self, store: Store, place: int, least: int, most: int) -> bool:
        least, most, store.detail = least - self.offset[place], most - self.offset[place], place
        if self.sign > 0:
            return store.clamp(self.variables[place], least, most)
        return store.clamp(self.variables[place], -most, -least)

    def explain(self, why: Explanation) -> int:
        own, last = why.detail, self.last
        bound = self.sign * why.bound + self.offset[own]
        upwards = (why.kind == RAISED) == (self.sign > 0)
        if own == last and upwards:  # some operand is that great
            place = 0
            while self._least(why, place) < bound:
                place += 1
            return self._reaches(why, place, bound)
        if own != last and not upwards:
            return self._stays_under(why, last, bound + 1)
        if upwards:  # the result is that great, and no other operand can be
            bound = self._least(why, last)
            self._reaches(why, last, bound)
        for place in range(last):
            if place != own:
                self._stays_under(why, place, bound + (not upwards))
        return 0

    def _least(self, why: Explanation, place: int) -> int:
        variable = self.variables[place]
        return (why.low(variable) if self.sign > 0 else -why.high(variable)) + self.offset[place]

    def _reaches(self, why: Explanation, place: int, bound: int) -> int:
        variable, bound = self.variables[place], bound - self.offset[place]
        return why.at_least(variable, bound) if self.sign > 0 else why.at_most(variable, -bound)

    def _stays_under(self, why: Explanation, place: int, bound: int) -> int:
        variable, bound = self.variables[place], bound - self.offset[place] - 1
        return why.at_most(variable, bound) if self.sign > 0 else why.at_least(variable, -bound)
