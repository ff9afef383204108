"""Graph colouring, modelled as an expert would.

Edges are gathered into cliques, as an all-different prunes more than its pairs do. A large clique
bounds the colours from below and a greedy colouring from above. Colours are interchangeable, so
unless every colouring is wanted, they are made to appear in a fixed order.
"""

import heapq
import warnings
from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral
from typing import Any

from cspkit.budget import keep_time, paced
from cspkit.cliques import Grower
from cspkit.errors import ModelError
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.expressions import Maximum, Variable
from cspkit.model.model import Model
from cspkit.model.solution import Solution

Neighbours = list[set[int]]  # of each vertex, by number

ORDERED = 12  # vertices after the clique on which new colours must appear in order


class Colouring(Model):
    """Colour a graph with 1 to `colors`, or if that is None, with as few colours as possible.

    `graph` is a networkx graph, a dict of each vertex's neighbours, or a list of edges. `colour`
    maps each vertex to its variable. Given `colors`, every colouring is a solution, unless
    `break_symmetry` is set: that leaves out some that differ only in the colours' names.
    """

    def __init__(
        self, graph: Any, colors: int | None = None, *, break_symmetry: bool = False
    ) -> None:
        super().__init__()
        if colors is not None and (not isinstance(colors, Integral) or colors < 0):
            raise ModelError(f"colors must be a whole number, not {colors!r}")
        vertices, neighbours = _numbered(graph)
        clique = Grower(neighbours).largest(range(len(neighbours)))
        ordered = colors is None or break_symmetry
        greedy = _greedy_colouring(neighbours, clique) if ordered else {}
        enough = max(greedy.values(), default=0)
        most = enough if colors is None else min(colors, enough) if ordered else colors

        colour = list(paced(self.array("colour", len(vertices), range(1, most + 1))))
        self.colour: dict[Hashable, Variable] = dict(zip(vertices, colour, strict=True))
        for group in Grower(neighbours).covering(range(len(neighbours)), clique):
            members = [colour[vertex] for vertex in group]
            differ = AllDifferent(members) if len(group) > 2 else members[0] != members[1]
            self.add(differ, name=f"{', '.join(str(vertices[each]) for each in group)} differ")
        if ordered:
            self._order_colours([colour[vertex] for vertex in greedy], len(clique))
        if most == enough:
            for vertex, suggested in paced(greedy.items()):
                self.prefer(colour[vertex], {suggested: 1})
        if colors is None:
            self.minimize(Maximum(colour) if colour else 0)

    def _order_colours(self, sequence: list[Variable], clique_size: int) -> None:
        """Any colouring can be renamed so that, along the sequence, each new colour is the next."""
        for place, variable in enumerate(sequence[: clique_size + ORDERED]):
            if place < clique_size:
                self.add(variable == place + 1, name="colours appear in order")
            else:
                highest = Maximum(sequence[clique_size - 1 : place])
                self.add(variable <= highest + 1, name="colours appear in order")

    def show(self, solution: Solution) -> str:
        """A line for each colour, with its vertices."""
        classes: dict[int, list[str]] = {}
        for vertex, colour in zip(self.colour, solution["colour"].tolist(), strict=True):
            classes.setdefault(colour, []).append(str(vertex))
        return "\n".join(f"colour {each}: {' '.join(classes[each])}" for each in sorted(classes))


def _numbered(graph: Any) -> tuple[list[Hashable], Neighbours]:
    graph = getattr(graph, "adj", graph)
    if isinstance(graph, Mapping):
        for vertex, near in paced(graph.items()):  # "BC" will do for B and C; "WA NT" is a slip
            spelt = isinstance(near, str) and near and (len(str(vertex)) > 1 or not near.isalnum())
            if spelt or not isinstance(near, Iterable):
                raise ModelError(f"give the neighbours of {vertex!r} as a list, not {near!r}")
        vertices, edges = list(graph), [(a, b) for a in paced(graph) for b in graph[a]]
    else:
        try:
            vertices, edges = [], [(a, b) for a, b in graph]
        except (TypeError, ValueError):
            raise ModelError("give a networkx graph, a dict of neighbours or pairs") from None
    vertices = list(dict.fromkeys([*vertices, *(end for edge in edges for end in edge)]))
    number = {vertex: place for place, vertex in enumerate(vertices)}
    neighbours: Neighbours = [set() for _ in paced(vertices)]
    for a, b in paced(edges):
        neighbours[number[a]].add(number[b])
        neighbours[number[b]].add(number[a])
    if loops := [vertex for vertex, near in enumerate(neighbours) if vertex in near]:
        others = f" and {len(loops) - 1} more" if loops[1:] else ""
        warnings.warn(f"ignoring the loop at vertex {vertices[loops[0]]}{others}", stacklevel=3)
        for vertex in loops:
            neighbours[vertex].remove(vertex)
    return vertices, neighbours


def _greedy_colouring(neighbours: Neighbours, first: Iterable[int]) -> dict[int, int]:
    """Brélaz's DSATUR: next, the vertex that sees most colours takes the least one it can.

    The `first` vertices go before the rest, and the result is in the order of colouring.
    """
    colour: dict[int, int] = {}
    seen: list[set[int]] = [set() for _ in paced(neighbours)]
    queue = [(0, -len(near), vertex) for vertex, near in enumerate(neighbours)]
    queue += [(-len(neighbours), 0, vertex) for vertex in first]
    heapq.heapify(queue)
    while queue:
        keep_time()
        *_, vertex = heapq.heappop(queue)
        if vertex not in colour:
            colour[vertex] = min(set(range(1, len(seen[vertex]) + 2)) - seen[vertex])
            for other in neighbours[vertex]:
                if other not in colour and colour[vertex] not in seen[other]:
                    seen[other].add(colour[vertex])
                    heapq.heappush(queue, (-len(seen[other]), -len(neighbours[other]), other))
    return colour
