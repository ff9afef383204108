"""Hitori."""

from collections import defaultdict

import numpy as np

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
5 5
2 5 1 4 2
1 4 4 5 3
2 4 4 3 1
5 3 2 5 4
4 1 3 3 5
"""


def table() -> dict[str, str]:
    numbers = {"-" * (n > 35) + np.base_repr(n, 36).lower(): str(n) for n in range(36 * 36)}
    return numbers | {"@": "?", "%": "?"}


@pencil.genre(
    clues=pencil.Numbers(0, unknown=True),
    answer=pencil.Shading(),
    link=codes.Link("hitori", [codes.Spaced(table, gaps=".")]),
    aliases="singles",
    example=EXAMPLE,
)
def hitori(model: Rules, grid: Grid, shaded: Unknowns) -> None:
    """Shade cells so that no unshaded number repeats in a row or a column. Shaded cells do not
    touch by a side, and the unshaded cells are connected."""
    clear = ~shaded
    model.rule("shaded cells do not touch", pencil.none_side_by_side(grid, shaded))
    model.rule("the unshaded cells are connected", csp.Connected(clear))
    for line in grid.lines:
        alike = defaultdict(list)
        for cell in line:
            alike[grid.clues.get(cell, "?")].append(cell)
        for number, cells in alike.items():
            if number != "?" and len(cells) > 1:
                model.rule(
                    "no unshaded number repeats in a line", shaded.sum(cells) >= len(cells) - 1
                )
