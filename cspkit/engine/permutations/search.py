# cython: infer_types=True
"""Depth-first search on a board. A guess puts aside a copy in which that guess is ruled out.

It neither learns nor restarts, so it gives up once it has failed too often without a solution.
The copies then say what is left, for a stronger search to finish.
"""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    from cspkit.engine.clock import Clock
    from cspkit.engine.machine import bit, longs, words
    from cspkit.engine.permutations.board import Board

SETTLED, GIVEN_UP = 1, 2  # how a row of `solve_each` ended


class Search:
    """A resumable search: `begin`, narrow the board, then `advance` to each solution."""

    def __init__(self, board: "Board", origin: int, clock: "Clock", patience: int) -> None:
        """Each search begins from the board as it is now, whose value 0 stands for `origin`.
        It gives up after `patience` failures in a row.
        """
        self.board, self.origin, self.clock, self.patience = board, origin, clock, patience
        self.memory: list[object] = []
        self.copies = words(self.memory, (board.cells + 1) * board.frame_size)
        self.save(0)
        self.begin()

    def begin(self) -> None:
        self.restore(0)
        self.waiting = 0  # the copies from 1 to this one are still to be searched
        self.found = self.nodes = self.barren = 0
        self.untried = True  # is the board itself still to be searched?

    def assume(self, cell: int, value: int) -> None:
        self.untried = self.untried and self.board.assign(cell, value - self.origin)

    def forbid(self, cell: int, value: int) -> None:
        self.untried = self.untried and self.board.remove(cell, value - self.origin)

    def advance(self) -> bool:
        """Leave the next solution on the board. False if there is none, or if it gives up, in which
        case some copies are still `waiting`.
        """
        board = self.board
        while self.untried or (self.waiting > 0 and self.barren < self.patience):
            if not self.untried:
                self.backtrack()
                self.nodes += 1
                self.clock.nodes += 1
            self.untried = False
            while self.settle():
                if board.solved():
                    self.found, self.barren = self.found + 1, 0
                    return True
                self.guess()
            self.clock.failures += 1
            self.barren += 1
        return False

    def count(self, limit: int) -> int:
        """Advance until `limit` solutions have been found, adding each to the clock's tally."""
        while self.found < limit and self.advance():
            self.clock.solutions += 1
        return 0

    def settle(self) -> bool:
        alive = self.board.settle()
        work, self.board.work = self.board.work, 0
        self.clock.spend(work)
        return alive

    def guess(self) -> None:
        board = self.board
        board.choose()
        self.waiting += 1
        self.save(self.waiting)
        row = self.waiting * board.frame_size + board.row(board.value)
        self.copies[row + (board.cell >> 6)] ^= bit(board.cell & 63)
        board.place(board.cell, board.value)
        self.nodes += 1
        self.clock.nodes += 1

    def backtrack(self) -> None:
        """Put the latest copy on the board, which still has the values of its closed cells."""
        self.restore(self.waiting)
        self.waiting -= 1

    def save(self, number: int) -> None:
        state, copies, size = self.board.state, self.copies, self.board.frame_size
        for place in range(size):
            copies[number * size + place] = state[place]

    def restore(self, number: int) -> None:
        state, copies, size = self.board.state, self.copies, self.board.frame_size
        for place in range(size):
            state[place] = copies[number * size + place]

    def solution(self, cells: int) -> Any:
        """The values of the first so many cells, as a new array."""
        return np.add(self.board.values_placed[:cells], self.origin, dtype=np.int64)

    def undecided(self) -> list[int]:
        """The cells that are open in the earliest of the waiting copies, and so in any."""
        size = self.board.frame_size
        return [x for x in range(self.board.cells) if self.copies[size + (x >> 6)] & bit(x & 63)]

    def hand_over(self) -> list[list[int]]:
        """Take the latest copy out of the search. Returns the values that it leaves each cell."""
        self.backtrack()
        board, domains = self.board, []
        for cell in range(board.cells):
            left = board.candidates(cell) if board.is_open(cell) else bit(board.placed[cell])
            domains.append([self.origin + k for k in range(board.values) if left & bit(k)])
        return domains

    def solve_each(self, givens: Any, free: int, limit: int, results: Any) -> int:
        """Search once for each row of givens, in which `free` gives nothing, for up to `limit`
        solutions. Each row of `results` gets: how it ended, their number, the nodes, the first.
        """
        memory: list[Any] = []
        given, result = longs(memory, givens), longs(memory, results)
        rows, width = givens.shape
        for row in range(rows):
            place = row * (width + 3)
            self.begin()
            for cell in range(width):
                if given[row * width + cell] != free:
                    self.assume(cell, given[row * width + cell])
            while self.found < limit and self.advance():
                if self.found == 1:
                    for cell in range(width):
                        result[place + 3 + cell] = self.origin + self.board.placed[cell]
            result[place] = GIVEN_UP if self.waiting and self.found < limit else SETTLED
            result[place + 1], result[place + 2] = self.found, self.nodes
            self.clock.spend(width)
        return 0
