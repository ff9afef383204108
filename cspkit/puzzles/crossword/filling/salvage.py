"""When there is no full fill: which entries are to blame, and how much can still be filled."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import count
from typing import TypeVar

from cspkit.errors import LimitReached
from cspkit.puzzles.crossword.filling.grid_solver import BRIEFLY, GridSolver, Letters
from cspkit.puzzles.crossword.grid.crossword import Cell, Entry

Item = TypeVar("Item")


def shrink(items: Sequence[Item], enough: Callable[[list[Item]], bool]) -> list[Item]:
    """Delete ever smaller parts of a list, as long as what is left is enough.

    Invariant: what is kept is known to be enough. So `enough` may say False when it does not know,
    and the result is minimal if it never had to.
    """
    kept, step = list(items), (len(items) + 1) // 2
    while step:
        start = 0
        while start < len(kept):
            rest = kept[:start] + kept[start + step :]
            if enough(rest):
                kept = rest
            else:
                start += step
        step = (step + 1) // 2 if step > 1 else 0
    return kept


def partial_fill(solver: GridSolver, entries: Sequence[Entry], impossible: bool) -> Letters:
    """As nearly full a fill as can be managed in the time that is left.

    A hole is a cell left empty. Holes are made until the rest can be filled, and then as many as
    possible are closed again. Every entry that has no hole is a word. In a grid that is only hard,
    and not `impossible`, so are the others but for their holes.
    """
    holes = Holes(solver, entries)
    best: Letters = {}

    def can_fill(cells: Collection[Cell], abandoned: Collection[Entry]) -> bool:
        nonlocal best
        if solver.budget.remaining() <= 0:
            raise LimitReached
        kept = [entry for entry in entries if entry not in abandoned]
        letters = solver.solve(kept, BRIEFLY // 2, holes=set(cells)).letters if cells else None
        best = best if letters is None else letters
        return letters is not None

    for entry in entries:
        if not solver.has_words(entry) and holes.abandoning.isdisjoint(entry.cells):
            holes.make(entry, abandon=True)
    for rounds in count():
        if not (kept := holes.kept()) or solver.budget.remaining() <= 0:
            break
        try:
            stuck = solver.dead_end(kept, set(holes.cells))
            if stuck is not None:
                holes.make(stuck, abandon=True)
            elif can_fill(holes.cells, holes.abandoned(holes.cells)):
                break
        except LimitReached:
            break
        # More holes come each round, so that the rounds are few.
        so_far = len(holes.cells)
        for _ in range((rounds > 3) * so_far // 4 if stuck else 1 + so_far + len(kept) // 3):
            if solver.budget.remaining() > 0 and (kept := holes.kept()):
                holes.make(max(kept, key=holes.ties.__getitem__), abandon=impossible)
    with suppress(LimitReached):
        cells = shrink(holes.cells, lambda fewer: can_fill(fewer, holes.abandoned(fewer)))
        # Where it can be had, even an unfinished entry should be a word but for its holes.
        loose = sorted(holes.abandoned(cells), key=lambda entry: entry.slot)
        shrink(loose, lambda fewer: can_fill(cells, set(fewer)))
    return best


class Holes:
    """The words that cross at a hole need not agree. At some, they need not be words at all."""

    def __init__(self, solver: GridSolver, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.cells: list[Cell] = []
        self.abandoning: set[Cell] = set()
        self.through: dict[Cell, list[Entry]] = defaultdict(list)  # for each empty cell
        for entry in entries:
            for cell, letter in zip(entry.cells, entry.letters, strict=True):
                self.through[cell] += [] if letter else [entry]
        # How many crossings hold each entry, and the entries that will be unfinished anyway.
        self.ties = Counter(e for both in self.through.values() if len(both) > 1 for e in both)
        self.spoilt = {entry for entry in entries if not solver.has_words(entry)}

    def abandoned(self, cells: Collection[Cell]) -> set[Entry]:
        return {
            entry for cell in self.abandoning.intersection(cells) for entry in self.through[cell]
        }

    def kept(self) -> list[Entry]:
        abandoned = self.abandoned(self.cells)
        return [entry for entry in self.entries if entry not in abandoned]

    def make(self, entry: Entry, abandon: bool) -> None:
        """Make a hole where it spoils the fewest other entries, and then frees the most tied."""

        def harm(cell: Cell) -> tuple[int, int]:
            others = set(self.through[cell]) - {entry}
            return len(others - self.spoilt), -sum(self.ties[other] for other in others)

        empty = [cell for cell in entry.cells if self.through[cell]]
        cell = min(empty if abandon else set(empty) - set(self.cells) or empty, key=harm)
        if abandon or cell in self.cells or len(self.through[cell]) == 1:
            self.abandoning.add(cell)
        if cell not in self.cells:
            self.cells.append(cell)
            self.ties.subtract(self.through[cell])
        self.spoilt.update(self.through[cell])
