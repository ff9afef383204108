# cython: infer_types=True
"""The brancher for resources that must be kept full, as the sides of a perfect packing must.

It fills them one at a time, from the start, the largest task first (Aggoun and Beldiceanu). A gap
that no task fits then shows at once. Runs of any other tactic are left to `WeightedDegree`.
"""

from collections.abc import Sequence
from typing import Any

import cython

from cspkit.engine.branching.weighted_degree import WeightedDegree

if not cython.compiled:
    from cspkit.engine.branching.weighted_degree import PLAIN
    from cspkit.engine.machine import ints


class Packing(WeightedDegree):
    def __init__(self, resources: Sequence[Sequence[int]], *usual: Any) -> None:
        """Each resource is its tasks' starts, from the largest demand down."""
        super().__init__(*usual)
        listed = [start for starts in resources for start in [*starts, -1]]
        self.starts, self.listed, self.placing = ints(self.memory, listed), len(listed), False

    def pick_variable(self, start: int, end: int) -> int:
        store, chosen = self.store, -1
        for place in range(self.listed if self.tactic == PLAIN else 0):
            variable = self.starts[place]
            if variable < 0 and chosen >= 0:
                break
            if variable >= 0 and store.size[variable] > 1 and self.tier_of[variable] == end:
                if chosen < 0 or store.low[variable] < store.low[chosen]:
                    chosen = variable
                elif self.seeded and store.low[variable] == store.low[chosen]:
                    chosen = chosen if self.random(8) else variable
        store.clock.credit -= self.listed
        self.placing = chosen >= 0
        return chosen if self.placing else WeightedDegree.pick_variable(self, start, end)

    def pick_value(self) -> int:
        if not self.placing:
            return WeightedDegree.pick_value(self)
        self.value = self.store.low[self.variable]
        return 0
