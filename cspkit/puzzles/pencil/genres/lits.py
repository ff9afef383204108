"""LITS."""

from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

import cspkit as csp
from cspkit.budget import keep_time
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, shapes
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


class Advice(pencil.Setter):
    sides = range(4, 31)

    def draft(self) -> Draft:
        """Tetrominoes are joined on while any fits, and then a room grows round each."""
        grid, pieces = self.blank, list[list[Cell]]()
        letter_at: dict[Cell, str] = {}
        places = [
            ([(r + y, c + x) for y, x in o], LETTERS[o]) for r, c in grid.cells for o in LETTERS
        ]
        left = [(cells, x) for cells, x in places if all(map(grid.__contains__, cells))]
        self.random.shuffle(left)
        while left:
            keep_time()
            before, left, count = left, [], len(pieces)
            for cells, letter in before:
                if letter_at.keys().isdisjoint(cells):
                    beside = {letter_at.get(y) for x in cells for y in grid.neighbours(x)} - {None}
                    if pieces and not beside:
                        left.append((cells, letter))
                    elif letter not in beside and not fills_a_block({*letter_at, *cells}, cells):
                        pieces.append(cells)
                        letter_at |= dict.fromkeys(cells, letter)
            left *= len(pieces) > count
        shaded = {cell: int(cell in letter_at) for cell in grid.cells}
        return Draft(replace(grid, rooms=shapes.grown(grid, self.random, pieces)), [shaded])


def fills_a_block(shaded: set[Cell], cells: list[Cell]) -> bool:
    corners = product(cells, (-1, 1), (-1, 1))
    return any({(r + y, c), (r, c + x), (r + y, c + x)} <= shaded for (r, c), y, x in corners)


@pencil.genre(
    rooms=True,
    answer=Tetrominoes(),
    link=codes.Link("lits", [codes.Rooms()], looks="c"),
    setter=Advice,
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
