"""Graphs in DIMACS `.col` format: a line `p edge VERTICES EDGES`, then `e A B` for each edge.

The number of edges is not trusted: published files list each edge once or twice, and count it
either way. Any other number is worth a warning, as the file may have been cut short.
"""

import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any

from cspkit.budget import paced
from cspkit.errors import InputError, ModelError
from cspkit.formats.lines import numbered_lines
from cspkit.formats.statement import Statement, check_parameters
from cspkit.puzzles.colouring.model import Colouring

MAX_VERTICES = 1_000_000
MAX_EDGES = 10_000_000


def read(text: str, source: str, parameters: Mapping[str, Any]) -> Statement:
    check_parameters(parameters, ["colors"], source)
    graph, colors = _graph(text, source), parameters.get("colors")
    try:
        model = Colouring(graph, colors)
    except ModelError as error:
        raise InputError(str(error), source) from None
    if colors is None:
        remedy = "to count or list colourings, give the number of colours, as in -p colors=4"
        return Statement(model, model.show, uncountable=InputError(remedy, source))
    decide = partial(Colouring, graph, colors, break_symmetry=True)
    return Statement(model, model.show, decide=decide)


def _graph(text: str, source: str) -> dict[int, list[int]]:
    graph: dict[int, list[int]] | None = None
    promised = listed = weighted = 0
    for number, line in numbered_lines(text, source):
        match line.lower().replace(",", " ").split():
            case ["e", a, b, *weight] if _whole(a) and _whole(b) and len(weight) <= 1:
                if graph is None:
                    raise InputError("`p edge VERTICES EDGES` must come first", source, number)
                if int(a) not in graph or int(b) not in graph:
                    message = f"the edge {a} {b} must join vertices from 1 to {len(graph)}"
                    raise InputError(message, source, number)
                graph[int(a)].append(int(b))
                weighted += weight not in ([], ["1"])
                if (listed := listed + 1) > MAX_EDGES:
                    message = f"has more than {MAX_EDGES:,} edges, the limit"
                    raise InputError(message, source, number)
            case ["p", "edge" | "edges" | "col", size, edges] if _whole(size) and _whole(edges):
                if graph is not None:
                    raise InputError("has a second `p` line; keep one graph a file", source, number)
                if int(size) > MAX_VERTICES:
                    message = f"has more than {MAX_VERTICES:,} vertices, the limit"
                    raise InputError(message, source, number)
                graph = {vertex: [] for vertex in paced(range(1, int(size) + 1))}
                promised = int(edges)
            case ["n", _, vertex_weight]:
                weighted += vertex_weight != "1"
            case [first, *_] if first[0] not in "c#%":
                expected = "`p edge VERTICES EDGES`, `e A B` or `c COMMENT`"
                raise InputError(f"expected {expected}, not {line.strip()[:40]!r}", source, number)
    if graph is None:
        raise InputError("has no line `p edge VERTICES EDGES`", source)
    if promised not in (listed, 2 * listed, listed / 2):
        warnings.warn(f"{source} promises {promised} edges and lists {listed}", stacklevel=2)
    if weighted:  # in some collections they ask for several colours, or for colours far apart
        warnings.warn(f"{source} has weights, which this colouring ignores", stacklevel=2)
    return graph


def _whole(word: str) -> bool:
    return word.isdecimal() and len(word) < 20
