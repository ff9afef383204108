"""Greedy cliques: groups of a graph's vertices of which every two are joined."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cspkit.budget import keep_time

Neighbours = Sequence[set[int]] | Mapping[int, set[int]]  # of each vertex, by number

EFFORT = 3_000_000  # set elements that one grower may visit: a fraction of a second


def without_lone_edges(edges: NDArray[np.int64]) -> NDArray[np.int64]:
    """The rows of pairs, less most of those of a large sparse graph that are in no triangle.

    A word sums up each vertex's neighbours, with a bit for each, as a Bloom filter does. If the
    words at an edge's ends share no bit, then its ends share no neighbour.
    """
    for modulus in (64, 61, 59, 53) if len(edges) > 1000 else ():
        near = np.zeros(edges.max(initial=0) + 1, np.int64)
        np.bitwise_or.at(near, edges.ravel(), 1 << edges[:, ::-1].ravel() % modulus)
        edges = edges[near[edges[:, 0]] & near[edges[:, 1]] != 0]
    return edges


class Grower:
    """It takes less care once its effort is spent, so that any graph takes little time."""

    def __init__(self, neighbours: Neighbours) -> None:
        self.neighbours, self.effort = neighbours, EFFORT

    def grow(self, clique: list[int], beat: int = 0) -> list[int]:
        """Keep adding the candidate that is joined to most others, while it can `beat` a size."""
        near = self.neighbours
        candidates = near[clique[0]] & near[clique[-1]] if clique[1:] else near[clique[0]]
        while candidates and len(clique) + len(candidates) > beat:
            keep_time()
            if self.effort <= 0:
                chosen = min(candidates)
            else:
                self.effort -= sum(min(len(candidates), len(near[each])) for each in candidates)
                joined = {each: len(near[each] & candidates) for each in candidates}
                if min(joined.values()) == len(candidates) - 1:
                    return [*clique, *candidates]
                chosen = max(joined, key=joined.__getitem__)
            clique, candidates = [*clique, chosen], candidates & near[chosen]
        return clique

    def largest(self, vertices: Iterable[int]) -> list[int]:
        """The largest clique that grows from one of the vertices."""
        best: list[int] = []
        for start in sorted(vertices, key=lambda vertex: -len(self.neighbours[vertex])):
            if (best and self.effort <= 0) or len(self.neighbours[start]) < len(best):
                break
            best = max(best, self.grow([start], len(best)), key=len)
        return best

    def covering(self, vertices: Iterable[int], first: Sequence[int] = ()) -> Iterator[list[int]]:
        """Cliques that between them hold every edge of these vertices, starting with `first`."""
        uncovered = {vertex: set(self.neighbours[vertex]) for vertex in vertices}

        def cover(clique: Sequence[int]) -> list[int]:
            for vertex in uncovered.keys() & clique:
                uncovered[vertex].difference_update(clique)
            return sorted(clique)

        if len(first) > 1:
            yield cover(first)
        for vertex, left in uncovered.items():
            while left:
                edge = [vertex, left.pop()]
                yield cover(self.grow(edge) if self.effort > 0 else edge)
