"""Keeping text in order where Hebrew or Arabic meets a script that runs from the left.

Whatever sets a line takes its direction from its first letter, and gives brackets and digits the
direction of the word before them. An invisible mark stands in for a letter where that is wrong.
"""

import re
import unicodedata

MARKS = {False: "\u200e", True: "\u200f"}  # left to right, and right to left
LENGTH = re.compile(r" \([-\d, ]+\)$")


def _directions(text: str) -> list[bool]:
    """For each letter or mark, whether it runs leftward."""
    return [
        kind != "L" for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")
    ]


def starts_leftward(text: str) -> bool:
    return not text.isascii() and _directions(text)[:1] == [True]


def runs_leftward(text: str) -> bool:
    """Do most of its words? In a tie, the first decides."""
    if text.isascii():
        return False
    words = [letters[0] for letters in map(_directions, text.split()) if letters]
    lead = words.count(True) - words.count(False)
    return lead > 0 if lead else starts_leftward(text)


def in_direction(line: str, leftward: bool) -> str:
    """A line that is set in its paragraph's direction, with any answer's length at its end."""
    if line.isascii() and not leftward:
        return line
    if (length := LENGTH.search(line)) and _directions(line)[-1:] == [not leftward]:
        line = line[: length.start()] + MARKS[leftward] + length[0]
    return MARKS[leftward] * (starts_leftward(line) != leftward) + line


def directed(paragraph: str) -> str:
    return in_direction(paragraph, runs_leftward(paragraph))
