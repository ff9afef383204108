"""Futoshiki. A clue is a given number or 0, and U, D, L or R for each smaller neighbour."""

from collections.abc import Mapping, Sequence
from typing import Any

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns, step

EXAMPLE = """
5 5
0R 0 0 0 0
3 0 0 0U 0
0 0 2 0D 0
0 0R 0 4 0
0R 0 0 0 1
"""

WAYS = {"U": "n", "D": "s", "L": "w", "R": "e"}


def given(clue: str) -> int:
    return int(clue.rstrip("UDLR") or 0)


def smaller(cell: Cell, clue: str) -> list[Cell]:
    return [step(cell, way) for letter, way in WAYS.items() if letter in clue]


def draw(board: Board, cell: Cell, clue: str) -> None:
    if given(clue):
        board.write(cell, given(clue))
    for other in smaller(cell, clue):
        board.greater(cell, other)


def verify(grid: Grid) -> None:
    for cell, clue in grid.clues.items():
        if not all(other in grid for other in smaller(cell, clue)):
            raise grid.fault(cell, f"{clue} points out of the grid")


class Advice(pencil.Setter):
    sides = range(3, 16)

    def clues(self, layout: Grid, answer: csp.Solution) -> Mapping[Cell, Any]:
        """A cell has its number, or a sign or two. Signs between near numbers tell most."""
        (number,), random = self.values(layout, answer), self.random
        clues = {}
        for cell in layout.cells:
            gaps = {x: number[cell] - number.get(step(cell, way), 99) for x, way in WAYS.items()}
            signs = [x for x, gap in gaps.items() if gap > 0 and random.random() < 0.8 / gap]
            clues[cell] = "0" + "".join(signs[:2]) if signs else str(number[cell])
        return clues

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft:
        cell, clues = self.random.choice(doubts), draft.grid.clues
        clue = str(draft.answer[0][cell]) + clues[cell].lstrip("0123456789")
        return self.clued(draft.grid, {cell: clue}, draft.answer)

    def hides_first(self, place: Cell, clue: Any) -> bool:
        return bool(given(clue))

    def symmetric(self) -> bool:
        return False


@pencil.genre(
    clues=pencil.Symbols(
        "[0-9]{1,2}[UDLR]{0,4}|[UDLR]{1,4}",
        "a number or 0, and any of U, D, L and R, as in 0UL",
        draw,
        blank="0",
    ),
    answer=pencil.Digits(name="grid", given=given),
    square=True,
    largest=50,
    verify=verify,
    aliases="unequal",
    setter=Advice,
    example=EXAMPLE,
)
def futoshiki(model: Rules, grid: Grid, number: Unknowns) -> None:
    """Fill the square with the numbers from 1 to its size, once in each row and column.
    Each sign points at the smaller of its two cells."""
    pencil.latin_square(model, number)
    for cell, clue in grid.clues.items():
        if given(clue):
            model.rule("a given number stays", number[cell] == given(clue), at=cell)
        signs = [  # each as it is printed
            number[other] < number[cell] if other < cell else number[cell] > number[other]
            for other in smaller(cell, clue)
        ]
        model.rule("a sign points at the smaller number", signs, at=cell)
