"""Saying what is connected in plain conditions, by taking a graph's nodes away one at a time.

When a node goes, each two of its neighbours become linked if both were linked to it. So the nodes
that are left stay connected just as they were, and a node that has no link when it goes is the
last of its piece. Every condition follows from the edges' own, so none changes a count, and the
whole can be negated. Taking a node with the fewest neighbours first, a square grid of n cells needs
about n^1.5 conditions. This is the vertex elimination encoding of Rankooh and Rintanen (2022).
"""

from collections.abc import Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import combinations

from cspkit.budget import paced
from cspkit.model.element import where
from cspkit.model.expressions import And, Constant, Expression, Minimum, Or, Sum

Edge = tuple[int, int]
Eliminated = dict[int, dict[int, Expression]]  # the nodes as they go, with their links at that time


def both(one: Expression, other: Expression) -> Expression:
    if isinstance(one, Constant):
        return other if one.value else one
    if isinstance(other, Constant):
        return one if other.value else other
    return And(one, other)


def eliminate(size: int, edges: Mapping[Edge, Expression]) -> Eliminated:
    ways: list[dict[int, list[Expression]]] = [{} for _ in range(size)]  # both ends share a list
    for (u, v), chosen in edges.items():
        if not isinstance(chosen, Constant) or chosen.value:
            ways[u][v] = ways[v][u] = [chosen]
    waiting = [(len(neighbours), node) for node, neighbours in enumerate(ways)]
    heapify(waiting)
    gone: Eliminated = {}
    while waiting:
        degree, node = heappop(waiting)
        if node in gone or degree != len(ways[node]):
            continue
        links = gone[node] = {u: Or(*by) if by[1:] else by[0] for u, by in ways[node].items()}
        for u, v in paced(combinations(links, 2)):
            if v not in ways[u]:
                ways[u][v] = ways[v][u] = []
            ways[u][v].append(both(links[u], links[v]))
        for neighbour in links:
            del ways[neighbour][node]
            heappush(waiting, (len(ways[neighbour]), neighbour))
    return gone


def last_nodes(gone: Eliminated, inside: Sequence[Expression]) -> list[Expression]:
    """Conditions of which one is true for each piece that the nodes `inside` make."""
    return [both(inside[node], ~Or(*links.values())) for node, links in paced(gone.items())]


def regions_of(gone: Eliminated) -> tuple[dict[int, Expression], dict[int, Expression]]:
    """For each node, the last node of its piece and the size of that piece.

    A node that goes hands the nodes that it has gathered, and itself, to its first true link.
    """
    handed: dict[int, list[Expression]] = {node: [Constant(1)] for node in gone}
    area: dict[int, Expression] = {}
    for count, (node, links) in paced(enumerate(gone.items(), 1)):
        area[node] = Minimum(Sum(*handed[node]), count)  # or its bound doubles from heir to heir
        unclaimed: Expression = Constant(True)
        for heir, linked in links.items():
            handed[heir].append(where(both(unclaimed, linked), area[node], 0))
            unclaimed = both(unclaimed, ~linked)
    last: dict[int, Expression] = {}
    for node, links in paced(reversed(gone.items())):
        last[node] = Constant(node)
        for heir, linked in links.items():
            last[node] = where(linked, last[heir], last[node])
            area[node] = where(linked, area[heir], area[node])
    return last, area
