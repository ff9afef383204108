# cython: infer_types=True
"""Constraints as the textbook has them: a scope, and a test of values for all of it.

Backtracking, forward checking, the degree heuristic and least-constraining-value need no more.
"""

from collections.abc import Callable, Sequence
from typing import Any

import cython
import numpy as np

from cspkit.engine.links import starts
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints, longs

# A scope, then either a function of its values or (coefficients, relation, constant) for a sum.
Check = tuple[Sequence[int], Callable[..., Any] | tuple[Sequence[int], str, int]]


class Checks:
    def __init__(self, store: Store, count: int, checks: Sequence[Check]) -> None:
        """The checks are on the store's first `count` variables, and have two or more each."""
        self.memory: list[Any] = []
        self.store, self.count, self.total = store, count, len(checks)
        self.assigned = ints(self.memory, count)  # by the search, whatever the domain's size
        self.value = longs(self.memory, count)
        sizes = [len(check[0]) for check in checks]
        members = np.array([variable for check in checks for variable in check[0]], dtype=int)
        self.scope_start = longs(self.memory, np.cumsum([0, *sizes]))
        self.member = ints(self.memory, members)
        self.functions = [check[1] if callable(check[1]) else None for check in checks]
        sums: list[Any] = [([0] * len(scope), "==", 0) if callable(t) else t for scope, t in checks]
        self.coefficient = longs(self.memory, [number for each in sums for number in each[0]])
        self.relation: memoryview = ints(
            self.memory, [("==", "!=", "<=").index(each[1]) for each in sums]
        )
        self.constant: memoryview = longs(self.memory, [each[2] for each in sums])
        # Each variable's checks, ordered by the earliest other variable in them.
        earliest = [sorted(check[0])[:2] for check in checks]
        numbers = np.repeat(np.arange(len(checks)), sizes)
        first, second = np.array(earliest, dtype=int).reshape(-1, 2)[numbers].T
        order = np.lexsort((np.where(members == first, second, first), members))
        self.involved_start = longs(self.memory, starts(members[order], count))
        self.involved = ints(self.memory, numbers[order])
        self.weight = longs(self.memory, len(checks))  # 1, and 1 more for each failure
        # How many of a check's variables are unassigned, and their sum, which names the last one.
        self.open, self.open_sum = ints(self.memory, len(checks)), longs(self.memory, len(checks))
        # An unassigned variable's checks that have another such variable, and their weight.
        self.degree, self.weighted_degree = longs(self.memory, count), longs(self.memory, count)
        # The variables whose place in a `Ranking` may be out of date.
        self.changed: memoryview = ints(self.memory, count)
        self.has_changed = ints(self.memory, count)
        self.changes = 0

    def reset(self) -> int:
        """No variable is assigned, and each check weighs 1."""
        for check in range(self.total):
            self.weight[check], self.open[check], self.open_sum[check] = 1, 0, 0
            for place in range(self.scope_start[check], self.scope_start[check + 1]):
                self.open[check] += 1
                self.open_sum[check] += self.member[place]
        for variable in range(self.count):
            self.assigned[variable] = False
            self.degree[variable] = (
                self.involved_start[variable + 1] - self.involved_start[variable]
            )
            self.weighted_degree[variable] = self.degree[variable]
        return 0

    def assign(self, variable: int) -> None:
        self.assigned[variable] = True
        self.note_change(variable)
        for place in range(self.involved_start[variable], self.involved_start[variable + 1]):
            check = self.involved[place]
            self.open[check] -= 1
            self.open_sum[check] -= variable
            if self.open[check] == 1:
                self._add_degree(self.open_sum[check], -1, -self.weight[check])

    def unassign(self, variable: int) -> None:
        self.assigned[variable] = False
        self.note_change(variable)
        self.degree[variable] = self.weighted_degree[variable] = 0
        for place in range(self.involved_start[variable], self.involved_start[variable + 1]):
            check = self.involved[place]
            if self.open[check] == 1:
                self._add_degree(self.open_sum[check], 1, self.weight[check])
            if self.open[check] >= 1:
                self._add_degree(variable, 1, self.weight[check])
            self.open[check] += 1
            self.open_sum[check] += variable

    def _add_degree(self, variable: int, checks: int, weight: int) -> None:
        self.degree[variable] += checks
        self.weighted_degree[variable] += weight
        self.note_change(variable)

    def note_change(self, variable: int) -> None:
        if variable < self.count and not self.has_changed[variable]:
            self.has_changed[variable], self.changed[self.changes] = True, variable
            self.changes += 1

    def take_change(self) -> int:
        self.changes -= 1
        self.has_changed[self.changed[self.changes]] = False
        return self.changed[self.changes]

    def holds(self, check: int) -> bool:
        start, end = self.scope_start[check], self.scope_start[check + 1]
        function = self.functions[check]
        if function is not None:
            self.store.clock.spend(20_000)
            return bool(function(*[self.value[self.member[place]] for place in range(start, end)]))
        self.store.clock.spend(4)
        total = -self.constant[check]
        for place in range(start, end):
            total += self.coefficient[place] * self.value[self.member[place]]
        if self.relation[check] == 2:
            return total <= 0
        return (total != 0) == self.relation[check]

    def consistent(self, variable: int) -> bool:
        """Test the variable's constraints that are wholly assigned."""
        for place in range(self.involved_start[variable], self.involved_start[variable + 1]):
            check = self.involved[place]
            if self.open[check] == 0:
                self.store.clock.checks += 1
                if not self.holds(check):
                    self.weight[check] += 1
                    return self.store.fail(variable)
        return True

    def forward_check(self, variable: int) -> bool:
        """Where one of its constraints has one variable left, remove that one's failing values."""
        store = self.store
        for place in range(self.involved_start[variable], self.involved_start[variable + 1]):
            check = self.involved[place]
            if self.open[check] == 1:
                other = self.open_sum[check]
                value = store.low[other]
                while value <= store.high[other]:
                    self.value[other] = value
                    store.clock.checks += 1
                    if not self.holds(check) and not store.remove(other, value):
                        self.weight[check] += 1
                        return False
                    value = store.next_value(other, value + 1)
        return True

    def ruled_out(self, variable: int, value: int) -> int:
        """How many values forward checking would take from an unassigned variable's neighbours."""
        store, found = self.store, set()
        store.clock.spend(50 + self.involved_start[variable + 1] - self.involved_start[variable])
        self.value[variable] = value
        for place in range(self.involved_start[variable], self.involved_start[variable + 1]):
            check = self.involved[place]
            if self.open[check] == 2:
                other = self.open_sum[check] - variable
                self.value[other] = store.low[other]
                while self.value[other] <= store.high[other]:
                    if not self.holds(check):
                        found.add((other, self.value[other]))
                    self.value[other] = store.next_value(other, self.value[other] + 1)
        return len(found)

    def blame(self, variable: int) -> None:
        """Weigh the constraints of a variable that was wiped out."""
        for place in range(self.involved_start[variable], self.involved_start[variable + 1]):
            check = self.involved[place]
            self.weight[check] += 1
            if self.open[check] > 1:
                for member in range(self.scope_start[check], self.scope_start[check + 1]):
                    self._add_degree(self.member[member], 0, 1)
