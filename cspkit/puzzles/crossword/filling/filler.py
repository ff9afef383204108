"""Filling a grid from a word list: the whole of it, a region, or around theme words."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from cspkit.budget import Budget, Stats
from cspkit.puzzles.crossword.filling.candidates import Candidates
from cspkit.puzzles.crossword.filling.grid_reading import GridLike, as_grid
from cspkit.puzzles.crossword.filling.grid_solver import BRIEFLY, GridSolver, ModelCache, Outcome
from cspkit.puzzles.crossword.filling.model import Lexicon, spelled
from cspkit.puzzles.crossword.filling.result import Fill
from cspkit.puzzles.crossword.filling.salvage import partial_fill, shrink
from cspkit.puzzles.crossword.filling.workers import FillWorkers
from cspkit.puzzles.crossword.grid.crossword import Cell, Entry, Unplaced
from cspkit.puzzles.crossword.grid.letters import normalised
from cspkit.puzzles.crossword.grid.messages import listed
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.puzzles.crossword.words.english import default_words
from cspkit.puzzles.crossword.words.lists import as_word_list, from_columns
from cspkit.solving.options import Options

SALVAGE = 2.0  # the most seconds for a partial fill, and again for finding what is to blame
GRACE = 0.4  # seconds past the time limit in which a partial fill may still be made


class Filler:
    """A word list, prepared once for many grids. With no `words`, the default English list.

    Each fill has as many of the `theme` words as it can. A filler serves one thread at a time.
    """

    def __init__(
        self,
        words: Iterable[Any] | None = None,
        *,
        min_score: int | None = None,
        clued: bool = False,
        theme: Iterable[Any] = (),
        backend: str = "auto",
    ) -> None:
        usable = default_words() if words is None else as_word_list(words)
        self.words = usable.only(min_score=min_score, clued=clued)
        themed = as_word_list(theme)
        self._theme = {word.text: len(word.letters) for word in themed}
        if self._theme:
            best = [int(self.words.scores.max(initial=themed.scores.max()))] * len(themed)
            self.words += from_columns(themed.texts, best, themed.clues, phrases=themed.phrases)
        self._models = ModelCache(Lexicon(self.words), "native" if backend == "auto" else backend)
        self._scoring: dict[int, Filler] = {}  # by least score

    def fill(
        self,
        grid: GridLike,
        *,
        seed: int | None = None,
        time_limit: float | None = None,
        region: Iterable[Cell] | None = None,
        banned: Iterable[str] = (),
        unlike: Iterable[Puzzle] = (),
        salvage: bool = True,
        progress: Callable[[Stats], None] | None = None,
        workers: int = 1,
        executor: Any = None,
    ) -> Fill:
        """Fill the empty cells, or those in `region`, with no entry repeated and none `banned`.

        The fill differs from each puzzle in `unlike`. Without `salvage`, a failure brings no
        partial fill and no culprits. `progress` is called about ten times a second, and whatever
        it raises ends the call. Several workers race, each with its own seed.
        """
        if Options(time_limit=time_limit, seed=seed, workers=workers, executor=executor).parallel:
            given: dict[str, Any] = {"banned": normalised(banned), "unlike": list(unlike)}
            given |= {"region": None if region is None else list(region), "salvage": salvage}
            make = partial(self.fill, as_grid(grid), **given)
            return FillWorkers(make, time_limit, progress, workers, executor).one(seed)
        budget = Budget(time_limit, progress)
        budget.stats.backend = self._models.backend
        solver = GridSolver(self._models, as_grid(grid), normalised(banned), seed, budget)
        cells = None if region is None else {(row, col) for row, col in region}
        entries = [entry for entry in solver.puzzle.unfinished if _is_wanted(entry, cells)]
        earlier = [words for other in unlike if (words := _words_in(other, solver.puzzle, entries))]

        deadline = budget.deadline
        budget.deadline -= min(SALVAGE, (time_limit or 0) / 5) if salvage else 0
        repeated = [e for e in solver.puzzle.entries if solver.typed[e.word] > 1 and cells is None]
        outcome = Outcome(None, True) if repeated else self._with_theme(solver, entries, earlier)
        letters, culprits, reason = outcome.letters, list[Entry](), ""

        def allow(seconds: float) -> None:
            budget.deadline = min(time.perf_counter() + seconds, deadline + GRACE)

        if outcome.impossible and earlier and not repeated:
            letters, reason = {}, "there is no other fill"
        elif letters is None and not salvage:
            letters, reason = {}, "there is no fill" if outcome.complete else ""
        elif letters is None:
            allow(SALVAGE + GRACE)
            letters = solver.solve(entries, BRIEFLY).letters if repeated else None
            letters = letters or partial_fill(solver, entries, outcome.impossible)
            allow(SALVAGE)
            culprits, reason = _blame(solver, entries, repeated) if outcome.complete else ([], "")
        puzzle = solver.written(letters, cells)
        full = outcome.letters is not None
        stats = replace(budget.stats, solutions=int(full))
        stats.seconds = time.perf_counter() - budget.started
        return Fill(
            replace(puzzle, unplaced=self._unplaced(puzzle)) if self._theme else puzzle,
            "sat" if full else "unsat" if outcome.complete else "unknown",
            stats,
            self._mean_score(puzzle),
            tuple(culprits),
            reason or ("" if full else "time ran out, so there may still be a fill"),
        )

    def candidates(
        self, grid: GridLike, *, banned: Iterable[str] = (), time_limit: float | None = None
    ) -> Candidates:
        """The words and letters that arc consistency over the whole grid leaves."""
        budget = Budget(time_limit)
        return Candidates(GridSolver(self._models, as_grid(grid), normalised(banned), None, budget))

    def record(self, *puzzles: Puzzle) -> None:
        """Count a use of each of the puzzles' words, so that later fills prefer others."""
        for entry in (entry for puzzle in puzzles for entry in puzzle.entries):
            if (number := self.words.index.get(entry.word)) is not None:
                self._models.lexicon.uses[number] += 1
        self._models.kept.clear()
        self._scoring.clear()

    def _with_theme(
        self, solver: GridSolver, entries: list[Entry], unlike: list[list[str]]
    ) -> Outcome:
        """Try for all the theme words at once; failing that, add them one by one, longest first."""
        room, length = Counter(len(spelled(entry)) for entry in entries), self._theme
        wanted = [text for text in self._theme if room[length[text]] and text not in solver.typed]
        wanted.sort(key=length.__getitem__, reverse=True)
        if not wanted:
            return solver.solve(entries, unlike=unlike)
        if not Counter(length[text] for text in wanted) - room:
            outcome = solver.solve(entries, 10 * BRIEFLY, wanted, unlike)
            if outcome.letters is not None:
                return outcome
        best, placed = solver.solve(entries, unlike=unlike), list[str]()
        for text in wanted if best.letters is not None else ():
            if sum(length[other] == length[text] for other in placed) < room[length[text]]:
                outcome = solver.solve(entries, 3 * BRIEFLY, [*placed, text], unlike)
                if outcome.letters is not None:
                    best, placed = outcome, [*placed, text]
        return best

    def _unplaced(self, puzzle: Puzzle) -> list[Unplaced]:
        lengths = {len(spelled(entry)) for entry in puzzle.entries}
        present = {entry.word for entry in puzzle.entries}
        return [
            Unplaced(text, "no fill was found that has it as well as the other theme words")
            if length in lengths
            else Unplaced(text, f"the grid has no entry of length {length}")
            for text, length in self._theme.items()
            if text not in present
        ]

    def _mean_score(self, puzzle: Puzzle) -> float | None:
        numbers = self.words.numbers(entry.word for entry in puzzle.entries if entry.finished)
        return round(float(self.words.scores[numbers].mean()), 2) if numbers else None


def fill(
    grid: GridLike,
    words: Iterable[Any] | None = None,
    *,
    min_score: int | None = None,
    clued: bool = False,
    theme: Iterable[Any] = (),
    **keywords: Any,
) -> Fill:
    """Fill one grid. The keywords are those of `Filler` and of `Filler.fill`."""
    backend = keywords.pop("backend", "auto")
    budget = Budget(Options(time_limit=keywords.pop("time_limit", None)).time_limit)
    filler = Filler(words, min_score=min_score, clued=clued, theme=theme, backend=backend)
    return filler.fill(grid, time_limit=budget.time_left(), **keywords)


def scoring(filler: Filler, least: int) -> Filler:
    """The filler without its words that score less. Theme words and recorded uses stay."""
    if least not in filler._scoring:
        words, models, narrower = copy(filler.words), filler._models, copy(filler)
        words.uses = models.lexicon.uses
        narrower.words, narrower._scoring = words.only(min_score=least), {}
        narrower._models = ModelCache(Lexicon(narrower.words), models.backend)
        filler._scoring[least] = narrower
    return filler._scoring[least]


def _is_wanted(entry: Entry, region: Collection[Cell] | None) -> bool:
    pairs = zip(entry.cells, entry.letters, strict=True)
    return region is None or any(cell in region and not letter for cell, letter in pairs)


def _words_in(other: Puzzle, grid: Puzzle, entries: list[Entry]) -> list[str] | None:
    """What the other puzzle has for these entries, if it is a fill of this grid."""
    theirs = {entry.slot: entry for entry in other.entries}
    for entry in grid.entries:
        match = theirs.get(entry.slot)
        if match is None or len(match.letters) != len(entry.letters):
            return None
        if any(ours and ours != x for ours, x in zip(entry.letters, match.letters, strict=True)):
            return None
    return [theirs[entry.slot].word for entry in entries]


def _blame(
    solver: GridSolver, entries: list[Entry], repeated: list[Entry]
) -> tuple[list[Entry], str]:
    if repeated:
        return repeated, f"the grid repeats an entry: {names(repeated)}"
    if wordless := [entry for entry in entries if not solver.has_words(entry)]:
        return wordless, f"no word fits {names(wordless)}"
    core = shrink(entries, lambda fewer: solver.solve(fewer, BRIEFLY).impossible)
    return core, f"no choice of words fits these together: {names(core)}"


def names(entries: Sequence[Entry]) -> str:
    """Such as "1 across (C?T), 2 down (?????)"."""
    return listed([f"{entry.number} {entry.direction} ({entry.word})" for entry in entries], 12)
