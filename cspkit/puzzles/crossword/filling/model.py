"""The model of a fill: a variable for each cell's letter, and one for each entry's word.

A table ties an entry's word to its cells, and all the entries of one length share its rows. No
word appears twice. That is the whole puzzle; the speed is the engine's.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cspkit.drawing.text import graphemes
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.constraints.tables import Rows, Table
from cspkit.model.expressions import Variable, any_of
from cspkit.model.model import Model
from cspkit.puzzles.crossword.grid.crossword import DOWN, Cell, Entry
from cspkit.puzzles.crossword.words.lists import Numbers, WordList

USE_PENALTY = 25  # points of score that a word loses for each earlier puzzle that had it

Square = tuple[int, int, int]  # row, column, and which of its letters: a rebus cell has several
Run = tuple[Square, ...]  # where the letters of one entry go


class SameLength(NamedTuple):
    """The words of one length."""

    numbers: Numbers  # their places in the word list
    rows: Rows  # their letters, as places in the alphabet
    columns: NDArray[Any]  # the same, transposed and small, which is quicker to sift


class Lexicon:
    """A word list as tables, one for each length, made when first needed."""

    def __init__(self, words: WordList) -> None:
        self.words, self.uses = words, words.uses.copy()
        self.code = {letter: code for code, letter in enumerate(words.alphabet)}
        self._by_length: dict[int, SameLength] = {}

    def of_length(self, length: int) -> SameLength:
        if length not in self._by_length:
            numbers, letters = self.words.of_length(length)
            rows = Rows(letters.astype(np.int64), range(len(self.code)))
            self._by_length[length] = SameLength(numbers, rows, letters.T.copy())
        return self._by_length[length]

    def weights(self, length: int) -> NDArray[np.float64]:
        numbers = self.of_length(length).numbers
        return (self.words.scores[numbers] - USE_PENALTY * self.uses[numbers]).astype(float)

    def fitting(self, choices: Sequence[Collection[str] | None]) -> Numbers:
        """The rows of the words that have one of the letters at each place; None is any letter."""
        columns = self.of_length(len(choices)).columns
        rows = np.arange(columns.shape[1])
        limited = [
            (column, letters) for column, letters in enumerate(choices) if letters is not None
        ]
        for column, letters in sorted(limited, key=lambda pair: len(pair[1])):  # strictest first
            if self.code.keys() - letters:
                allowed = np.zeros(len(self.code), dtype=bool)
                allowed[[self.code[letter] for letter in letters if letter in self.code]] = True
                rows = rows.compress(allowed.take(columns[column].take(rows)))
        return rows

    def rows_of(self, texts: Iterable[str]) -> dict[int, list[int]]:
        """The rows of those words that are listed, by length."""
        rows: dict[int, list[int]] = defaultdict(list)
        for number in self.words.numbers(texts):
            length = int(self.words.lengths[number])
            rows[length].append(int(np.searchsorted(self.of_length(length).numbers, number)))
        return rows

    def row_of(self, text: str) -> int | None:
        """A word's row among those of its length, if it is listed."""
        if (number := self.words.index.get(text)) is None:
            return None
        return int(np.searchsorted(self.of_length(int(self.words.lengths[number])).numbers, number))


@lru_cache(maxsize=4096)
def spelled(entry: Entry) -> Mapping[Square, str]:
    """Each square of the entry, with its letter or ""."""
    return {
        (*cell, part): letter
        for cell, text in zip(entry.cells, entry.letters, strict=True)
        for part, letter in enumerate(graphemes(text) or [""])
    }


def run_of(entry: Entry, holes: Collection[Cell]) -> Run:
    """The entry's squares. At a hole, the down entry has one of its own, so need not agree."""
    apart = holes if entry.direction == DOWN else ()
    return tuple((*at[:2], -1) if at[:2] in apart else at for at in spelled(entry))


class FillModel:
    """The model for some runs, each of a length that the lexicon has words of.

    Each `theme` word must be one of the entries, and no fill may equal one in `unlike`.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        runs: Sequence[Run],
        theme: Sequence[str] = (),
        unlike: Sequence[Sequence[str]] = (),
    ) -> None:
        model = Model()
        squares = dict.fromkeys(square for run in runs for square in run)
        letters = model.array("letter", len(squares), range(len(lexicon.code)))
        self.letter: dict[Square, Variable] = dict(zip(squares, letters, strict=True))
        self.word: dict[Run, Variable] = {}
        by_length: dict[int, list[Variable]] = defaultdict(list)
        for number, run in enumerate(runs):
            rows = lexicon.of_length(len(run)).rows
            word = self.word[run] = model.var(f"word {number}", range(len(rows)))
            model.add(Table([self.letter[square] for square in run], rows, index=word))
            by_length[len(run)].append(word)
        for length, words in by_length.items():
            model.add(AllDifferent(words))
            model.prefer(words, lexicon.weights(length))

        for text in theme:
            length, row = len(graphemes(text)), lexicon.row_of(text)
            place = model.var(f"place of {text}", range(len(by_length[length])))
            model.add((place == at) == (word == row) for at, word in enumerate(by_length[length]))
            model.branch_on(place)
        for texts in unlike:
            earlier = list(map(lexicon.row_of, texts))
            if None not in earlier:
                pairs = zip(self.word.values(), earlier, strict=True)
                model.add(any_of(word != row for word, row in pairs))
        model.branch_on(self.word.values())
        self.model = model

    def entry_of(self, variable: Variable | None, entries: Sequence[Entry]) -> Entry:
        """The entry whose word or letter this is; failing that, the first."""
        for entry, (run, word) in zip(entries, self.word.items(), strict=True):
            if variable is word or any(variable is self.letter[square] for square in run):
                return entry
        return entries[0]
