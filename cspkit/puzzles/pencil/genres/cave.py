"""Cave."""

from collections.abc import Sequence
from functools import partial

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Rules, Unknowns, shapes
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Values
from cspkit.puzzles.pencil.grid import Cell

EXAMPLE = """
6 6
- - 5 - - -
4 - 4 - - -
- - - - 3 -
- - 5 - - -
2 - - - - -
- 3 - - - 3
"""


class Hollow(pencil.Shading):
    """The cave is what is written, and the rock round it is what is shaded."""

    wanted = "x if it is in the cave"
    unmarked = 1

    def advice(self, grid: Grid, value: int, places: Sequence[Cell]) -> str:
        return pencil.Shading().advice(grid, 1 - value, places)

    def draw(self, board: Board, grid: Grid, values: Values) -> None:
        board.fill([cell for cell, inside in values.items() if not inside], pencil.SHADE)


class Advice(pencil.Setter):
    fewest = 0.16

    def sketch(self, layout: Grid) -> list[Values]:
        inside = shapes.winding(layout, self.random, 0.4)
        return [{cell: int(cell in inside) for cell in layout.cells}]


@pencil.genre(
    clues=pencil.Numbers(1, unknown=True),
    answer=Hollow(name="cave"),
    link=codes.Link("cave bag correl corral", [codes.NUMBERS]),
    setter=Advice,
    example=EXAMPLE,
)
def cave(model: Rules, grid: Grid, inside: Unknowns) -> None:
    """Shade the rock round a connected cave that holds every number. All rock is joined to the
    frame. A number counts the cave's cells that are seen from it in four directions, and itself."""
    model.rule("the cave is connected", csp.Connected(inside))
    to_the_frame = [*grid.pairs, *((cell, "frame") for cell in grid.rim)]
    rock = csp.Connected({**~inside, "frame": True}, to_the_frame)
    model.rule("all rock is joined to the frame", rock)
    for cell in grid.clues:
        model.rule("a number is in the cave", inside[cell] == 1, at=cell)
    model.clue_rule(
        "a number counts the cells that it sees", partial(pencil.cells_seen, grid, inside)
    )
    model.lemma("no 2×2 block is chequered", pencil.no_chequered_block(grid, inside))
