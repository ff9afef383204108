"""What layouts and word searches share: limits on a list, and naming the words left out."""

import warnings
from collections import defaultdict
from collections.abc import Iterable

from cspkit.errors import InputError
from cspkit.puzzles.crossword.grid.crossword import MAX_SIDE, Unplaced
from cspkit.puzzles.crossword.grid.messages import listed
from cspkit.puzzles.crossword.words.lists import WordList

MAX_WORDS = 2000
MAX_ALPHABET = 10_000  # the engine keeps a bitset of the frame for each letter
SECONDS = 10.0  # the time limit, unless another is given

Size = tuple[int, int]  # rows, columns


def size_of(size: int | Size) -> Size:
    sides = tuple(size) if isinstance(size, tuple | list) else (size, size)
    if len(sides) != 2 or not all(side in range(1, MAX_SIDE + 1) for side in sides):
        raise InputError(f"a size is a side, or rows and columns, from 1 to {MAX_SIDE}, not {size}")
    return int(sides[0]), int(sides[1])


def check_count(words: WordList) -> None:
    if not words:
        raise InputError("there are no words")
    if len(words) > MAX_WORDS:
        raise InputError(
            f"{len(words):,} words are over the limit of {MAX_WORDS:,} for one sheet; "
            "to draw on a dictionary, use `crossword fill`"
        )
    if len(words.alphabet) > MAX_ALPHABET:
        raise InputError(f"the words have over the limit of {MAX_ALPHABET:,} different letters")


def warn_of(unplaced: Iterable[Unplaced]) -> None:
    by_reason = defaultdict(list)
    for each in unplaced:
        by_reason[each.reason].append(each.word)
    for reason, words in by_reason.items():
        warnings.warn(f"left out {listed(words, 20)}: {reason}", stacklevel=4)
