"""Cutting the text of a word list into rows of fields.

The separator is the one that comes first on most lines. Quotation marks are dropped where a
spreadsheet would have added them, and are otherwise part of the clue.
"""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from cspkit.budget import keep_time
from cspkit.errors import InputError

NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?")
OPENING = 200  # rows from which a list's habits are told
MOST_COLUMNS = 50  # a wider row is a run of words, and has no clue
SAMPLE = 20_000  # characters from which the separator is told

Row = tuple[int, list[str]]  # a line's number and its fields

_SEPARATOR = re.compile(r"[\t;,|=]|:(?!$)| [-–—] |   ")


def remark(source: str, line: int, message: str) -> None:
    warnings.warn(f"{source}, line {line}: {message}", stacklevel=2)


def separator_of(text: str) -> tuple[str, bool]:
    """The separator, and whether most lines have one."""
    sample = [line.strip() for line in text[:SAMPLE].splitlines() if not _is_comment(line)]
    lines = sum(map(bool, sample))
    unquoted = (re.sub(r'^"[^"]*"', "", line) for line in sample)
    votes = Counter(found[0] for line in unquoted if (found := _SEPARATOR.search(line)))
    mostly = 2 * votes.total() > lines
    if not votes or 2 * sum("\t" in line for line in sample) > lines:
        return "\t", mostly  # no one types a tab inside a field
    return str(votes.most_common(1)[0][0]), mostly


def set_off_otherwise(row: Row) -> Row:
    """In a list typed by hand, a line that lacks the usual separator may have another."""
    line, fields = row
    if len(fields) > 1:
        return row
    parts = [part.strip() for part in _SEPARATOR.split(fields[0], maxsplit=1)]
    title = line == 1 and " " in parts[0]  # such as "Unit 4: plants"
    return (line, parts) if all(parts) and not title else row


def rows_of(text: str, separator: str, source: str) -> Iterator[Row]:
    """The lines that say something, cut into fields."""
    for line, fields in _split(text, separator, source):
        _keep_time_at(line)
        fields = [field.strip() for field in fields]
        while fields and not fields[-1]:
            fields.pop()
        if fields and not _is_comment(fields[0]):
            yield line, fields


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//", "sep=", "```")) and line.strip() != "#"


def _keep_time_at(line: int) -> None:
    """A short list is always read whole, so that even no time at all gives a partial result."""
    if line % 4096 == 0:
        keep_time()


def _split(text: str, separator: str, source: str) -> Iterator[Row]:
    if separator not in "\t;,|" or '"' not in text or not _is_well_quoted(text, separator):
        cuts = -1 if separator in "\t;,|" else 1
        for line, typed in enumerate(io.StringIO(text), 1):
            yield line, typed.split(separator, cuts)
        return
    by_habit = _quotes_by_habit(list(islice(_parsed(text, separator, source), OPENING)), separator)
    in_doubt = by_habit and separator == "\t"
    for line, fields, typed in _parsed(text, separator, source):
        quotations = _needlessly_quoted(fields, typed, separator)
        if quotations and in_doubt:
            remark(source, line, "dropped the quotes round clues with commas, as a spreadsheet's")
            in_doubt = False
        yield line, [f'"{x}"' if x in quotations and not by_habit else x for x in fields]


def _is_well_quoted(text: str, separator: str) -> bool:
    try:
        for line, _ in enumerate(
            csv.reader(io.StringIO(text), delimiter=separator, strict=True), 1
        ):
            _keep_time_at(line)
    except csv.Error:
        return False
    return True


def _parsed(text: str, separator: str, source: str) -> Iterator[tuple[int, list[str], str]]:
    """Each row's line, its fields as a spreadsheet would read them, and its text as typed."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines, done = io.StringIO(text), 0
    try:
        for fields in reader:
            yield reader.line_num, fields, "".join(islice(lines, reader.line_num - done))
            done = reader.line_num
    except csv.Error as error:
        raise InputError(f"{error}; write one word a line", source, reader.line_num) from None


def _needlessly_quoted(fields: list[str], typed: str, separator: str) -> list[str]:
    """The fields that would be read as well without their quotes; none if all the text has them."""
    texts = [field for field in fields if field and not NUMBER.fullmatch(field)]
    if len(texts) > MOST_COLUMNS or all(f'"{text}"' in typed or '"' in text for text in texts):
        return []
    return [text for text in texts if f'"{text}"' in typed and not {separator, '"', "\n"} & {*text}]


def _quotes_by_habit(opening: list[tuple[int, list[str], str]], separator: str) -> bool:
    """Does whatever wrote the list add quotes that it need not?"""
    quoted = [_needlessly_quoted(fields, typed, separator) for _, fields, typed in opening]
    if separator != "\t":
        return 2 * sum(map(bool, quoted)) > max(2, sum(any(fields) for _, fields, _ in opening))
    # Between tabs, Excel quotes every field that has a comma, and no other.
    commas = [[x for x in fields if "," in x and '"' not in x] for _, fields, _ in opening]
    return quoted == commas and sum(map(bool, quoted)) > 1
