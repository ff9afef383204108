"""Where the constraint graph's variables go, and how large their cards are."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from cspkit.analysis.placing import Points, arrange, spread
from cspkit.backends.textbook.network import Network, Relation
from cspkit.budget import Budget
from cspkit.errors import Unsupported
from cspkit.model.expressions import Variable
from cspkit.model.problem import Problem

MOST_DRAWN = 40  # variables; with more, the edges would be a blur, and the cards go in rows
MOST_FREE = 12  # with more, the cards are packed closely, to stay large enough to read
MOST_HUBS = 24
MOST_LISTED = 16  # values on one card
GAP = 44  # between cards, which leaves room for an arrow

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


def lay_out(problem: Problem, number_of: Callable[[Relation], int]) -> dict[str, Any]:
    """A relation on more than two variables is a `hub`. Edges join places in cards + hubs."""
    variables = [problem.variables[id] for id in range(problem.size)]
    cards = [_card(x, listed=len(variables) <= 100) for x in variables]
    hubs: list[Shape] = []
    edges: set[tuple[int, int]] = set()
    for relation in _relations(problem):
        ids = sorted(x.id for x in relation.scope)
        if len(ids) == 2:
            edges.add((ids[0], ids[1]))
        elif len(hubs) < MOST_HUBS:
            edges.update((id, len(cards) + len(hubs)) for id in ids)
            width = 16 + 8 * min(16, len(relation.name))
            hubs.append({"relation": number_of(relation), "width": width, "height": 28})
    shapes = cards + hubs
    sizes = np.array([[each["width"], each["height"]] for each in shapes], float).reshape(-1, 2)
    if edges:
        points = arrange(len(shapes), edges)
        points = spread(points, sizes, GAP) if len(shapes) <= MOST_FREE else _packed(points, sizes)
    else:
        points = _in_rows(sizes)
    points -= (points - sizes / 2).min(axis=0, initial=np.inf) - 8
    for shape, (x, y) in zip(shapes, points.round().tolist(), strict=True):
        shape.update(x=x, y=y)
    size = ((points + sizes / 2).max(axis=0, initial=0) + 8).round().tolist()
    return {
        "cards": cards,
        "hubs": hubs,
        "edges": sorted(edges),
        "size": size,
        "swatches": SWATCHES,
    }


def _relations(problem: Problem) -> list[Relation]:
    try:
        return Network(problem, Budget()).relations if problem.size <= MOST_DRAWN else []
    except Unsupported:  # local search takes models that the textbook backend does not
        return []


def _card(x: Variable, listed: bool) -> Shape:
    """Its values sit in `columns` columns, each `chip` wide; with none, it only counts them."""
    heading = 20 + 12 * min(18, len(x.name))
    letters = min(12, max((len(str(value)) for value in x.values[:100]), default=1))
    chip = 16 + 10.5 * letters
    if not listed or not 0 < x.domain.size <= MOST_LISTED:
        return {"width": max(heading, chip + 12, 96), "height": 64, "columns": 0, "chip": 0}
    rows = math.ceil(x.domain.size / max(2, int({1: 140, 2: 190}.get(letters, 240) // chip)))
    columns = math.ceil(x.domain.size / rows)
    width = max(heading, columns * chip + 12)
    return {"width": width, "height": 39 + 28 * rows, "columns": columns, "chip": chip}


def _in_rows(sizes: Points) -> Points:
    pitch = sizes.max(axis=0, initial=1) + 10
    side = math.isqrt(len(sizes))
    across = math.ceil(math.sqrt(1.3 * len(sizes) * pitch[1] / pitch[0]))
    rows, columns = np.divmod(np.arange(len(sizes)), side if side**2 == len(sizes) else across)
    return np.asarray(np.column_stack([columns, rows]) * pitch)


def _packed(points: Points, sizes: Points) -> Points:
    """Staggered columns, with the points in their order from left to right and top to bottom."""
    pitch = sizes.max(axis=0) + 0.6 * GAP
    height = math.ceil(math.sqrt(len(points) * pitch[0] / pitch[1] / 1.5))
    packed, across = np.empty_like(points), np.argsort(points[:, 0])
    for column, members in enumerate(np.array_split(across, math.ceil(len(points) / height))):
        for row, member in enumerate(members[np.argsort(points[members, 1])]):
            packed[member] = pitch * (column + 0.12 * (row % 2), row + 0.5 * (column % 2))
    return packed
