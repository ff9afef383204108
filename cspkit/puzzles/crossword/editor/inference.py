"""What inference says about one grid: the words and letters left, dead ends, and their cause."""

import time
from dataclasses import replace
from typing import Any

from cspkit.errors import LimitReached
from cspkit.puzzles.crossword.editor.draft import Draft, cells_of
from cspkit.puzzles.crossword.editor.review import about
from cspkit.puzzles.crossword.editor.theme import lacks_pattern
from cspkit.puzzles.crossword.filling.candidates import Candidates, Lookahead
from cspkit.puzzles.crossword.filling.filler import Filler
from cspkit.puzzles.crossword.grid.crossword import Entry, Slot
from cspkit.puzzles.crossword.words.word import Word

SECONDS = 5.0  # for arc consistency
SLICE = 0.1  # seconds of looking ahead at a time, so that the next key's hints need not wait
MAX_ENTRIES = 1500  # unfinished ones; beyond it, preparing the model would hold up typing


class Inference:
    """Nothing is inferred before the grid has a pattern, as its entries are yet to be cut."""

    def __init__(self, draft: Draft, filler: Filler) -> None:
        self.draft, self._filler = draft, filler
        self._early = lacks_pattern(draft.puzzle)
        self._left = None if self._early else _candidates(draft, filler)
        self._stuck = self._left.stuck if self._left else []
        self.blamed: list[Entry] | None = None if self._stuck else []  # None until looked for
        self._alternatives: dict[Slot, Candidates | None] = {}
        self._dead_ends: dict[tuple[Slot, str], bool] = {}

    def words(self, entry: Entry | None, limit: int | None) -> tuple[int, list[Word]]:
        """How many words the entry can take, and the best of them."""
        if entry and self._early and not entry.finished:
            taken = self.draft.banned | {each.word for each in self.draft.puzzle.entries}
            words = [w for w in self._filler.words.match(entry.word) if w.text not in taken]
            return len(words), words[:limit]
        if entry and (left := self._left_for(entry)):
            return left.count(entry.slot), left.words(entry.slot, limit)
        return 0, []

    def verdicts(self, entry: Entry | None, words: list[Word]) -> dict[str, bool | None]:
        """Whether each of the entry's words is a dead end; None if it is yet to be tried."""
        if entry is None or self._early:
            return {}
        return {word.text: self._dead_ends.get((entry.slot, word.text)) for word in words}

    def look_ahead(self, entry: Entry | None, words: list[Word]) -> None:
        """Find what is to blame, if that is still to do; otherwise try a few more of the words."""
        if self._left and self.blamed is None:
            try:
                self.blamed = Lookahead(self._left, SECONDS).blamed()
            except LimitReached:
                self.blamed = self._stuck
        elif entry and (left := self._left_for(entry)):
            ahead, end = Lookahead(left, SECONDS), time.perf_counter() + SLICE
            untried = [text for text, dead in self.verdicts(entry, words).items() if dead is None]
            try:
                for text in untried:
                    self._dead_ends[entry.slot, text] = ahead.is_dead_end(entry.slot, text)
                    if time.perf_counter() > end:
                        break
            except LimitReached:  # the grid is too large for this, so the rest go unmarked
                self._dead_ends = {(entry.slot, text): False for text in untried} | self._dead_ends

    def shading(self) -> dict[str, Any]:
        """The letters left in each empty cell of a live entry, and the entries in trouble."""
        left, puzzle = self._left, self.draft.puzzle
        letters = [
            [row, col, choices]
            for row, col in cells_of(puzzle.grid)
            if left and not puzzle.grid[row][col] and (choices := left.letters((row, col)))
        ]
        findings = [about("dead", "No word fits", self._stuck)] if self._stuck else []
        if self.blamed and set(self.blamed) != set(self._stuck):
            findings.append(about("blamed", "To blame for that", self.blamed))
        return {
            "letters": letters,
            "dead": [entry.slot for entry in self._stuck],
            "blamed": None if self.blamed is None else [entry.slot for entry in self.blamed],
            "warnings": list(map(vars, findings)),
            "early": self._early,
            "trouble": "" if left or self._early else "This grid is too large for candidates.",
        }

    def _left_for(self, entry: Entry) -> Candidates | None:
        if not entry.finished or self._left is None:
            return self._left
        if entry.slot not in self._alternatives:
            self._alternatives = {entry.slot: _without(entry, self.draft, self._filler)}
        return self._alternatives[entry.slot]


def _candidates(draft: Draft, filler: Filler) -> Candidates | None:
    if len(draft.puzzle.unfinished) > MAX_ENTRIES:
        return None
    try:
        return filler.candidates(draft.puzzle, banned=draft.banned, time_limit=SECONDS)
    except LimitReached:
        return None


def _without(entry: Entry, draft: Draft, filler: Filler) -> Candidates | None:
    """What else a finished entry could be, were its pencilled letters erased."""
    if not (loose := draft.pencilled.intersection(entry.cells)):
        return None
    left = _candidates(replace(draft.erased(loose), banned=draft.banned | {entry.word}), filler)
    # A stuck entry is left out of the inference, so its crossing would look free.
    stuck = left is None or any(loose.intersection(each.cells) for each in left.stuck)
    return None if stuck else left
