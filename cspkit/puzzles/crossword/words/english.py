"""The word list that comes with the install, and the words that are kept out of puzzles.

The list is pyspellchecker's English dictionary (MIT), which has each word's count in subtitles.
"""

import gzip
import json
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from cspkit.errors import CspError
from cspkit.puzzles.crossword.words.lists import WordList, from_columns

UNSEEN = 50  # the count that the dictionary gives to a word that the subtitles lack
RARE = 20  # the score of such a word

# Most of the dictionary's two-letter entries are abbreviations or stray syllables.
TWO_LETTERS = """
    AD AH AM AN AS AT AW AX AY BE BY DO EH EM EN ER EX FA GO HA HE HI HO ID IF IN IS IT LA LO MA
    ME MI MU MY NO NU OF OH OK OM ON OR OW OX PA PI QI RE SO TA TI TO UH UM UP US WE XI YE YO
"""


def default_words(*, offensive: bool = False) -> WordList:
    """About 125,000 English words. Each tenfold rise in frequency adds 10 to the score.

    A word of everyday speech scores 50 or more, and one too rare to have been counted scores 20.
    """
    return _dictionary() if offensive else _inoffensive()


def english_scores() -> dict[str, int]:
    return dict(zip(_dictionary().texts, _dictionary().scores.tolist(), strict=True))


@cache
def offensive_words() -> frozenset[str]:
    """The blocked words, in capitals, with their inflected forms."""
    lines = files(__package__).joinpath("offensive.txt").read_text("utf-8").upper().splitlines()
    blocked: set[str] = set()
    for item in " ".join(line for line in lines if not line.startswith("#")).split():
        stem, *endings = item.split("/")
        blocked.update(stem + ending for ending in ("", *endings))
    return frozenset(blocked)


@cache
def _inoffensive() -> WordList:
    return _dictionary().only(without=offensive_words())


@cache
def _dictionary() -> WordList:
    package = find_spec("spellchecker")  # its data is wanted, not the time to import it
    if package is None or package.origin is None:
        raise CspError("the default word list needs pyspellchecker: pip install pyspellchecker")
    packed = Path(package.origin).with_name("resources").joinpath("en.json.gz").read_bytes()
    counts = json.loads(gzip.decompress(packed))
    has_vowel = frozenset("aeiouy").intersection
    kept = {word: counts.get(word.lower(), 1000) for word in TWO_LETTERS.split()}
    kept |= {
        word.upper(): count
        for word, count in counts.items()
        if len(word) > 2 and word.isalpha() and word.isascii() and has_vowel(word)
    }
    frequency = np.array(list(kept.values()))
    scores = np.where(frequency == UNSEEN, RARE, np.minimum(20 + 10 * np.log10(frequency), 100))
    return from_columns(list(kept), scores.round().astype(np.int64))
