"""What can still go where in a partly filled grid, as an editor shows it."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from itertools import groupby, islice, product

import numpy as np

from cspkit.budget import Budget
from cspkit.drawing.text import graphemes
from cspkit.puzzles.crossword.filling.grid_solver import GridSolver
from cspkit.puzzles.crossword.filling.model import Square, spelled
from cspkit.puzzles.crossword.filling.salvage import shrink
from cspkit.puzzles.crossword.grid.crossword import ACROSS, Cell, Entry, Slot
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.puzzles.crossword.words.lists import Numbers
from cspkit.puzzles.crossword.words.word import Word

FEW = 1000  # words; an entry that has more rules out hardly any letter
SWEEPS = 5
GLANCE = 0.03  # seconds of search for each candidate; a dead corner mostly shows in a third of that

Choices = tuple[frozenset[str] | None, ...]  # the letters at each place of an entry; None is any


class Candidates:
    """`stuck` lists entries that cannot be filled. They are left out of the inference, so that
    one dead corner does not empty the whole grid.
    """

    def __init__(self, solver: GridSolver) -> None:
        self._solver = solver
        self._entries = {entry.slot: entry for entry in solver.puzzle.entries}
        self._letters: dict[Square, list[str]] = {}
        self.stuck = _plainly_stuck(solver)
        while live := [entry for entry in solver.puzzle.unfinished if entry not in self.stuck]:
            declared, left = solver.propagate(live)
            if left:
                alphabet = solver.lexicon.words.alphabet
                for square, letter in declared.letter.items():
                    self._letters[square] = [alphabet[code] for code in left[letter]]
                break
            self.stuck.append(declared.entry_of(left.wiped_out, live))

    def letters(self, cell: Cell) -> list[str]:
        """The letters that an open cell can take."""
        row, col = cell
        typed = self._solver.puzzle.grid[row][col]
        return [typed] if typed else self._letters.get((row, col, 0), [])

    def count(self, slot: Slot) -> int:
        """How many words the entry can take; 1 if it is complete."""
        entry = self._entries[slot]
        return 1 if entry.finished else len(self._numbers(entry))

    def words(self, slot: Slot, limit: int | None = None) -> list[Word]:
        """The words that the entry can take, best first."""
        entry, words = self._entries[slot], self._solver.lexicon.words
        if entry.finished:
            return [words[entry.word] if entry.word in words.index else Word(entry.word)][:limit]
        return words.best_first(self._numbers(entry), limit)

    def _numbers(self, entry: Entry) -> Numbers:
        if entry in self.stuck:
            return np.zeros(0, dtype=np.int64)
        choices = [self._letters[at] for at in spelled(entry)]
        return self._solver.lexicon.of_length(len(choices)).numbers[self._solver.free_rows(choices)]


class Lookahead:
    """What follows from adding letters or taking them away. May raise `LimitReached`."""

    def __init__(self, left: Candidates, time_limit: float) -> None:
        self._solver, self._stuck, self._budget = left._solver, left.stuck, Budget(time_limit)

    def is_dead_end(self, slot: Slot, word: str) -> bool:
        """Does inference, or a brief search, prove that there is no fill with this candidate?"""
        live = [entry for entry in self._solver.puzzle.unfinished if entry not in self._stuck]
        trial = [with_word(entry, word) if entry.slot == slot else entry for entry in live]
        if self._wipes_out(trial):
            return True
        self._solver.budget = Budget(GLANCE)
        return self._solver.solve(trial).impossible

    def blamed(self) -> list[Entry]:
        """The entries whose letters leave others stuck: for each dead end, as few as cause it.

        Where no letters are the cause, as when no word is so long, it is the stuck entry itself.
        """
        solver, source = self._solver, sources(self._solver.puzzle)
        blamed: list[Entry] = []

        def cause(entries: list[Entry], fail: Callable[[list[Entry]], bool]) -> list[Entry] | None:
            """Those not yet blamed whose letters make the entries fail, or None if they do not."""

            def enough(suspects: list[Entry]) -> bool:
                kept = set(suspects)
                erased = {cell for cell, entry in source.items() if entry not in kept}
                return fail([_erased(entry, erased) for entry in entries])

            crossed = dict.fromkeys(source.get(cell) for entry in entries for cell in entry.cells)
            suspects = [entry for entry in crossed if entry and entry not in blamed]
            return shrink(suspects, enough) if enough(suspects) else None

        wordless = [entry for entry in self._stuck if not solver.has_words(entry)]
        for entry in wordless:
            if (found := cause([entry], lambda one: not solver.has_words(*one))) is not None:
                blamed += found or [entry]
        rest = [entry for entry in solver.puzzle.unfinished if entry not in wordless]
        while self._stuck != wordless:
            found = cause(rest, self._wipes_out)
            if not found:
                break
            blamed += found
        return blamed or self._stuck

    def _wipes_out(self, entries: list[Entry]) -> bool:
        self._solver.budget = self._budget
        return not self._solver.propagate(entries)[1]


def with_word(entry: Entry, word: str) -> Entry:
    """The entry with a word of its length, which is written around any rebus squares."""
    letters = iter(graphemes(word))
    sizes = (len(graphemes(text)) or 1 for text in entry.letters)
    return replace(entry, letters=tuple("".join(islice(letters, size)) for size in sizes))


def sources(puzzle: Puzzle) -> dict[Cell, Entry]:
    """The entry that each letter was written for: a finished one, or else its longer run."""
    claims = []
    for entry in puzzle.entries:
        for lettered, run in groupby(entry.cells, lambda at: bool(puzzle.grid[at[0]][at[1]])):
            cells = list(run) if lettered else []
            strength = entry.finished, len(cells), entry.direction == ACROSS
            claims += [(strength, cell, entry) for cell in cells]
    return {cell: entry for _, cell, entry in sorted(claims, key=lambda claim: claim[0])}


def _erased(entry: Entry, cells: Collection[Cell]) -> Entry:
    """A rebus stays, as the length of the word depends on it."""
    pairs = zip(entry.cells, entry.letters, strict=True)
    letters = ("" if cell in cells and len(graphemes(text)) == 1 else text for cell, text in pairs)
    return replace(entry, letters=tuple(letters))


def _plainly_stuck(solver: GridSolver) -> list[Entry]:
    """Most of the entries that arc consistency would leave with no word, found without a model.

    Propagation names only the first entry to run out, and going on without it takes a new model.
    A grid with no blocks can have twenty such, so where there are several we look harder.
    """
    alphabet = solver.lexicon.words.alphabet

    @cache
    def narrowed(choices: Choices) -> Choices | None:
        rows = solver.free_rows(choices)
        if not 0 < len(rows) <= FEW:
            return choices if len(rows) else None
        columns = solver.lexicon.of_length(len(choices)).columns[:, rows].tolist()
        return tuple(frozenset(map(alphabet.__getitem__, set(codes))) for codes in columns)

    live = sorted(solver.puzzle.unfinished, key=lambda entry: -sum(map(bool, entry.letters)))
    stuck = _sweep(live, narrowed, 1)
    more = stuck if len(stuck) > 1 else []
    while more:
        solver.budget.check()
        live = [entry for entry in live if entry not in more]
        stuck = stuck + (more := _sweep(live, narrowed, SWEEPS))
    return stuck


def _sweep(
    entries: list[Entry], narrowed: Callable[[Choices], Choices | None], times: int
) -> list[Entry]:
    """Let each entry in turn narrow its squares' letters, and give those that have no word.

    Invariant: `allowed` owes nothing to an entry that has run out. So once one that has had a turn
    runs out, the sweep ends.
    """
    typed = (pair for entry in entries for pair in spelled(entry).items())
    allowed = {square: frozenset([letter]) if letter else None for square, letter in typed}
    stuck: list[Entry] = []
    for turn, entry in product(range(times), entries):
        if stuck and turn:
            break
        squares = spelled(entry)
        if (choices := narrowed(tuple(map(allowed.get, squares)))) is None:
            stuck.append(entry)
        else:
            allowed.update(zip(squares, choices, strict=True))
    return stuck
