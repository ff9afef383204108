"""A grid with pencil marks, and one step of reasoning about it.

A cell's *candidates* are the values that it may still take. Its *peers* are the cells that must
differ from it, which it is said to *see*. A set of cells or values is an int, a bit for each.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cspkit.model import display
from cspkit.puzzles.sudoku.killer import ImpliedSum, implied_sums
from cspkit.puzzles.sudoku.puzzle import Puzzle
from cspkit.puzzles.sudoku.rules import Rules, cell_name

Mark = tuple[int, int]  # a cell and a value


class Move(NamedTuple):
    technique: str
    reason: str
    placed: tuple[Mark, ...] = ()
    removed: tuple[Mark, ...] = ()


class Unit(NamedTuple):
    name: str
    cells: int


def members(bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def only(bits: int) -> int:
    return bits.bit_length() - 1


def as_bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


def listing(items: Iterable[object], last: str = "and") -> str:
    """A reason names them all."""
    return display.listing(items, None, last)


@lru_cache(maxsize=4)
def _layout(rules: Rules) -> tuple[list[Unit], list[int], list[ImpliedSum]]:
    whole = [group for group in rules.groups if len(group.cells) == rules.size]
    peers = [as_bits(np.flatnonzero(seen).tolist()) for seen in rules.peers]
    return [Unit(name, as_bits(cells)) for name, cells in whole], peers, implied_sums(rules)


class Board:
    """`candidates[cell]` and `places[value]` always say the same, and omit the filled cells."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.rules, self.size = puzzle.rules, puzzle.rules.size
        size, self.values = self.size, range(1, self.size + 1)
        self.units, self.peers, self.sums = _layout(puzzle.rules)
        self.rows, self.columns = self.units[:size], self.units[size : 2 * size]
        self.boxes = self.units[2 * size : 3 * size]
        self.lines = self.rows + self.columns + self.units[3 * size :]
        self.filled = [0] * size**2
        self.empty = (1 << size**2) - 1
        self.candidates = [as_bits(self.values)] * size**2
        self.places = [0] + [self.empty] * size
        for cell, value in enumerate(puzzle.cells):
            if value:
                self.place(cell, value)

    def place(self, cell: int, value: int) -> None:
        for other in members(self.candidates[cell]):
            self.remove(cell, other)
        for peer in members(self.peers[cell] & self.places[value]):
            self.remove(peer, value)
        self.filled[cell] = value
        self.empty &= ~(1 << cell)

    def remove(self, cell: int, value: int) -> None:
        self.candidates[cell] &= ~(1 << value)
        self.places[value] &= ~(1 << cell)

    def apply(self, move: Move) -> None:
        for cell, value in move.removed:
            self.remove(cell, value)
        for cell, value in move.placed:
            self.place(cell, value)

    def seen_by_all(self, cells: int) -> int:
        seen = self.empty
        for cell in members(cells):
            seen &= self.peers[cell]
        return seen

    def marks(self, cells: int, values: int) -> tuple[Mark, ...]:
        """Those of the values that are still candidates in the cells."""
        return tuple(
            (cell, value)
            for value in members(values)
            for cell in members(cells & self.places[value])
        )

    def name(self, cell: int) -> str:
        return cell_name(cell, self.size)

    def names(self, cells: int, last: str = "and") -> str:
        return listing(map(self.name, members(cells)), last)
