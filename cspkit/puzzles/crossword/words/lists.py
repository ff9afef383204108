"""`WordList`: a list of words as users make, merge, filter and search it."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cspkit.errors import InputError
from cspkit.puzzles.crossword.grid.letters import as_phrase, graphemes, normalise
from cspkit.puzzles.crossword.words.columns import Word, WordTable

MOST_NAMED = 10  # repeated words that each get a warning


class WordList:
    """Distinct words in the order given: strings, `Word`s, (word, clue or score) pairs, or a dict.

    A repeated word keeps its first place, its first clue and its highest score. A warning names any
    other clue that it had.
    """

    def __init__(self, words: Iterable[Any] = (), *, fold_accents: bool = False) -> None:
        self._table = table_of(words, fold_accents)

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Word]:
        return iter(self._table)

    def __contains__(self, text: str) -> bool:
        return self._table.number(normalise(text)) is not None

    def __getitem__(self, text: str) -> Word:
        if not isinstance(text, str):
            raise TypeError("look a word up by its text; to count places, use list(words)")
        if (number := self._table.number(normalise(text))) is None:
            raise KeyError(text)
        return self._table.word(number)

    def __repr__(self) -> str:
        return f"<WordList: {len(self):,} words, {len(self._table.clues):,} with clues>"

    def __add__(self, other: Iterable[Any]) -> "WordList":
        """The words of both. Where they share one, the other's score and clue win."""
        return WordList(self._table + table_of(other))

    def only(
        self, *, min_score: int | None = None, clued: bool = False, without: Iterable[str] = ()
    ) -> "WordList":
        """The words that score enough, that have a clue if `clued`, and are not in `without`."""
        return WordList(self._table.only(min_score, clued, without))

    def match(self, pattern: str, *, fold_accents: bool = False) -> list[Word]:
        """The words that fit, best first. `?`, `.` or `_` is any letter, and `*` any run."""
        table, wanted = self._table, _pattern_cells(pattern, fold_accents)
        fixed = len(wanted) - wanted.count("*")
        if any(cell not in ("?", "*", *table.alphabet) for cell in wanted):
            return []
        found = [np.zeros(0, dtype=np.int64)]
        for length in np.unique(table.lengths).tolist():
            if length == fixed or (length > fixed and "*" in wanted):
                numbers, rows = table.of_length(length)
                found.append(numbers[_fitting(rows, wanted, table.alphabet)])
        numbers = np.sort(np.concatenate(found))
        best_first = numbers[np.argsort(-table.scores[numbers], kind="stable")]
        return [table.word(number) for number in best_first.tolist()]


def table_of(words: Iterable[Any], fold_accents: bool = False) -> WordTable:
    """The table of anything that `WordList` takes."""
    if isinstance(words, WordList):
        words = words._table
    if isinstance(words, WordTable) and not fold_accents:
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
        scores[text] = max(word.score, scores.get(text, word.score))
        uses[text] = max(word.uses, uses.get(text, 0))
        if word.clue and clues.setdefault(text, word.clue) != word.clue:
            dropped.append((text, clues[text], word.clue))
        if word.numeral and numerals.setdefault(text, word.numeral) != word.numeral:
            dropped.append((text, numerals[text], word.numeral))
        if phrase := as_phrase(word.phrase or word.text, fold_accents):
            phrases.setdefault(text, phrase)
    _warn_of_repeats(dropped)
    return WordTable(list(scores), [*scores.values()], clues, [*uses.values()], phrases, numerals)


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
