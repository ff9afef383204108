"""Slitherlink."""

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
- 0 - 2 3 -
- - 1 - - -
3 - - 1 3 -
- 3 - - 3 -
- - - 2 - -
- 3 - - - -
"""


class Advice(pencil.Setter):
    tension, fewest = 0.3, 0.38


@pencil.genre(
    clues=pencil.Numbers(0, 4, unknown=True),
    answer=pencil.Fences(),
    link=codes.Link("slither slitherlink", [codes.UpToFour()], {"f": "a loop through every dot"}),
    aliases="fences loopy",
    setter=Advice,
    example=EXAMPLE,
)
def slitherlink(model: Rules, grid: Grid, fence: Unknowns) -> None:
    """Draw one loop along the sides of the cells that never meets itself.
    A number says how many sides of its cell are on the loop."""
    model.rule("the lines make one loop", csp.Loop(fence))
    model.clue_rule("a number counts the lines round it", lambda cell: fence.sum(grid.sides(cell)))
