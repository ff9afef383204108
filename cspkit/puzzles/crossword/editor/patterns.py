"""Drawing a pattern of blocks around what the user has typed, by simulated annealing.

A valid pattern is symmetric and in one piece, and each of its squares is in two entries of three
letters or more. A move turns a square and its twin from white to black or back. The cost is a sum
over rows and columns, each held as a bitmask of its blocks, so a move prices at most four lines.
"""

import math
import random
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from cspkit.errors import InputError
from cspkit.puzzles.crossword.editor import theme
from cspkit.puzzles.crossword.editor.draft import Draft, cells_of
from cspkit.puzzles.crossword.editor.review import pieces
from cspkit.puzzles.crossword.grid.crossword import Cell, blocks_of

MAX_SIDE = 30  # in a larger grid, one run takes much of the time that the editor allows
SHORTEST = 3
MOVES = 400  # for each square that may change
HOT, COLD = 2.5, 0.25

# The costs, which favour patterns that look like a newspaper's and are easy to fill.
TOO_SHORT, THREE_LETTERS, BLOCK, TOO_MANY = 6.0, 0.7, 0.45, 2.0


def pattern(draft: Draft, seed: int, check: Callable[[], None] = lambda: None) -> set[Cell] | None:
    """The blocks to add for a valid pattern, or None if this seed finds none.

    The draft's letters and blocks stay, and a typed run of three letters or more becomes an entry.
    """
    height, width = draft.puzzle.height, draft.puzzle.width
    if not SHORTEST <= min(height, width) <= max(height, width) <= MAX_SIDE:
        raise InputError(f"A pattern needs a grid of {SHORTEST} to {MAX_SIDE} squares a side.")
    for message, _ in theme.mismatches(draft):
        raise InputError(f"{message}. Change an answer, move it, or choose another symmetry.")
    cells, own = cells_of(draft.puzzle.grid), blocks_of(draft.puzzle.grid)
    white = _with_twins(draft, {cell for cell in cells if draft.at(cell)} - own)
    black = _with_twins(draft, own | (_theme_ends(draft) - white))
    if black & white:
        raise InputError("A block's twin has a letter. Erase one, or change the symmetry.")
    fixed = black | white
    moves = [{cell, draft.twin(cell)} for cell in cells if cell <= draft.twin(cell)]
    moves = [move for move in moves if not move & fixed]

    board = _Board(height, width)
    board.flip(black)
    chance, steps = random.Random(seed), MOVES * len(moves)
    for step in range(steps):
        if step % 2000 == 0:
            check()
        move, before = chance.choice(moves), board.cost
        board.flip(move)
        temperature = HOT * (COLD / HOT) ** (step / steps)
        if board.cost - before > -temperature * math.log(1 - chance.random()):
            board.flip(move)

    blocks = {(row, col) for row, col in cells if board.lines[row] >> col & 1} - own
    drawn = draft.written(dict.fromkeys(blocks, "#")).puzzle
    in_one_piece = len(pieces(replace(drawn, clues={}, clue_cells={}, bars=set()))) == 1
    return blocks if in_one_piece and board.is_valid() else None


def usual_words(height: int, width: int) -> int:
    """78 for a 15×15 and about 140 for a 21×21, as newspapers allow."""
    return max(height + width, round(0.29 * height * width + 0.43 * (height + width)))


class _Board:
    """The rows and then the columns, with the running totals of their costs and words."""

    def __init__(self, height: int, width: int) -> None:
        self.height, self.target = height, usual_words(height, width)
        self.lines, self.sizes = [0] * (height + width), [width] * height + [height] * width
        self.line_costs = sum(_price(0, size)[0] for size in self.sizes)
        self.words = height + width
        self.too_few = 1.0 + 30 / self.target  # a word counts more in a small grid

    @property
    def cost(self) -> float:
        excess = self.words - self.target
        return self.line_costs + (TOO_MANY * excess if excess > 0 else self.too_few * -excess)

    def flip(self, cells: set[Cell]) -> None:
        for row, col in cells:
            for line, place in ((row, col), (self.height + col, row)):
                old_cost, old_words = _price(self.lines[line], self.sizes[line])
                self.lines[line] ^= 1 << place
                cost, words = _price(self.lines[line], self.sizes[line])
                self.line_costs += cost - old_cost
                self.words += words - old_words

    def is_valid(self) -> bool:
        lengths = map(_lengths, self.lines, self.sizes)
        return all(line and min(line) >= SHORTEST for line in lengths)


def _lengths(blocks: int, size: int) -> list[int]:
    return [len(run) for run in f"{blocks:0{size}b}".split("1") if run]


@lru_cache(maxsize=1 << 17)
def _price(blocks: int, size: int) -> tuple[float, int]:
    """The cost of a line, and how many words it has."""
    lengths = _lengths(blocks, size)
    cost = BLOCK * blocks.bit_count() + (0 if lengths else 3 * TOO_SHORT)
    for length in lengths:
        if length < SHORTEST:
            cost += TOO_SHORT
        cost += THREE_LETTERS if length == SHORTEST else 0.3 * max(0, length - 6) ** 1.2
    return cost, sum(length >= SHORTEST for length in lengths)


def _with_twins(draft: Draft, cells: set[Cell]) -> set[Cell]:
    return cells | set(map(draft.twin, cells))


def _theme_ends(draft: Draft) -> set[Cell]:
    """The squares before and after each typed word."""
    ends = {
        (2 * end[0] - inner[0], 2 * end[1] - inner[1])
        for run in theme.runs(draft)
        for end, inner in ((run[0], run[1]), (run[-1], run[-2]))
    }
    return {end for end in ends if draft.puzzle.is_open(*end)}
