"""A drawn board: shapes of the drawing layer, each shown while variables have certain values.

layers  from the bottom up, pairs of a condition and shapes. The condition is pairs of a
        variable's id and a value's position; it holds while each has that value and no other
spots   for each variable that is on the board, its id and the box in which to point it out
open    the variables whose spots are cells in which to pencil the values that are left
low     whether to pencil them low in the cell, as there are clues in the cells' top corners
box     the whole picture's left, top, width and height
names   what to call variables whose own names would be hard to find on the board
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

from cspkit.drawing.shapes import Box, Group, Inset, Path, Point, Shape, Text
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import Expression, Variable
from cspkit.teach.playback.board_detection import Board

CELL = 60  # pixels
MOST_CASES = 400  # combinations of values for one mark that depends on several variables
RULED_OUT, CLEARED = "#8b96a5", "#dff2e4"  # a line that is not there; a cell that is left empty
LOW = 0.74  # of a cell's side, for low pencil marks; as in player/drawn.js
SHAPES: dict[str, Any] = {"path": Path, "box": Box, "text": Text}

When = Sequence[tuple[int, int]]


class Layers:
    """Lengths are in cells, as on a `Board`."""

    def __init__(self) -> None:
        self.layers: list[Any] = []
        self.spots: dict[int, list[float]] = {}
        self.open: list[int] = []

    def add(self, shapes: Iterable[Shape | Inset], when: When = ()) -> None:
        scaled = Group(0, 0, shapes=list(shapes)).flattened(0, 0, CELL)
        if listed := [[type(each).__name__.lower(), *_rounded(each)] for each in scaled]:
            self.layers.append([list(map(list, when)), listed])

    def spot(self, shown: Expression, points: Sequence[Point], reach: float) -> None:
        """An expression on one variable stands within `reach` of these points."""
        if len(variables := scope(shown)) == 1:
            (left, *_, right), (top, *_, bottom) = (
                sorted(2 * own) for own in zip(*points, strict=True)
            )
            box = left - reach, top - reach, right - left + 2 * reach, bottom - top + 2 * reach
            self.spots.setdefault(variables[0].id, [round(CELL * each, 1) for each in box])

    def cell(self, shown: Expression, middle: Point, is_open: bool = True) -> None:
        self.spot(shown, [middle], 0.5)
        if is_open and isinstance(shown, Variable) and shown.domain.size > 2:
            self.open.append(shown.id)

    def board(self, left: float, top: float, width: float, height: float) -> Board:
        box = [round(CELL * each, 1) for each in (left, top, width, height)]
        spots = [[id, *spot] for id, spot in self.spots.items()]
        parts = {"layers": self.layers, "spots": spots, "open": self.open, "names": {}}
        return {"kind": "drawn", "box": box, **parts}


def cases(shown: Expression) -> Iterator[tuple[When, Any]]:
    """Each way to settle the expression, and its value then."""
    variables = scope(shown)
    if len(variables) == 1 or math.prod(x.domain.size for x in variables) <= MOST_CASES:
        function = as_function(shown, variables)
        for case in product(*(enumerate(x.values) for x in variables)):
            when = [(x.id, place) for x, (place, _) in zip(variables, case, strict=True)]
            yield when, function(*(value for _, value in case))


def cross(points: Sequence[Point]) -> Path:
    """The mark, in the middle of these points, for a line that is ruled out."""
    x, y = ((min(own) + max(own)) / 2 for own in zip(*points, strict=True))
    strokes = (((x - 0.08, y - rise), (x + 0.08, y + rise)) for rise in (0.08, -0.08))
    return Path(tuple(strokes), RULED_OUT, 0.035)


def shapes_of(listed: Iterable[Sequence[Any]]) -> Iterator[Shape]:
    """A layer's shapes again, in pixels."""
    for kind, first, *rest in listed:
        runs = tuple(tuple(map(tuple, run)) for run in first) if kind == "path" else first
        yield SHAPES[kind](runs, *rest)


def _rounded(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_rounded(each) for each in value]
    return round(value, 1) if isinstance(value, float) else value
