"""Reading word lists: plain words, `WORD;SCORE`, or words with clues as a spreadsheet saves them.

`separators` cuts the text into fields, `headings` finds the first word, and `column_roles` says
which column is which.
"""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np

from cspkit.budget import keep_time
from cspkit.errors import InputError
from cspkit.files import FilePath, read_text, source_name
from cspkit.puzzles.crossword.grid.letters import normalise
from cspkit.puzzles.crossword.words.lists import NO_SCORE, WordList, from_columns
from cspkit.puzzles.crossword.words.text_files.column_roles import (
    fault_in_score,
    with_numerals_settled,
)
from cspkit.puzzles.crossword.words.text_files.headings import (
    ROLES,
    is_a_run_of_words,
    may_be_a_heading,
    shape_of,
)
from cspkit.puzzles.crossword.words.text_files.separators import (
    OPENING,
    SAMPLE,
    remark,
    rows_of,
    separator_of,
    set_off_otherwise,
)
from cspkit.puzzles.crossword.words.word import DEFAULT_SCORE, Word

MAX_CHARACTERS = 64_000_000  # in a file
MAX_WORD = 200  # characters in a word
BLOCK = 1_000_000  # characters of a tidy list that are read between looks at the clock

_NOT_TEXT = dict.fromkeys([".xlsx", ".xls", ".ods", ".numbers"], 'save it as "CSV UTF-8"')
_NOT_TEXT |= dict.fromkeys([".docx", ".doc", ".odt", ".rtf", ".pdf"], "paste the list into one")
_TOTAL = re.compile(r"(?:grand |sub)?totals?\W*(\d{1,15})(?: words)?", re.IGNORECASE)
_BULLET = re.compile(r"^\d{1,3}[.)]\s+")


def read_words(path: FilePath, *, fold_accents: bool = False) -> WordList:
    """The words of a file, with their scores and clues."""
    source = source_name(path)
    if remedy := _NOT_TEXT.get(Path(path).suffix.lower()):
        raise InputError(f"is not a text file; {remedy}", source)
    text = read_text(path, MAX_CHARACTERS)
    words = _in_bulk(text) or WordList(words_in(text, source), fold_accents=fold_accents)
    if not words:
        raise InputError("has no words; write one a line", source)
    return words


def write_words(words: WordList, stream: TextIO, separator: str = "\t") -> None:
    """Word, score and clue, as `read_words` and spreadsheets read them."""
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(["word", "score", "clue"])
    for word in words:
        # A space in front keeps a spreadsheet from taking the text for a formula.
        texts = word.phrase or word.text, word.clue
        text, clue = (" " * x.startswith(tuple("=+-@")) + x for x in texts)
        writer.writerow([text, word.score, clue])


def _in_bulk(text: str) -> WordList | None:
    """A constructor's list, which is long and tidy, read without a Python step for each line."""
    opening = [line.split(";") for line in text[:SAMPLE].strip().split("\n")[:OPENING]]
    if len(text) < 10_000 or may_be_a_heading(opening) or opening[0][0].upper() in ROLES:
        return None
    text, scored = text.strip() + "\n", len(opening[0]) > 1
    tidy = re.compile(rf"(?:[A-Z0-9]{{1,{MAX_WORD}}}+{';[0-9]{1,9}+' * scored}\n)++")
    texts: list[str] = []
    scores, hashes, start = [], [], 0
    while start < len(text):
        end = text.find("\n", start + BLOCK) + 1 or len(text)
        if not tidy.fullmatch(block := text[start:end].upper()):
            return None
        fields = block.replace(";", "\n").split()
        if scored:
            scores.append(np.fromstring(" ".join(fields[1::2]), np.int64, sep=" "))
        texts += (words := fields[:: 1 + scored])
        hashes.append(np.fromiter(map(hash, words), np.int64, len(words)))
        keep_time()
        start = end
    may_repeat = not np.diff(np.sort(np.concatenate(hashes))).all()  # a set is several times slower
    if may_repeat or texts[-1].isdigit() or texts[-1] == "TOTAL":
        return None
    column = np.concatenate(scores) if scored else np.full(len(texts), NO_SCORE)
    return from_columns(texts, column)


def words_in(text: str, source: str, clue_first: bool | None = None) -> Iterator[Word]:
    """A word for each line, as it was typed; repeats are kept.

    `clue_first` gives the order of columns that have no header. Left out, the word is first unless
    that column is sentences, and a warning says which was taken if there is any doubt.
    """
    separator, mostly = separator_of(text)
    rows = rows_of(text, separator, source)
    if mostly:
        rows = map(set_off_otherwise, rows)
    opening = list(islice(rows, OPENING))
    if len(opening) == 1 and separator in ",;" and is_a_run_of_words(opening[0][1]):
        opening = [(opening[0][0], [field]) for field in opening[0][1]]
    start, columns, header = shape_of(opening, source, clue_first)
    short = len(opening) < OPENING
    columns = with_numerals_settled(columns, opening[start:], separator, short, source)
    last = max(columns.values())
    # A clue typed without quotes may hold the separator, which then is not the start of a column.
    # A spreadsheet puts no space after one.
    typed = separator in ",;" and f"{separator} " in re.sub(r'"[^"]*"', "", text[:SAMPLE])
    open_ended = typed and columns.get("clue") == last and len(header or ()) <= last + 1
    unread = not open_ended and header is None
    count, total = 0, 0
    for line, fields in chain(opening[start:], rows):
        if fields == header:  # two files pasted together
            continue
        if (
            count > 1
            and (sums := _TOTAL.fullmatch(" ".join(fields)))
            and total in (0, int(sums[1]))
        ):
            remark(source, line, "took this for a total, and left it out")
            continue
        if open_ended and len(fields) > last + 1:
            fields[last:] = [f"{separator} ".join(fields[last:])]
        elif unread and len(fields) > last + 1:
            remark(source, line, f"left out {fields[-1]!r:.40}, and any more in its column")
            unread = False
        found = {role: fields[at] if at < len(fields) else "" for role, at in columns.items()}
        word, score = _BULLET.sub("", found["word"]), found.get("score", "")
        if not normalise(word):
            if not any(map(normalise, fields)):  # a ruled line
                continue
            raise InputError("has no word; add one, or delete the line", source, line)
        if len(word) > MAX_WORD:
            raise InputError(
                f"has a word of over {MAX_WORD} characters; write one word a line, "
                "with a tab before its clue",
                source,
                line,
            )
        points = _score(score, source, line)
        count, total = count + 1, total + points * bool(score)
        clue = " ".join(found.get("clue", "").split())
        yield Word(word, points, clue, numeral=found.get("numeral", ""))


def _score(text: str, source: str, line: int) -> int:
    if not text:
        return DEFAULT_SCORE
    if fault := fault_in_score(text):
        raise InputError(fault, source, line)
    return round(float(text.replace(",", ".")))
