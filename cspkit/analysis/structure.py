"""`structure`: a model's constraint graph, its independent parts, and how like a tree it is."""

import math
from functools import cached_property
from itertools import combinations, cycle

import networkx as nx
import numpy as np
from networkx.algorithms.approximation import treewidth_min_degree, treewidth_min_fill_in

from cspkit.drawing.placing import arrange, spread
from cspkit.drawing.saving import Drawn
from cspkit.drawing.scene import Scene
from cspkit.errors import Unsupported
from cspkit.model import display
from cspkit.model.evaluate import scope
from cspkit.model.model import Model, freeze

MAX_VARIABLES = 200_000
MAX_EDGES = 2_000_000
MAX_DRAWN = 200  # variables

PAGE, MARGIN, GAP = 760, 10, 30  # pixels: across, around a component, and between nodes
COLOURS = ("#cfe5f7", "#fde3b8", "#c9ecdc", "#f3d5e6", "#f6f2b5")


def structure(model: Model) -> "Structure":
    """The constraint graph: a node for each variable, and an edge where two share a constraint."""
    problem = freeze(model)
    if problem.size > MAX_VARIABLES:
        raise Unsupported(f"a constraint graph takes up to {MAX_VARIABLES:,} variables")
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(problem.variables[id].name for id in range(problem.size))
    scopes = dict.fromkeys(
        tuple(sorted(variable.name for variable in scope(constraint.condition)))
        for constraint in problem.constraints
    )
    if sum(math.comb(len(names), 2) for names in scopes) > MAX_EDGES:
        raise Unsupported(f"the constraints join over {MAX_EDGES:,} pairs of variables, the limit")
    for names in scopes:
        graph.add_edges_from(combinations(names, 2))
    return Structure(graph)


class Structure(Drawn):
    """`graph` is a networkx graph whose nodes are the variables' names."""

    def __init__(self, graph: "nx.Graph[str]") -> None:
        self.graph = graph

    @cached_property
    def components(self) -> list[list[str]]:
        """The parts that no constraint joins, largest first, each in order of declaration."""
        position = {name: number for number, name in enumerate(self.graph)}
        parts = nx.connected_components(self.graph)
        return sorted((sorted(p, key=position.__getitem__) for p in parts), key=len, reverse=True)

    @property
    def is_forest(self) -> bool:
        """Has it no cycle? Then arc consistency leaves a search with no dead end."""
        return self.graph.number_of_edges() == len(self.graph) - len(self.components)

    @cached_property
    def treewidth(self) -> int:
        """An upper bound. The true width is hard to compute, and may be less."""
        width = 0
        for part in self.components:
            if len(part) - 1 > width:
                width = max(width, _width(self._part(part)))
        return width

    def _part(self, names: list[str]) -> "nx.Graph[int]":
        """On integers, as ties between names would break differently from run to run."""
        number = {name: index for index, name in enumerate(names)}
        part: nx.Graph[int] = nx.empty_graph(len(names))
        part.add_edges_from((number[a], number[b]) for a, b in self.graph.edges(names))
        return part

    def __repr__(self) -> str:
        sizes = [len(part) for part in self.components]
        parts = display.counted(len(sizes), "component")
        if len(sizes) > 1:
            parts += f" (sizes {display.values(sizes)})"
        return (
            f"{display.counted(len(self.graph), 'variable')}, "
            f"{display.counted(self.graph.number_of_edges(), 'edge')}, {parts}; "
            f"{'no cycle; ' * self.is_forest}treewidth at most {self.treewidth}"
        )

    def _repr_html_(self) -> str:
        picture = self.svg() if len(self.graph) <= MAX_DRAWN else ""
        return display.block(picture, display.paragraph(repr(self)))

    def picture(self) -> Scene:
        """The graph, with its components side by side."""
        if len(self.graph) > MAX_DRAWN:
            raise Unsupported(f"a picture of the graph takes up to {MAX_DRAWN} variables")
        points, width, height = self._layout()
        scene = Scene(width, height, title="Constraint graph", paper=None)
        scene.attributes["style"] = "max-width:100%;height:auto"
        for a, b in self.graph.edges:
            scene.path([points[a], points[b]], "#778899")
        for part, colour in zip(self.components, cycle(COLOURS)):
            for name in part:
                (x, y), half = points[name], _half_width(name)
                scene.box(x - half, y - 14, 2 * half, 28, colour, "#334455", radius=14)
                scene.text(x, y, 13, name)
        return scene

    def _layout(self) -> tuple[dict[str, tuple[float, float]], float, float]:
        """Each component has a box of its own, and the boxes flow like words on a page."""
        points = {}
        left = top = width = height = 0.0
        for part in self.components:
            sizes = np.array([(2 * _half_width(name), 28) for name in part], float)
            centres = np.zeros((1, 2))
            if len(part) > 1:
                centres = spread(arrange(len(part), list(self._part(part).edges)), sizes, GAP)
            centres -= (centres - sizes / 2).min(axis=0) - MARGIN
            wide, high = (centres + sizes / 2).max(axis=0) + MARGIN
            if left and left + wide > PAGE:
                left, top = 0, height
            for name, (x, y) in zip(part, centres, strict=True):
                points[name] = left + x, top + y
            left += wide
            width, height = max(width, left), max(height, top + high)
        return points, width, height


def _half_width(name: str) -> int:
    return max(14, 4 * len(name) + 8)


def _width(graph: "nx.Graph[int]") -> int:
    """A bound for one component, by the best method that its size affords."""
    size, edges = len(graph), graph.number_of_edges()
    if edges == size - 1:
        return 1
    if edges == math.comb(size, 2):
        return size - 1
    # With the nodes in any row, the width is at most the length of the longest edge.
    row = {node: at for at, node in enumerate(nx.utils.cuthill_mckee_ordering(graph))}
    bounds = [max(abs(row[a] - row[b]) for a, b in graph.edges)]
    if size <= 2_000 and edges <= 20_000:
        bounds.append(treewidth_min_degree(graph)[0])
    if size <= 100:
        bounds.append(treewidth_min_fill_in(graph)[0])
    return int(min(bounds))
