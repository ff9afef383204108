"""Making a word search: hide the words, then fill the gaps.

Invariant: reading in any of the eight directions, a listed word is found only where it was
hidden, and a blocked word nowhere, unless it lies within one hidden word (as SUN does in SUNDAY).
Each word and each filler letter is checked as it goes in, against the runs through its cells.
"""

import math
import random
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from cspkit.budget import Budget
from cspkit.errors import InputError, LimitReached
from cspkit.puzzles.crossword.grid.crossword import MAX_SIDE, Unplaced
from cspkit.puzzles.crossword.grid.letters import normalised
from cspkit.puzzles.crossword.grid.word_search import COMPASS, reading
from cspkit.puzzles.crossword.puzzle import WordSearch
from cspkit.puzzles.crossword.words.english import offensive_words
from cspkit.puzzles.crossword.words.limits import SECONDS, Size, check_count, size_of, warn_of
from cspkit.puzzles.crossword.words.lists import WordList, as_word_list
from cspkit.puzzles.crossword.words.word import Word
from cspkit.puzzles.crossword.wordsearch.placing import Guest, LetterGrid, opposite, trie
from cspkit.solving.options import Options

LEVELS = {"easy": "E S", "medium": "E S SE NE", "hard": " ".join(COMPASS)}
_NAMES = {
    **LEVELS,
    **{point.lower(): point for point in COMPASS},
    **{reading(point): point for point in COMPASS},
    "across": "E",
    "diagonal": "SE NE",
    "backwards": "W N",
    "all": LEVELS["hard"],
}


def word_search(
    words: Iterable[Any],
    *,
    size: int | Size | None = None,
    directions: str | Iterable[str] = "medium",
    overlap: bool = True,
    banned: Iterable[str] = (),
    offensive: bool = False,
    time_limit: float | None = SECONDS,
    seed: int | None = None,
) -> WordSearch:
    """A word search in which each word can be found exactly once.

    `size` is a side or (rows, columns); left out, it is a square that fits. `directions` are points
    of the compass, or `easy`, `medium` or `hard`. The grid spells nothing `banned` by chance, nor,
    unless `offensive`, an English obscenity or slur. Words left out are in `unplaced`.
    """
    Options(time_limit=time_limit, seed=seed)  # checks them
    blocked = normalised(banned).union(() if offensive else offensive_words())
    return hide(as_word_list(words), size, directions, overlap, blocked, seed, Budget(time_limit))[
        0
    ]


def hide(
    words: WordList,
    size: int | Size | None,
    directions: str | Iterable[str],
    overlap: bool,
    blocked: Iterable[str],
    seed: int | None,
    budget: Budget,
) -> tuple[WordSearch, str]:
    """The puzzle, and whether every word is in it: `sat`, `unsat` if proved not, or `unknown`."""
    check_count(words)
    points = _directions(directions)
    limit = size_of(MAX_SIDE if size is None else size)
    guests, hopeless = _plan(list(words), limit, points, overlap)
    refused = {each.word for each in hopeless}
    usable = [word for word in words if word.text not in refused]
    warn_of(hopeless)
    watched = trie([*(word.text for word in usable), *blocked])
    chance, best = random.Random(int(seed or 0)), None
    with suppress(LimitReached):
        for shape in _sizes(list(guests), None if size is None else limit, overlap):
            attempt = LetterGrid(shape, watched, chance, budget)
            attempt.hide_all(guests, points, overlap)
            if (best is None or len(attempt.hidden) > len(best.hidden)) and attempt.fill(usable):
                best = attempt
                if len(best.hidden) == len(usable):
                    break
    budget.stats.backend, budget.stats.seconds = "wordsearch", time.perf_counter() - budget.started
    if best is None:
        budget.check()
        raise InputError("every filler letter would spell a word again; use longer words")
    reason = f"no room was found within {best.height}x{best.width}"
    reason += " in the time allowed" * (budget.remaining() <= 0)
    left = [Unplaced(word.text, reason) for word in usable if word not in best.hidden]
    warn_of(left)
    grid = [[best.letters[row, col] for col in range(best.width)] for row in range(best.height)]
    entries = [best.hidden[word] for word in usable if word in best.hidden]
    status = "unsat" if hopeless else "unknown" if left else "sat"
    phrases = {word.phrase for word in best.hidden}
    return WordSearch(grid, entries, hopeless + left, phrases=phrases), status


def _directions(given: str | Iterable[str]) -> list[str]:
    names = (given if isinstance(given, str) else " ".join(given)).lower().replace(",", " ").split()
    if not names or not set(names) <= set(_NAMES):
        wrong = next((name for name in names if name not in _NAMES), "")
        raise InputError(f"{wrong!r} is not a direction; use {', '.join([*LEVELS, *COMPASS])}")
    return [point for point in COMPASS if any(point in _NAMES[name].split() for name in names)]


def _plan(
    words: list[Word], shape: Size, points: list[str], overlap: bool
) -> tuple[dict[Word, list[Guest]], list[Unplaced]]:
    """The words to hide, longest first, each with the words within it; and those that cannot be.

    A second copy of SUN would be one too many if SUNDAY is hidden, so SUN is found there instead.
    VENUS holds it too, but only if words may be read both ways.
    """
    room = max(min(shape[axis] for axis in (0, 1) if COMPASS[point][axis]) for point in points)
    two_way = any(opposite(point) in points for point in points)
    guests: dict[Word, list[Guest]] = {}
    spelt: dict[Word, str] = {}
    reasons = {}
    for word in sorted(words, key=lambda word: -len(word.letters)):
        if not 1 < len(word.letters) <= room:
            short = len(word.letters) < 2
            reasons[word] = "has only one letter" if short else "too long for {}x{}".format(*shape)
            continue
        forms = {_spaced(word.letters[::-1]): True} if two_way else {}
        forms[_spaced(word.letters)] = False
        found = [
            (host, text.count(" ", 0, at), backwards)
            for form, backwards in forms.items()
            for host, text in spelt.items()
            if form in text
            for at in range(len(text))
            if text.startswith(form, at)
        ]
        if not found:
            guests[word], spelt[word] = [], _spaced(word.letters)
        elif len(found) == 1 and overlap:
            guests[found[0][0]].append((word, *found[0][1:]))
        else:
            hosts = " and ".join(dict.fromkeys(host.text for host, _, _ in found[:2]))
            reasons[word] = f"would be found more than once, as it can be read within {hosts}"
    if not guests:
        raise InputError(f"no word can be used; {words[0].text}: {reasons[words[0]]}")
    return guests, [Unplaced(word.text, reasons[word]) for word in words if word in reasons]


def _spaced(letters: list[str]) -> str:
    return f" {' '.join(letters)} "


def _sizes(words: list[Word], size: Size | None, overlap: bool) -> Iterator[Size]:
    """The size for each try. Left to choose, start with the words filling about half the grid."""
    if size is not None:
        yield from [size] * (3 + 2000 // max(len(words), 10))
        return
    lengths = [len(word.letters) for word in words]
    side = max(6, *lengths, math.ceil(math.sqrt(sum(lengths) * (1.7 if overlap else 2))))
    for attempt in range(60):
        grown = min(MAX_SIDE, side + attempt // 4 * (1 + side // 20))
        yield grown, grown
