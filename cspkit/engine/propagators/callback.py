# cython: infer_types=True
"""A constraint that is only a Python function, called when few combinations are left.

A value stays if some combination of the others' values satisfies the function. The combination
found is kept, and tried first next time (Lecoutre and Hemery's residues).
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import cython

from cspkit.engine.propagator import Propagator
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.propagator import COSTLY
    from cspkit.engine.store import DOMAIN


MOST_VALUES = 2**20  # a larger domain waits for the search to split it
MOST_TRIED = 1024  # of a larger domain that `prune` has seen, only the ends are tried
MOST_HOLES = 256  # an interval's holes are a chain, which is slow when long


class Callback(Propagator):
    def __init__(
        self,
        store: Store,
        variables: Sequence[int],
        function: Callable[..., Any],
        switch: int,
        effort: int,
        prune: Callable[[list[Any]], Any] | None,
    ) -> None:
        """The function is true just when the variable `switch` is 1. At most `effort`
        combinations are tried for one value.
        """
        super().__init__([*variables, switch], DOMAIN, COSTLY)
        self.function, self.effort, self.prune = function, effort, prune
        self.entailed = store.reserve([0])  # set once every combination left is known to pass
        self.residues: dict[tuple[int, int, bool], tuple[int, ...]] = {}

    def propagate(self, store: Store) -> bool:
        if store.bits[self.entailed]:
            return True
        arity, combinations = self.count - 1, 1.0
        switch = self.variables[arity]
        for place in range(arity):
            combinations *= store.size[self.variables[place]]
        if combinations == 1:
            values = tuple([store.low[self.variables[place]] for place in range(arity)])
            return store.assign(switch, self._call(store, values))
        if store.size[switch] > 1:
            return True
        if self.prune is not None and store.low[switch] == 1 and not self._ask(store):
            return False
        for place in range(arity):
            size = store.size[self.variables[place]]
            most = MOST_VALUES if store.width[self.variables[place]] else MOST_HOLES
            if self.prune is not None and store.low[switch] == 1 and MOST_TRIED < size <= most:
                if combinations == size and not self._shave(store, place):
                    return False
            elif 1 < size <= most and combinations <= self.effort * size:
                if not self._revise(store, place, store.low[switch] == 1):
                    return False
                if combinations == size:  # it was the only one open
                    store.write(self.entailed, 1)
        return True

    def _call(self, store: Store, values: tuple[int, ...]) -> bool:
        store.clock.checks += 1
        store.clock.spend(50_000)  # nothing says how slow the function is
        return bool(self.function(*values))

    def _revise(self, store: Store, place: int, wanted: bool) -> bool:
        domains = [store.values(self.variables[other]) for other in range(self.count - 1)]
        for value in domains[place]:
            if self._still_possible(store, self.residues.get((place, value, wanted))):
                continue
            domains[place] = (value,)
            for values in product(*domains):
                if self._call(store, values) == wanted:
                    self.residues[place, value, wanted] = values
                    break
            else:
                if not store.remove(self.variables[place], value):
                    return False
        return True

    def _shave(self, store: Store, place: int) -> bool:
        """Move the ends of the only open variable to values that pass."""
        values = [store.low[self.variables[other]] for other in range(self.count - 1)]
        variable = self.variables[place]
        for end in range(2):
            while True:
                values[place] = store.high[variable] if end else store.low[variable]
                if self._call(store, tuple(values)):
                    break
                if not store.remove(variable, values[place]):
                    return False
        return True

    def _still_possible(self, store: Store, values: tuple[int, ...] | None) -> bool:
        if values is None:
            return False
        for place in range(self.count - 1):
            if not store.contains(self.variables[place], values[place]):
                return False
        return True

    def _ask(self, store: Store) -> bool:
        """Let the constraint's own pruning speak. It knows nothing of the constraint's negation."""
        assert self.prune is not None
        store.clock.spend(50_000)
        for place in range(self.count - 1):
            if store.size[self.variables[place]] > MOST_VALUES:
                return True
        domains = [store.values(self.variables[place]) for place in range(self.count - 1)]
        worth = self.prune(domains[:])
        for place in range(self.count - 1):
            variable, kept = self.variables[place], worth[place]
            if type(kept) is range:
                if not store.clamp(variable, kept.start, kept.stop - 1):
                    return False
                continue
            kept = set(kept).intersection(domains[place])
            if not kept:
                return store.fail(variable)
            store.clamp(variable, min(kept), max(kept))
            if store.width[variable] or store.size[variable] - len(kept) <= MOST_HOLES:
                for value in sorted(set(store.values(variable)) - kept):
                    store.remove(variable, value)
        return True
