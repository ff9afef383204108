"""Many puzzles as one matrix. Values run from 1 to the size, and 0 is a blank."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cspkit.puzzles.sudoku.rules import Rules

Grids = NDArray[np.uint8]  # a row for each grid, a column for each cell


@dataclass(frozen=True)
class Batch:
    """Puzzles with the same rules, as one matrix, so that NumPy can work on all at once."""

    rules: Rules
    cells: Grids
    names: Sequence[str]
    lines: Sequence[int] = ()  # where in its file each puzzle starts
    symbols: str = ""  # what the file wrote for 1, 2, 3 and so on, unless it wrote numbers
    note: str = ""  # what the reader had to assume

    def __len__(self) -> int:
        return len(self.cells)

    def part(self, row: int) -> Batch:
        """A batch of just one of the puzzles."""
        one = slice(row, row + 1)
        return Batch(self.rules, self.cells[one], self.names[one], self.lines[one], self.symbols)


def clashing(rules: Rules, grids: Grids) -> NDArray[np.bool_]:
    """For each grid, whether two of its givens rule each other out."""
    found = np.zeros(len(grids), dtype=bool)
    for group in rules.groups:
        values = np.sort(grids[:, group.cells], axis=1)
        found |= ((values[:, 1:] == values[:, :-1]) & (values[:, 1:] > 0)).any(axis=1)
    return found
