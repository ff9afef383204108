"""A list of words, kept in columns so that a long one is cheap to make, filter and search."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.drawing.text import graphemes
from cspkit.errors import InputError
from cspkit.puzzles.crossword.grid.letters import as_phrase, normalise, normalised
from cspkit.puzzles.crossword.words.word import DEFAULT_SCORE, Unscored, Word

MOST_NAMED = 10  # repeated words that each get a warning
NO_SCORE = -(2**63)  # in the column of `given` scores

Numbers = NDArray[np.int64]


class WordList:
    """Distinct words in the order given: strings, `Word`s, (word, clue or score) pairs, or a dict.

    A repeated word keeps its first place, its first clue and its highest score. A warning names any
    other clue that it had.
    """

    texts: list[str]
    given: Numbers  # the scores, or `NO_SCORE`
    uses: Numbers
    clues: Mapping[str, str]  # by text, as are the next two
    phrases: Mapping[str, str]
    numerals: Mapping[str, str]

    def __init__(self, words: Iterable[Any] = (), *, fold_accents: bool = False) -> None:
        vars(self).update(vars(as_word_list(words, fold_accents)))

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[Word]:
        return map(self.word, range(len(self)))

    def __contains__(self, text: str) -> bool:
        return normalise(text) in self.index

    def __getitem__(self, text: str) -> Word:
        if not isinstance(text, str):
            raise TypeError("look a word up by its text; to count places, use list(words)")
        if text not in self:
            raise KeyError(text)
        return self.word(self.index[normalise(text)])

    def __repr__(self) -> str:
        return f"<WordList: {len(self):,} words, {len(self.clues):,} with clues>"

    def __add__(self, other: Iterable[Any]) -> "WordList":
        """The words of both. Where they share one, the other's score and clue win."""
        other = as_word_list(other)
        given: dict[str, int] = {}
        uses: Counter[str] = Counter()
        for words in (self, other):
            given.update(zip(words.texts, words.given.tolist(), strict=True))
            uses.update({words.texts[n]: int(words.uses[n]) for n in np.flatnonzero(words.uses)})
        counts = [uses[text] for text in given] if uses else None
        clues, phrases = {**self.clues, **other.clues}, {**self.phrases, **other.phrases}
        numerals = {**self.numerals, **other.numerals}
        return from_columns(list(given), list(given.values()), clues, counts, phrases, numerals)

    def only(
        self, *, min_score: int | None = None, clued: bool = False, without: Iterable[str] = ()
    ) -> "WordList":
        """The words that score enough, that have a clue if `clued`, and are not in `without`."""
        keep = np.ones(len(self), dtype=bool) if min_score is None else self.scores >= min_score
        if clued:
            keep &= np.array([text in self.clues for text in self.texts], dtype=bool)
        if banned := normalised(without):
            keep &= np.array([text not in banned for text in self.texts], dtype=bool)
        if keep.all():
            return self
        texts = [self.texts[number] for number in np.flatnonzero(keep).tolist()]
        clues = {text: self.clues[text] for text in texts if text in self.clues}
        given, uses = self.given[keep], self.uses[keep]
        return from_columns(texts, given, clues, uses, self.phrases, self.numerals)

    def match(self, pattern: str, *, fold_accents: bool = False) -> list[Word]:
        """The words that fit, best first. `?`, `.` or `_` is any letter, and `*` any run."""
        wanted = _pattern_cells(pattern, fold_accents)
        fixed = len(wanted) - wanted.count("*")
        if any(cell not in ("?", "*", *self.alphabet) for cell in wanted):
            return []
        found = [np.zeros(0, dtype=np.int64)]
        for length in np.unique(self.lengths).tolist():
            if length == fixed or (length > fixed and "*" in wanted):
                numbers, rows = self.of_length(length)
                found.append(numbers[_fitting(rows, wanted, self.alphabet)])
        return self.best_first(np.sort(np.concatenate(found)))

    # For the solvers, which know a word by its number: its place in the list.

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.texts, range(len(self)), strict=True))

    def numbers(self, texts: Iterable[str]) -> list[int]:
        """The places of those normalised words that are here, in the list's order."""
        wanted = set(texts)  # for one look-up, a pass over a long list is quicker than an index
        if not wanted or "index" in vars(self):
            return sorted(self.index[text] for text in wanted if text in self.index)
        return list(compress(range(len(self)), map(wanted.__contains__, self.texts)))

    def word(self, number: int) -> Word:
        text, given = self.texts[number], int(self.given[number])
        clue, phrase = self.clues.get(text, ""), self.phrases.get(text, "")
        score, uses = DEFAULT_SCORE if given == NO_SCORE else given, int(self.uses[number])
        return Word(text, score, clue, uses, phrase, self.numerals.get(text, ""))

    def best_first(self, numbers: Numbers, limit: int | None = None) -> list[Word]:
        ranked = numbers[np.argsort(-self.scores[numbers], kind="stable")]
        return list(map(self.word, ranked[:limit].tolist()))

    @cached_property
    def scores(self) -> Numbers:
        return np.where(self.given == NO_SCORE, DEFAULT_SCORE, self.given)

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


def from_columns(
    texts: list[str],
    given: Sequence[int] | Numbers,
    clues: Mapping[str, str] | None = None,
    uses: Sequence[int] | Numbers | None = None,
    phrases: Mapping[str, str] | None = None,
    numerals: Mapping[str, str] | None = None,
) -> WordList:
    """The texts must be normalised and distinct."""
    words = object.__new__(WordList)
    words.texts, words.given = texts, np.asarray(given, dtype=np.int64)
    words.uses = np.zeros_like(words.given) if uses is None else np.asarray(uses, np.int64)
    words.clues, words.phrases, words.numerals = clues or {}, phrases or {}, numerals or {}
    return words


def as_word_list(words: Iterable[Any], fold_accents: bool = False) -> WordList:
    """As `WordList`, but a list that is one already is kept, with all that it has worked out."""
    if isinstance(words, WordList) and not fold_accents:
        return words
    if isinstance(words, str | PathLike):
        raise InputError(f"expected a list of words, not {words!r}; read_words reads a file")
    if isinstance(words, set | frozenset):  # a set's order changes from run to run
        words = sorted(words, key=repr)
    scores: dict[str, int] = {}
    clues: dict[str, str] = {}
    uses: dict[str, int] = {}
    phrases: dict[str, str] = {}
    numerals: dict[str, str] = {}
    dropped: list[tuple[str, str, str]] = []
    for item in words.items() if isinstance(words, Mapping) else words:
        word = _as_word(item)
        text = normalise(word.text, fold_accents)
        if not text:
            raise InputError(f"{word.text!r} has no letters")
        if (known := scores.get(text)) is None or _rank(word.score) > _rank(known):
            scores[text] = word.score
        uses[text] = max(word.uses, uses.get(text, 0))
        if word.clue and clues.setdefault(text, word.clue) != word.clue:
            dropped.append((text, clues[text], word.clue))
        if word.numeral and numerals.setdefault(text, word.numeral) != word.numeral:
            dropped.append((text, numerals[text], word.numeral))
        if phrase := as_phrase(word.phrase or word.text, fold_accents):
            phrases.setdefault(text, phrase)
    _warn_of_repeats(dropped)
    given = [NO_SCORE if isinstance(score, Unscored) else score for score in scores.values()]
    return from_columns(list(scores), given, clues, [*uses.values()], phrases, numerals)


def _rank(score: int) -> tuple[int, bool]:
    return score, not isinstance(score, Unscored)


def _warn_of_repeats(dropped: list[tuple[str, str, str]]) -> None:
    for text, first, other in dropped[:MOST_NAMED]:
        warnings.warn(
            f"{text} is listed with {first!r:.60} and with {other!r:.60}; its clue is the first",
            stacklevel=4,
        )
    if more := len(dropped[MOST_NAMED:]):
        warnings.warn(f"{more:,} more lines repeat a word with another clue", stacklevel=4)


def _fitting(rows: NDArray[Any], wanted: list[str], alphabet: list[str]) -> NDArray[np.bool_]:
    # reached[i, r]: the pattern so far can stand for the first i letters of row r.
    reached = np.zeros((rows.shape[1] + 1, len(rows)), dtype=bool)
    reached[0] = True
    for cell in wanted:
        if cell == "*":
            reached = np.logical_or.accumulate(reached)
        else:
            reached[1:] = reached[:-1] & (cell == "?" or alphabet.index(cell) == rows.T)
            reached[0] = False
    return np.asarray(reached[-1])


def _as_word(item: Any) -> Word:
    match item:
        case Word():
            return item
        case str():
            return Word(item)
        case (str() as text, str() as clue):
            return Word(text, clue=clue)
        case (str() as text, int() | np.integer() as score):
            return Word(text, int(score))
    raise InputError(f"expected a word, or a word with its clue or score, not {item!r}")


def _pattern_cells(pattern: str, fold_accents: bool) -> list[str]:
    cells, run = [], ""
    for character in pattern:
        if character in "?._*":
            cells += [*graphemes(normalise(run, fold_accents)), "*" if character == "*" else "?"]
            run = ""
        else:
            run += character
    return [*cells, *graphemes(normalise(run, fold_accents))]
