# cython: infer_types=True
"""The true edges of a graph make one loop, given that each node has none of them or two.

A path may not close while a true edge lies outside it. And a loop passes an articulation point
only once, so every edge beyond one, as seen from a true edge, is false.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagators.graph import Graph
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import ints
    from cspkit.engine.propagators.graph import NEVER


class Loop(Graph):
    def __init__(
        self, variables: Sequence[int], size: int, edges: Sequence[tuple[int, int]]
    ) -> None:
        super().__init__(variables, size, edges, False)
        self.degree = ints(self.memory, size)
        self.beside = ints(self.memory, size)  # the exclusive or of a node's neighbours on a path

    def propagate(self, store: Store) -> bool:
        for node in range(self.size):
            self.degree[node] = self.beside[node] = 0
        chosen, anchor = 0, -1
        for edge in range(self.edges - 1, -1, -1):
            if store.low[self.variables[edge]]:
                one, other = self.ends[2 * edge], self.ends[2 * edge + 1]
                self.degree[one] += 1
                self.degree[other] += 1
                self.beside[one] ^= other
                self.beside[other] ^= one
                chosen, anchor = chosen + 1, edge
                if self.degree[one] > 2 or self.degree[other] > 2:
                    return True  # the rule on degrees is about to fail
        if not chosen:
            return True
        self.begin(store)
        self.changed = False
        if not self._keep_paths_open(store, chosen):
            return False
        return self.changed or self._keep_to_block(store, anchor)

    def _keep_paths_open(self, store: Store, chosen: int) -> bool:
        for start in range(self.size):
            if self.degree[start] == 1:
                before, node, length = start, self.beside[start], 1
                while self.degree[node] == 2:
                    before, node, length = node, self.beside[node] ^ before, length + 1
                self.degree[node] = 0  # so that the path is not walked from its other end
                for slot in range(self.first[node], self.first[node + 1]):
                    if self.target[slot] == start and length < chosen:
                        if store.size[self.gate[slot]] > 1:
                            self.changed = True
                            self.remind(store, self.edge[slot], -1)
                            if not store.assign(self.gate[slot], 0):
                                return False
        return True

    def _keep_to_block(self, store: Store, anchor: int) -> bool:
        """A node's `piece` is the articulation point that it lies beyond, or -1."""
        start, root = self.ends[2 * anchor], self.ends[2 * anchor + 1]
        self.enter(start, -1, -1)
        self.enter(root, start, anchor)
        self.walk(store, root)
        for node in range(self.size):
            self.piece[node] = start
        self.piece[start] = self.piece[root] = -1
        for place in range(2, self.reached):
            node = self.order[place]
            parent = self.parent[node]
            self.piece[node] = self.piece[parent]
            if self.piece[node] < 0 and self.low_link[node] >= self.number[parent]:
                self.piece[node] = parent
        for node in range(self.size):
            if self.piece[node] >= 0:
                for slot in range(self.first[node], self.first[node + 1]):
                    if store.high[self.gate[slot]]:
                        self.remind(store, node, self.piece[node])
                        if not store.assign(self.gate[slot], 0):
                            return False
        return True

    def explain(self, why: Explanation) -> int:
        """The notes are the edge that would close a path, or a node and its articulation point."""
        self.recall(why)
        if self.other < 0:
            self.state_path(why, self.ends[2 * self.one], self.ends[2 * self.one + 1], -1)
        else:
            self.flood(why, self.one, self.other, -1)
        witness, far, earliest = -1, -1, NEVER  # the earliest true edge with an end outside
        for end in range(2 * self.edges):
            variable = self.variables[end >> 1]
            if self.mark[self.ends[end]] < self.stamp - 1 and self.was_true(why, variable):
                if self.since(why, variable) < earliest:
                    witness, far, earliest = variable, self.ends[end], self.since(why, variable)
                    if not earliest:
                        break
        self.state(why, witness)
        return 0 if self.other < 0 else self.state_cut(why, far)
