"""A puzzle's picture taken apart, for pages that put the marks in one at a time.

From the bottom, a picture has: the marks that fill cells, the paper, the other marks, the clues.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from cspkit.drawing.board import Board
from cspkit.drawing.shapes import Shape
from cspkit.puzzles.pencil.answers import Answer, Values
from cspkit.puzzles.pencil.description import Genre
from cspkit.puzzles.pencil.grid import Grid


class Printed(Protocol):
    """A `Puzzle`, which this module cannot name, as it uses this one."""

    @property
    def genre(self) -> Genre: ...
    @property
    def grid(self) -> Grid: ...
    def paper(self) -> Board: ...
    def picture(self, values: Sequence[Values] = ()) -> Board: ...


class Piece(NamedTuple):
    """Shapes that go beneath the paper's lines, and shapes that go between it and the clues."""

    fills: tuple[Shape, ...]
    marks: tuple[Shape, ...]

    def __bool__(self) -> bool:
        return bool(self.fills or self.marks)


def backdrop(puzzle: Printed, values: Sequence[Values] = ()) -> tuple[Board, int]:
    """Its picture, and the place in its `shapes` for further `marks`. Further `fills` go first."""
    board, paper = puzzle.picture(values), puzzle.paper()
    return board, board.fills + len(paper.shapes) - paper.fills


def piece(kind: Answer, grid: Grid, values: Values) -> Piece:
    """What these values add to the picture, which is nothing for a cell that is left white."""
    bare, board = Board(grid.rows, grid.columns), Board(grid.rows, grid.columns)
    kind.draw(bare, grid, {})
    kind.draw(board, grid, values)
    shapes: list[Shape] = board.shapes  # type: ignore[assignment]
    layers = shapes[: board.fills], shapes[board.fills :]
    return Piece(*(tuple(x for x in layer if x not in bare.shapes) for layer in layers))
