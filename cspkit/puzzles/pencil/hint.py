"""One hint for a pencil puzzle, and its picture."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cspkit.drawing.board import Board, Place
from cspkit.drawing.saving import Drawn
from cspkit.drawing.scene import Scene
from cspkit.drawing.shapes import Box, Path
from cspkit.drawing.text import estimate, wrap
from cspkit.puzzles.pencil.answers import PEN, Answer, Values
from cspkit.puzzles.pencil.grid import Cell, Grid
from cspkit.solving.deducing.steps import Step

LIGHT, RED, GREY = "#ffefa8", "#d21f1f", "#6b7280"
MOST_NOTED = 9  # candidates that fit in a cell

Candidates = Mapping[Any, Sequence[int]]  # by place


@dataclass(frozen=True)
class Sheet:
    """What a puzzle's hints are drawn on."""

    grid: Grid
    kinds: Sequence[Answer]
    picture: Callable[[Sequence[Values]], Board]


@dataclass(frozen=True, repr=False, eq=False)
class Hint(Drawn):
    """It prints as its sentence. What is listed by place has an entry for each kind of answer."""

    sentence: str
    step: Step  # the same in terms of the puzzle's model
    sheet: Sheet
    lit: Sequence[Cell]  # the cells of the rules that it uses
    decided: Sequence[Values]
    left: Sequence[Candidates]  # where it only rules values out, those that remain
    wrong: Sequence[Values]
    values: Sequence[Values]  # all that is decided after it
    notes: Sequence[Candidates]  # what remains wherever a hint has ruled values out

    _repr_svg_ = Drawn.svg

    @property
    def difficulty(self) -> float:
        return self.step.difficulty

    def __str__(self) -> str:
        return self.sentence

    def __repr__(self) -> str:
        return f"<Hint: {self}>"

    def _news(self) -> list[Any]:
        return [place for each in (*self.decided, *self.left, *self.wrong) for place in each]

    def board(self, lit: bool = False) -> Board:
        """The marks so far, with the cells concluded on pointed out, as a terminal can print it."""
        board = self._marked(lit)
        _number_lines(board, math.floor(board.top + 0.5) - 1, math.floor(board.left + 0.5) - 1)
        return board

    def _marked(self, lit: bool) -> Board:
        shown = [{**right, **wrong} for right, wrong in zip(self.values, self.wrong, strict=True)]
        board, grid = self.sheet.picture(shown), self.sheet.grid
        for kind, values in zip(self.sheet.kinds, shown, strict=True):
            for place, value in values.items():
                if value == kind.unmarked and _middle(place) not in grid.clues:
                    sign, size = ("·", 0.9) if place in grid.cells else ("×", 0.4)
                    board.write(_middle(place), sign, PEN, size)
        if cells := [place for place in self._news() if place in grid.cells]:
            board.highlight(cells, RED)
        if lit:  # beneath any shading
            squares = (((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)) for y, x in self.lit)
            board.shapes.insert(0, Path(tuple(squares), None, fill=LIGHT))
        return board

    def picture(self) -> Scene:
        """The board with the rules' cells lit and the conclusion in red, over the sentence."""
        board, grid = self._marked(lit=True), self.sheet.grid
        rims = (Box(x + 0.06, y + 0.06, 0.88, 0.88, None, LIGHT, 0.12) for y, x in self.lit)
        board.shapes[board.fills + 1 : board.fills + 1] = rims  # shading would hide the light
        _number_lines(board, board.top - 0.75, board.left - 0.8)
        for place in self._news():
            if place not in grid.cells:
                y, x = _middle(place)
                board.add(Box(x + 0.3, y + 0.3, 0.4, 0.4, None, RED, 0.045, 0.2))
        for notes in self.notes:
            for place, values in notes.items():
                if place in grid.cells and len(values) <= MOST_NOTED:
                    for line, start in enumerate(range(0, len(values), 3)):
                        text = " ".join(map(str, values[start : start + 3]))
                        down = 0.22 * (line - (len(values) - 1) // 3 / 2) + 0.06
                        board.write((place[0] + down, place[1]), text, PEN, 0.22)
        return _captioned(board, self.sentence)


def _number_lines(board: Board, row: float, column: float) -> None:
    """As the sentences name them."""
    for r in range(board.rows):
        board.write((r, column), f"r{r + 1}", GREY, 0.28)
    for c in range(board.columns):
        board.write((row, c), f"c{c + 1}", GREY, 0.28)


def _captioned(board: Board, words: str) -> Scene:
    margin, size, spacing = 0.3, 0.33, 0.45
    wide = max(board.width, 8)
    lines = wrap(words, wide / size, estimate)
    scene = Scene(wide + 2 * margin, board.height + 3 * margin + spacing * len(lines), board.unit)
    scene.place(board, margin, margin, wide, board.height)
    for number, line in enumerate(lines):
        scene.text(
            margin, board.height + 2 * margin + spacing * (number + 0.5), size, line, align=0
        )
    return scene


def _middle(place: Any) -> Place:
    """Of a cell, a pair or a side."""
    if not isinstance(place[0], tuple):
        return place[0], place[1]
    (a, b), (c, d) = place
    return (a + c) / 2, (b + d) / 2
