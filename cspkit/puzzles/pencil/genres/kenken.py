"""KenKen. The rooms are its cages."""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from random import Random
from typing import Any

import cspkit as csp
from cspkit.drawing.board import Board
from cspkit.puzzles import pencil
from cspkit.puzzles.pencil import Cell, Draft, Grid, Rules, Unknowns

EXAMPLE = """
5 5
13+ 2/ 5/ - 2
- - 15* 4 10+
- - - - -
- 60* 10+ - -
2 - - - -
1 2 3 3 4
1 2 5 6 7
1 5 5 7 7
1 8 9 9 9
10 8 8 8 9
"""


def draw(board: Board, cell: Cell, clue: str) -> None:
    board.note(cell, clue.translate(str.maketrans("*/-−x", "×÷––×")), 0.26)


def makes(cage: list[csp.Expression], target: int, operation: str) -> csp.Expression:
    """The largest number comes first in a subtraction or a division."""
    if len(cage) == 1 and operation not in ("+", "*"):
        return cage[0] == target  # type: ignore[no-any-return]
    array = csp.Array(cage)
    ways: dict[str, Callable[[], csp.Expression]] = {
        "+": lambda: array.sum() == target,
        "*": lambda: array.prod() == target,
        "-": lambda: 2 * array.max() - array.sum() == target,
        "/": lambda: array.max() * array.max() == target * array.prod(),
    }
    if len(cage) == 2:
        a, b = cage
        ways["-"] = lambda: abs(a - b) == target
        ways["/"] = lambda: (a == target * b) | (b == target * a)
    return ways[operation]() if operation else csp.any_of(way() for way in ways.values())


def verify(grid: Grid) -> None:
    for room in grid.rooms:
        if not any(cell in grid.clues for cell in room):
            raise grid.fault(room[0], "its cage has no target")


class Advice(pencil.Setter):
    sides, hides = range(3, 13), False
    room_sizes = (2,) * 10 + (3,) * 7 + (4,) * 2

    def clues(self, layout: Grid, answer: csp.Solution) -> Mapping[Cell, Any]:
        (number,) = self.values(layout, answer)
        return {cage[0]: target_of(sorted(number[x] for x in cage), cage) for cage in layout.rooms}

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        return self.shifted(draft, doubts)

    def penalty(self, draft: Draft) -> float:
        return sum(10 * max(len(cage) - 4, 2 - len(cage), 0) for cage in draft.grid.rooms)


def target_of(numbers: list[int], cage: Sequence[Cell]) -> str:
    """A cage that a mend leaves alone keeps its operation."""
    *rest, most = numbers
    clues = [f"{sum(numbers)}+", f"{prod(numbers)}*"] if rest else [str(most)]
    if len(rest) == 1:
        clues += 2 * [f"{most - rest[0]}-"] + 5 * [f"{most // rest[0]}/"] * (most % rest[0] == 0)
    return Random(f"{numbers} {cage}").choice(clues)


@pencil.genre(
    clues=pencil.Symbols("[0-9]{1,12}[-+*/x×÷−]?", "a target and one of + - * /, as in 12*", draw),
    rooms=True,
    one_clue_a_room=True,
    answer=pencil.Digits(name="grid"),
    square=True,
    largest=30,
    verify=verify,
    aliases="calcudoku mathdoku keen",
    setter=Advice,
    example=EXAMPLE,
)
def kenken(model: Rules, grid: Grid, number: Unknowns) -> None:
    """Fill the square with the numbers from 1 to its size, once in each row and column. Each cage's
    numbers make its target by its operation, or by any if none is shown. To subtract or divide,
    start from the largest."""
    pencil.latin_square(model, number)
    for cell, clue in grid.clues.items():
        target = clue.rstrip("-+*/x×÷−")
        operation = clue[len(target) :].translate(str.maketrans("x×÷−", "**/-"))
        cage = number.at(grid.rooms[grid.room_of[cell]])
        model.rule("a cage makes its target", makes(cage, int(target), operation), at=cell)
