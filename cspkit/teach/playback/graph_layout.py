"""Where the constraint graph's variables go, and how large their cards are."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from cspkit.backends.textbook.network import Network, Relation
from cspkit.budget import Budget
from cspkit.drawing.placing import Points, arrange, detours, fill, is_dense, spread, untangle
from cspkit.errors import Unsupported
from cspkit.model.expressions import Variable
from cspkit.model.problem import Problem

MOST_DRAWN = 40  # variables; with more, the edges would be a blur, and the cards go in rows
MOST_SPARSE = 64  # but up to here, a graph with few edges, such as a map, is still drawn
FEW_EDGES = 200
MOST_FREE = 12  # with more, the cards are packed closely, to stay large enough to read
MOST_HUBS = 24
MOST_LISTED = 16  # values on one card

# A value that names a colour is shown in it: the colour, and the ink that reads on it.
SWATCHES = {
    "red": ("#d62f2f", "white"),
    "green": ("#15843f", "white"),
    "blue": ("#2668d9", "white"),
    "purple": ("#8b45c4", "white"),
    "brown": ("#8a5a2b", "white"),
    "black": ("#000000", "white"),
    "yellow": ("#f2c800", "black"),
    "orange": ("#f08300", "black"),
    "pink": ("#f48fb8", "black"),
    "grey": ("#aaaaaa", "black"),
    "gray": ("#aaaaaa", "black"),
    "white": ("#ffffff", "black"),
    "ivory": ("#fffff0", "black"),
}

Shape = dict[str, Any]


@dataclass(frozen=True)
class Frame:
    aspect: float
    gap: float  # between cards, which leaves room for an arrow
    row: float  # how wide a card's row of values may be, as a part of the usual


WIDE, NARROW = Frame(1.45, 44, 1), Frame(1, 28, 0.55)


def lay_out(
    problem: Problem, relations: list[Relation], number_of: Callable[[Relation], int]
) -> list[dict[str, Any]]:
    """One drawing for a wide frame, and one for a phone's.

    A relation on more than two variables is a `hub`. Edges join places in cards + hubs, and one
    that goes round a card has `bends`.
    """
    variables = [problem.variables[id] for id in range(problem.size)]
    hubs: list[Shape] = []
    edges: set[tuple[int, int]] = set()
    for relation in relations:
        ids = sorted(x.id for x in relation.scope)
        if len(ids) == 2:
            edges.add((ids[0], ids[1]))
        elif len(hubs) < MOST_HUBS:
            edges.update((id, len(variables) + len(hubs)) for id in ids)
            width = 16 + 8 * min(16, len(relation.name))
            hubs.append({"relation": number_of(relation), "width": width, "height": 28})
    if len(variables) > MOST_DRAWN and len(edges) > FEW_EDGES:
        hubs, edges = [], set()
    points = arrange(len(variables) + len(hubs), edges) if edges else None
    return [_drawing(variables, hubs, edges, points, frame) for frame in (WIDE, NARROW)]


def _drawing(
    variables: list[Variable],
    hubs: list[Shape],
    edges: set[tuple[int, int]],
    points: Points | None,
    frame: Frame,
) -> dict[str, Any]:
    shapes = [_card(x, len(variables), frame) for x in variables] + [dict(hub) for hub in hubs]
    sizes = np.array([[each["width"], each["height"]] for each in shapes], float).reshape(-1, 2)
    if points is None:
        points = _in_rows(sizes)
    elif len(shapes) <= MOST_FREE:
        points = spread(points, sizes, frame.gap)
    else:
        points = fill(points, sizes, frame.gap, frame.aspect)
    traceable = 0 < len(edges) <= FEW_EDGES
    nearly_flat = len(edges) <= 3 * len(shapes)  # as a map is; with more, crossings must remain
    if traceable and nearly_flat and not is_dense(len(shapes), edges):
        points = untangle(points, sizes, edges, frame.gap)
    margin = 24 if edges else 8
    points -= (points - sizes / 2).min(axis=0, initial=np.inf) - margin
    for shape, (x, y) in zip(shapes, points.round().tolist(), strict=True):
        shape.update(x=x, y=y)
    bends = detours(points, sizes, edges) if traceable else ()
    return {
        "cards": shapes[: len(variables)],
        "hubs": shapes[len(variables) :],
        "edges": sorted(edges),
        "bends": {f"{a},{b}": way.round().tolist() for a, b, way in bends},
        "size": ((points + sizes / 2).max(axis=0, initial=0) + margin).round().tolist(),
    }


def drawn_relations(problem: Problem) -> list[Relation]:
    try:
        return Network(problem, Budget()).relations if problem.size <= MOST_SPARSE else []
    except Unsupported:  # local search takes models that the textbook backend does not
        return []


def _card(x: Variable, among: int, frame: Frame) -> Shape:
    """Its values sit in `columns` columns, each `chip` wide; with none, it only counts them.
    In a crowd, colours go by their `initials`."""
    heading = 20 + 12 * min(18, len(x.name))
    labels = [str(value) for value in x.values[:100]]
    initials = among > MOST_FREE and len({c[0] for c in labels if c in SWATCHES}) == len(labels)
    letters = 1 if initials else min(12, max(map(len, labels), default=1))
    chip = 16 + 10.5 * letters
    if among > 100 or not 0 < x.domain.size <= MOST_LISTED:
        return {"width": max(heading, chip + 12, 96), "height": 64, "columns": 0, "chip": 0}
    room = max(heading - 12, frame.row * {1: 140, 2: 190}.get(letters, 240))
    rows = math.ceil(x.domain.size / max(1, int(room // chip), math.isqrt(x.domain.size)))
    columns = math.ceil(x.domain.size / rows)
    size = {"width": max(heading, columns * chip + 12), "height": 39 + 28 * rows}
    return {**size, "columns": columns, "chip": chip, "initials": initials}


def _in_rows(sizes: Points) -> Points:
    pitch = sizes.max(axis=0, initial=1) + 10
    side = math.isqrt(len(sizes))
    across = math.ceil(math.sqrt(1.3 * len(sizes) * pitch[1] / pitch[0]))
    rows, columns = np.divmod(np.arange(len(sizes)), side if side**2 == len(sizes) else across)
    return np.asarray(np.column_stack([columns, rows]) * pitch)
