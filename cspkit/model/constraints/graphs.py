"""Constraints on graphs: connected sets, loops, paths, spanning trees, and division into regions.

Nodes may be any hashable values. Each constraint numbers them from 0 in order of appearance, and
keeps its graph as `nodes`, their count `size`, and `edges`, the pairs of their numbers. Edges have
no direction, none is repeated, and none joins a node to itself.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np

from cspkit.errors import ModelError
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.constraints.elimination import Edge, both, eliminate, last_nodes, regions_of
from cspkit.model.expressions import And, Constant, Expression, Or, Sum, condition, integer
from cspkit.model.expressions.base import ManyExpressions


def pieces(size: int, edges: Iterable[Edge]) -> list[int]:
    """For each node, a number that it shares with just the nodes that the edges join it to."""
    leader = list(range(size))

    def find(node: int) -> int:
        while leader[node] != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node

    for u, v in edges:
        leader[find(u)] = find(v)
    return [find(node) for node in range(size)]


class GraphConstraint(GlobalConstraint):
    nodes: tuple[Hashable, ...]
    edges: tuple[Edge, ...]
    size: int


class Connected(GraphConstraint):
    """The true nodes are one piece, or there are none. There is an operand for each node.

    `nodes` is an array, whose cells are joined by their sides, or a dict from node to condition.
    A dict needs a `graph`, from networkx or as pairs of nodes, unless its keys are (row, column).
    """

    def __init__(self, nodes: Any, graph: Any = None, /) -> None:
        if not isinstance(nodes, Mapping):
            nodes = _by_place(nodes, graph)
        number = {node: place for place, node in enumerate(nodes)}
        pairs = _sides(nodes) if graph is None else _pairs_of(graph, number)
        super().__init__([condition(each) for each in nodes.values()])
        ends = (sorted((number[u], number[v])) for u, v in pairs)
        self.size, self.edges = len(number), tuple(dict.fromkeys((u, v) for u, v in ends if u != v))
        self.nodes = tuple(number)

    def holds(self, values: Sequence[Any]) -> bool:
        piece = pieces(self.size, [(u, v) for u, v in self.edges if values[u] and values[v]])
        return len(set(compress(piece, values))) <= 1

    def decompose(self) -> Expression:
        inside = self.operands
        links = {(u, v): both(inside[u], inside[v]) for u, v in self.edges}
        return And(Sum(*last_nodes(eliminate(self.size, links), inside)) <= 1)

    def _describe(self, *texts: str) -> str:
        return self._written(texts)


class EdgeConstraint(GraphConstraint):
    """A constraint whose first operands are a condition for each edge."""

    def _read(self, edges: Any) -> tuple[dict[Hashable, int], list[Expression]]:
        """Keep the graph, and return each node's number and each edge's condition."""
        name = type(self).__name__
        if not isinstance(edges, Mapping):
            raise ModelError(
                f"{name} takes a dict from pairs of nodes to conditions: {{(u, v): x}}"
            )
        number: dict[Hashable, int] = {}
        chosen: dict[Edge, Expression] = {}
        for pair, given in edges.items():
            if not isinstance(pair, tuple | frozenset) or len(pair) != 2:
                raise ModelError(f"an edge of {name} is a pair of nodes (u, v), not {pair!r}")
            first, second = pair
            u, v = number.setdefault(first, len(number)), number.setdefault(second, len(number))
            if u == v:
                raise ModelError(f"an edge of {name} joins two nodes, and {pair!r} has only one")
            if (v, u) not in chosen:
                chosen[u, v] = condition(given)
            elif chosen[v, u] is not given:
                raise ModelError(
                    f"{name} has both {(second, first)!r} and {pair!r}, but its edges have no "
                    "direction; keep one of them, or use csp.Circuit for a tour with a direction"
                )
        self.nodes, self.size, self.edges = tuple(number), len(number), tuple(chosen)
        return number, list(chosen.values())

    def _degrees(self, values: Sequence[Any]) -> Counter[int]:
        return Counter(node for edge in compress(self.edges, values) for node in edge)

    def _in_one_piece(self, nodes: Iterable[int], values: Sequence[Any]) -> bool:
        piece = pieces(self.size, compress(self.edges, values))
        return len({piece[node] for node in nodes}) <= 1

    def _incident(self) -> list[list[Expression]]:
        """For each node, the conditions of its edges."""
        incident: list[list[Expression]] = [[] for _ in range(self.size)]
        for (u, v), chosen in zip(self.edges, self.operands, strict=False):
            incident[u].append(chosen)
            incident[v].append(chosen)
        return incident

    def _links(self) -> dict[Edge, Expression]:
        return dict(zip(self.edges, self.operands, strict=False))

    def _piece_count(self, inside: Sequence[Expression]) -> Expression:
        return Sum(*last_nodes(eliminate(self.size, self._links()), inside))

    def _describe(self, *texts: str) -> str:
        return self._written(texts)


class Loop(EdgeConstraint):
    """The true edges are one simple cycle. No true edge is not a loop."""

    def __init__(self, edges: Any, /) -> None:
        super().__init__(self._read(edges)[1])

    def holds(self, values: Sequence[Any]) -> bool:
        degree = self._degrees(values)
        return set(degree.values()) == {2} and self._in_one_piece(degree, values)

    def decompose(self) -> Expression:
        incident = self._incident()
        visited = [Or(*edges) for edges in incident]
        degrees = [Sum(*edges) == 2 * on for edges, on in zip(incident, visited, strict=True)]
        return And(*degrees, self._piece_count(visited) == 1)


class Path(EdgeConstraint):
    """The true edges are one simple path from `start` to `end`: none, if those are the same."""

    def __init__(self, edges: Any, start: Hashable, end: Hashable) -> None:
        number, chosen = self._read(edges)
        super().__init__(chosen)
        for node in (start, end):
            if not isinstance(node, Hashable) or node not in number:
                raise ModelError(f"a Path must start and end at nodes of its edges, not {node!r}")
        self.start, self.end = number[start], number[end]

    def holds(self, values: Sequence[Any]) -> bool:
        degree = self._degrees(values)
        if self.start == self.end:
            return not degree
        ends = {node: count for node, count in degree.items() if count != 2}
        return ends == {self.start: 1, self.end: 1} and self._in_one_piece(degree, values)

    def decompose(self) -> Expression:
        if self.start == self.end:
            return ~Or(*self.operands)
        incident = self._incident()
        visited: list[Expression] = [Or(*edges) for edges in incident]
        wanted = [2 * on for on in visited]
        wanted[self.start] = wanted[self.end] = Constant(1)
        degrees = [Sum(*edges) == count for edges, count in zip(incident, wanted, strict=True)]
        return And(*degrees, self._piece_count(visited) == 1)


class SpanningTree(EdgeConstraint):
    """The true edges are a tree over every node that `edges` names."""

    def __init__(self, edges: Any, /) -> None:
        super().__init__(self._read(edges)[1])

    def holds(self, values: Sequence[Any]) -> bool:
        return sum(values) == max(self.size - 1, 0) and self._in_one_piece(range(self.size), values)

    def decompose(self) -> Expression:
        joined = self._piece_count([Constant(True)] * self.size) <= 1
        return And(Sum(*self.operands) == max(self.size - 1, 0), joined)


class Regions(EdgeConstraint):
    """The nodes are divided into connected regions, and an edge is true just if it lies in one.

    `sizes` maps any of the nodes to the number of nodes in its region, or is one size for all.
    Those sizes are the last operands, and `sized` has their nodes' numbers.
    """

    def __init__(self, edges: Any, sizes: Any = None) -> None:
        number, chosen = self._read(edges)
        if isinstance(sizes, ManyExpressions | np.ndarray | list):
            sizes = _by_place(sizes, None)
        elif not isinstance(sizes, Mapping):
            sizes = {} if sizes is None else dict.fromkeys(number, sizes)
        self.sized = tuple(number.setdefault(node, len(number)) for node in sizes)
        if self.edges and self.sized and min(self.sized) >= self.size:
            raise ModelError(
                f"the sizes of Regions are for nodes such as {next(iter(sizes))!r}, "
                f"but its edges join nodes such as {next(iter(number))!r}"
            )
        self.nodes, self.size = tuple(number), len(number)
        super().__init__([*chosen, *map(integer, sizes.values())])

    def holds(self, values: Sequence[Any]) -> bool:
        joined, sizes = values[: len(self.edges)], values[len(self.edges) :]
        piece = pieces(self.size, compress(self.edges, joined))
        area = Counter(piece)
        inside = [piece[u] == piece[v] for u, v in self.edges]
        return inside == list(joined) and [area[piece[v]] for v in self.sized] == list(sizes)

    def decompose(self) -> Expression:
        links = self._links()
        region, area = regions_of(eliminate(self.size, links))
        sizes = zip(self.sized, self.operands[len(self.edges) :], strict=True)
        return And(
            *(joined == (region[u] == region[v]) for (u, v), joined in links.items()),
            *(area[node] == size for node, size in sizes),
        )

    def _describe(self, *texts: str) -> str:
        return self._written(texts[: len(self.edges)], texts[len(self.edges) :])


def _by_place(array: Any, graph: Any) -> dict[Hashable, Any]:
    """An array's cells by their indexes. A graph knows those of a list as plain numbers."""
    cells = array._objects() if isinstance(array, ManyExpressions) else np.array(array, object)
    if not cells.ndim:
        raise ModelError(f"expected an array, or a dict with an entry for each node, not {array!r}")
    if graph is not None and cells.ndim == 1:
        return dict(enumerate(cells))
    return dict(np.ndenumerate(cells))


def _sides(cells: Mapping[Any, Any]) -> Iterable[tuple[Hashable, Hashable]]:
    for cell in cells:
        if not isinstance(cell, tuple) or not all(isinstance(x, int | np.integer) for x in cell):
            raise ModelError(
                f"{cell!r} is not a (row, column), so Connected needs to be told which nodes are "
                "neighbours: csp.Connected(nodes, graph)"
            )
        for axis, place in enumerate(cell):
            if (after := (*cell[:axis], place + 1, *cell[axis + 1 :])) in cells:
                yield cell, after


def _pairs_of(graph: Any, known: Mapping[Hashable, int]) -> list[tuple[Hashable, Hashable]]:
    try:
        pairs = [(u, v) for u, v in (graph.edges() if hasattr(graph, "edges") else graph)]
    except (TypeError, ValueError):
        raise ModelError("the graph of Connected is a networkx graph, or pairs of nodes") from None
    for node in [*getattr(graph, "nodes", ()), *(node for pair in pairs for node in pair)]:
        if node not in known:
            raise ModelError(f"the graph has the node {node!r}; give Connected a condition for it")
    return pairs
