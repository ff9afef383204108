"""The kinds of clue: how one is typed, and how it is printed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import printable
from typing import Any

from cspkit.drawing.board import Board
from cspkit.drawing.shapes import INK, PAPER
from cspkit.puzzles.pencil.grid import Cell, Grid

UNKNOWN = "?"  # a clue whose number is not told

Draw = Callable[[Board, Cell, Any], None]


@dataclass(frozen=True)
class Numbers:
    """Whole numbers from `low` to `high`. With `unknown`, a clue may also be `"?"`."""

    low: int = 0
    high: int | None = None
    unknown: bool = False
    draw: Draw = Board.write
    blank: str = "-"

    @property
    def wanted(self) -> str:
        span = f"from {self.low} " + ("up" if self.high is None else f"to {self.high}")
        return f"a number {span}" + ", ? for an unknown one" * self.unknown

    def read(self, token: str) -> int | str | None:
        """The clue, or None if this is not one."""
        if not re.fullmatch("[0-9]{1,6}", token):
            return token if token == UNKNOWN and self.unknown else None
        number = int(token)
        return number if self.low <= number and (self.high is None or number <= self.high) else None

    def choices(self, grid: Grid) -> Sequence[Any]:
        """The clues that a setter might put in a cell."""
        return range(self.low, (len(grid.cells) if self.high is None else self.high) + 1)


@dataclass(frozen=True)
class Symbols:
    """Clues that stay text, and match a regular expression. `wanted` says the same in words."""

    pattern: str
    wanted: str
    draw: Draw = Board.write
    usual: Sequence[str] | Callable[[Grid], Sequence[str]] = ()  # for `choices`
    blank: str = "-"

    def read(self, token: str) -> str | None:
        """The clue, typed in either case, or None if this is not one."""
        spellings = token, token.lower(), token.upper()
        return next((each for each in spellings if re.fullmatch(self.pattern, each)), None)

    def choices(self, grid: Grid) -> Sequence[Any]:
        """The clues that a setter might put in a cell: the `usual`, or else all short ones."""
        return self.usual(grid) if callable(self.usual) else self.usual or self._short

    @cached_property
    def _short(self) -> list[str]:
        signs = [sign for sign in printable.strip() if sign not in "-._?#"]
        tokens = [
            *signs,
            *(a + b for a in signs for b in signs),
            *re.findall(r"[^ -~]", self.pattern),
        ]
        return [x for x in tokens if x != self.blank and re.fullmatch(self.pattern, x)]


Clues = Numbers | Symbols


def circled(board: Board, cell: Cell, number: object) -> None:
    board.circle(cell, radius=0.42)
    board.write(cell, number, size=0.5)


def pearl(board: Board, cell: Cell, colour: str) -> None:
    board.circle(cell, INK if colour == "b" else PAPER)


PEARLS = Symbols("[bw]", "b for black or w for white", pearl, "bw")
BLOCKS = Symbols("x", "x for a block", lambda board, cell, _: board.fill([cell]), "x")
