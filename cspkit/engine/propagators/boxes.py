# cython: infer_types=True
"""Boxes that do not overlap, in memory that grows with their number and not with their pairs.

Two boxes can lie apart in four ways. When the bounds leave just one, it is enforced. Only the
pairs with a box whose bounds have moved are looked at.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.propagator import CHEAP
    from cspkit.engine.propagators.disjunctive import could_not_precede, pushed_apart
    from cspkit.engine.store import BOUNDS


class Boxes(Propagator):
    def __init__(self, store: Store, variables: Sequence[int]) -> None:
        """The xs, the ys, the widths and the heights. Each lies within 2**60 of 0."""
        super().__init__(variables, BOUNDS, CHEAP)
        self.boxes = self.count // 4
        self.seen = store.reserve([0] * self.boxes)  # each box's freedom when it was last revised

    def propagate(self, store: Store) -> bool:
        for box in range(self.boxes):
            freedom = self._freedom(store, box)
            if freedom == store.bits[self.seen + box]:
                continue
            store.write(self.seen + box, freedom)
            store.clock.spend(2 * self.boxes)
            for other in range(self.boxes):
                if other != box and not self._separate(store, box, other):
                    return False
        return True

    def _freedom(self, store: Store, box: int) -> int:
        """A positive number that falls whenever a bound of the box moves."""
        freedom = 1
        for part in range(4):
            variable = self.variables[part * self.boxes + box]
            freedom += store.high[variable] - store.low[variable]
        return freedom

    def _separate(self, store: Store, one: int, other: int) -> bool:
        """A box's number is the place of its x; `boxes` further on is that of its y."""
        up = self.boxes
        left, right = self._may_precede(store, one, other), self._may_precede(store, other, one)
        if left and right:
            return True
        under = self._may_precede(store, one + up, other + up)
        over = self._may_precede(store, other + up, one + up)
        if left + right + under + over > 1:
            return True
        if left or right:
            return self._precede(store, one, other) if left else self._precede(store, other, one)
        if under:
            return self._precede(store, one + up, other + up)
        return self._precede(store, other + up, one + up)  # which fails if no way is left

    def _may_precede(self, store: Store, first: int, second: int) -> int:
        start, size = self.variables[first], self.variables[first + 2 * self.boxes]
        return store.low[start] + store.low[size] <= store.high[self.variables[second]]

    def _precede(self, store: Store, first: int, second: int) -> bool:
        start, size = self.variables[first], self.variables[first + 2 * self.boxes]
        following, pair = self.variables[second], 2 * (2 * self.boxes * first + second)
        store.detail = pair * store.logging
        if not store.at_least(following, store.low[start] + store.low[size]):
            return False
        if not store.at_most(start, store.high[following] - store.low[size]):
            return False
        store.detail += store.logging
        return store.at_most(size, store.high[following] - store.low[start])

    def explain(self, why: Explanation) -> int:
        """The three other ways were closed, and one more bound says how far the fourth pushes."""
        first, second = (why.detail >> 1) // (2 * self.boxes), (why.detail >> 1) % (2 * self.boxes)
        across = self.boxes if first < self.boxes else -self.boxes
        self._could_not_precede(why, second, first)
        self._could_not_precede(why, first + across, second + across)
        self._could_not_precede(why, second + across, first + across)
        start, size = self.variables[first], self.variables[first + 2 * self.boxes]
        following = self.variables[second]
        if why.detail & 1:
            why.at_least(start, why.low(start))
            return why.at_most(following, why.bound + why.low(start))
        return pushed_apart(why, start, size, following)

    def _could_not_precede(self, why: Explanation, first: int, second: int) -> int:
        start, size = self.variables[first], self.variables[first + 2 * self.boxes]
        return could_not_precede(why, start, size, self.variables[second])
