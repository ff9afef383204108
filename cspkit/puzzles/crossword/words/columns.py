"""Words with scores and clues, kept in columns so that a long list is cheap."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.puzzles.crossword.grid.letters import graphemes, normalised

DEFAULT_SCORE = 50  # what constructors' lists give to a word that is acceptable and no more

Numbers = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Word:
    text: str  # as the grid spells it
    score: int = DEFAULT_SCORE
    clue: str = ""
    uses: int = 0  # how many earlier puzzles had it, if it comes from a word bank
    phrase: str = field(default="", compare=False)  # as in ICE CREAM, if it was given so
    numeral: str = field(default="", compare=False)  # a number beside it that may be its clue

    @property
    def letters(self) -> list[str]:
        return graphemes(self.text)


class WordTable:
    """Distinct words in the order given. Users see one only as a `WordList`."""

    def __init__(
        self,
        texts: list[str],
        scores: Sequence[int] | Numbers,
        clues: Mapping[str, str] | None = None,
        uses: Sequence[int] | Numbers | None = None,
        phrases: Mapping[str, str] | None = None,
        numerals: Mapping[str, str] | None = None,
    ) -> None:
        """The texts must be normalised and distinct."""
        self.texts, self.clues, self.phrases = texts, clues or {}, phrases or {}
        self.numerals = numerals or {}
        self.scores = np.asarray(scores, dtype=np.int64)
        self.uses = np.zeros_like(self.scores) if uses is None else np.asarray(uses, np.int64)

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Word]:
        return map(self.word, range(len(self)))

    def __add__(self, other: "WordTable") -> "WordTable":
        """The words of both. Where they share one, the other's score and clue win."""
        scores = dict(zip(self.texts, self.scores.tolist(), strict=True))
        scores.update(zip(other.texts, other.scores.tolist(), strict=True))
        uses: Counter[str] = Counter()
        for words in (self, other):
            uses.update({words.texts[n]: int(words.uses[n]) for n in np.flatnonzero(words.uses)})
        counts = [uses[text] for text in scores] if uses else None
        clues, phrases = {**self.clues, **other.clues}, {**self.phrases, **other.phrases}
        numerals = {**self.numerals, **other.numerals}
        return WordTable(list(scores), list(scores.values()), clues, counts, phrases, numerals)

    def number(self, text: str) -> int | None:
        """A normalised word's place in the list, if it is there."""
        return self._numbers.get(text)

    def numbers(self, texts: Iterable[str]) -> list[int]:
        """The places of those normalised words that are here, in the list's order."""
        wanted = set(texts)  # for one look-up, a pass over a long list is quicker than an index
        if not wanted or "_numbers" in vars(self):
            return sorted(self._numbers[text] for text in wanted if text in self._numbers)
        return list(compress(range(len(self)), map(wanted.__contains__, self.texts)))

    def word(self, number: int) -> Word:
        text = self.texts[number]
        clue, phrase = self.clues.get(text, ""), self.phrases.get(text, "")
        score, uses = int(self.scores[number]), int(self.uses[number])
        return Word(text, score, clue, uses, phrase, self.numerals.get(text, ""))

    def only(
        self, min_score: int | None = None, clued: bool = False, without: Iterable[str] = ()
    ) -> "WordTable":
        keep = np.ones(len(self), dtype=bool) if min_score is None else self.scores >= min_score
        if clued:
            keep &= np.array([text in self.clues for text in self.texts], dtype=bool)
        if banned := normalised(without):
            keep &= np.array([text not in banned for text in self.texts], dtype=bool)
        if keep.all():
            return self
        texts = [self.texts[number] for number in np.flatnonzero(keep).tolist()]
        clues = {text: self.clues[text] for text in texts if text in self.clues}
        scores, uses = self.scores[keep], self.uses[keep]
        return WordTable(texts, scores, clues, uses, self.phrases, self.numerals)

    @property
    def alphabet(self) -> list[str]:
        """Every letter in use, sorted."""
        return self._spelling[0]

    @property
    def lengths(self) -> Numbers:
        """How many cells each word takes."""
        return self._spelling[2]

    def of_length(self, length: int) -> tuple[Numbers, NDArray[Any]]:
        """The numbers of the words of one length, and a row of places in `alphabet` for each."""
        _, letters, lengths = self._spelling
        numbers = np.flatnonzero(lengths == length)
        return numbers, letters[self._starts[numbers, None] + np.arange(length)]

    @cached_property
    def _starts(self) -> Numbers:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.texts, range(len(self)), strict=True))

    @cached_property
    def _spelling(self) -> tuple[list[str], NDArray[Any], Numbers]:
        """The alphabet, all the words' letters end to end as places in it, and the lengths."""
        joined = "\n".join([*self.texts, ""])
        if joined.isascii():
            raw = joined.encode()
            alphabet = [chr(code) for code in range(32, 128) if code in raw]
            places = bytes.maketrans("".join(alphabet).encode(), bytes(range(len(alphabet))))
            letters: NDArray[Any] = np.frombuffer(raw.translate(places, b"\n"), dtype=np.uint8)
            ends = np.flatnonzero(np.frombuffer(raw, dtype=np.uint8) == ord("\n"))
        else:
            cells = graphemes(joined)
            alphabet = sorted(set(cells) - {"\n"})
            place = {letter: number for number, letter in enumerate(alphabet)} | {"\n": -1}
            coded = np.array([place[cell] for cell in cells], dtype=np.int32)
            letters, ends = coded[coded >= 0], np.flatnonzero(coded < 0)
        return alphabet, letters, np.diff(ends, prepend=-1) - 1
