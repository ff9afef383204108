"""Puzzles and answers as text: a line with the size, and then a row of tokens for each row.

A puzzle has, in order: the header, a line for each side that has clues outside it, the cells'
clues, and the label of each cell's room. An answer has the header and the cells.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cspkit.errors import InputError
from cspkit.puzzles.pencil.answers import Values
from cspkit.puzzles.pencil.clues import UNKNOWN, Clues, Numbers
from cspkit.puzzles.pencil.description import Genre
from cspkit.puzzles.pencil.grid import Cell, Grid, in_words

LONGEST = 1_000_000  # characters
EMPTY = frozenset("-._·–—−")  # as typed, or as a word processor has improved it
OUTSIDE = Numbers(unknown=True)


class Token(NamedTuple):
    text: str
    line: int | None = None


class Reader:
    """The lines that have something on them, to be taken in order. `#` begins a comment line."""

    def __init__(self, text: str, source: str | None) -> None:
        if len(text) > LONGEST:
            raise InputError(f"is longer than the limit of {LONGEST:,} characters", source)
        lines = enumerate((line.strip() for line in text.lstrip("\ufeff").splitlines()), 1)
        self.lines = [(n, line) for n, line in lines if line and not line.startswith("#")][::-1]
        self.source, self.line = source, 0

    def fault(self, cause: str) -> InputError:
        return InputError(cause, self.source, self.line)

    def header(self, example: str) -> list[int]:
        if not self.lines:
            raise self.fault(f"is empty; begin with the numbers of rows and columns: {example}")
        self.line, text = self.lines.pop()
        words = re.sub(r"(?<=\d)\s*[x×X]\s*(?=\d)", " ", text, count=1).split()
        if len(words) < 2 or not all(re.fullmatch("[0-9]{1,6}", word) for word in words):
            raise self.fault(
                f"the first line must give the numbers of rows and columns, as in {example!r}, "
                f"and it is {text[:30]!r}{_advice(text)}"
            )
        return list(map(int, words))

    def row(self, places: Sequence[Cell], what: str) -> dict[Cell, Token]:
        if not self.lines:
            raise self.fault(f"the text ends before {what}; check the size on the first line")
        self.line, text = self.lines.pop()
        words = text.split()
        if len(words) == 1 and len(text) == len(places) and not re.search("[,;|]", text):
            words = list(text)  # typed without spaces
        if len(words) != len(places):
            advice = _advice(text) if len(words) == 1 else "; write - for an empty cell"
            raise self.fault(f"{what} should have {len(places)} entries, not {len(words)}{advice}")
        return {place: Token(word, self.line) for place, word in zip(places, words, strict=True)}

    def block(self, grid: Grid, of: str = "") -> dict[Cell, Token]:
        rows = [self.row(grid.lines[r], f"row {r + 1}{of}") for r in range(grid.rows)]
        return {cell: token for row in rows for cell, token in row.items()}

    def finish(self, what: str) -> None:
        if self.lines:
            self.line = self.lines[-1][0]
            raise self.fault(f"{what} has ended, and there is more; check its genre and its size")


def _advice(text: str) -> str:
    return "; put spaces between the entries" if re.search("[,;|]", text) else ""


def check_size(genre: Genre, rows: int, columns: int) -> None:
    if not 1 <= min(rows, columns) <= max(rows, columns) <= genre.largest:
        raise InputError(
            f"{genre.name} has from 1 to {genre.largest} cells a side, not {rows}×{columns}"
        )
    if genre.square and rows != columns:
        raise InputError(f"{genre.name} is square, and this is {rows}×{columns}")


def read_grid(genre: Genre, text: str, source: str | None) -> Grid:
    reader = Reader(text, source)
    rows, columns, *header = reader.header(genre.example.strip().partition("\n")[0] or "8 8")
    if header and not genre.header:
        raise reader.fault(
            f"the first line of {genre.name} has only the numbers of rows and columns"
        )
    try:
        check_size(genre, rows, columns)
    except InputError as error:
        raise reader.fault(error.message) from None
    grid, outside = Grid(rows, columns, source=source), dict[Cell, Token]()
    for side in genre.outside.split():
        outside |= reader.row(grid.margin(side), f"the line of clues for the {side}")
    clues = reader.block(grid) if genre.clues else {}
    rooms = _rooms(grid, reader.block(grid, " of the rooms")) if genre.rooms else ()
    reader.finish(f"the {genre.name} puzzle")
    return with_clues(genre, replace(grid, rooms=rooms, header=tuple(header)), clues, outside)


def with_clues(
    genre: Genre, grid: Grid, clues: Mapping[Cell, Token], outside: Mapping[Cell, Token]
) -> Grid:
    inner = _clues(grid, genre.clues, clues) if genre.clues else {}
    numbered: dict[int, Cell] = {}
    for cell in inner if genre.rooms and genre.one_clue_a_room else ():
        if (first := numbered.setdefault(grid.room_of[cell], cell)) != cell:
            cause = f"its room has a clue already, at {in_words(first)}"
            raise InputError(f"{in_words(cell)}: {cause}", grid.source, clues[cell].line)
    return replace(grid, clues=inner, outside=_clues(grid, OUTSIDE, outside))


def _clues(grid: Grid, kind: Clues, tokens: Mapping[Cell, Token]) -> dict[Cell, Any]:
    clues = {}
    for place, (text, line) in tokens.items():
        clue = kind.read("-" if text in EMPTY else text) if text != kind.blank else None
        if clue is not None:
            clues[place] = clue
        elif text != kind.blank and text not in EMPTY:
            cause = f"{text[:20]!r} is not a clue; write {kind.wanted}, or {kind.blank} for none"
            raise InputError(f"{_named(grid, place)}: {cause}", grid.source, line)
    return clues


def _named(grid: Grid, place: Cell) -> str:
    if place in grid:
        return in_words(place)
    return f"row {place[0] + 1}" if 0 <= place[0] < grid.rows else f"column {place[1] + 1}"


def _rooms(grid: Grid, labels: Mapping[Cell, Token]) -> list[list[Cell]]:
    """A label may be used again for a room elsewhere."""
    for cell, (label, line) in labels.items():
        if label in EMPTY or label in ("@", "#"):
            cause = "the cell is in no room; a grid with holes is a variant that is not supported"
            raise InputError(f"{in_words(cell)}: {cause}", grid.source, line)
    return grid.pieces(grid.cells, lambda u, v: labels[u].text == labels[v].text)


def read_answer(
    genre: Genre, grid: Grid, text: str, source: str | None
) -> tuple[list[Values], bool]:
    """The values that a person has decided, and whether that is all. Clues may be copied or not."""
    reader, size = Reader(text, source), f"{grid.rows} {grid.columns}"
    if len(reader.lines) != grid.rows or reader.lines[-1][1].split() == size.split():
        if (given := reader.header(size)[:2]) != [grid.rows, grid.columns]:
            raise reader.fault(f"the puzzle's size is {size}, and this is {given[0]} {given[1]}")
    tokens = {}
    for cell, (typed, line) in reader.block(grid).items():
        token = tokens[cell] = "-" if typed in EMPTY else typed.lower()
        if token in ("-", UNKNOWN) or any(each.knows(token) for each in genre.answer):
            continue
        if cell not in grid.clues or token not in ("x", str(grid.clues[cell]).lower()):
            wanted = ", ".join(each.wanted for each in genre.answer)
            cause = f"{typed[:20]!r} is not an answer; write {wanted}, - if empty or ? if undecided"
            raise InputError(f"{in_words(cell)}: {cause}", source, line)
        tokens[cell] = "-"
    reader.finish("the answer")
    try:
        values = [each.read(grid, tokens) for each in genre.answer]
    except InputError as error:
        raise InputError(error.message, source) from None
    return values, all(each.is_finished(grid, tokens) for each in genre.answer)


def layout_in_words(genre: Genre) -> tuple[str, str]:
    """How its puzzles are typed, and how its answers are."""
    parts = [
        "The first line has the numbers of rows and columns"
        + f", and {genre.header}" * bool(genre.header)
    ]
    if genre.outside:
        parts.append(f"A line follows for each side's clues ({', '.join(genre.outside.split())})")
    if genre.clues:
        parts.append(f"Then each cell has {genre.clues.wanted}, or {genre.clues.blank} for no clue")
    if genre.rooms:
        parts.append("Then a block of the same size has the label of each cell's room")
    marks = ", ".join(each.wanted for each in genre.answer)
    return ". ".join(parts) + ".", f"In an answer, a cell has {marks}, and otherwise -."


def grid_rows(genre: Genre, grid: Grid) -> list[str]:
    if grid.stubs:
        raise grid.fault(grid.stubs[0][0], "text cannot show a border that ends inside a room")
    rows = [_header(grid)]
    rows += [_row(grid.margin(side), grid.outside) for side in genre.outside.split()]
    if genre.clues:
        rows += [_row(row, grid.clues, genre.clues.blank) for row in grid.lines[: grid.rows]]
    if genre.rooms:
        labels = {cell: room + 1 for cell, room in grid.room_of.items()}
        rows += [_row(row, labels) for row in grid.lines[: grid.rows]]
    return rows


def answer_rows(genre: Genre, grid: Grid, values: Sequence[Values]) -> list[str]:
    tokens: dict[Cell, str] = {}
    for kind, each in zip(genre.answer, values, strict=True):
        tokens |= kind.write(grid, each)
    return [_header(grid), *(_row(row, tokens) for row in grid.lines[: grid.rows])]


def _header(grid: Grid) -> str:
    return " ".join(map(str, [grid.rows, grid.columns, *grid.header]))


def _row(places: Iterable[Cell], tokens: Mapping[Cell, Any], blank: str = "-") -> str:
    return " ".join(str(tokens.get(place, blank)) for place in places)
