"""The words in which rules speak of a grid: neighbours, blocks, lines, rays, rooms and sides.

A *cell* is a row and a column, counted from 0. A *corner* has halves, as on a `Board`, so the first
cell's top left corner is (-0.5, -0.5). A *pair* is two cells that share a side, the upper or left
one first, and a *side* is the two corners at its ends. Row or column -1 is outside the grid.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, product
from typing import Any

from cspkit.errors import InputError

Cell = tuple[int, int]
Corner = tuple[float, float]
Pair = tuple[Cell, Cell]
Side = tuple[Corner, Corner]

DIRECTIONS = {"n": (-1, 0), "s": (1, 0), "e": (0, 1), "w": (0, -1)}
CLOCKWISE = (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)


def step(cell: Cell, direction: str, distance: int = 1) -> Cell:
    """The place so far to the `n`, `s`, `e` or `w`, which may be outside the grid."""
    down, across = DIRECTIONS[direction]
    return cell[0] + distance * down, cell[1] + distance * across


def in_words(cell: Cell) -> str:
    return f"row {cell[0] + 1}, column {cell[1] + 1}"


@dataclass(frozen=True, repr=False)
class Grid:
    """A rectangle of cells, and what is printed on it."""

    rows: int
    columns: int
    clues: Mapping[Cell, Any] = field(default_factory=dict)
    outside: Mapping[Cell, Any] = field(default_factory=dict)  # clues beyond the frame, by place
    rooms: Sequence[Sequence[Cell]] = ()
    header: Sequence[int] = ()  # numbers that belong to the whole puzzle, such as a fleet
    stubs: Sequence[Pair] = ()  # borders inside a room, which only an address can give
    source: str | None = field(default=None, compare=False)  # the file, for messages

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.rows and 0 <= cell[1] < self.columns

    @cached_property
    def cells(self) -> list[Cell]:
        return list(product(range(self.rows), range(self.columns)))

    @cached_property
    def pairs(self) -> list[Pair]:
        """Every two cells that share a side: first those in rows, then those in columns."""
        across = [((r, c), (r, c + 1)) for r, c in self.cells if c + 1 < self.columns]
        return across + [((r, c), (r + 1, c)) for r, c in self.cells if r + 1 < self.rows]

    @cached_property
    def blocks(self) -> list[tuple[Cell, Cell, Cell, Cell]]:
        """Every 2×2 block of cells, in reading order."""
        tops = product(range(self.rows - 1), range(self.columns - 1))
        return [((r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)) for r, c in tops]

    @cached_property
    def lines(self) -> list[list[Cell]]:
        """Every row, and then every column."""
        return [self.line_from(place) for place in self.margin("left") + self.margin("top")]

    @cached_property
    def rim(self) -> list[Cell]:
        """The cells along the frame, clockwise."""
        rows, columns = self.lines[: self.rows], self.lines[self.rows :]
        return list(dict.fromkeys([*rows[0], *columns[-1], *rows[-1][::-1], *columns[0][::-1]]))

    @cached_property
    def room_of(self) -> dict[Cell, int]:
        """For each cell, its room's place in `rooms`."""
        return {cell: number for number, room in enumerate(self.rooms) for cell in room}

    @cached_property
    def borders(self) -> list[Pair]:
        """The pairs whose cells are in different rooms, and any `stubs`."""
        room = self.room_of
        return [*((u, v) for u, v in self.pairs if room[u] != room[v]), *self.stubs]

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells that share a side with it."""
        r, c = cell
        around = (r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)
        if 0 < r < self.rows - 1 and 0 < c < self.columns - 1:
            return list(around)
        return [each for each in around if each in self]

    def ring(self, cell: Cell) -> list[Cell]:
        """The eight places round it, clockwise, those outside the grid included."""
        return [(cell[0] + down, cell[1] + across) for down, across in CLOCKWISE]

    def touching(self, cell: Cell) -> list[Cell]:
        """The cells that share a side or a corner with it."""
        return [each for each in self.ring(cell) if each in self]

    def exits(self, cell: Cell) -> list[Pair]:
        """The pairs that it is in, which are the ways that a line can leave it."""
        return [(each, cell) if each < cell else (cell, each) for each in self.neighbours(cell)]

    def ray(self, cell: Cell, direction: str) -> list[Cell]:
        """The cells beyond it to the `n`, `s`, `e` or `w`, nearest first."""
        r, c = cell
        if direction in "ns":
            return [
                (x, c) for x in (range(r)[::-1] if direction == "n" else range(r + 1, self.rows))
            ]
        return [
            (r, x) for x in (range(c)[::-1] if direction == "w" else range(c + 1, self.columns))
        ]

    def margin(self, side: str) -> list[Cell]:
        """The places just outside the `top`, `bottom`, `left` or `right`."""
        if side in ("top", "bottom"):
            return [(-1 if side == "top" else self.rows, c) for c in range(self.columns)]
        return [(r, {"left": -1, "right": self.columns}[side]) for r in range(self.rows)]

    def line_from(self, place: Cell) -> list[Cell]:
        """The row or column that is seen from a place outside, nearest first."""
        r, c = place
        return self.ray(place, "s" if r < 0 else "e" if c < 0 else "n" if r == self.rows else "w")

    def side(self, cell: Cell, neighbour: Cell) -> Side:
        """The side that they share. One of them may be outside."""
        r, c = (cell[0] + neighbour[0]) / 2, (cell[1] + neighbour[1]) / 2
        return ((r - 0.5, c), (r + 0.5, c)) if c % 1 else ((r, c - 0.5), (r, c + 0.5))

    def sides(self, cell: Cell) -> list[Side]:
        """The four sides round a cell."""
        return [self.side(cell, step(cell, direction)) for direction in DIRECTIONS]

    def sides_at(self, corner: Corner) -> list[Side]:
        """The sides that meet at a corner."""
        r, c = corner
        ends = (r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)
        inside = (end for end in ends if -1 < end[0] < self.rows and -1 < end[1] < self.columns)
        return [(min(corner, end), max(corner, end)) for end in inside]

    @cached_property
    def parted(self) -> dict[Side, Pair]:
        """Every side, those of the frame included, with the two places that it parts."""
        edges = zip(["top", "bottom", "left", "right"], "snew", strict=True)
        frame = [(out, step(out, way)) for side, way in edges for out in self.margin(side)]
        return {self.side(u, v): (u, v) for u, v in [*self.pairs, *frame]}

    def pieces(
        self, cells: Iterable[Cell], joined: Callable[[Cell, Cell], Any] = lambda u, v: True
    ) -> list[list[Cell]]:
        """The cells in connected groups. `joined` says of a pair whether it connects."""
        left, found = set(cells), []
        for first in sorted(left):
            if first in left:
                left.remove(first)
                piece = [first]
                for cell in piece:
                    for other in self.neighbours(cell):
                        if other in left and joined(min(cell, other), max(cell, other)):
                            left.remove(other)
                            piece.append(other)
                found.append(sorted(piece))
        return found

    def runs(self, cells: Iterable[Cell]) -> list[list[Cell]]:
        """The unbroken stretches of these cells: first along rows, then down columns."""
        wanted, found = set(cells), list[list[Cell]]()
        for line in self.lines:
            for before, cell in pairwise([(-1, -1), *line]):
                if cell in wanted and before in wanted:
                    found[-1].append(cell)
                elif cell in wanted:
                    found.append([cell])
        return found

    def cells_at(self, place: Any) -> list[Cell]:
        """The cells to point at for a cell, a corner, a pair, a side or a place outside."""
        if isinstance(place[0], tuple):
            return [cell for cell in self.parted.get(place, place) if cell in self]
        r, c = place
        if not (r % 1 or c % 1):
            return [place] if place in self else self.line_from(place)
        return [
            x
            for x in product((int(r // 1), int(r + 0.5)), (int(c // 1), int(c + 0.5)))
            if x in self
        ]

    def fault(self, cell: Cell | None, cause: str) -> InputError:
        """The error to raise for a grid that is not a puzzle of its genre."""
        return InputError(f"{in_words(cell)}: {cause}" if cell else cause, self.source)
