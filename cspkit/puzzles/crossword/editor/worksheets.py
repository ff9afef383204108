"""A teacher's pasted words, laid out as a freeform puzzle. This leaves the edited puzzle alone."""

import threading
import warnings
from dataclasses import replace
from typing import Any

from cspkit.budget import Budget
from cspkit.errors import InputError
from cspkit.puzzles.crossword.freeform import lay_out
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.puzzles.crossword.wordfile import words_in
from cspkit.puzzles.crossword.wordlist import table_of

SECONDS = 4.0
REMEMBERED = 50


class Worksheets:
    """Layouts are numbered, so that each tab prints the one that it shows."""

    def __init__(self, fold_accents: bool = False) -> None:
        self.latest: dict[str, Any] = {}  # for a tab that is opened again
        self._made: dict[int, Puzzle] = {}
        self._fold_accents, self._lock = fold_accents, threading.Lock()

    def lay_out(self, text: str, title: str = "", another: bool = False) -> dict[str, Any]:
        """With `another`, a layout that differs from the last, if one is found."""
        with self._lock, warnings.catch_warnings(record=True) as remarks:
            warnings.simplefilter("always")
            number = self.latest.get("number", 0) + 1
            last = self._made.get(number - 1)
            words = table_of(words_in(text, "The list"), self._fold_accents)
            notes = [str(remark.message) for remark in remarks]
            if last is not None and not another and text == self.latest["text"]:
                puzzle = last  # only the title has changed
            else:
                earlier = list(self._made.values())[-3:] if another else []
                puzzle, _ = lay_out(words, None, 1, number, Budget(SECONDS), earlier)
                if another and last is not None and puzzle.grid == last.grid:
                    notes.append("No other layout was found.")
            notes += [f"{left.word} is left out: {left.reason}." for left in puzzle.unplaced]
            if puzzle.clues and (bare := [e.word for e in puzzle.entries if not e.clue]):
                notes.append(f"There is no clue for {', '.join(bare)}.")
            self._made[number] = replace(puzzle, title=title)
            self._made.pop(number - REMEMBERED, None)
            summary = f"{len(puzzle.entries)} of {len(words)} words, {puzzle.height}×{puzzle.width}"
            self.latest = {"number": number, "text": text, "title": title}
            self.latest |= {"summary": summary, "notes": notes}
            return self.latest

    def puzzle(self, number: int) -> Puzzle:
        if number not in self._made:
            raise InputError("that layout is no longer kept; make it again")
        return self._made[number]
