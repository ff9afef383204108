"""Akari, or Light Up."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns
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


class Advice(pencil.Setter):
    marked = 0.5

    def layout(self) -> Grid:
        """The walls look the same upside down, if no other symmetry is asked for."""
        count = round(len(self.blank.cells) * self.random.uniform(0.19, 0.25))
        walls: dict[Cell, str] = {}
        while len(walls) < count:
            walls |= dict.fromkeys(self.twins(self.random.choice(self.blank.cells)), "x")
        return replace(self.blank, clues=walls)

    def clues(self, layout: Grid, answer: csp.Solution) -> Mapping[Cell, Any]:
        (lamp,) = self.values(layout, answer)
        return {cell: str(sum(lamp[x] for x in layout.neighbours(cell))) for cell in layout.clues}

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        """Another answer near the doubt, and perhaps a wall there in place of one elsewhere."""
        cell, walls = self.random.choice(doubts), set(draft.grid.clues)
        if self.random.random() < 0.5:
            walls -= set(self.twins(self.random.choice(sorted(walls))))
            walls |= set(self.twins(self.random.choice(self.blank.neighbours(cell))))
        layout = replace(self.blank, clues=dict.fromkeys(sorted(walls), "x"))
        return self.redrawn(layout, draft.answer, cell)

    def hidden(self, draft: Draft) -> Mapping[Cell, Any]:
        return dict.fromkeys(draft.grid.clues, "x")

    def hides_first(self, place: Cell, clue: Any) -> bool:
        return bool(clue == "0")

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
