"""Tapa. Each digit of a clue is one run."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import Any

import numpy as np

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
- - - - - -
- 5 - - 15 -
- - - - - -
- - - 5 112 -
- 4 - - - -
- - 2 - - -
"""


PLACES = [
    [(0, 0)],
    [(-1, -1), (1, 1)],
    [(-1, -1), (-1, 1), (1, 0)],
    [(-1, -1), (-1, 1), (1, -1), (1, 1)],
]


def draw(board: Board, cell: Cell, clue: str) -> None:
    for run, (r, c) in zip(clue, PLACES[len(clue) - 1], strict=True):
        board.write((cell[0] + 0.2 * r, cell[1] + 0.2 * c), run, size=0.42 if clue[1:] else 0.6)
    board.label(cell, clue)


def runs_of(ring: tuple[int, ...]) -> str:
    start = ring.index(0) if 0 in ring else 0
    runs = "".join(map(str, ring[start:] + ring[:start])).split("0")
    return "".join(sorted(str(len(run)) for run in runs if run)) or "0"


RINGS = {ring: runs_of(ring) for ring in product((0, 1), repeat=8)}


@cache
def rings_for(clue: str) -> list[tuple[int, ...]]:
    known = Counter(clue.replace("?", ""))
    fitting = {runs for runs in RINGS.values() if len(runs) == len(clue) and known <= Counter(runs)}
    return [ring for ring, runs in RINGS.items() if runs in fitting]


def table() -> dict[str, str]:
    found = {str(n): str(n) for n in range(9)} | {"9": "1111", ".": "?"}
    clues = [*product("?12345", repeat=2), *product("?123", repeat=3), *product("?1", repeat=4)]
    return found | {np.base_repr(n, 36).lower(): "".join(x) for n, x in enumerate(clues, 360)}


def verify(grid: Grid) -> None:
    for cell, clue in grid.clues.items():
        if not rings_for(clue):
            raise grid.fault(cell, f"the runs {clue} do not fit round a cell")


class Advice(pencil.Setter):
    marked, fewest = 0.65, 0.14

    def clues(self, layout: Grid, answer: csp.Solution) -> Mapping[Cell, Any]:
        (wall,) = self.values(layout, answer)
        clear = (cell for cell in layout.cells if not wall[cell])
        return {cell: RINGS[tuple(wall.get(x, 0) for x in layout.ring(cell))] for cell in clear}


@pencil.genre(
    verify=verify,
    clues=pencil.Symbols(
        "0|[1-8?]{1,4}", "a digit for each run, as in 113", draw, sorted(set(RINGS.values()))
    ),
    answer=pencil.Shading(),
    link=codes.Link("tapa", [codes.Spaced(table)]),
    setter=Advice,
    example=EXAMPLE,
)
def tapa(model: Rules, grid: Grid, wall: Unknowns) -> None:
    """Shade a connected wall that has no 2×2 block and covers no clue. A clue lists, in any order,
    the lengths of the shaded runs in the ring of eight cells round it."""
    model.rule("the wall is connected", csp.Connected(wall))
    model.rule("the wall has no 2×2 block", pencil.no_full_block(grid, wall))
    for cell, clue in grid.clues.items():
        model.rule("a clue is not shaded", wall[cell] == 0, at=cell)
        runs = csp.Table(wall.at(grid.ring(cell)), rings_for(clue))
        model.rule("a clue lists the runs round it", runs, at=cell)
