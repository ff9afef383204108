# cython: infer_types=True
"""The brancher for a tour that has a length and may leave nodes out.

The bound on the length is weak while a node may yet be left out, so most runs decide which nodes
are toured before they decide any order.
"""

from collections.abc import Sequence
from typing import Any

import cython

from cspkit.engine.branching.weighted_degree import WeightedDegree

if not cython.compiled:
    from cspkit.engine.branching.weighted_degree import AT_RANDOM
    from cspkit.engine.machine import ints
    from cspkit.engine.store import EQUAL, UNEQUAL


class Visits(WeightedDegree):
    def __init__(self, successors: Sequence[int], *usual: Any) -> None:
        super().__init__(*usual)
        self.successors: memoryview = ints(self.memory, successors)
        self.nodes = len(successors)

    def pick_variable(self, start: int, end: int) -> int:
        store, best, self.node = self.store, 0.0, -1
        store.clock.credit -= self.nodes
        for node in range(self.nodes if self.tactic != AT_RANDOM else 0):
            variable = self.successors[node]
            if store.size[variable] > 1 and self.tier_of[variable] == end:
                urgency = self.weight[variable] / store.size[variable]
                if urgency > best and store.contains(variable, node):
                    self.node, best = node, urgency
        if self.node < 0:
            return WeightedDegree.pick_variable(self, start, end)
        return self.successors[self.node]

    def pick_value(self) -> int:
        if self.node < 0:
            return WeightedDegree.pick_value(self)
        left_out = self.shuffling and self.random(2) == 0
        if self.guided:
            left_out = self.best[self.variable] == self.node
        self.relation, self.value = EQUAL if left_out else UNEQUAL, self.node
        return 0
