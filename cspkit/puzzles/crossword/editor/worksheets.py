"""A teacher's pasted words, laid out as a freeform puzzle. This leaves the edited puzzle alone."""

import threading
import warnings
from dataclasses import replace
from typing import Any

from cspkit.budget import Budget
from cspkit.errors import InputError
from cspkit.puzzles.crossword.layouts.freeform import lay_out
from cspkit.puzzles.crossword.puzzle import Puzzle
from cspkit.puzzles.crossword.words.lists import WordList, as_word_list
from cspkit.puzzles.crossword.words.text_files.reader import words_in

SECONDS = 4.0
REMEMBERED = 50


class Worksheets:
    """Layouts are numbered, so that each tab prints the one that it shows."""

    def __init__(self, fold_accents: bool = False) -> None:
        self.latest: dict[str, Any] = {}  # for a tab that is opened again
        self._made: dict[int, Puzzle] = {}
        self._fold_accents, self._lock = fold_accents, threading.Lock()

    def lay_out(
        self,
        text: str,
        title: str = "",
        clue_first: bool = False,
        labels: list[tuple[str, str]] | None = None,
        shown: int | None = None,
        another: bool = False,
    ) -> dict[str, Any]:
        """The same words keep their grid, whatever their clues or order, until `another` is asked.

        So a key that is printed later matches. Of several grids, the one `shown` is preferred.
        """
        with self._lock, warnings.catch_warnings(record=True) as remarks:
            warnings.simplefilter("always")
            words = as_word_list(words_in(text, "The list", clue_first), self._fold_accents)
            notes = [str(remark.message) for remark in remarks]
            number = self.latest.get("number", 0) + 1
            numbers = sorted(self._made, key=lambda each: each == shown)
            same = [self._made[n] for n in numbers if _words_of(self._made[n]) == set(words.texts)]
            if same and not another:
                puzzle = _reclued(same[-1], words)
            else:
                in_order = as_word_list(sorted(words, key=lambda word: word.text))
                unlike = list({each.grid: each for each in same}.values())[-3:]
                seed = number if another else None
                puzzle, _ = lay_out(in_order, None, 1, seed, Budget(SECONDS), unlike)
                if same and puzzle.grid == same[-1].grid:
                    notes.append("No other layout was found.")
                elif shown and not another:
                    notes.append("The words have changed, so this is a new grid with a new key.")
            notes += [f"{left.word} is left out: {left.reason}." for left in puzzle.unplaced]
            if puzzle.clues and (bare := [e.word for e in puzzle.entries if not e.clue]):
                notes.append(f"There is no clue for {', '.join(bare)}.")
            self._made[number] = replace(puzzle, title=title, labels=dict(labels or ()))
            self._made.pop(number - REMEMBERED, None)
            summary = f"{len(puzzle.entries)} of {len(words)} words, {puzzle.height}×{puzzle.width}"
            form = {"text": text, "title": title, "clue_first": clue_first, "labels": labels}
            self.latest = {"number": number, "form": form, "summary": summary, "notes": notes}
            return self.latest

    def puzzle(self, number: int) -> Puzzle:
        if number not in self._made:
            raise InputError("that layout is no longer kept; make it again")
        return self._made[number]


def _words_of(puzzle: Puzzle) -> set[str]:
    return {entry.word for entry in puzzle.entries} | {left.word for left in puzzle.unplaced}


def _reclued(puzzle: Puzzle, words: WordList) -> Puzzle:
    placed = {entry.word for entry in puzzle.entries}
    phrases = {word.phrase for word in words if word.text in placed}
    clues = {word.text: word.clue or word.numeral for word in words}
    return replace(puzzle, phrases=phrases).with_clues(clues)
