# cython: infer_types=True
"""The true nodes of a graph are one piece.

Walk from a true node. What the walk misses is false, and an articulation point with a true node
behind it is true. The facts are a true node on each side, and the false nodes between the sides.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagators.graph import Edges, Graph
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints
    from cspkit.engine.propagators.graph import NEVER


class Connected(Graph):
    def __init__(self, store: Store, variables: Sequence[int], size: int, edges: Edges) -> None:
        super().__init__(store, variables, size, edges, True)
        self.idempotent = len(set(variables)) == size
        self.needed = ints(self.memory, size)  # is there a true node in a node's subtree?

    def propagate(self, store: Store) -> bool:
        self.look(store)
        if not self.is_due(store, not store.logging):
            return True
        root = 0
        while not store.low[self.variables[root]]:
            root += 1
            if root == self.size:
                return True
        self.begin(store)
        self.enter(root, -1, -1)
        self.walk(store, root)
        for node in range(self.size):
            self.needed[node] = store.low[self.variables[node]]
        for place in range(self.reached - 1, 0, -1):
            node = self.order[place]
            parent = self.parent[node]
            if self.needed[node]:
                self.needed[parent] = True
                if self.low_link[node] >= self.number[parent]:
                    if not store.low[self.variables[parent]]:
                        self.remind(store, node, parent)
                        if not store.assign(self.variables[parent], 1):
                            return False
        for node in range(self.size):
            if self.number[node] < 0 and store.high[self.variables[node]]:
                self.remind(store, node, -1)
                if not store.assign(self.variables[node], 0):
                    return False
        return True

    def explain(self, why: Explanation) -> int:
        """The notes are a node that is cut off, and the articulation point if there is one."""
        self.recall(why)
        self.flood(why, self.one, self.other, -1)
        near = far = -1
        near_since = far_since = NEVER
        for node in range(self.size):
            if self.was_true(why, self.variables[node]):
                since = self.since(why, self.variables[node])
                if self.mark[node] == self.stamp and since < near_since:
                    near, near_since = node, since
                elif self.mark[node] != self.stamp and since < far_since:
                    far, far_since = node, since
        if self.other >= 0:
            self.state(why, self.variables[near])
        self.state(why, self.variables[far])
        return self.state_cut(why, far)
