# cython: infer_types=True
"""The true edges of a graph make one loop, given that each node has none of them or two.

A path may not close while a true edge lies outside it. And a loop passes an articulation point
only once, so every edge beyond one, as seen from a true edge, is false.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagators.graph import Edges, Graph
from cspkit.engine.store import Store

if not cython.compiled:
    from cspkit.engine.machine import as_integer, ints
    from cspkit.engine.propagators.graph import NEVER


class Loop(Graph):
    def __init__(self, store: Store, variables: Sequence[int], size: int, edges: Edges) -> None:
        super().__init__(store, variables, size, edges, False)
        # On the trail: for an end of a path its other end, for a node inside one `NEVER`, and for
        # any other node itself. Then the number of paths, and an end of one that may still close.
        self.partner, self.paths = store.reserve(range(size)), store.reserve([0, size])
        self.tips = ints(self.memory, len(edges) + 1)

    def propagate(self, store: Store) -> bool:
        self.look(store)
        self.moment = store.log.size
        closed = self._extend_paths(store)
        if not self._keep_paths_open(store):
            return False
        # A change wakes this again, so the walk can wait for what is cheaper.
        if self.is_due(store, closed or not (store.logging or self.changed)):
            for edge in range(self.edges):
                if store.low[self.variables[edge]]:
                    return self._keep_to_block(store, edge)
        return True

    def _extend_paths(self, store: Store) -> bool:
        """Add the fresh true edges, and list an end of each one's path. Has any closed?"""
        paths, closed = as_integer(store.bits[self.paths]), False
        self.tips[0] = store.bits[self.paths + 1]
        self.listed = self.tips[0] < self.size
        for place in range(self.news):
            if store.low[self.variables[self.fresh[place]]]:
                one, other = self.ends[2 * self.fresh[place]], self.ends[2 * self.fresh[place] + 1]
                first, last = self._partner(store, one), self._partner(store, other)
                store.write(self.partner + one, NEVER)
                store.write(self.partner + other, NEVER)
                if first == other or NEVER in (first, last):
                    closed = True
                else:
                    store.write(self.partner + first, last)
                    store.write(self.partner + last, first)
                    paths += 1 - (first != one) - (last != other)
                    self.tips[self.listed] = first
                    self.listed += 1
        store.write(self.paths, paths)
        return closed

    def _partner(self, store: Store, node: int) -> int:
        return store.bits[self.partner + node]

    def _keep_paths_open(self, store: Store) -> bool:
        self.changed, waiting = False, self.size
        for place in range(self.listed):
            node = self.tips[place]
            for slot in range(self.first[node], self.first[node + 1]):
                if self.target[slot] == self._partner(store, node):
                    if store.bits[self.paths] == 1:
                        waiting = node
                    elif store.size[self.gate[slot]] > 1:
                        self.changed = True
                        self.remind(store, self.edge[slot], -1)
                        if not store.assign(self.gate[slot], 0):
                            return False
        store.write(self.paths + 1, waiting)
        return True

    def _keep_to_block(self, store: Store, anchor: int) -> bool:
        """A node's `piece` is the articulation point that it lies beyond, or -1."""
        start, root = self.ends[2 * anchor], self.ends[2 * anchor + 1]
        self.begin(store)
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
