"""A pencil puzzle's own board, from how its genre draws each value of its answer."""

import re
from collections.abc import Iterator, Sequence
from math import floor
from typing import Any

from cspkit.backends.textbook.events import Event, Solved
from cspkit.drawing.shapes import PAPER, Box, Path, Point, Text
from cspkit.model.evaluate import evaluate
from cspkit.model.expressions import Variable
from cspkit.puzzles.pencil import Grid, Puzzle, Rules
from cspkit.puzzles.pencil.pieces import Piece, backdrop, piece
from cspkit.teach.playback.board_detection import Board
from cspkit.teach.playback.layers import CLEARED, Layers, When, cases, cross

AXIS, MARGIN = "#566273", 0.55
MOST_FINISHED = 20  # solutions that are drawn whole
CELL_IN_NAME = re.compile(r"\((\d+), (\d+)\)")


def puzzle_board(puzzle: Puzzle, model: Rules, events: Sequence[Event]) -> Board:
    """A mark may depend on its neighbours, as a ship's end does, so a solution is drawn afresh."""
    layers, (paper, at) = Layers(), backdrop(puzzle)
    pieces = list(_pieces(puzzle, model, layers))
    for when, own in pieces:
        layers.add(own.fills, when)
    layers.add(paper.shapes[:at])
    for when, own in pieces:
        layers.add(own.marks, when)
    layers.add(paper.shapes[at:])
    _place_helpers(model, layers)
    blank = Box(paper.left, paper.top, paper.width, paper.height, PAPER)
    for solution in [each.assignment for each in events if isinstance(each, Solved)][
        :MOST_FINISHED
    ]:
        values = [
            {place: evaluate(shown, solution.__getitem__) for place, shown in unknowns.items()}
            for unknowns in model.answer
        ]
        when = [(x.id, x.domain.position(value) or 0) for x, value in solution.items()]
        layers.add([blank, *puzzle.picture(values).shapes], when)
    left, top, grid = paper.left, paper.top, puzzle.grid
    layers.add(Text(left - 0.27, r + 0.6, 0.27, f"r{r + 1}", AXIS) for r in range(grid.rows))
    layers.add(Text(c + 0.5, top - 0.17, 0.27, f"c{c + 1}", AXIS) for c in range(grid.columns))
    size = paper.width + MARGIN + 0.15, paper.height + MARGIN + 0.15
    clues = (each for each in paper.shapes[at:] if isinstance(each, Text))
    low = any((floor(each.y), floor(each.x)) in grid and each.y % 1 < 0.4 for each in clues)
    return layers.board(left - MARGIN, top - MARGIN, *size) | {"names": _names(model), "low": low}


def _pieces(puzzle: Puzzle, model: Rules, layers: Layers) -> Iterator[tuple[When, Piece]]:
    """What each value looks like. One that its genre leaves blank is marked as a solver would."""
    for kind, unknowns in zip(puzzle.genre.answer, model.answer, strict=True):
        for place, shown in unknowns.items():
            own = [(when, piece(kind, puzzle.grid, {place: value})) for when, value in cases(shown)]
            if isinstance(place[0], tuple):
                marks = (mark for _, each in own for mark in each.marks if isinstance(mark, Path))
                points = [point for mark in marks for run in mark.runs for point in run]
                points = points or list(map(_point, place))
                layers.spot(shown, points, 0.15)
                blank = Piece((), (cross(points),))
            else:
                layers.cell(shown, _point(place), all(each for _, each in own))  # or it is given
                wash = Box(place[1], place[0], 1, 1, CLEARED)
                blank = Piece((wash,) * (len(own) == 2), ())
            yield from ((when, each or blank) for when, each in own)


def _place_helpers(model: Rules, layers: Layers) -> None:
    """A variable that is no part of the answer is at the cell, or the pair, that ends its name."""
    for x in model.variables:
        cells = [(int(row), int(column)) for row, column in CELL_IN_NAME.findall(x.name)]
        own = cells[-2:] if x.name.endswith("))") else cells[-1:]
        if own and all(cell in model.grid for cell in own):
            layers.spot(x, list(map(_point, own)), 0.42)


def _point(place: tuple[float, float]) -> Point:
    return place[1] + 0.5, place[0] + 0.5


def _names(model: Rules) -> dict[str, str]:
    """Rows and columns count from 1, as in the rules' names: `shaded(0, 2)` is `shaded r1c3`."""

    def cell(found: re.Match[str]) -> str:
        return f" {_cell((int(found[1]), int(found[2])))}"

    names = {x.name: CELL_IN_NAME.sub(cell, x.name) for x in model.variables}
    names = {name: re.sub(r"\( (\w+),  (\w+)\)", r" \1–\2", new) for name, new in names.items()}
    for unknowns in model.answer:
        for place, x in unknowns.items():
            if isinstance(x, Variable):
                is_mark = x.domain.size == 2 and not isinstance(place[0], tuple)
                stem = re.split(r"[(\[]", x.name)[0] if is_mark or model.answer[1:] else ""
                names[x.name] = f"{stem} {_place(model.grid, place)}".strip()
    return {name: new for name, new in names.items() if new != name}


def _cell(cell: tuple[float, float]) -> str:
    return f"r{cell[0] + 1:g}c{cell[1] + 1:g}"


def _place(grid: Grid, place: Any) -> str:
    if not isinstance(place[0], tuple):
        return _cell(place)
    if place not in grid.parted:
        return "–".join(map(_cell, place))
    first, second = sorted(grid.parted[place])
    ways = ("left", "right") if first[0] == second[0] else ("top", "bottom")
    return f"{_cell(second)} {ways[0]}" if second in grid else f"{_cell(first)} {ways[1]}"
