"""Fillomino."""

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Values

EXAMPLE = """
5 5
- - - - -
- 4 - 2 3
- - 6 3 -
- - 3 - -
2 2 4 - -
"""


def largest(grid: Grid) -> int:
    """A region with no given number lies within one stretch of empty cells."""
    given = {cell: number for cell, number in grid.clues.items() if number != "?"}
    empty = grid.pieces(cell for cell in grid.cells if cell not in given)
    return min(max([*given.values(), *map(len, empty)]), len(grid.cells))


class Sizes(pencil.Digits):
    def draw(self, board: Board, grid: Grid, values: Values) -> None:
        super().draw(board, grid, values)
        for u, v in grid.pairs:
            if u in values and v in values and values[u] != values[v]:
                board.wall(u, v, pencil.PEN)


def read_borders(draft: codes.Draft) -> None:
    if draft.rest.strip("/0"):
        raise codes.unsupported("given borders")
    draft.used = len(draft.text)


@pencil.genre(
    clues=pencil.Numbers(1, unknown=True),
    answer=Sizes(largest, name="size"),
    link=codes.Link(
        "fillomino",
        [codes.NUMBERS, codes.Custom(read_borders, lambda grid: "")],
        {"t": "regions of at most three cells"},
    ),
    aliases="filling",
    example=EXAMPLE,
)
def fillomino(model: Rules, grid: Grid, size: Unknowns) -> None:
    """Cut the grid into regions, and write in each cell the size of its region. Regions of equal
    size do not touch by a side. A region may hold no given number, or several."""
    model.clue_rule("a given number stays", size.__getitem__)
    together = {(u, v): size[u] == size[v] for u, v in grid.pairs}
    model.rule("a number is the size of its region", csp.Regions(together, size))
