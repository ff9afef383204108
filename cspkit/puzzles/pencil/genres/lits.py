"""LITS."""

from functools import cache
from itertools import product

import numpy as np

import cspkit as csp
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Tokens, Values, marked

EXAMPLE = """
6 6
1 1 2 2 3 3
1 2 2 2 4 3
1 2 2 4 4 3
5 2 2 4 4 3
5 5 2 2 2 3
5 5 5 2 2 3
"""

SHAPES = {
    "L": [(0, 0), (1, 0), (2, 0), (2, 1)],
    "I": [(0, 0), (1, 0), (2, 0), (3, 0)],
    "T": [(0, 0), (0, 1), (0, 2), (1, 1)],
    "S": [(0, 1), (0, 2), (1, 0), (1, 1)],
}


def from_first(cells: list[Cell]) -> tuple[Cell, ...]:
    top, left = min(cells)
    return tuple(sorted((r - top, c - left) for r, c in cells))


LETTERS = {
    from_first([(a * r, b * c)[::turn] for r, c in cells]): letter  # type: ignore[misc]
    for letter, cells in SHAPES.items()
    for a, b, turn in product((1, -1), repeat=3)
}


class Tetrominoes(pencil.Shading):
    """A shaded cell is written as its shape's letter."""

    wanted = "L, I, T, S or x"

    def knows(self, token: str) -> bool:
        return token in ("l", "i", "t", "s", "x")

    def write(self, grid: Grid, values: Values) -> Tokens:
        pieces = grid.pieces(marked(values), lambda u, v: grid.room_of[u] == grid.room_of[v])
        return {cell: LETTERS.get(from_first(each), "x") for each in pieces for cell in each}


@pencil.genre(
    rooms=True,
    answer=Tetrominoes(),
    link=codes.Link("lits", [codes.Rooms()], looks="c"),
    example=EXAMPLE,
)
def lits(model: Rules, grid: Grid, shaded: Unknowns) -> None:
    """Shade one tetromino in each room, so that all the shading is connected and has no 2×2 block.
    Tetrominoes of the same shape, even if turned or mirrored, do not touch by a side."""
    model.rule("the shading is connected", csp.Connected(shaded))
    model.rule("the shading has no 2×2 block", pencil.no_full_block(grid, shaded))
    shape = model.helpers("shape", [room[0] for room in grid.rooms], range(len(SHAPES)))
    for room in grid.rooms:
        rows, inside = [], set(room)
        for (top, left), (offsets, letter) in product(room, LETTERS.items()):
            if (cells := {(top + r, left + c) for r, c in offsets}) <= inside:
                rows.append([*(int(cell in cells) for cell in room), "LITS".index(letter)])
        fits = csp.Table([*shaded.at(room), shape[room[0]]], np.array(rows)) if rows else False
        model.rule("a room holds one tetromino", fits, at=room[0])
    clear, differ = ~shaded, cache(lambda a, b: shape[grid.rooms[a][0]] != shape[grid.rooms[b][0]])
    for u, v in sorted(set(grid.borders) - set(grid.stubs)):
        apart = csp.any_of(clear[u], clear[v], differ(*sorted((grid.room_of[u], grid.room_of[v]))))
        model.rule("tetrominoes of one shape do not touch", apart)
