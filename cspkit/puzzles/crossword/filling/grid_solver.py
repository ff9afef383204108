"""One grid being filled: asking the solver about any subset of its entries, on one clock."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cspkit.backends.registry import backend_named
from cspkit.budget import Budget, Stats
from cspkit.errors import InputError, LimitReached
from cspkit.puzzles.crossword.filling.model import FillModel, Lexicon, Run, Square, run_of, spelled
from cspkit.puzzles.crossword.grid.crossword import Cell, Entry
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.puzzles.crossword.words.lists import Numbers
from cspkit.solving.results import Propagation
from cspkit.solving.solver import Solver

Letters = Mapping[Square, str]

MAX_ENTRIES = 2000
BRIEFLY = 1000  # failures after which a search that is only one of many gives up


class Outcome(NamedTuple):
    letters: Letters | None
    complete: bool

    @property
    def impossible(self) -> bool:
        return self.letters is None and self.complete


class ModelCache:
    """The model last asked for. A series of fills, or of edits, mostly asks for the same one.

    One that must differ from earlier fills is needed only now and then, so it has its own place.
    """

    def __init__(self, lexicon: Lexicon, backend: str) -> None:
        self.lexicon, self.backend = lexicon, backend
        self.kept: dict[bool, tuple[Any, FillModel, Solver]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process prepares its own."""
        return ModelCache, (self.lexicon, self.backend)

    def get(
        self,
        report: Callable[[Stats], None],
        runs: list[Run],
        theme: list[str],
        unlike: list[Sequence[str]],
    ) -> tuple[FillModel, Solver]:
        """The solver outlasts its caller, so it reports to whichever called last."""
        self.report, key, place = report, (runs, theme, unlike), bool(unlike)
        if place not in self.kept or self.kept[place][0] != key:
            declared = FillModel(self.lexicon, *key)
            solver = Solver(
                declared.model, backend=self.backend, progress=lambda stats: self.report(stats)
            )
            self.kept[place] = key, declared, solver
        return self.kept[place][1:]


class GridSolver:
    """An entry that is already complete is kept, listed or not, and is not used again."""

    def __init__(
        self,
        models: ModelCache,
        puzzle: Puzzle,
        banned: Collection[str],
        seed: int | None,
        budget: Budget,
    ) -> None:
        if (size := len(puzzle.entries)) > MAX_ENTRIES:
            raise InputError(f"the grid has {size:,} entries, over the limit of {MAX_ENTRIES:,}")
        self.models, self.lexicon = models, models.lexicon
        self.puzzle, self.seed, self.budget = puzzle, seed, budget
        self.typed = Counter(entry.word for entry in puzzle.entries if entry.finished)
        self.taken = self.lexicon.rows_of({*banned, *self.typed})
        self.patience: float = float("inf")
        self._has_words: dict[Entry, bool] = {}

    def free_rows(self, choices: Sequence[Collection[str] | None]) -> Numbers:
        """`Lexicon.fitting`, less the words that are banned or in the grid already."""
        rows, taken = self.lexicon.fitting(choices), self.taken.get(len(choices))
        return rows[~np.isin(rows, taken)] if taken else rows

    def has_words(self, entry: Entry) -> bool:
        """Does any word fit the entry's own letters?"""
        if entry not in self._has_words:
            rows = self.free_rows([[x] if x else None for x in spelled(entry).values()])
            self._has_words[entry] = len(rows) > 0
        return self._has_words[entry]

    def solve(
        self,
        entries: Sequence[Entry],
        patience: float = float("inf"),
        theme: Sequence[str] = (),
        unlike: Sequence[Sequence[str]] = (),
        holes: Collection[Cell] = (),
    ) -> Outcome:
        """Fill these entries, ignoring the rest. Gives up after about `patience` failures.

        Entries that cross at one of the `holes` need not agree there, and it gets no letter.
        """
        if not entries:
            return Outcome({}, True)
        if self.budget.remaining() <= 0:
            return Outcome(None, False)
        if not all(map(self.has_words, entries)):
            return Outcome(None, True)
        self.patience = patience
        declared, solver, given = self._prepare(entries, theme, unlike, holes)
        result = solver.solve(**given, seed=self.seed)
        self.budget.stats = _total(self.budget.stats, result.stats)
        if not result:
            return Outcome(None, result.complete)
        alphabet = self.lexicon.words.alphabet
        letters = {at: x for at, x in declared.letter.items() if at[:2] not in holes}
        return Outcome({at: alphabet[result[x]] for at, x in letters.items()}, True)

    def propagate(
        self, entries: Sequence[Entry], holes: Collection[Cell] = ()
    ) -> tuple[FillModel, Propagation]:
        """Arc consistency over entries that each have words. May raise `LimitReached`."""
        self.patience = float("inf")
        declared, solver, given = self._prepare(entries, (), (), holes)
        return declared, solver.propagate(**given)

    def dead_end(self, entries: Sequence[Entry], holes: Collection[Cell]) -> Entry | None:
        """An entry that inference alone shows to have no word left, if there is one."""
        if not backend_named(self.models.backend).shows_inference:
            return None
        declared, left = self.propagate(entries, holes)
        return None if left else declared.entry_of(left.wiped_out, entries)

    def written(self, letters: Letters, region: Collection[Cell] | None = None) -> Puzzle:
        """The puzzle with the letters in its empty cells, and the list's clues for new words."""
        grid = [list(row) for row in self.puzzle.grid]
        for (row, col, _), letter in letters.items():
            if region is None or (row, col) in region:
                grid[row][col] = grid[row][col] or letter
        filled = replace(self.puzzle, grid=grid)
        known, spaced = self.lexicon.words.clues, self.lexicon.words.phrases
        clues = {e.slot: known[e.word] for e in filled.entries if e.word in known}
        phrases = {spaced[e.word] for e in filled.entries if e.word in spaced}
        if not clues and not phrases:
            return filled
        return replace(
            filled, clues={**clues, **filled.clues}, phrases=phrases | set(filled.phrases)
        )

    def report(self, stats: Stats) -> None:
        if self.budget.progress is not None:
            self.budget.progress(_total(self.budget.stats, stats))
        if stats.failures > self.patience:
            raise LimitReached("gave up")

    def _prepare(
        self,
        entries: Sequence[Entry],
        theme: Sequence[str],
        unlike: Sequence[Sequence[str]],
        holes: Collection[Cell],
    ) -> tuple[FillModel, Solver, dict[str, Any]]:
        runs = [run_of(entry, holes) for entry in entries]
        declared, solver = self.models.get(self.report, runs, list(theme), list(unlike))
        typed = {at: x for entry in entries for at, x in spelled(entry).items() if x}
        given = {
            "assume": {declared.letter[at]: self.lexicon.code[x] for at, x in typed.items()},
            "forbid": {declared.word[run]: self.taken.get(len(run), ()) for run in runs},
            "time_limit": self.budget.time_left(),
        }
        return declared, solver, given


def _total(before: Stats, more: Stats) -> Stats:
    tallies = ("nodes", "failures", "checks", "restarts", "seconds", "build_seconds")
    sums = {name: getattr(before, name) + getattr(more, name) for name in tallies}
    return replace(before, backend=more.backend, **sums)
