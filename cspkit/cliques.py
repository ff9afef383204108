"""Greedy cliques: groups of a graph's vertices of which every two are joined."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from cspkit.budget import keep_time

Neighbours = Sequence[set[int]] | Mapping[int, set[int]]  # of each vertex, by number

EFFORT = 3_000_000  # set elements that one grower may visit: a fraction of a second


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
