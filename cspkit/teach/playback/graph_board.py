"""The board of a model that has a `Connected`, `Loop`, `Path`, `SpanningTree` or `Regions`.

Nodes that are (row, column) stand there, and any others are placed by their distances. A later
constraint on the same nodes is drawn too, in another colour, if it has variables of its own.
"""

from collections.abc import Hashable, Mapping
from itertools import cycle
from numbers import Integral
from typing import Any

import numpy as np

from cspkit.backends.conjuncts import conjuncts
from cspkit.drawing.placing import arrange, is_dense, spread, untangle
from cspkit.drawing.shapes import INK, PAPER, Box, Path, Point, Shape, Text
from cspkit.drawing.text import estimate, one_line
from cspkit.model.constraints import graphs
from cspkit.model.display import shortened
from cspkit.model.evaluate import scope
from cspkit.model.expressions import Expression
from cspkit.model.problem import Problem
from cspkit.teach.playback.board_detection import Board
from cspkit.teach.playback.graph_layout import FEW_EDGES
from cspkit.teach.playback.layers import CELL, CLEARED, RULED_OUT, Layers, cases, cross

MOST_PLACED = 120  # nodes that have no place of their own
COLOURS = "#1558c0", "#c2571a", "#15843f", "#8b45c4"
FAINT, SOFT, SHADE = "#c9cfd8", "#566273", "#8fb3e8"
RADIUS, NAME = 0.36, 0.34  # of a node that has a name in it, and that name's size

Places = Mapping[Hashable, Point]


def graphs_in(problem: Problem) -> list[graphs.GraphConstraint]:
    """Those that the model requires, and that have edges to draw."""
    conditions = (each.condition for each in problem.constraints)
    parts = (part for each in conditions for part in conjuncts(each, lambda part: False))
    return [part for part in parts if isinstance(part, graphs.GraphConstraint) and part.edges]


def graph_board(problem: Problem) -> Board | None:
    if not (found := graphs_in(problem)):
        return None
    first = max(found, key=lambda graph: graph.size)
    on_grid = _grid_places(first)
    if not on_grid and first.size > MOST_PLACED:
        return None
    drawing = Drawing(first, on_grid or _free_places(first), bool(on_grid))
    drawn: set[Expression] = set()
    colours = cycle(COLOURS)
    for graph in first, *found:
        if drawn.isdisjoint(scope(graph)) and all(node in drawing.at for node in graph.nodes):
            drawn.update(scope(graph))
            drawing.add(graph, next(colours))
    return drawing.finished()


def _grid_places(graph: graphs.GraphConstraint) -> Places:
    nodes: Any = graph.nodes
    pairs = (isinstance(node, tuple) and len(node) == 2 for node in nodes)
    if all(pairs) and all(isinstance(each, Integral) for node in nodes for each in node):
        if (np.ptp(np.array(nodes, float), axis=0) + 1).prod() <= 4 * graph.size:
            return {node: (int(node[1]) + 0.5, int(node[0]) + 0.5) for node in nodes}
    return {}


def _free_places(graph: graphs.GraphConstraint) -> Places:
    sizes = CELL * np.array([(0.9 + 2 * _stretch(node), 0.9) for node in graph.nodes])
    gap = 0.75 * CELL
    points = spread(arrange(graph.size, graph.edges), sizes, gap)
    if len(graph.edges) <= FEW_EDGES and not is_dense(graph.size, graph.edges):
        points = untangle(points, sizes, graph.edges, gap)
    return dict(zip(graph.nodes, map(tuple, (points / CELL).tolist()), strict=True))


def _name(node: Hashable) -> str:
    return shortened(one_line(str(node)), 14)


def _stretch(node: Hashable) -> float:
    """How much further than a circle a node reaches to each side, to hold its name."""
    return max(0, NAME * estimate(_name(node)) / 2 + 0.12 - RADIUS)


class Drawing:
    """Shapes are gathered by what they lie over: the paper, the edges, and the nodes."""

    def __init__(self, graph: graphs.GraphConstraint, at: Places, on_grid: bool) -> None:
        self.at, self.on_grid, self.layers = at, on_grid, Layers()
        self.tiers: list[list[tuple[list[Shape], Any]]] = [[], [], [], []]
        self.stretch = {point: 0 if on_grid else _stretch(node) for node, point in at.items()}
        lines = tuple(self.ends(graph))
        sides = all(abs(x - a) + abs(y - b) == 1 for (x, y), (a, b) in lines)
        self.as_cells = on_grid and sides and isinstance(graph, graphs.Connected | graphs.Regions)
        self.radius = 0.5 if self.as_cells else 0.09 if on_grid else RADIUS
        if self.as_cells:
            self.put(
                1, *(Box(x - 0.5, y - 0.5, 1, 1, None, RULED_OUT, 0.02) for x, y in at.values())
            )
        else:
            self.put(0, Path(lines, FAINT, 0.035))
            self.put(2, *(self.node(point, SOFT if on_grid else PAPER) for point in at.values()))

    def put(self, tier: int, *shapes: Shape, when: Any = ()) -> None:
        self.tiers[tier].append((list(shapes), when))

    def ends(self, graph: graphs.GraphConstraint) -> list[tuple[Point, Point]]:
        return [(self.at[graph.nodes[u]], self.at[graph.nodes[v]]) for u, v in graph.edges]

    def node(self, point: Point, fill: str | None, stroke: str = SOFT, grown: float = 0) -> Box:
        (x, y), reach = point, self.radius + grown
        if self.as_cells:
            return Box(x - 0.5, y - 0.5, 1, 1, fill)
        half = reach + self.stretch[point]
        return Box(x - half, y - reach, 2 * half, 2 * reach, fill, stroke, 0.04, reach)

    def add(self, graph: graphs.GraphConstraint, colour: str) -> None:
        points = [self.at[node] for node in graph.nodes]
        if isinstance(graph, graphs.Connected):
            for point, shown in zip(points, graph.operands, strict=True):
                self.add_node(point, shown, colour)
            return
        for ends, shown in zip(self.ends(graph), graph.operands, strict=False):
            self.add_edge(ends, shown, colour, isinstance(graph, graphs.Regions) and self.as_cells)
        if isinstance(graph, graphs.Path):
            self.put(
                2, *(self.node(points[end], None, colour, 0.1) for end in (graph.start, graph.end))
            )
        sizes = graph.operands[len(graph.edges) :]
        one_for_all = len(sizes) == graph.size and len(set(map(str, sizes))) == 1
        if isinstance(graph, graphs.Regions) and not one_for_all:
            for node, shown in zip(graph.sized, sizes, strict=True):
                self.add_number(points[node], shown)

    def add_node(self, point: Point, shown: Expression, colour: str) -> None:
        ends = [(point[0] + side * self.stretch[point], point[1]) for side in (-1, 1)]
        self.layers.spot(shown, ends, 0.5 if self.as_cells else self.radius + 0.14)
        grown = 0.12 if self.on_grid else 0
        for when, is_on in cases(shown):
            wash = (SHADE if colour == COLOURS[0] else colour) if is_on else CLEARED
            self.put(0 if self.as_cells else 2, self.node(point, wash, grown=grown), when=when)
        if self.as_cells and len(variables := scope(shown)) == 1 and variables[0].domain.size > 2:
            self.add_number(point, variables[0])

    def add_edge(
        self, ends: tuple[Point, Point], shown: Expression, colour: str, walled: bool
    ) -> None:
        (x, y), (a, b) = ends
        middle = (x + a) / 2, (y + b) / 2
        if walled:  # the side that the two cells share, which is drawn where they are parted
            across = (b - y) / 2, (a - x) / 2
            ends = tuple((middle[0] + n * across[0], middle[1] + n * across[1]) for n in (-1, 1))  # type: ignore[assignment]
        self.layers.spot(shown, ends if self.on_grid and (x == a or y == b) else [middle], 0.16)
        for when, is_on in cases(shown):
            self.put(1, Path((ends,), colour, 0.11) if is_on != walled else cross(ends), when=when)

    def add_number(self, point: Point, shown: Expression) -> None:
        (x, y), size = point, 0.5
        if self.as_cells:
            self.layers.cell(shown, point)
        else:
            x, y, size = x + self.stretch[point] + self.radius + 0.15, y - self.radius, 0.3
            self.layers.spot(shown, [(x, y)], 0.2)
        for when, value in cases(shown):
            self.put(3, Text(x, y + 0.35 * size, size, str(value), INK), when=when)

    def finished(self) -> Board:
        xs, ys = (sorted(set(own)) for own in zip(*self.at.values(), strict=True))
        if self.on_grid:
            self.put(3, *(Text(xs[0] - 0.75, y + 0.1, 0.28, f"{y - 0.5:g}", SOFT) for y in ys))
            self.put(3, *(Text(x, ys[0] - 0.65, 0.28, f"{x - 0.5:g}", SOFT) for x in xs))
        for node, (x, y) in () if self.on_grid else self.at.items():
            self.put(3, Text(x, y + 0.35 * NAME, NAME, _name(node)))
        for shapes, when in (each for tier in self.tiers for each in tier):
            self.layers.add(shapes, when)
        left = min(x - more for (x, _), more in self.stretch.items())
        right = max(x + more for (x, _), more in self.stretch.items())
        return self.layers.board(left - 1, ys[0] - 1, right - left + 1.8, ys[-1] - ys[0] + 1.8)
