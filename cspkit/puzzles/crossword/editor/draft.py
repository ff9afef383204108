"""A puzzle under construction. A draft never changes, so the history is a list of them.

Letters and blocks that the machine put in are *pencilled*: it may change them again. It never
changes what the user typed. A clue belongs to its word; `clues` has the rules.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cspkit.puzzles.crossword.editor.clues import Clues, Letters, carried, suits
from cspkit.puzzles.crossword.grid.crossword import (
    BLOCKS,
    Cell,
    Entry,
    Slot,
    blocks_of,
    is_freeform,
)
from cspkit.puzzles.crossword.puzzle import Puzzle

SYMMETRIES = ("rotational", "mirror", "none")


@dataclass(frozen=True)
class Draft:
    puzzle: Puzzle
    pencilled: frozenset[Cell] = frozenset()
    symmetry: str = "rotational"
    banned: frozenset[str] = frozenset()
    min_score: int | None = None
    spare_clues: Mapping[str, str] = field(default_factory=dict)  # of words that left the grid
    written_for: Mapping[Slot, Letters] = field(default_factory=dict)  # as in `Clues`

    def at(self, cell: Cell) -> str:
        return self.puzzle.grid[cell[0]][cell[1]]

    def is_typed_letter(self, cell: Cell) -> bool:
        return self.puzzle.is_open(*cell) and bool(self.at(cell)) and cell not in self.pencilled

    def twin(self, cell: Cell) -> Cell:
        """The cell that symmetry pairs with this one."""
        row, col = cell
        last_row, last_col = self.puzzle.height - 1, self.puzzle.width - 1
        twins = {"rotational": (last_row - row, last_col - col), "mirror": (row, last_col - col)}
        return twins.get(self.symmetry, cell)

    @property
    def pencilled_letters(self) -> set[Cell]:
        return {cell for cell in self.pencilled if self.puzzle.is_open(*cell)}

    @property
    def question(self) -> tuple[object, ...]:
        """All that a fill, a pattern or the candidates depend on."""
        settings = self.pencilled, self.banned, self.min_score, self.symmetry
        return self.puzzle.grid, self.puzzle.bars, settings

    @property
    def doubted(self) -> list[Entry]:
        """The entries whose clues were written for other answers."""
        changed = (entry for entry in self.puzzle.entries if entry.slot in self.written_for)
        return [entry for entry in changed if not suits(self.written_for[entry.slot], entry)]

    def written(self, texts: Mapping[Cell, str], pencil: bool = False) -> "Draft":
        """With a letter, a block or `""` in each of some cells."""
        grid = [list(row) for row in self.puzzle.grid]
        for (row, col), text in texts.items():
            grid[row][col] = text
        marked = {cell for cell, text in texts.items() if text and pencil}
        pencilled = self.pencilled.difference(texts) | marked
        return replace(self, pencilled=pencilled).regridded(grid, by_machine=marked)

    def erased(self, cells: Iterable[Cell]) -> "Draft":
        return self.written(dict.fromkeys(cells, ""))

    def regridded(
        self, grid: Sequence[Sequence[str]], by_machine: Collection[Cell] = ()
    ) -> "Draft":
        """With another grid, and those clues and marks that still have a place in it."""
        old = self.puzzle
        inside, blocks = set(cells_of(grid)), blocks_of(grid)
        new = replace(
            old,
            grid=grid,
            clues={},
            clue_cells={},
            circles=(old.circles & inside) - blocks,
            givens=(old.givens & inside) - blocks,
            outside=blocks if is_freeform(old) else blocks & set(old.outside),
            bars={bar for bar in old.bars if bar[:2] in inside},
        )
        clues = carried(Clues(old.clues, self.written_for, self.spare_clues), old, new, by_machine)
        arrows = old.clue_cells if old.clue_cells and _shape(grid) == _shape(old.grid) else {}
        return replace(
            self,
            puzzle=replace(new, clues=clues.placed, clue_cells=arrows),
            pencilled=self.pencilled & inside,
            spare_clues=clues.spare,
            written_for=clues.written_for,
        )


def cells_of(grid: Sequence[Sequence[str]]) -> list[Cell]:
    return [(row, col) for row, texts in enumerate(grid) for col in range(len(texts))]


def blank(height: int = 15, width: int = 15) -> Draft:
    return Draft(Puzzle([[""] * width] * height))


def draft_of(puzzle: Puzzle) -> Draft:
    """A draft of a puzzle made elsewhere, with the symmetry that its blocks have."""
    blocks = blocks_of(puzzle.grid)
    drafts = (Draft(puzzle, symmetry=symmetry) for symmetry in SYMMETRIES)
    return next(draft for draft in drafts if set(map(draft.twin, blocks)) == blocks)


def _shape(grid: Sequence[Sequence[str]]) -> list[list[str]]:
    return [[text if text in BLOCKS else "" for text in row] for row in grid]
