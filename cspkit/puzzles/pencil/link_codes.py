"""The codes from which the last part of a puzz.link address is made, as pzprjs defines them.

A genre's `Link` lists its codes in order. Each takes its share of the text and fills in a `Draft`
with the tokens that a puzzle's file would have, and each can write that share again.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from string import ascii_lowercase, digits
from typing import Any

import numpy as np

from cspkit.errors import InputError
from cspkit.puzzles.pencil.grid import Cell, Grid

BASE_36 = digits + ascii_lowercase
GAPS = BASE_36[16:]  # g is one empty place, and z is twenty


@dataclass
class Draft:
    """A puzzle that is being read from `text`, of which `used` characters are done with."""

    grid: Grid
    text: str
    used: int = 0
    clues: dict[Cell, str] = field(default_factory=dict)
    outside: dict[Cell, str] = field(default_factory=dict)
    header: list[int] = field(default_factory=list)

    @property
    def rest(self) -> str:
        return self.text[self.used :]

    def cut_short(self) -> InputError:
        return InputError("the address ends before the puzzle does; copy the whole of it")

    def take(self, codes: Mapping[str, Any]) -> Any:
        """The meaning of the next code. No code is the start of another."""
        for length in range(1, 6):
            if (code := self.text[self.used : self.used + length]) in codes:
                self.used += length
                return codes[code]
        if not self.rest.strip("/"):
            raise self.cut_short()
        raise InputError(f"the address is not a grid of this size and genre at {self.rest[:8]!r}")


def unsupported(variant: str) -> InputError:
    return InputError(f"this is a variant that is not supported: {variant}")


class Code:
    def read(self, draft: Draft) -> None:
        raise NotImplementedError

    def write(self, grid: Grid) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class Link:
    """How puzz.link knows a genre. The first of its `names` is the one to write."""

    names: str
    codes: Sequence[Code]
    variants: Mapping[str, str] = field(default_factory=dict)  # the flags that change its rules
    looks: str = ""  # the flags that change only how it is drawn
    margin: int = 0  # rows and columns that the address leaves out of its size


@dataclass(frozen=True)
class Spaced(Code):
    """A code for each clue, and a letter for each run of empty places.

    `table` gives each code with its token. Of two codes with one token, the first is written.
    """

    table: Callable[[], Mapping[str, str]]
    gaps: str = GAPS
    margins: str = ""  # if given, the clues are outside these sides, and not in the cells
    optional: bool = False  # it is left out if there are no clues
    refused: Mapping[str, str] = field(default_factory=dict)  # codes that only a variant has

    @cached_property
    def _meanings(self) -> dict[str, Any]:
        return {**self.table(), **{gap: length for length, gap in enumerate(self.gaps, 1)}}

    @cached_property
    def _codes(self) -> dict[str, str]:
        return {token: code for code, token in reversed(list(self.table().items()))}

    def read(self, draft: Draft) -> None:
        if draft.rest.strip("/") or not self.optional:
            found = self.read_at(draft, self._places(draft.grid))
            (draft.outside if self.margins else draft.clues).update(found)

    def write(self, grid: Grid) -> str:
        clues = grid.outside if self.margins else grid.clues
        if self.optional and not clues:
            return ""
        return self.write_all([clues.get(place) for place in self._places(grid)])

    def _places(self, grid: Grid) -> list[Cell]:
        return [place for side in self.margins.split() for place in grid.margin(side)] or grid.cells

    def read_at(self, draft: Draft, places: Sequence[Cell]) -> dict[Cell, str]:
        found, done = {}, 0
        while done < len(places):
            if (code := draft.text[draft.used : draft.used + 1]) in self.refused:
                raise unsupported(self.refused[code])
            if isinstance(meaning := draft.take(self._meanings), str):
                found[places[done]] = meaning
            done += 1 if isinstance(meaning, str) else meaning
        return found

    def write_all(self, clues: Sequence[Any]) -> str:
        text: list[str] = []
        for empty, run in groupby(clues, lambda clue: clue is None):
            alike = list(run)
            text += self.gap(len(alike)) if empty else map(self.code, alike)
        return "".join(text)

    def gap(self, length: int) -> str:
        full, rest = divmod(length, len(self.gaps))
        return self.gaps[-1] * full + self.gaps[rest - 1 : rest]

    def code(self, clue: Any) -> str:
        if str(clue) not in self._codes:
            raise InputError(f"puzz.link has no way to write the clue {clue}")
        return self._codes[str(clue)]


def hexadecimal() -> dict[str, str]:
    prefixes = "", "", "-", "+"
    return {".": "?"} | {f"{prefixes[len(f'{n:x}')]}{n:x}": str(n) for n in range(4096)}


NUMBERS = Spaced(hexadecimal)


@dataclass(frozen=True)
class UpToFour(Code):
    """Numbers from 0 to 4, each of which also stands for up to two empty cells after it."""

    unknown: str = "?"

    def read(self, draft: Draft) -> None:
        codes: dict[str, Any] = {BASE_36[n]: (str(n % 5), 1 + n // 5) for n in range(15)}
        codes |= {gap: (None, n) for n, gap in enumerate(GAPS, 1)} | {".": (self.unknown, 1)}
        done = 0
        while done < len(draft.grid.cells):
            token, length = draft.take(codes)
            if token is not None:
                draft.clues[draft.grid.cells[done]] = token
            done += length

    def write(self, grid: Grid) -> str:
        text = ""
        *earlier, last = with_gaps(grid)
        for place, (clue, empty) in enumerate([*earlier, last]):
            if clue is not None and clue != self.unknown:
                skipped = min(empty, 2) if place < len(earlier) else 2
                text += BASE_36[int(clue) + 5 * skipped] + NUMBERS.gap(max(empty - 2, 0))
            else:
                text += "." * (clue is not None) + NUMBERS.gap(empty)
        return text


def with_gaps(grid: Grid) -> Iterator[tuple[Any, int]]:
    """Each clue with the number of empty cells after it, from a first that is None."""
    clue, empty = None, 0
    for cell in grid.cells:
        if cell in grid.clues:
            yield clue, empty
            clue, empty = grid.clues[cell], 0
        else:
            empty += 1
    yield clue, empty


def read_packed(draft: Draft, count: int, base: int) -> list[int]:
    """Digits that are packed five bits, or three threes, to a character."""
    width = 5 if base == 2 else 3
    codes = {BASE_36[n]: np.base_repr(n, base).zfill(width) for n in range(base**width)}
    return [int(digit) for _ in range(0, count, width) for digit in draft.take(codes)][:count]


def packed(values: Sequence[int], base: int) -> str:
    width, text = 5 if base == 2 else 3, "".join(str(int(value)) for value in values)
    groups = (text[start : start + width] for start in range(0, len(text), width))
    return "".join(BASE_36[int(group.ljust(width, "0"), base)] for group in groups)


@dataclass(frozen=True)
class Packed(Code):
    """Cells that are empty, or hold one of one or two `tokens`."""

    tokens: str

    def read(self, draft: Draft) -> None:
        cells = draft.grid.cells
        values = zip(cells, read_packed(draft, len(cells), len(self.tokens) + 1), strict=True)
        draft.clues.update({cell: self.tokens[value - 1] for cell, value in values if value})

    def write(self, grid: Grid) -> str:
        values = [f"-{self.tokens}".index(grid.clues.get(cell, "-")) for cell in grid.cells]
        return packed(values, len(self.tokens) + 1)


@dataclass(frozen=True)
class Rooms(Code):
    """A bit for each pair that a border parts, and then perhaps a number for each room."""

    numbered: bool = False

    def read(self, draft: Draft) -> None:
        grid, across = draft.grid, draft.grid.rows * (draft.grid.columns - 1)
        bits = read_packed(draft, across, 2) + read_packed(draft, len(grid.pairs) - across, 2)
        border = dict(zip(grid.pairs, bits, strict=True))
        grid = replace(grid, rooms=grid.pieces(grid.cells, lambda u, v: not border[u, v]))
        stubs = [
            (u, v) for u, v in grid.pairs if border[u, v] and grid.room_of[u] == grid.room_of[v]
        ]
        draft.grid = replace(grid, stubs=tuple(stubs))
        if self.numbered:
            draft.clues.update(NUMBERS.read_at(draft, [room[0] for room in grid.rooms]))

    def write(self, grid: Grid) -> str:
        bits = list(map(set(grid.borders).__contains__, grid.pairs))
        across = grid.rows * (grid.columns - 1)
        text = packed(bits[:across], 2) + packed(bits[across:], 2)
        if not self.numbered:
            return text
        number = {grid.room_of[cell]: clue for cell, clue in grid.clues.items()}
        in_order = dict.fromkeys(grid.room_of[cell] for cell in grid.cells)
        return text + NUMBERS.write_all([number.get(room) for room in in_order])


@dataclass(frozen=True)
class Custom(Code):
    """A code that only one genre has."""

    reader: Callable[[Draft], None]
    writer: Callable[[Grid], str]

    def read(self, draft: Draft) -> None:
        self.reader(draft)

    def write(self, grid: Grid) -> str:
        return self.writer(grid)
