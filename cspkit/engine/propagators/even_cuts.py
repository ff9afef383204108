# cython: infer_types=True
"""If every node has an even number of true edges, so has every cut.

So a cut's last undecided edge follows from the others. Those edges are the bridges among the
undecided ones. On a grid, this is the solver's trick of colouring a loop's inside and outside.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagators.graph import Edges, Graph
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints


class EvenCuts(Graph):
    def __init__(self, store: Store, variables: Sequence[int], size: int, edges: Edges) -> None:
        super().__init__(store, variables, size, edges, False)
        self.undecided_only, self.idempotent = 1, len(set(variables)) == len(edges)
        self.odd = ints(self.memory, size)  # has a node's subtree an odd number of true ends?

    def propagate(self, store: Store) -> bool:
        self.look(store)
        if not self.is_due(store, not store.logging):
            return True
        self.begin(store)
        for node in range(self.size):
            odd = undecided = 0
            for slot in range(self.first[node], self.first[node + 1]):
                odd ^= store.low[self.gate[slot]]
                undecided |= store.low[self.gate[slot]] ^ store.high[self.gate[slot]]
            self.odd[node] = odd
            if self.number[node] < 0 and odd | undecided:
                self.enter(node, -1, -1)
                self.walk(store, node)
        for place in range(self.reached - 1, -1, -1):
            node = self.order[place]
            if self.parent[node] >= 0:
                self.odd[self.parent[node]] ^= self.odd[node]
            elif self.odd[node]:
                self.remind(store, node, -1)
                return False
        for place in range(self.reached):
            node = self.order[place]
            if self.parent[node] >= 0 and self.low_link[node] == place:
                self.remind(store, node, self.via[node])
                if not store.assign(self.variables[self.via[node]], self.odd[node]):
                    return False
        return True

    def explain(self, why: Explanation) -> int:
        """The notes are a node inside the cut, and its undecided edge if it has one."""
        self.recall(why)
        self.flood(why, self.one, -1, self.other)
        if self.other >= 0:
            far = self.ends[2 * self.other] + self.ends[2 * self.other + 1] - self.one
            return self.state_cut(why, far)
        for place in range(self.reached):
            node = self.order[place]
            for slot in range(self.first[node], self.first[node + 1]):
                if self.mark[self.target[slot]] != self.stamp:
                    self.state(why, self.gate[slot])
        return 0
