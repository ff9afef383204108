"""Kuromasu."""

from functools import partial

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
- - 5 - - -
- - - 8 - 7
- - 5 - - -
- - - - - -
7 7 - 6 - -
- - - - - -
"""


class Advice(pencil.Setter):
    marked, fewest = 0.5, 0.16


@pencil.genre(
    clues=pencil.Numbers(1, unknown=True, draw=pencil.circled),
    answer=pencil.Shading(),
    link=codes.Link("kurodoko kuromasu", [codes.NUMBERS]),
    aliases="range",
    setter=Advice,
    example=EXAMPLE,
)
def kuromasu(model: Rules, grid: Grid, shaded: Unknowns) -> None:
    """Shade cells that have no number and do not touch by a side, and leave the rest connected.
    A number counts the unshaded cells that are seen from it in four directions, and itself."""
    clear = ~shaded
    model.rule("shaded cells do not touch", pencil.none_side_by_side(grid, shaded))
    model.rule("the unshaded cells are connected", csp.Connected(clear))
    for cell in grid.clues:
        model.rule("a number is not shaded", shaded[cell] == 0, at=cell)
    model.clue_rule(
        "a number counts the cells that it sees", partial(pencil.cells_seen, grid, clear)
    )
