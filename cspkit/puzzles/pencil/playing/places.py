"""Where a person may mark a puzzle, and how each mark looks, as the page's script needs them.

Positions are in half cells, so that a cell's centre has even numbers and a corner has odd ones.
A value is drawn once, at a sample place, and the script moves that to the places like it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, product
from typing import Any

from cspkit.drawing.shapes import Box, Path, Shape
from cspkit.drawing.svg import as_elements
from cspkit.errors import Unsupported
from cspkit.model.evaluate import evaluate, scope
from cspkit.puzzles.pencil.answers import Answer, Digits, Walls
from cspkit.puzzles.pencil.grid import Cell, Grid, step
from cspkit.puzzles.pencil.pieces import Piece, piece
from cspkit.puzzles.pencil.rules import Rules

UNIT = 40  # a board's pixels to a cell

Position = tuple[int, int]
Choices = Mapping[Any, Sequence[int]]  # the values of each place


def choices_in(model: Rules) -> list[Choices]:
    """For each kind of answer, the values that no rule about one place alone forbids."""
    about = defaultdict(list)
    for rule in model.constraints:
        if len(variables := scope(rule.condition)) == 1:
            about[variables[0]].append(rule.condition)

    def allowed(x: Any) -> Any:
        if x not in about:
            return x.domain.values
        return [
            v for v in x.domain.values if all(evaluate(c, {x: v}.__getitem__) for c in about[x])
        ]

    return [{place: allowed(x) for place, x in each.items()} for each in model.answer]


def printed(kind: Answer, grid: Grid, choices: Choices) -> dict[Any, int]:
    """The values that a clue shows: a given number, say, or that no line enters a block."""
    fixed = {place: values[0] for place, values in choices.items() if len(values) == 1}
    shown: dict[Any, int] = {}
    for cell, clue in grid.clues.items():
        exits = [pair for pair in grid.exits(cell) if pair in choices]
        if all(fixed.get(pair) == 0 for pair in exits):
            shown |= dict.fromkeys(exits, 0)
        if cell in fixed and (not isinstance(kind, Digits) or kind.given(clue)):
            shown[cell] = fixed[cell]
    return shown


def described(kind: Answer, grid: Grid, choices: Choices, given: Mapping[Any, int]) -> Any:
    """A kind of answer: its values in the order that clicks give them, its places and its looks."""
    ends = {place: _ends(kind, grid, place) for place in choices}
    values = sorted({v for each in choices.values() for v in each}, key=lambda v: (not v, v))
    values = values if isinstance(kind, Digits) or len(values) > 1 else [1, 0]
    alike = defaultdict(list)
    for place, (a, b) in ends.items():
        alike[b[0] - a[0], b[1] - a[1]].append(place)
    looks, places, visible = [], {}, set()
    for number, group in enumerate(alike.values()):
        sample = max(group, key=lambda place: _room_round(place, grid, choices))
        pieces = {value: piece(kind, grid, {sample: value}) for value in values}
        visible |= {value for value in values if pieces[value]}
        look: dict[str, Any] = {
            "at": ends[sample][0],
            "values": {v: _svg(x) for v, x in pieces.items() if x},
        }
        if sample in grid.cells:
            look["values"] |= _joined(kind, grid, choices, sample, pieces)
            look["between"] = _between(kind, grid, choices, sample, values)
        looks.append(look)
        for place in group:
            places[place] = {"name": str(place), "ends": ends[place], "look": number}
            places[place] |= {"given": given[place]} if place in given else {}
    blank = next((value for value in values[::-1] if value not in visible), None)
    return {
        "name": getattr(kind, "name", type(kind).__name__.lower()),
        "typed": isinstance(kind, Digits),
        "values": sorted(values, key=lambda value: value == blank),
        "blank": blank,  # the value that the genre does not draw
        "looks": looks,
        "places": [places[place] for place in choices],
    }


def _ends(kind: Answer, grid: Grid, place: Any) -> tuple[Position, Position]:
    """Those of the line that marks a place. A cell or a corner is both of its own."""
    try:
        if isinstance(kind, Walls):
            place = grid.side(*place)
        (r, c), (s, d) = sorted(place) if isinstance(place[0], tuple) else (place, place)
        return (round(2 * r), round(2 * c)), (round(2 * s), round(2 * d))
    except (TypeError, ValueError):
        raise Unsupported(
            f"a page can mark cells, corners and lines between two of them, but not {place!r}"
        ) from None


def _room_round(place: Any, grid: Grid, choices: Choices) -> tuple[bool, int]:
    """The best sample has no clue, and a neighbour on every side."""
    if isinstance(place[0], tuple):
        return True, 0
    return place not in grid.clues, sum(step(place, way) in choices for way in "nsew")


def _svg(shapes: Iterable[Iterable[Shape]]) -> list[str]:
    return [as_elements(layer, UNIT) for layer in shapes]


def _joined(
    kind: Answer, grid: Grid, choices: Choices, cell: Cell, alone: Mapping[int, Piece]
) -> dict[str, list[str]]:
    """Marks that change, as a ship's parts do, beside their like. "1ns" is a 1 between two more."""
    found = {}
    for value, chosen in product(alone if len(alone) == 2 else (), product((0, 1), repeat=4)):
        ways = "".join(compress("nsew", chosen))
        cells = [cell, *(step(cell, way) for way in ways)]
        if all(each in choices for each in cells):
            drawn = piece(kind, grid, dict.fromkeys(cells, value))
            own = tuple(shape for shape in drawn.marks if _cell_of(shape) == cell)
            if own != alone[value].marks:
                found[f"{value}{ways}"] = _svg([alone[value].fills, own])
    return found


def _between(
    kind: Answer, grid: Grid, choices: Choices, cell: Cell, values: Sequence[int]
) -> dict[str, str]:
    """What is drawn on each side of a cell, as in Fillomino, when its neighbour differs from it."""
    found = {}
    for way in "nsew":
        if (other := step(cell, way)) in choices and len(values) > 1:
            two = {cell: values[0], other: values[1]}
            apart = [x for each in two.items() for x in piece(kind, grid, dict([each])).marks]
            if more := [x for x in piece(kind, grid, two).marks if x not in apart]:
                found[way] = as_elements(more, UNIT)
    return found


def _cell_of(shape: Shape) -> Cell:
    if isinstance(shape, Path):
        points = [point for run in shape.runs for point in run] or [(-1, -1)]
        x, y = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    elif isinstance(shape, Box):
        x, y = shape.x + shape.wide / 2, shape.y + shape.high / 2
    else:
        x, y = shape.x, shape.y
    return int(y // 1), int(x // 1)
