"""Setting text: what can be printed, how wide it is, and where its lines break."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from cspkit.drawing.direction import LENGTH, in_direction, runs_leftward

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_WORD = re.compile(r"[\S\xa0\u2007\u202f]+")  # no line ends at a no-break space
_HINTS = re.compile(r"[\xad\u200b\u2060\ufeff]")  # a soft hyphen, and spaces of no width

Measure = Callable[[str], float]  # the width of a text at size 1


def printable(text: str) -> str:
    """Without the characters that drive a terminal or that XML forbids."""
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ").replace("\t", " ")


def graphemes(text: str) -> list[str]:
    """The text cut into cells: `graphemes("शिक्षा")` has two."""
    if text.isascii():
        return list(text)
    import regex  # only it knows the rules for clusters, and English never needs them

    return list(regex.findall(r"\X", text))


@lru_cache(maxsize=4096)
def estimate(text: str) -> float:
    """A width for when the font is the reader's choice; it errs on the wide side."""

    def width(character: str) -> float:
        if unicodedata.category(character) in ("Mn", "Cf"):
            return 0
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMWШЩЖЮ@%—":
            return 1
        return 0.3 if character in " ijltfrI.,:;'!" else 0.74 if character.isupper() else 0.59

    return sum(map(width, text))


def wrap(text: str, width: float, measure: Measure) -> list[str]:
    """Lines no wider than `width`. A word is broken only if it is wider than a whole line."""
    lines: list[str] = []
    used = 0.0
    words = _WORD.findall(_as_set(text))
    if LENGTH.search(" ".join(words[-2:])):  # never a length on its own line
        words[-2:] = [" ".join(words[-2:])]
    for word in words:
        pieces = [word] if measure(word) <= width else _broken(word)
        for at, piece in enumerate(pieces):
            gap = "" if at else " "
            used += (measure(gap) if gap else 0) + measure(piece)
            if lines and used <= width:
                lines[-1] += gap + piece
            else:
                lines.append(piece)
                used = measure(piece)
    leftward = runs_leftward(text)
    return [in_direction(line, leftward) for line in lines]


def _broken(word: str) -> list[str]:
    """Its letters, the last of them with any length that follows."""
    stem = LENGTH.sub("", word)
    *letters, last = graphemes(stem)
    return [*letters, last + word[len(stem) :]]


def _as_set(text: str) -> str:
    """With each accent joined to its letter, and without what only hints at a break."""
    return unicodedata.normalize("NFC", _HINTS.sub("", printable(text)))
