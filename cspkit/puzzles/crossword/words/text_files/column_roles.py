"""Which column of a word list holds the word, the clue and the score, where no header says.

The word is the first column of text, the clue the second, and a column of numbers the score.
Numbers with no clue beside them may be the clues, as dates are. Those have the role `numeral`
too: a fill takes them for scores, and a layout, which has no use for scores, for clues.
"""

import re
import warnings
from itertools import pairwise

from cspkit.puzzles.crossword.words.text_files.separators import NUMBER, Row, remark

MAX_SCORE = 10**9

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_HEADER = "to settle it, head the columns Word and Clue"


def columns_of(
    rows: list[Row], source: str, clue_first: bool | None, headed: list[str]
) -> dict[str, int]:
    """`headed` has the role, if any, that each column's heading names."""
    texts, numbers = [], []
    for at in range(max((len(fields) for _, fields in rows), default=0)):
        cells = _column(rows, at)
        if 2 * sum(bool(NUMBER.fullmatch(cell.rstrip("."))) for cell in cells) > len(cells):
            numbers.append(at)
        elif cells:
            texts.append(at)
    columns = {role: at for at, role in enumerate(headed) if role}
    unnamed = [at for at in texts if at not in columns.values()]
    if columns.get("word", next(iter(unnamed), None)) not in texts:  # "Answer" may head numbers
        columns, unnamed = {}, texts
    columns |= zip(
        [role for role in ("word", "clue") if role not in columns], unnamed, strict=False
    )
    word = columns.setdefault("word", 0)
    numbers = [at for at in numbers if at not in columns.values()]
    if after := [at for at in numbers if at > word]:
        columns.setdefault("score", after[0])
    if "clue" in columns:
        if clue_first is None:
            clue_first = not any(headed) and _look_like_clues(rows, columns, source)
        if clue_first and not any(headed):
            columns["word"], columns["clue"] = columns["clue"], word
    elif after and "score" not in headed:
        columns["numeral"] = after[0]
    elif before := [at for at in numbers if at < word and not _count_rows(_column(rows, at))]:
        columns["numeral"] = before[-1]
        remark(source, rows[0][0], f"took the second column for the words; {_HEADER}")
    elif _share(_column(rows, word), spaces=3) > 0.5:
        message = "took each whole line for an answer; put a tab between a word and its clue"
        warnings.warn(f"{source}: {message}", stacklevel=2)
    return columns


def with_numerals_settled(
    columns: dict[str, int], rows: list[Row], separator: str, short: bool, source: str
) -> dict[str, int]:
    """Numbers are only scores in a constructor's `WORD;50`, and only clues if one is no score."""
    if "numeral" not in columns or "score" not in columns:
        return columns
    cells = _column(rows, columns["score"])
    small = 2 * sum(cell.isdecimal() and len(cell) < 3 for cell in cells) >= len(cells)
    capitals = "".join(_column(rows, columns["word"])).isupper()
    if separator == ";" and small and (capitals or 2 * len(set(cells)) <= len(cells)):
        return {"word": columns["word"], "score": columns["score"]}
    for row in rows if short else ():
        for cell in filter(fault_in_score, _column([row], columns["score"])):
            remark(source, row[0], f"{cell!r:.40} is not a score, so took its column for clues")
            return {"word": columns["word"], "clue": columns["numeral"]}
    return columns


def fault_in_score(text: str) -> str:
    if not NUMBER.fullmatch(text) or abs(float(text.replace(",", "."))) > MAX_SCORE:
        return f"the score {text[:40]!r} must be a number, such as 50"
    if _THOUSANDS.fullmatch(text):
        return f"the score {text} could be thousands; write a whole number"
    return ""


def _column(rows: list[Row], at: int) -> list[str]:
    return [fields[at] for _, fields in rows if at < len(fields) and fields[at]]


def _share(cells: list[str], spaces: int) -> float:
    """The share of the cells that have so many spaces, or more."""
    return sum(cell.count(" ") >= spaces for cell in cells) / max(len(cells), 1)


def _count_rows(cells: list[str]) -> bool:
    """Do these numbers mostly go up by one?"""
    counts = [int(found[1]) for cell in cells if (found := re.fullmatch(r"(\d{1,9})\.?", cell))]
    return 2 * sum(b == a + 1 for a, b in pairwise(counts)) >= len(cells) - 1


def _look_like_clues(rows: list[Row], columns: dict[str, int], source: str) -> bool:
    """Is the first column sentences, and the second single words? A warning says if it may be."""
    first, second = _column(rows, columns["word"]), _column(rows, columns["clue"])
    if _share(first, spaces=1) <= 0.6 or _share(second, spaces=1) >= 0.5:
        return False
    spaces = sum(cell.count(" ") for cell in first) / len(first)
    sentences = spaces > 2 or (spaces > 1.5 and all(cell[0].isupper() for cell in first))
    which = "second" if sentences else "first"
    remark(source, rows[0][0], f"took the {which} column for the words; {_HEADER}")
    return sentences
