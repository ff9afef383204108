"""Can a constraint on a graph still hold, given what each of its operands can still be?

A node or an edge is *on* if it must be true, and *possible* if it may be. Each test looks for what
a person would see at a glance: a dead end, a loop closed too soon, or a piece that is cut off.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from itertools import chain, compress
from typing import Any

from cspkit.model.constraints.elimination import Edge
from cspkit.model.constraints.graphs import (
    Connected,
    GraphConstraint,
    Loop,
    Path,
    Regions,
    SpanningTree,
    pieces,
)


def can_hold(graph: GraphConstraint, operands: Sequence[Set[Any]]) -> bool:
    is_on, is_possible = [all(each) for each in operands], [any(each) for each in operands]
    if isinstance(graph, Connected):
        links = [(u, v) for u, v in graph.edges if is_possible[u] and is_possible[v]]
        return len(set(compress(pieces(graph.size, links), is_on))) <= 1
    on, possible = (list(compress(graph.edges, flags)) for flags in (is_on, is_possible))
    match graph:
        case Loop():
            return _can_be_loop(graph.size, on, possible)
        case Path(start=start, end=end):  # a path is a loop, once its ends are joined
            closing = [(start, end)]
            return (
                not on
                if start == end
                else _can_be_loop(graph.size, on + closing, possible + closing)
            )
        case SpanningTree():
            no_cycle = len(set(pieces(graph.size, on))) == graph.size - len(on)
            return no_cycle and len(set(pieces(graph.size, possible))) <= 1
        case Regions():
            return _can_be_regions(graph, on, possible, operands[len(graph.edges) :])
    return True


def _can_be_loop(size: int, on: list[Edge], possible: list[Edge]) -> bool:
    degree, room = Counter(chain(*on)), Counter(chain(*possible))
    if not possible or any(count > 2 or room[node] < 2 for node, count in degree.items()):
        return False
    strand, reach = pieces(size, on), pieces(size, possible)
    strands = {strand[node] for node in degree}
    closed = strands - {strand[node] for node, count in degree.items() if count == 1}
    return len(strands) == 1 if closed else len({reach[node] for node in degree}) <= 1


def _can_be_regions(
    graph: Regions, on: list[Edge], possible: list[Edge], sizes: Sequence[Set[Any]]
) -> bool:
    """The edges that are on make cores. Each needs a size that it can grow to, among cores that
    can take that size too."""
    core = pieces(graph.size, on)
    if any(core[u] == core[v] for u, v in set(graph.edges).difference(possible)):
        return False
    area, neighbours = Counter(core), defaultdict(set)
    for u, v in possible:
        neighbours[core[u]].add(core[v])
        neighbours[core[v]].add(core[u])
    allowed: dict[int, Set[Any]] = {}
    for node, own in zip(graph.sized, sizes, strict=True):
        allowed[core[node]] = allowed.get(core[node], own) & own

    def can_grow(first: int, size: int) -> bool:
        reached, total = [first], area[first]
        for each in reached:
            for other in neighbours[each].difference(reached):
                if size in allowed.get(other, [size]) and area[first] + area[other] <= size:
                    reached.append(other)
                    total += area[other]
            if total >= size:
                return True
        return False

    return all(
        any(size >= area[first] and can_grow(first, size) for size in own)
        for first, own in allowed.items()
    )
