# cython: infer_types=True
"""The learning search's next decision: the most active question, answered as it last was.

That is phase saving (Pipatsrisawat and Darwiche). Better still are the values of the assignment
that got farthest without a conflict (Biere and Fleury's target phases) and, once there is a
solution to improve on, its values (Demirović, Chu and Stuckey). A variable that has never had a
value gets the one that the plain search would give it.
"""

from collections.abc import Sequence
from typing import Any

import cython

from cspkit.engine.branching.weighted_degree import WeightedDegree
from cspkit.engine.learning.activity import Activity
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints, longs
    from cspkit.engine.store import ABOVE, AT_MOST, EQUAL


class Choices:
    def __init__(self, store: Store, activity: Activity, brancher: WeightedDegree) -> None:
        self.memory: list[Any] = []
        self.store, self.activity, self.brancher = store, activity, brancher
        self.phase, self.best = longs(self.memory, store.count), longs(self.memory, store.count)
        self.phased = ints(self.memory, store.count)
        self.guided, self.halved = False, -1
        self.variable = self.relation = self.value = 0
        self.directed = 0  # so many of the brancher's variables are its own to decide, and first
        self.farthest = 0
        self.start = 0  # those before this place in its order are fixed

    def suggest(self, variable: int, value: int) -> int:
        self.phase[variable], self.best[variable], self.phased[variable] = value, value, True
        return 0

    def guide(self, solution: Sequence[int]) -> None:
        """This is the solution to improve on."""
        for variable, value in enumerate(solution):
            self.suggest(variable, value)
        self.guided = True

    def lean(self, literals: Any) -> int:
        """Suggest each row of variable, `EQUAL` and value."""
        memory: list[Any] = []
        rows, count = longs(memory, literals), len(literals)
        for row in range(count):
            self.suggest(rows[3 * row], rows[3 * row + 2])
        return 0

    def wish(self, literals: Any) -> int:
        """Forget all preferences, and decide these first, in order, until conflicts say otherwise.
        The store must have no decision in force.
        """
        memory: list[Any] = []
        rows, count = longs(memory, literals), len(literals)
        self.activity.forget()
        for variable in range(self.store.count):
            self.phased[variable] = False
        for row in range(count):
            self.activity.promote(rows[3 * row], (count - row) / float(count))
        return self.lean(literals)

    def start_afresh(self) -> int:
        """A search for any solution can be stuck in a barren place, so now and then it moves on."""
        if not self.guided:
            self.farthest = 0
            self.activity.shake(self.brancher.random(2**62))
        return 0

    def reached(self, entries: int) -> None:
        """The log had got this far without a conflict. If that is a record, aim for it again."""
        store = self.store
        if entries > self.farthest and not self.guided:
            self.farthest = entries
            for variable in range(store.count):
                fixed = store.size[variable] == 1
                self.best[variable] = store.low[variable] if fixed else self.phase[variable]
            store.clock.credit -= store.count

    def save_phases(self, since: int) -> None:
        """The entries of the log from this one on are about to be undone."""
        store = self.store
        for entry in range(since, store.log.size):
            variable = store.log.variable[entry]
            if store.size[variable] == 1:
                self.phase[variable], self.phased[variable] = store.low[variable], True
        self.halved = -1

    def choose(self) -> bool:
        """Set `variable`, `relation` and `value`; False if every variable is fixed."""
        brancher, store = self.brancher, self.store
        if self.halved >= 0 and store.low[self.halved] <= self.value + 1 < store.high[self.halved]:
            self.variable, self.relation, self.value = self.halved, AT_MOST, self.value + 1
            self.halved = -1
            return True
        while self.start < self.directed and store.size[brancher.order[self.start]] == 1:
            self.start += 1
        if self.start < self.directed:
            brancher.choose(self.start)
            self.variable, self.relation = brancher.variable, brancher.relation
            self.value = brancher.value
        else:
            atom = self.activity.most_active()
            if atom < 0:
                return False
            self._answer(atom)
        self._halve()
        return True

    def _answer(self, atom: int) -> None:
        store, brancher, variable = self.store, self.brancher, self.activity.variable[atom]
        self.variable, self.relation = variable, self.activity.relation[atom]
        self.value = self.activity.value[atom]
        known = self.phased[variable]
        target = self.best[variable] if self.guided or self.farthest else self.phase[variable]
        if self.relation == AT_MOST:
            if (known and target > self.value) or (not known and brancher.upwards[variable]):
                self.relation = ABOVE
        elif self.relation == EQUAL:
            if known and target != self.value and store.contains(variable, target):
                self.value = target
        elif known and store.width[variable] and store.contains(variable, target):
            self.relation, self.value = EQUAL, target
        else:
            brancher.relation = EQUAL
            brancher.choose_value(variable)
            self.relation, self.value = brancher.relation, brancher.value

    def _halve(self) -> None:
        """A decision is one entry of the log, so to fix a wide variable takes two."""
        store, variable = self.store, self.variable
        self.halved = -1
        if self.relation != EQUAL or store.width[variable] == 1:
            return
        if self.value == store.low[variable]:
            self.relation = AT_MOST
        else:
            self.relation, self.value, self.halved = ABOVE, self.value - 1, variable
