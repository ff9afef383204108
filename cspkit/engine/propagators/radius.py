# cython: infer_types=True
"""The true nodes of a graph are one piece, and there are no more than so many of them.

Other propagators check each half. Together they rule out a node that is too far from a true one:
the way there has more undecided nodes than are to spare. The facts are the true nodes, and the
false ones that block a way which would be short enough.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagators.graph import Edges, Graph
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints
    from cspkit.engine.propagators.graph import NEVER

    FALSE, TRUE, UNDECIDED, BLOCKED = range(4)  # the last was false before any decision


class Radius(Graph):
    def __init__(
        self, store: Store, variables: Sequence[int], size: int, edges: Edges, most: int
    ) -> None:
        """No variable that is still open may stand for two nodes."""
        super().__init__(store, variables, size, edges, True)
        self.most, self.idempotent, self.work = most, True, 10 + size
        self.status = ints(self.memory, size)
        self.out, self.back = ints(self.memory, size), ints(self.memory, size)

    def propagate(self, store: Store) -> bool:
        root, spare = -1, self.most
        for node in range(self.size):
            variable = self.variables[node]
            self.status[node] = store.low[variable] if store.size[variable] == 1 else UNDECIDED
            spare -= store.low[variable]
            if root < 0 and store.low[variable]:
                root = node
        if root < 0 or spare <= 0:  # the sum sees to that
            return True
        self.moment = store.log.size
        self._measure(self.out, root, spare, False)
        store.clock.spend(8 * self.reached)
        for node in range(self.size):
            if self.out[node] > spare and self.status[node] != FALSE:
                self.remind(store, root, node)
                if not store.assign(self.variables[node], 0):
                    return False
        return True

    def _measure(self, distance: memoryview, start: int, limit: int, through_false: bool) -> None:
        """For each node, the fewest nodes that are not true on a way there, both ends counted.
        One with more than the limit gets `NEVER`.
        """
        for node in range(self.size):
            distance[node] = NEVER
        distance[start] = self.status[start] != TRUE
        self.order[0], self.reached, place = start, 1, 0
        while place < self.reached:
            self.cursor[0], height = self.order[place], 1  # and the true nodes joined to it
            place += 1
            while height:
                height -= 1
                node = self.cursor[height]
                for slot in range(self.first[node], self.first[node + 1]):
                    target = self.target[slot]
                    status = self.status[target]
                    if distance[target] != NEVER or status == BLOCKED:
                        continue
                    if status == TRUE:
                        distance[target], self.cursor[height] = distance[node], target
                        height += 1
                    elif distance[node] < limit:
                        distance[target] = distance[node] + 1
                        if status == UNDECIDED or through_false:
                            self.order[self.reached] = target
                            self.reached += 1

    def explain(self, why: Explanation) -> int:
        """The notes are a true node, and the one that is too far from it."""
        self.recall(why)
        spare = self.most
        for node in range(self.size):
            variable = self.variables[node]
            since = self.since(why, variable)
            self.status[node] = UNDECIDED if since >= self.moment else why.store.low[variable]
            if self.status[node] == TRUE:
                spare -= 1
                self.state(why, variable)
            elif not since:
                self.status[node] = BLOCKED
        why.store.clock.credit -= 8 * self.size
        self._measure(self.out, self.one, spare, False)
        self._measure(self.back, self.other, spare, True)
        for node in range(self.size):
            if self.status[node] == FALSE and self.out[node] - 1 <= spare - self.back[node]:
                self.state(why, self.variables[node])
        return 0
