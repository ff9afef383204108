"""Yin-Yang."""

from collections.abc import Sequence
from itertools import pairwise

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import Tokens, Values
from cspkit.puzzles.pencil.grid import Cell

EXAMPLE = """
6 6
- - - - - w
- - - b w -
- - - - - -
- - b - - -
- - - w - -
b w - - - -
"""


class Stones(pencil.Shading):
    """A black stone is 1, a white one is 0, and an empty cell is undecided."""

    wanted = "b or w"
    unmarked = None

    def advice(self, grid: Grid, value: int, places: Sequence[Cell]) -> str:
        return pencil.Shading(name=f"{'black' if value else 'white'} stone").advice(grid, 1, places)

    def knows(self, token: str) -> bool:
        return token in ("b", "w")

    def read(self, grid: Grid, tokens: Tokens) -> Values:
        stones = {**grid.clues, **{cell: x for cell, x in tokens.items() if self.knows(x)}}
        return {cell: int(stone == "b") for cell, stone in stones.items()}

    def is_finished(self, grid: Grid, tokens: Tokens) -> bool:
        return len(self.read(grid, tokens)) == len(grid.cells)

    def write(self, grid: Grid, values: Values) -> Tokens:
        return {cell: "wb"[black] for cell, black in values.items()}

    def draw(self, board: Board, grid: Grid, values: Values) -> None:
        for cell, black in values.items():
            board.circle(cell, pencil.PEN if black else None, 0.3)


class Advice(pencil.Setter):
    marked, fewest = 0.5, 0.25


@pencil.genre(
    clues=pencil.PEARLS,
    answer=Stones(name="black"),
    link=codes.Link("yinyang", [codes.Packed("wb")]),
    setter=Advice,
    example=EXAMPLE,
)
def yin_yang(model: Rules, grid: Grid, black: Unknowns) -> None:
    """Put a black or a white stone in every cell, so that each colour is connected.
    No 2×2 block is all of one colour."""
    for colour, stones in ("black", black), ("white", ~black):
        model.rule(f"the {colour} stones are connected", csp.Connected(stones))
        model.rule(f"no 2×2 block is all {colour}", pencil.no_full_block(grid, stones))
    for cell, stone in grid.clues.items():
        model.rule("a given stone stays", black[cell] == int(stone == "b"), at=cell)
    model.lemma("no 2×2 block is chequered", pencil.no_chequered_block(grid, black))
    changes = [black[u] != black[v] for u, v in pairwise([*grid.rim, grid.rim[0]])]
    model.lemma("the colour changes at most twice along the frame", sum(changes) <= 2)
