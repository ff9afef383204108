"""Fillomino."""

from dataclasses import replace
from typing import Any

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, shapes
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


class Advice(pencil.Setter):
    sides, fewest = range(3, 31), 0.33

    def draft(self) -> Draft | None:
        """Regions of one size that touch are joined, or else one takes a cell of the other."""
        grid, sizes = self.blank, [*range(1, 9), *range(1, 7), *range(2, 6), *range(2, 5)]
        rooms = shapes.carved(grid, self.random, sizes)
        for _ in grid.cells:
            cut = replace(grid, rooms=rooms)
            size = {cell: len(rooms[cut.room_of[cell]]) for cell in grid.cells}
            if not (clashes := [(u, v) for u, v in cut.borders if size[u] == size[v]]):
                return self.clued(grid, size, [size])
            u, v = self.random.choice(clashes)
            if size[u] <= 2:
                one, other = rooms[cut.room_of[u]], rooms[cut.room_of[v]]
                rooms = [one + other, *(x for x in rooms if x not in (one, other))]
            else:
                rooms = shapes.shifted(cut, self.random, u, set()) or rooms
        return None

    def hides_first(self, place: Cell, clue: Any) -> bool:
        """Or a large region might be spelt out cell by cell."""
        return bool(self.random.random() * clue > 2.5)


@pencil.genre(
    clues=pencil.Numbers(1, unknown=True),
    answer=Sizes(largest, name="size"),
    link=codes.Link(
        "fillomino",
        [codes.NUMBERS, codes.Custom(read_borders, lambda grid: "")],
        {"t": "regions of at most three cells"},
    ),
    aliases="filling",
    setter=Advice,
    example=EXAMPLE,
)
def fillomino(model: Rules, grid: Grid, size: Unknowns) -> None:
    """Cut the grid into regions, and write in each cell the size of its region. Regions of equal
    size do not touch by a side. A region may hold no given number, or several."""
    model.clue_rule("a given number stays", size.__getitem__)
    together = {(u, v): size[u] == size[v] for u, v in grid.pairs}
    model.rule("a number is the size of its region", csp.Regions(together, size))
