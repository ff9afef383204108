"""One puzzle, as users hold it. Values run from 1 to the size, and 0 is a blank."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cspkit.drawing.saving import Drawn
from cspkit.errors import InputError
from cspkit.puzzles.sudoku.batch import Batch
from cspkit.puzzles.sudoku.formats.text_templates import as_grids
from cspkit.puzzles.sudoku.rules import Rules, cell_name

if TYPE_CHECKING:
    from cspkit.drawing.board import Board

Grid = NDArray[np.int64]  # one grid, square, as users get it


@dataclass(frozen=True)
class Puzzle(Drawn):
    """Givens, cell by cell, and their rules. `parse` makes one from any form of grid."""

    cells: tuple[int, ...]
    rules: Rules
    name: str = ""

    def __post_init__(self) -> None:
        size, cells = self.rules.size, self.cells
        if len(cells) != size * size or min(cells) < 0 or max(cells) > size:
            raise InputError(f"these rules need {size * size} cells, each from 0 to {size}")

    @property
    def grid(self) -> Grid:
        return square(self.cells, self.rules)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Grid:
        return np.asarray(self.grid, dtype=dtype)

    def __str__(self) -> str:
        return as_grids(batch_of(self))[0]

    def picture(self) -> "Board":
        from cspkit.puzzles.sudoku.formats.pictures import boards

        return next(boards(batch_of(self)))

    _repr_svg_ = Drawn.svg


def batch_of(puzzle: Puzzle) -> Batch:
    return Batch(puzzle.rules, np.array([puzzle.cells], dtype=np.uint8), [puzzle.name])


def puzzle_at(batch: Batch, row: int) -> Puzzle:
    return Puzzle(tuple(batch.cells[row].tolist()), batch.rules, batch.names[row])


def puzzles_in(batch: Batch) -> Iterator[Puzzle]:
    return (puzzle_at(batch, row) for row in range(len(batch)))


def square(cells: Any, rules: Rules) -> Grid:
    return np.array(cells, dtype=np.int64).reshape(rules.size, rules.size)


def clash(puzzle: Puzzle) -> str | None:
    """The first two givens that rule each other out, in words."""
    size = puzzle.rules.size
    for group in puzzle.rules.groups:
        seen: dict[int, int] = {}
        for cell in group.cells:
            value = puzzle.cells[cell]
            if value and seen.setdefault(value, cell) != cell:
                where = f"{cell_name(seen[value], size)} and {cell_name(cell, size)}"
                return f"{group.name} has two {value}s ({where})"
    return None
