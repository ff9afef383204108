"""Reading a file of puzzles as a stream, in whatever mix of forms it holds them."""

import html
import json
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from io import StringIO
from itertools import chain, islice
from typing import Any, TextIO

import numpy as np

from cspkit.errors import InputError
from cspkit.files import FilePath, open_text, source_name
from cspkit.puzzles.sudoku.batch import Batch, Grids
from cspkit.puzzles.sudoku.formats import apps, cells, grids
from cspkit.puzzles.sudoku.formats.arrays_and_records import entries_in
from cspkit.puzzles.sudoku.formats.batching import Entry, batched
from cspkit.puzzles.sudoku.formats.notation import MARK
from cspkit.puzzles.sudoku.rules import MAX_SIZE, Rules, read_box

MAX_JSON = 64_000_000  # characters in one JSON value
MAX_LINE = 100_000  # characters in any other line
BLOCK = 1024 * 82  # characters: a batch of 9×9 puzzles, one a line

Lines = Iterator[tuple[int, str]]

# Nearly every long file is 9×9 puzzles, one a line. They skip the general reader: a block at a
# time for as long as the file holds nothing else, and then a line at a time.
_PLAIN = re.compile(r"([0-9._·xX]{81})(?:[ \t,;:]+([^#\n]{0,200}))?\n?").fullmatch
_VALUES = bytes(byte - ord("0") if chr(byte) in "123456789" else 0 for byte in range(256))

_JSON = re.compile(r'\{\s*("|$)|\[\s*(\{|$)|\[\s*\[\s*\[|\[\s*"[^"]{37}')
_SECTION = re.compile(r"\[([A-Za-z ]{3,})\]")
_CODE = re.compile(r"^(?:\w+\s*=\s*)?(?:[\w.]*array\()?(?=\[)|, dtype=\w+\)$")
_FULL = re.compile("[1-9]{81}")
_ROUNDED = re.compile(r"\b[1-9][.,]?[0-9]*E\+[1-9][0-9]\b")
_PICTURE = re.compile(r'<svg [^<>]*?data-sudoku="([^"]*)"')


def batches_named(name: str, overrides: Mapping[str, Any]) -> tuple[Iterator[Batch], str]:
    """From a file, or else from the cells or link in place of its name; and what to call it."""
    is_link = "://" in name or (apps.LINK.match(name) and re.search("[0-9.]{81}", name))
    if (is_link or re.fullmatch(r"[0-9._·xX\s,|+-]{16,}", name)) and not os.path.exists(name):
        return stream_batches(StringIO(name), overrides, "the puzzle given"), "the puzzle given"
    return read_batches(name, overrides), source_name(name)


def read_batches(path: FilePath, overrides: Mapping[str, Any]) -> Iterator[Batch]:
    """`overrides` are keywords of `Rules` that hold whatever the file says."""
    with open_text(path) as stream:
        yield from stream_batches(stream, overrides, source_name(path))


def stream_batches(
    stream: TextIO, overrides: Mapping[str, Any], source: str | None = None
) -> Iterator[Batch]:
    size = math.prod(read_box(overrides["box"])) if "box" in overrides else None
    batch, number = None, 1
    try:
        text = stream.read(BLOCK)
        while size in (None, 9) and (block := _plain_block(text)) is not None:
            numbers = range(number, number + len(block))
            yield (batch := Batch(Rules(**overrides), block, [""] * len(block), numbers))
            text, number = stream.read(BLOCK) if len(text) == BLOCK else "", numbers.stop
        unread: Iterable[str] = StringIO(text)
        if len(text) == BLOCK:  # less was the end, and a terminal would wait for another Ctrl-D
            rest = iter(partial(stream.readline, MAX_JSON), "")
            unread = chain(StringIO(text + stream.readline(MAX_JSON)), rest)
        lines = enumerate(unread, number)
        for batch in batched(Scanner(size).scan(lines), overrides):
            yield batch
    except InputError as error:
        raise InputError(error.message, source, error.line) from None
    if batch is None:
        raise InputError("holds no Sudoku; give 81 cells on a line, or 9 lines of 9", source)


def _plain_block(text: str) -> Grids | None:
    """The puzzles in the text, if it is nothing but lines of 81 digits and dots."""
    number, rest = divmod(len(text), 82)
    if rest or not text.isascii() or not number or text[81::82] != "\n" * number:
        return None
    if len(text.encode().translate(None, b".0123456789")) > number:
        return None
    return np.frombuffer(text.encode().translate(_VALUES, b"\n"), np.uint8).reshape(number, 81)


class Scanner:
    """Sorts lines into puzzles, rows of a grid, and what stands between them."""

    def __init__(self, size: int | None) -> None:
        self.size = size
        self.rows: list[grids.Row] = []
        self.gap = self.rule = False  # what has come since the last row
        self.name = self.rules = ""  # what has been said of the next puzzle
        self.skipping = False  # in a section of an .sdk file that is not the puzzle

    def scan(self, lines: Lines, allow_json: bool = True) -> Iterator[Entry]:
        number, idle = 0, True
        try:
            for number, line in lines:
                if idle and (plain := _PLAIN(line)) and not (plain[2] and MARK.search(line)):
                    values = plain[1].encode("latin-1").translate(_VALUES)
                    if not plain[2] or 0 in values:  # else a solution may precede its puzzle
                        yield Entry(values, number, _name(plain[2]) if plain[2] else "")
                        continue
                text = line.strip()
                if allow_json and _JSON.match(text):
                    yield from self._finish()
                    yield from self._json(number, line, lines)
                elif re.match(r"<(?!https?:)[?!a-zA-Z]", text):
                    yield from self._finish()
                    yield from self._markup(chain([(number, line)], lines))
                else:
                    yield from self._text(number, line)
                idle = not (self.rows or self.rules or self.name or self.skipping)
            yield from self._finish()
            if self.rules:
                raise InputError("no puzzle follows these rules; put them above the grid")
        except InputError as error:
            raise InputError(error.message, line=error.line or number) from None

    def _finish(self) -> Iterator[Entry]:
        return grids.cut(self.rows, self.size)

    def _text(self, number: int, line: str) -> Iterator[Entry]:
        if len(line) > MAX_LINE:
            raise InputError(f"is longer than the limit of {MAX_LINE:,} characters a line")
        text = line.strip()
        if (section := _SECTION.fullmatch(text)) and cells.is_title(text):
            self.skipping = section[1].lower() != "puzzle"
            yield from self._finish()
        elif self.skipping:
            pass
        elif not text and "\t" not in line:
            self.gap = True
        elif cells.is_rule(text):
            self.rule = True
        elif text.startswith(("#", "//", "%", "```")):
            self.gap = True
            self.name = text[2:].strip() if text.startswith("# ") else self.name
        elif mark := MARK.match(text):
            yield from self._finish()
            self.rules += " " + text[mark.end() :].partition("#")[0]
            if len(self.rules) > MAX_LINE:
                raise InputError(f"the rules are longer than the limit of {MAX_LINE:,} characters")
        else:
            yield from self._cells(number, line.rstrip("\r\n"))

    def _cells(self, number: int, line: str) -> Iterator[Entry]:
        line, _, comment = line.partition(" #")
        line, *rules = MARK.split(line, maxsplit=1)
        if "/" in line:
            line = _without_links(line, has_rules=bool(rules or self.rules))
        line = cells.plainly(_CODE.sub("", line.strip(" ")))
        line, label, whole = _without_label(line)
        if not whole and "E+" in line and (rounded := _ROUNDED.search(line)):
            raise InputError(
                f"a spreadsheet has rounded the puzzle to {rounded[0][:20]}; store it as text"
            )
        if not whole and cells.is_title(line):
            try:
                yield from self._finish()
            except InputError as error:
                if self.gap:
                    raise
                raise InputError(
                    f"{line.strip()[:30]!r} is not a row, so {error.message}"
                ) from None
            self.gap, self.name = True, line.strip(' \t,;"')
            return
        name = comment.strip() or label or self.name
        row = grids.Row(line, number, self.gap, self.rule, name, " ".join([self.rules, *rules]))
        if row.readings:
            if whole:
                yield from self._finish()
            self.rows.append(row)
            self.gap = self.rule = False
            self.name = self.rules = ""
            yield from grids.cut(self.rows, self.size, finished=whole)
        elif cells.words_of(line):
            raise InputError("a cell cannot be negative; write each blank as 0 or .")

    def _json(self, number: int, line: str, lines: Lines) -> Iterator[Entry]:
        """One value, which goes on until its brackets close."""
        taken: list[tuple[int, str]] = []
        depth = length = 0
        for pair in chain([(number, line)], lines):
            taken.append(pair)
            bare = re.sub(r'"(?:[^"\\]++|\\.)*+"?', "", pair[1])
            depth += bare.count("{") + bare.count("[") - bare.count("}") - bare.count("]")
            length += len(pair[1])
            if length >= MAX_JSON:
                raise InputError(f"a JSON value is over the limit of {MAX_JSON:,} characters")
            if depth <= 0:
                break
        text = "".join(line for _, line in taken)
        try:
            document = json.loads(text)
        except json.JSONDecodeError as error:
            if "{" in text:
                place = min(number + error.lineno - 1, taken[-1][0])
                raise InputError(f"is not valid JSON: {error.msg}", line=place) from None
            yield from self.scan(iter(taken), allow_json=False)  # a matrix typed as in a program
        except (RecursionError, ValueError):
            raise InputError("is nested too deeply, or has a number too long") from None
        else:
            yield from entries_in(document, number)

    def _markup(self, lines: Lines) -> Iterator[Entry]:
        opening = list(islice(lines, 50))
        is_app = any("<opensudoku" in line for _, line in opening)
        return (apps.open_sudoku if is_app else self._pictures)(chain(opening, lines))

    def _pictures(self, lines: Iterable[tuple[int, str]]) -> Iterator[Entry]:
        """Our SVG pictures and sheets carry each puzzle as a line of text."""
        for number, line in lines:
            for text in _PICTURE.findall(line):
                yield from self._text(number, html.unescape(text))
                yield from self._finish()


def _name(text: str) -> str:
    """What follows a puzzle on its line, less any solution that is listed there."""
    return re.sub(r"[0-9]{81}", "", text).strip(" \t,;:")


def _without_links(line: str, has_rules: bool) -> str:
    """With the cells that a link holds in its place. A link that holds none is a title or name."""

    def opened(link: re.Match[str]) -> str:
        return apps.cells_in_link(link[0], has_rules) or link[0]

    return apps.LINK.sub(opened, line)


def _without_label(line: str) -> tuple[str, str, bool]:
    """Split off any name or rating. Returns the rest, the label, and whether it is a puzzle."""
    words = cells.words_of(line)
    if all(map(cells.is_cell, words)):
        return line, "", len(words) > MAX_SIZE
    # A solution may stand before its puzzle, which is the one with blanks.
    for word in sorted(words, key=lambda word: bool(_FULL.fullmatch(word))):
        side = math.isqrt(len(word))
        if side >= 4 and side * side == len(word) and not cells.is_title(word):
            # Other runs of cells beside it mean that it is only a piece of a puzzle.
            runs = [other for other in words if re.fullmatch(r"[0-9._·xX]{5,}", other)]
            piece = side != 9 and any(len(run) != len(word) for run in runs)
            if (len(words) > 1 or side > 6) and not piece:
                before, _, after = line.partition(word)
                return word, _name(f"{before.strip()} {after.strip()}".replace('"', "")), True
    # Numbers with a name before or after them.
    places = [place for place, word in enumerate(words) if cells.is_cell(word)]
    if len(places) >= 16 and places[-1] - places[0] + 1 == len(places):
        if math.isqrt(len(places)) ** 2 == len(places) and len(words) - len(places) <= 4:
            label = words[: places[0]] + words[places[-1] + 1 :]
            if all(re.search(r"[^\W\d_]|\d\.\d", word) for word in label):
                return " ".join(words[places[0] : places[-1] + 1]), " ".join(label), True
    return line, "", False
