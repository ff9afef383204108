"""Nonograms, in black and white or in colour: each row and column is an automaton."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

from cspkit.errors import ModelError
from cspkit.model.arrays import Array
from cspkit.model.constraints.regular import Regular
from cspkit.model.expressions import Constant, Expression
from cspkit.model.model import Model
from cspkit.model.solution import Solution

Run = tuple[int, str]  # its length, and its colour's letter or "" for black
Clue = Iterable[int | Run]


class Nonogram(Model):
    """A clue lists a line's runs: each a length, or a (length, letter) pair for a coloured one.

    In `grid`, 0 is blank and `k` is the colour `colours[k - 1]`.
    """

    def __init__(self, rows: Iterable[Clue], columns: Iterable[Clue]) -> None:
        super().__init__()
        across, down = [_runs(clue) for clue in rows], [_runs(clue) for clue in columns]
        self.colours = sorted({colour for clue in across + down for _, colour in clue}) or [""]
        self.grid = self.array("grid", (len(across), len(down)), range(len(self.colours) + 1))
        for kind, clues, lines in ("row", across, self.grid), ("column", down, self.grid.T):
            for number, (clue, line) in enumerate(zip(clues, lines, strict=True), start=1):
                self.add(self._has_runs(line, clue), name=f"{kind} {number}")
        # Search can take for ever to find this out, and it is the usual sign of a mistyped clue.
        by_rows, by_columns = _shaded(across), _shaded(down)
        for colour in self.colours:
            if by_rows[colour] != by_columns[colour]:
                cells = f"cells in colour {colour}" if colour else "cells"
                clash = (
                    f"the rows shade {by_rows[colour]} {cells}, the columns {by_columns[colour]}"
                )
                warnings.warn(clash, stacklevel=2)
                self.add(False, name=clash)

    def _has_runs(self, line: Array, clue: Sequence[Run]) -> Expression:
        """The clue 2 1 is the pattern 0 1 1 0 1 0, and a state is a place in the pattern.

        A 0 may repeat. It may be skipped, unless it parts two runs of one colour.
        """
        if sum(length for length, _ in clue) > len(line):
            return Constant(False)
        pattern = [0]
        for length, colour in clue:
            pattern += [self.colours.index(colour) + 1] * length + [0]
        last = len(pattern) - 1
        moves = [(place, pattern[place + 1], place + 1) for place in range(last)]
        for place in (place for place, cell in enumerate(pattern) if cell == 0):
            moves.append((place, 0, place))
            if 0 < place < last and pattern[place - 1] != pattern[place + 1]:
                moves.append((place - 1, pattern[place + 1], place + 1))
        return Regular(line, moves, start=0, accepting=[max(last - 1, 0), last])

    def show(self, solution: Solution) -> str:
        """The picture, two characters to a cell so that it keeps its proportions."""
        ink = [" ·", *((colour or "█") * 2 for colour in self.colours)]
        return "\n".join("".join(ink[cell] for cell in row) for row in solution["grid"])


def _runs(clue: Clue) -> list[Run]:
    runs: list[Any] = list(clue) if isinstance(clue, Iterable) else [clue]
    runs = [tuple(run) if isinstance(run, tuple | list) else (run, "") for run in runs]
    for run in runs:
        if len(run) != 2 or not isinstance(run[0], Integral) or not isinstance(run[1], str):
            raise ModelError(f"a clue is like [2, 1], or [(2, 'r')] in colour, not {clue!r}")
    if any(length < 0 for length, _ in runs):
        raise ModelError("a run cannot have a negative length")
    return [(length, colour) for length, colour in runs if length]


def _shaded(clues: Iterable[Sequence[Run]]) -> Counter[str]:
    cells: Counter[str] = Counter()
    for clue in clues:
        for length, colour in clue:
            cells[colour] += length
    return cells
