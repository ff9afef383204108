# cython: infer_types=True
"""The true edges of a graph are a tree over all its nodes.

A bridge is true, because of the false edges of its cut. An edge whose ends are already joined is
false, because of the true edges that join them.
"""

from collections.abc import Sequence

import cython

from cspkit.engine.explanation import Explanation
from cspkit.engine.propagators.graph import Edges, Graph
from cspkit.engine.store import Store

if not cython.compiled:
    APART, CYCLE = -1, -2  # in a note, where a bridge's has the edge


class SpanningTree(Graph):
    def __init__(self, store: Store, variables: Sequence[int], size: int, edges: Edges) -> None:
        super().__init__(store, variables, size, edges, False)
        self.work += self.effort

    def propagate(self, store: Store) -> bool:
        return self._refuse_cycles(store) and self._keep_bridges(store)

    def _refuse_cycles(self, store: Store) -> bool:
        self.begin(store)
        for node in range(self.size):
            if self.number[node] < 0:
                self.find_piece(store, node)
        for edge in range(self.edges):
            one, other = self.ends[2 * edge], self.ends[2 * edge + 1]
            if self.piece[one] == self.piece[other] and store.high[self.variables[edge]]:
                if self.via[one] != edge and self.via[other] != edge:
                    self.remind(store, edge, CYCLE)
                    if not store.assign(self.variables[edge], 0):
                        return False
        return True

    def _keep_bridges(self, store: Store) -> bool:
        self.begin(store)
        self.enter(0, -1, -1)
        self.walk(store, 0)
        for node in range(self.size if self.reached < self.size else 0):
            if self.number[node] < 0:
                self.remind(store, node, APART)
                return False
        for place in range(1, self.size):
            node = self.order[place]
            if self.low_link[node] == place and not store.low[self.variables[self.via[node]]]:
                self.remind(store, node, self.via[node])
                if not store.assign(self.variables[self.via[node]], 1):
                    return False
        return True

    def explain(self, why: Explanation) -> int:
        self.recall(why)
        if self.other == CYCLE:
            edge = self.one
            return self.state_path(why, self.ends[2 * edge], self.ends[2 * edge + 1], -2 - edge)
        self.flood(why, self.one, -1, self.other)
        return self.state_cut(why, 0)
