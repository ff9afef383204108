"""Making dense arrow boards. A board is itself a crossword, whose two letters are "clue" and
"letter", and whose words are the patterns that a good row or column can have.

The top row and left column alternate clue and letter, as in Scandinavian puzzles. An entry that
starts there has a bent arrow from the cell before; every other has a straight one.
"""

import random
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count, product
from typing import Any

import numpy as np

from cspkit.budget import Budget
from cspkit.errors import InputError
from cspkit.model.arrays import Array
from cspkit.model.constraints.tables import Table
from cspkit.model.expressions import any_of
from cspkit.model.model import Model
from cspkit.puzzles.crossword.filling.filler import Filler
from cspkit.puzzles.crossword.filling.result import Fill
from cspkit.puzzles.crossword.grid.connections import connected_groups
from cspkit.puzzles.crossword.grid.crossword import ACROSS, BLOCKS, Cell, Entry
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.solving.solver import Solver

SIDES = range(4, 26)
LETTER, CLUE = 0, 1
APPEAL = {1: -3, 2: -3, 3: 0, 4: 2, 5: 3, 6: 3, 7: 3, 8: 2}  # of a run of letters, by its length
DRAWS = 100  # boards tried for one puzzle
SECONDS_A_DRAW = 0.5  # for the first fill; later ones get longer


def arrow_board(
    height: int, width: int, *, seed: int | None = None, lengths: Collection[int] = range(2, 9)
) -> Puzzle:
    """An empty board in one piece, in which every clue cell is used. Entries have the `lengths`."""
    if height not in SIDES or width not in SIDES:
        raise InputError(f"a board's sides must be from {SIDES[0]} to {SIDES[-1]} cells")
    runs, source = tuple(n for n in APPEAL if n == 1 or n in lengths), random.Random(seed or 0)
    for slack in 0, 1:  # narrow boards need some
        solver, kind = _declare(height, width, runs, slack)
        for _ in range(DRAWS):
            if not (result := solver.solve(seed=source.getrandbits(32))):
                break
            board = Puzzle([["#" if cell == CLUE else "" for cell in row] for row in result[kind]])
            if len(connected_groups([entry.cells for entry in board.entries])) == 1:
                return _with_arrows(board)
    raise InputError(f"no {height}x{width} board was found for words of these lengths")


def fill_new_board(
    size: tuple[int, int],
    filler: Filler,
    seed: int | None,
    time_limit: float | None = None,
    **keywords: Any,
) -> Fill:
    """Draw boards until one is filled."""
    budget, source = Budget(time_limit), random.Random(seed or 0)
    lengths = np.unique(filler.words.lengths).tolist()
    for draw in count(1):
        board = arrow_board(*size, seed=source.getrandbits(32), lengths=lengths)
        left, share = budget.time_left(), SECONDS_A_DRAW * draw
        last = draw == DRAWS or (left is not None and left <= share)
        made = filler.fill(
            board, seed=seed, time_limit=left if last else share, salvage=last, **keywords
        )
        if made or last:
            break
    if made:
        return made
    reason = f"none of the {draw} boards tried was filled; give more words or more time"
    return replace(made, status="unknown", culprits=(), reason=reason)


@lru_cache(maxsize=2)
def _declare(height: int, width: int, runs: tuple[int, ...], slack: int) -> tuple[Solver, Array]:
    model = Model()
    kind = model.array("kind", (height, width), [LETTER, CLUE])
    for name, lines in ("row", kind), ("column", kind.T):
        patterns, appeal = _patterns(len(lines[0]), runs, slack)
        model.add(cell == (LETTER if at % 2 else CLUE) for at, cell in enumerate(lines[0]))
        for number in range(1, len(lines)):
            pattern = model.var(f"{name} {number}", range(len(patterns)))
            model.add(Table(lines[number], patterns, index=pattern))
            model.prefer(pattern, appeal)

    def letters(*cells: Cell) -> Any:
        inside = all(0 <= row < height and 0 <= col < width for row, col in cells)
        return inside and sum(kind[cell] for cell in cells) == LETTER

    for row in range(height):
        for col in range(width):
            beside = [(row, col - 1), (row, col + 1), (row - 1, col), (row + 1, col)]
            in_an_entry = any_of(map(letters, beside))
            model.add((kind[row, col] == LETTER).implies(in_an_entry))
            has_an_entry = [letters((row, col + 1), (row, col + 2))]
            has_an_entry += [letters((row + 1, col), (row + 2, col))]
            has_an_entry += [letters((row, col + 1), (row + 1, col + 1))] * (row == 0)
            has_an_entry += [letters((row + 1, col), (row + 1, col + 1))] * (col == 0)
            model.add((kind[row, col] == CLUE).implies(any_of(has_an_entry)))
    return Solver(model, backend="native"), kind


def _patterns(length: int, runs: tuple[int, ...], slack: int) -> tuple[Any, list[int]]:
    """The lines in which clue cells touch only at the start, and the appeal of each."""

    def splits(room: int, short: int) -> Iterator[tuple[int, ...]]:
        """Runs of letters, with a clue cell between each two; `short` may be under 3 long."""
        for run in (run for run in runs if short or run > 2):
            if run == room:
                yield (run,)
            elif run < room - 1:
                yield from ((run, *rest) for rest in splits(room - run - 1, short - (run <= 2)))

    lines, appeal = [], []
    for before, after in product(range(3), range(2)):
        for split in splits(length - before - after, 1 + slack):
            text = "1" * before + "1".join("0" * run for run in split) + "1" * after
            if text[1:].count("1") > (length + 2) // 5 + slack:  # which would not be dense
                continue
            lines.append(list(map(int, text)))
            appeal.append(sum(APPEAL[run] for run in split) - text.count("1") - 2 * (before == 2))
    return np.array(lines, dtype=np.int64).reshape(-1, length), appeal


def _with_arrows(board: Puzzle) -> Puzzle:
    def clue_cell(entry: Entry) -> Cell:
        from_the_left = entry.col > 0 if entry.direction == ACROSS else entry.row == 0
        return (entry.row, entry.col - 1) if from_the_left else (entry.row - 1, entry.col)

    cells = {entry.slot: clue_cell(entry) for entry in board.entries}
    grid = [list(row) for row in board.grid]
    for (row, col), clues in Counter(cells.values()).items():
        grid[row][col] = BLOCKS[clues - 1]
    return Puzzle(grid, clue_cells=cells)
