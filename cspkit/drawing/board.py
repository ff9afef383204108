"""A picture in a puzzle's own words: cells, edges, marks and text.

A *place* is a row and a column, counted from 0. Whole numbers are the centre of a cell, and halves
lie between: (0, 0.5) is the side that the first two cells share, and (0.5, 0.5) is a corner. Places
beyond the board, such as those of row -1, are outside its frame. Lengths are in cells.
"""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise, product
from typing import Any

from cspkit.drawing import terminal
from cspkit.drawing.scene import Scene
from cspkit.drawing.shapes import INK, PAPER, Box, Path, Point, Text
from cspkit.drawing.text import estimate
from cspkit.errors import InputError

THIN, THICK = 0.022, 0.075
INSET = 0.09  # of a cage
ARROWS = {"→": (1, 0), "←": (-1, 0), "↓": (0, 1), "↑": (0, -1)}

Cell = tuple[int, int]
Place = tuple[float, float]


class Board(Scene):
    def __init__(
        self,
        rows: int,
        columns: int,
        holes: Iterable[Cell] = (),
        margin: float = THICK,
        unit: float = 40,
    ) -> None:
        super().__init__(columns + 2 * margin, rows + 2 * margin, unit, -margin, -margin)
        self.rows, self.columns, self.holes = rows, columns, set(holes)
        self.fills = 0  # how many of the first shapes are `fill`s

    @property
    def cells(self) -> list[Cell]:
        return [x for x in product(range(self.rows), range(self.columns)) if x not in self.holes]

    def __str__(self) -> str:
        return terminal.as_text(self)

    def __rich_console__(self, console: Any, options: Any) -> Iterator[Any]:
        return terminal.in_colour(self, console)

    def fill(self, cells: Iterable[Cell], colour: str = INK, title: str = "") -> None:
        """Shade cells, beneath all lines and marks."""
        squares = (((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)) for y, x in cells)
        self.shapes.insert(self.fills, Path(tuple(squares), None, fill=colour, title=title))
        self.fills += 1

    def grid(self, colour: str = "#888888", width: float = THIN) -> None:
        self.borders(([cell] for cell in self.cells), colour, width)

    def frame(self, colour: str = INK, width: float = THICK) -> None:
        self.borders([self.cells], colour, width)

    def borders(
        self, regions: Iterable[Iterable[Cell]], colour: str = INK, width: float = THICK
    ) -> None:
        """A line round each region."""
        owner = {cell: number for number, region in enumerate(regions) for cell in region}.get
        rows, columns = range(self.rows), range(self.columns)
        runs: list[tuple[Point, Point]] = []
        for y in range(self.rows + 1):
            ends = _stretches(owner((y - 1, x)) != owner((y, x)) for x in columns)
            runs += [((start, y), (stop, y)) for start, stop in ends]
        for x in range(self.columns + 1):
            ends = _stretches(owner((y, x - 1)) != owner((y, x)) for y in rows)
            runs += [((x, start), (x, stop)) for start, stop in ends]
        self.add(Path(tuple(runs), colour, width))

    def cage(self, cells: Iterable[Cell], colour: str = "#333333") -> None:
        """A dashed line just inside the cells' border."""
        self.add(Path(_inner_outline(frozenset(cells)), colour, THIN, dashed=True))

    def highlight(self, cells: Iterable[Cell], colour: str = "#d21f1f") -> None:
        """Point cells out, by a dashed line round them. A terminal puts each in brackets."""
        chosen = frozenset(cells)
        self.add(Path(_inner_outline(chosen), colour, 0.05, dashed=True, title=terminal.MARKED))
        centres = tuple((self._point(cell),) * 2 for cell in sorted(chosen))
        self.add(Path(centres, None, title=terminal.MARKED))

    def line(
        self, *places: Place, colour: str = INK, width: float = THICK, double: bool = False
    ) -> None:
        """Through the centres of cells, or from corner to corner along their sides."""
        points = tuple(map(self._point, places))
        if not double:
            return self.path(points, colour, width)
        rails = []
        for (x, y), (to_x, to_y) in pairwise(points):
            apart = 0.1 / (math.dist((x, y), (to_x, to_y)) or 1)
            for a, b in (y - to_y, to_x - x), (to_y - y, x - to_x):
                rails.append(((x + a * apart, y + b * apart), (to_x + a * apart, to_y + b * apart)))
        return self.add(Path(tuple(rails), colour, width, title=terminal.DOUBLE))

    def wall(self, one: Cell, other: Cell, colour: str = INK, width: float = THICK) -> None:
        """The side that two neighbours share. One of them may be outside."""
        row, column = (one[0] + other[0]) / 2, (one[1] + other[1]) / 2
        down, across = abs(column - one[1]), abs(row - one[0])
        ends = (row - down, column - across), (row + down, column + across)
        self.line(*ends, colour=colour, width=width)

    def circle(self, place: Place, fill: str | None = PAPER, radius: float = 0.34) -> None:
        x, y = self._point(place)
        self.add(Box(x - radius, y - radius, 2 * radius, 2 * radius, fill, INK, 0.04, radius))

    def dot(self, place: Place) -> None:
        self.circle(place, INK, 0.06)

    def cross(self, place: Place, colour: str = INK) -> None:
        self.write(place, "×", colour, 0.4)

    def arrow(self, place: Place, direction: str, colour: str = INK) -> None:
        if direction not in ARROWS:
            raise InputError(f"an arrow's direction is one of {' '.join(ARROWS)}")
        (x, y), (a, b) = self._point(place), ARROWS[direction]
        tail, tip = (x - 0.3 * a, y - 0.3 * b), (x + 0.3 * a, y + 0.3 * b)
        left, right = ((x + 0.14 * (a + side * b), y + 0.14 * (b + side * a)) for side in (1, -1))
        self.add(Path(((tail, tip), (left, tip, right)), colour, 0.045, title=direction))

    def figure(self, place: Place, outline: Iterable[Point], sign: str, colour: str = INK) -> None:
        """A filled shape, by its corners' x and y from the place. A terminal prints `sign`."""
        x, y = self._point(place)
        corners = tuple((x + a, y + b) for a, b in outline)
        self.add(Path((corners,), colour, 0.01, colour, title=sign))

    def label(self, place: Place, text: str) -> None:
        """What a terminal prints in place of the marks that are already there."""
        self.add(Path(((self._point(place),) * 2,), None, title=text))

    def star(self, place: Place, colour: str = INK) -> None:
        tips = ((0.17 if n % 2 else 0.42, n * math.pi / 5) for n in range(10))
        self.figure(
            place, ((r * math.sin(a), 0.03 - r * math.cos(a)) for r, a in tips), "★", colour
        )

    def greater(self, cell: Cell, smaller: Cell) -> None:
        """A sign on the side that two neighbours share, which points at the smaller."""
        b, a = smaller[0] - cell[0], smaller[1] - cell[1]
        x, y = self._point((cell[0] + b / 2, cell[1] + a / 2))
        left, right = ((x - 0.08 * a + side * b, y - 0.08 * b + side * a) for side in (0.13, -0.13))
        self.add(Box(x - 0.17, y - 0.17, 0.34, 0.34, PAPER))
        sign = {(1, 0): ">", (-1, 0): "<", (0, 1): "v", (0, -1): "^"}[a, b]
        self.add(Path(((left, (x + 0.08 * a, y + 0.08 * b), right),), INK, 0.045, title=sign))

    def write(
        self, place: Place, text: object, colour: str = INK, size: float = 0.6, bold: bool = False
    ) -> None:
        """Centred, and smaller than `size` if it would not fit a cell."""
        (x, y), words = self._point(place), str(text)
        size = min(size, 0.84 / max(estimate(words), 0.1))
        self.shapes.append(Text(x, y + 0.35 * size, size, words, colour, 0.5, bold))

    def note(self, cell: Cell, text: object, size: float = 0.24, on: str | None = None) -> None:
        """Small, in the top left corner, and perhaps `on` a patch of colour."""
        x, y, words = cell[1] + 0.05, cell[0] + 0.05, str(text)
        if on:
            self.add(Box(x, y, size * estimate(words) + 0.03, 1.15 * size, on))
        self.add(Text(x + 0.025, y + 0.93 * size, size, words, align=0))

    def _point(self, place: Place) -> Point:
        """The picture grows to take in a place that is outside."""
        x, y = place[1] + 0.5, place[0] + 0.5
        if not (0 < x < self.columns and 0 < y < self.rows):
            room = 0.5 if x % 1 and y % 1 else 0.2
            right, bottom = self.left + self.width, self.top + self.height
            self.left, self.top = min(self.left, x - room), min(self.top, y - room)
            self.width = max(right, x + room) - self.left
            self.height = max(bottom, y + room) - self.top
        return x, y


@lru_cache(maxsize=4096)  # small cages recur from puzzle to puzzle
def _inner_outline(cells: frozenset[Cell]) -> tuple[tuple[Point, ...], ...]:
    runs, out = [], 0.5 - INSET
    for (y, x), (a, b) in product(sorted(cells), ARROWS.values()):  # a and b lead out of a side
        if (y + b, x + a) not in cells:
            ends = []
            for c, d in (b, a), (-b, -a):  # stop short of an outer corner; round an inner one
                turns = (y + b + d, x + a + c) in cells
                reach = 0.5 + INSET * turns if (y + d, x + c) in cells else out
                ends.append((x + 0.5 + a * out + c * reach, y + 0.5 + b * out + d * reach))
            runs.append(tuple(ends))
    return tuple(runs)


def _stretches(flags: Iterable[bool]) -> Iterator[tuple[int, int]]:
    """Where each run of true flags starts and stops."""
    stop = 0
    for flag, run in groupby(flags):
        start, stop = stop, stop + len(list(run))
        if flag:
            yield start, stop
