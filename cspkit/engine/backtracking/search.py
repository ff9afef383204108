# cython: infer_types=True
"""Backtracking search as in Russell and Norvig, as a loop that resumes after each solution.

Every variable is assigned in turn, with a branch for each value, and a node is a value tried.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import cython

from cspkit.engine.backtracking.checks import Checks
from cspkit.engine.backtracking.ranking import Ranking
from cspkit.engine.network import Network

if not cython.compiled:
    from cspkit.engine.backtracking.ranking import FIRST, WEIGHTED
    from cspkit.engine.machine import ints, longs

    NONE, FORWARD_CHECKING, ARC_CONSISTENCY = range(3)


class Backtracking:
    def __init__(self, network: Network, checks: Checks, inference: int, cost: int) -> None:
        """If `cost` is a variable and not -1, each solution makes it less than the last did."""
        self.memory: list[Any] = []
        self.network, self.checks, self.store = network, checks, network.store
        self.inference, self.cost = inference, cost
        self.length = self.checks.count
        self.variable = ints(self.memory, self.length)  # the one assigned at each depth
        self.mark = longs(self.memory, self.length)

    def start(
        self,
        tiers: Sequence[Sequence[int]],
        projected: int,
        select: int | Callable[[list[int], list[int]], int],
        order: Callable[[int, Callable[[], list[int]]], Iterable[int]],
        bound: int,
    ) -> None:
        """Assign each tier's variables before the next's; the first `projected` tell solutions
        apart. A `select` function picks from a tier's unassigned variables, given them and all the
        unassigned ones. `order` lists a variable's values, given a way to list the unassigned.
        The cost, if there is one, is at most `bound`.
        """
        self.network.reset()
        self.checks.reset()
        self.tier_at = [tier for tier in map(list, tiers) for _ in tier]  # by depth
        self.in_turn = [each for tier in tiers for each in tier]
        self.projected = sum(map(len, tiers[:projected]))
        self.pick, self.order = select if callable(select) else None, order
        self.select = FIRST if callable(select) else select
        self.ranking = None if self.select == FIRST else Ranking(self.checks, tiers, self.select)
        self.untried: list[Any] = []  # an iterator of values for each depth
        self.found, self.bound = False, bound

    def unassigned(self) -> list[int]:
        return [variable for variable in range(self.length) if not self.checks.assigned[variable]]

    def advance(self) -> bool:
        """Leave the next solution in the store; False if there is no other."""
        descend = not self.found
        if self.found and self.cost >= 0:
            self.bound = self.store.low[self.cost] - 1
        while self.found and len(self.untried) > self.projected:
            self._retreat()
        self.found = True
        while True:
            depth = len(self.untried)
            if descend:
                if depth == self.length:
                    return True
                variable = self._select(depth)
                self.variable[depth], self.mark[depth] = variable, self.store.mark()
                self.untried.append(iter(self.order(variable, self.unassigned)))
                self.checks.assign(variable)
                depth += 1
            elif depth == 0:
                return False
            descend = self._try_next(depth - 1)
            if not descend:
                self._retreat()

    def count(self) -> int:
        """Run to the end, adding each solution to the clock's tally."""
        while self.advance():
            self.store.clock.solutions += 1
        return 0

    def _retreat(self) -> int:
        self.untried.pop()
        self.checks.unassign(self.variable[len(self.untried)])
        return 0

    def _try_next(self, depth: int) -> bool:
        store, variable = self.store, self.variable[depth]
        if self.ranking is not None:
            self.ranking.before_undo(self.mark[depth])
        store.undo(self.mark[depth])
        for value in self.untried[depth]:
            store.clock.nodes += 1
            store.clock.spend(50)
            self.checks.value[variable] = value
            if store.assign(variable, value) and self._infer(variable):
                return True
            store.clock.failures += 1
            store.undo(self.mark[depth])
        return False

    def _infer(self, variable: int) -> bool:
        if self.inference == NONE and not self.checks.consistent(variable):
            return False
        if self.inference == FORWARD_CHECKING and not self.checks.forward_check(variable):
            return False
        # Short of arc consistency, the network holds just unary constraints and the objective.
        if (
            self.cost < 0 or self.store.at_most(self.cost, self.bound)
        ) and self.network.propagate():
            return True
        if self.select == WEIGHTED:
            victim = self.store.victim
            self.checks.blame(victim if 0 <= victim < self.length else variable)
        return False

    def _select(self, depth: int) -> int:
        if self.ranking is not None:
            return self.ranking.best()
        if self.pick is None:
            return self.in_turn[depth]
        self.store.clock.spend(100 * self.length)
        tier = [each for each in self.tier_at[depth] if not self.checks.assigned[each]]
        return self.pick(tier, self.unassigned())

    def look_ahead(self) -> bool:
        """Forward check once from each variable that has a single value."""
        checks = self.checks
        checks.reset()
        for variable in range(self.length):
            if self.store.size[variable] == 1:
                checks.assign(variable)
            checks.value[variable] = self.store.low[variable]
        for variable in range(self.length):
            if checks.assigned[variable]:
                if not (checks.consistent(variable) and checks.forward_check(variable)):
                    return False
        return True
