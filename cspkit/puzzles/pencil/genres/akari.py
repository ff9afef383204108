"""Akari, or Light Up."""

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes

EXAMPLE = """
6 6
0 - - - - -
- - - - 2 -
1 - 1 - - 2
- - - - - -
- - - 1 - x
- - 2 - - -
"""


def wall(board: Board, cell: Cell, clue: str) -> None:
    board.fill([cell])
    if clue != "x":
        board.write(cell, clue, "white")


def lamp(board: Board, cell: Cell) -> None:
    board.circle(cell, "#ffd84a")


@pencil.genre(
    clues=pencil.Symbols("[0-4x]", "x for a wall or 0 to 4 for a numbered one", wall, "01234x"),
    answer=pencil.Shading("o", "lamp", lamp),
    link=codes.Link("akari lightup bijutsukan", [codes.UpToFour(unknown="x")]),
    example=EXAMPLE,
)
def akari(model: Rules, grid: Grid, lamp: Unknowns) -> None:
    """Place lamps, which shine along their row and column up to a wall, so that every white cell is
    lit and no lamp lights another. A number counts the lamps beside its wall."""
    lights: dict[Cell, list[csp.Expression]] = {x: [] for x in grid.cells if x not in grid.clues}
    for run in grid.runs(lights):
        if len(run) > 1:
            model.rule("no lamp lights another", lamp.sum(run) <= 1)
        shining = lamp.any(run)
        for cell in run:
            lights[cell].append(shining)
    for cell, (across, down) in lights.items():
        model.rule("every white cell is lit", csp.any_of(across, down), at=cell)
    for cell, clue in grid.clues.items():
        model.rule("no lamp is on a wall", lamp[cell] == 0, at=cell)
        if clue != "x":
            counted = lamp.sum(grid.neighbours(cell)) == int(clue)
            model.rule("a number counts the lamps beside it", counted, at=cell)
