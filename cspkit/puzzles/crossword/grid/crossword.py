"""A crossword as a value: its cells, its clues, and the entries and numbers that follow from them.

A cell is a letter (several, in a rebus), `""` while unfilled, or `#` or `%` where no letter goes.
An entry is a run of two or more cells between blocks, bars or edges. Rows and columns start at 0.
A puzzle never changes: `dataclasses.replace` makes a new one.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from cspkit.errors import InputError
from cspkit.puzzles.crossword.grid.labels import checked_labels
from cspkit.puzzles.crossword.grid.letters import as_phrase, normalise
from cspkit.puzzles.crossword.grid.messages import place

ACROSS, DOWN = "across", "down"
STEP = {ACROSS: (0, 1), DOWN: (1, 0)}
BLOCKS = ("#", "%")  # in an arrow puzzle, cells with room for one clue and for two
MAX_SIDE = 255  # the most that .puz can hold

Cell = tuple[int, int]  # row, column
Slot = tuple[int, int, str]  # the row and column of an entry's first cell, and its direction


class Frozen(dict):  # type: ignore[type-arg]
    """A dict that cannot change, and so can be hashed."""

    def _refuse(self, *arguments: object, **keywords: object) -> None:
        raise TypeError("a puzzle cannot change; make a new one with dataclasses.replace")

    __setitem__ = __delitem__ = __ior__ = _refuse  # type: ignore[assignment]
    clear = pop = popitem = setdefault = update = _refuse  # type: ignore[assignment]

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return Frozen, (dict(self),)


@dataclass(frozen=True, slots=True)
class Entry:
    number: int
    direction: str
    row: int
    col: int
    letters: tuple[str, ...]
    clue: str = ""
    clue_cell: Cell | None = None  # where an arrow puzzle prints the clue

    @property
    def word(self) -> str:
        """The answer, with `?` for each unfilled cell."""
        return "".join(letter or "?" for letter in self.letters)

    @property
    def finished(self) -> bool:
        return all(self.letters)

    @property
    def slot(self) -> Slot:
        return self.row, self.col, self.direction

    @property
    def cells(self) -> list[Cell]:
        down, across = STEP[self.direction]
        return [(self.row + down * at, self.col + across * at) for at in range(len(self.letters))]


@dataclass(frozen=True, slots=True)
class Unplaced:
    """A word that was asked for and is not in the grid."""

    word: str
    reason: str


class Grid:
    """What a crossword and a word search have in common: cells, and the text around them."""

    grid: Sequence[Sequence[str]]
    title: str
    author: str
    copyright: str
    notes: str
    phrases: Set[str]  # answers as they are written outside the grid, such as ICE CREAM
    labels: Mapping[str, str]  # in place of Name, Across and the other fixed words

    @property
    def height(self) -> int:
        return len(self.grid)

    @property
    def width(self) -> int:
        return len(self.grid[0])

    def _settle(self) -> None:
        """Check that the grid is a rectangle of text, and freeze it, the phrases and the labels."""
        grid = tuple(map(tuple, self.grid))
        object.__setattr__(self, "grid", grid)
        object.__setattr__(self, "phrases", frozenset(filter(None, map(as_phrase, self.phrases))))
        object.__setattr__(self, "labels", Frozen(checked_labels(self.labels)))
        if not grid or not grid[0]:
            raise InputError("the grid has no cells")
        check_sides(self.height, self.width)
        for number, row in enumerate(grid, 1):
            if len(row) != self.width:
                raise InputError(f"row {number} has {len(row)} cells, but row 1 has {self.width}")
            if not all(isinstance(cell, str) for cell in row):
                raise InputError(f"row {number} has a cell that is not text")


@dataclass(frozen=True, repr=False)
class CrosswordData(Grid):
    grid: Sequence[Sequence[str]]
    clues: Mapping[Slot, str] = field(default_factory=dict)
    clue_cells: Mapping[Slot, Cell] = field(default_factory=dict)  # makes it an arrow puzzle
    unplaced: Sequence[Unplaced] = ()
    title: str = ""
    author: str = ""
    copyright: str = ""
    notes: str = ""
    circles: Set[Cell] = frozenset()
    givens: Set[Cell] = frozenset()  # letters that the solver is shown
    outside: Set[Cell] = frozenset()  # blocks that are left blank, as around a freeform puzzle
    bars: Set[Slot] = frozenset()  # a bar before the cell: on its left if across, above if down
    phrases: Set[str] = frozenset()
    labels: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._settle()
        settled = {
            "clues": Frozen({slot: clue for slot, clue in self.clues.items() if clue}),
            "clue_cells": Frozen({slot: tuple(cell) for slot, cell in self.clue_cells.items()}),
            "unplaced": tuple(self.unplaced),
        }
        for name in ("circles", "givens", "outside", "bars"):
            settled[name] = frozenset(map(tuple, getattr(self, name)))
        for name, value in settled.items():
            object.__setattr__(self, name, value)
        self._check_marks()
        self._check_clues()

    def with_clues(self, clues: Mapping[str, str]) -> Self:
        """The same puzzle, in which each entry whose word is a key of `clues` has that clue."""
        clues = {**{normalise(word): clue for word, clue in clues.items()}, **clues}
        found = {entry.slot: clues[entry.word] for entry in self.entries if entry.word in clues}
        return replace(self, clues={**self.clues, **found})

    def is_open(self, row: int, col: int) -> bool:
        """Is there a cell here that takes a letter?"""
        inside = 0 <= row < self.height and 0 <= col < self.width
        return inside and self.grid[row][col] not in BLOCKS

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        """The across entries, then the down ones, each in the order of their numbers."""
        runs = dict(self._runs())
        starts = dict.fromkeys(slot[:2] for slot in runs)
        numbers = {cell: number for number, cell in enumerate(starts, 1)}
        return tuple(
            Entry(
                numbers[slot[:2]],
                direction,
                *slot[:2],
                letters,
                self.clues.get(slot, ""),
                self.clue_cells.get(slot),
            )
            for direction in STEP
            for slot, letters in runs.items()
            if slot[2] == direction
        )

    @property
    def across(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.direction == ACROSS]

    @property
    def down(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.direction == DOWN]

    @property
    def unfinished(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.finished]

    @property
    def numbers(self) -> dict[Cell, int]:
        return {(entry.row, entry.col): entry.number for entry in self.entries}

    @property
    def crossings(self) -> int:
        """How many cells are in two entries."""
        cells = [cell for entry in self.entries for cell in entry.cells]
        return len(cells) - len(set(cells))

    def _joined(self, row: int, col: int, direction: str) -> bool:
        """Does an entry run from the cell before into this one?"""
        down, across = STEP[direction]
        both = self.is_open(row, col) and self.is_open(row - down, col - across)
        return both and (row, col, direction) not in self.bars

    def _runs(self) -> Iterator[tuple[Slot, tuple[str, ...]]]:
        """Every entry's letters, in reading order of first cells."""
        for row, cells in enumerate(self.grid):
            for col, cell in enumerate(cells):
                for direction, (down, across) in STEP.items():
                    if cell in BLOCKS or self._joined(row, col, direction):
                        continue
                    letters, at = [cell], (row + down, col + across)
                    while self._joined(*at, direction):
                        letters.append(self.grid[at[0]][at[1]])
                        at = (at[0] + down, at[1] + across)
                    if len(letters) > 1:
                        yield (row, col, direction), tuple(letters)

    def _check_marks(self) -> None:
        for cell in self.circles | self.givens:
            if not self.is_open(*cell):
                raise InputError(f"{place(*cell)} takes no letter, so cannot be circled or given")
        for cell in self.outside:
            if not is_block(self, *cell):
                raise InputError(f"{place(*cell)} is not a block, so cannot be left outside")
        for row, col, direction in self.bars:
            if direction not in STEP or not (self.is_open(row, col) or is_block(self, row, col)):
                raise InputError(f"there can be no {direction} bar at {place(row, col)}")

    def _check_clues(self) -> None:
        if not self.clues and not self.clue_cells:
            return
        slots = {entry.slot for entry in self.entries}
        for slot in (self.clues.keys() | self.clue_cells.keys()) - slots:
            raise InputError(f"there is a clue for {slot!r}, but no entry starts there")
        for slot in slots - self.clue_cells.keys() if self.clue_cells else ():
            raise InputError(f"the {slot[2]} entry at {place(*slot[:2])} has no clue cell")
        for (row, col, _), cell in self.clue_cells.items():
            if not is_block(self, *cell) or max(abs(cell[0] - row), abs(cell[1] - col)) != 1:
                raise InputError(f"{place(*cell)} is not a clue cell beside {place(row, col)}")
        for cell, count in Counter(self.clue_cells.values()).items():
            if count > 1 + BLOCKS.index(self.grid[cell[0]][cell[1]]):
                raise InputError(f"{place(*cell)} has no room for {count} clues")


def spellings(puzzle: Grid) -> dict[str, str]:
    """The phrase for each answer that is one."""
    return {normalise(phrase): phrase for phrase in sorted(puzzle.phrases)}


def is_block(puzzle: Grid, row: int, col: int) -> bool:
    return 0 <= row < puzzle.height and 0 <= col < puzzle.width and puzzle.grid[row][col] in BLOCKS


def blocks_of(grid: Sequence[Sequence[str]]) -> set[Cell]:
    return {(r, c) for r, row in enumerate(grid) for c, text in enumerate(row) if text in BLOCKS}


def is_freeform(puzzle: CrosswordData) -> bool:
    """Are its blocks all blank space?"""
    return bool(puzzle.outside) and puzzle.outside == blocks_of(puzzle.grid)


def check_sides(height: int, width: int) -> None:
    if max(height, width) > MAX_SIDE:
        raise InputError(f"the grid is over the limit of {MAX_SIDE} cells a side")
