"""Akari, or Light Up."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns
from cspkit.puzzles.pencil import link_codes as codes
from cspkit.puzzles.pencil.answers import marked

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


class Advice(pencil.Setter):
    def draft(self) -> Draft:
        """The walls look the same upside down, if no other symmetry is asked for."""
        count = round(len(self.blank.cells) * self.random.uniform(0.18, 0.23))
        walls: set[Cell] = set()
        while len(walls) < count:
            walls.update(self.twins(self.random.choice(self.blank.cells)))
        return self.lit(walls, [])

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft:
        """The lamps in doubt are placed anew, and perhaps a wall is built among them."""
        walls = set(draft.grid.clues)
        if self.random.random() < 0.4:
            walls.update(self.twins(self.random.choice(doubts)))
        return self.lit(walls, [x for x in marked(draft.answer[0]) if x not in doubts])

    def lit(self, walls: set[Cell], kept: list[Cell]) -> Draft:
        """Each cell that is still dark gets a lamp, first those that a number could point out."""
        grid, random = self.blank, self.random
        dark, lamp = set(grid.cells) - walls, dict.fromkeys(grid.cells, 0)
        appeal = {x: len(walls.intersection(grid.neighbours(x))) for x in grid.cells}
        for cell in kept + sorted(grid.cells, key=lambda x: -appeal[x] - 2 * random.random()):
            if cell in dark:
                lamp[cell] = 1
                dark.remove(cell)
                for way in "nsew":
                    dark.difference_update(takewhile(lambda x: x not in walls, grid.ray(cell, way)))
        counts = {cell: str(sum(lamp[x] for x in grid.neighbours(cell))) for cell in walls}
        return self.clued(grid, counts, [lamp])

    def penalty(self, draft: Draft) -> float:
        return len(draft.grid.clues)

    def hidden(self, draft: Draft) -> Mapping[Cell, Any]:
        return dict.fromkeys(draft.grid.clues, "x")

    def symmetric(self) -> bool:
        return True


@pencil.genre(
    clues=pencil.Symbols("[0-4x]", "x for a wall or 0 to 4 for a numbered one", wall, "01234x"),
    answer=pencil.Shading("o", "lamp", lamp),
    link=codes.Link("akari lightup bijutsukan", [codes.UpToFour(unknown="x")]),
    setter=Advice,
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
