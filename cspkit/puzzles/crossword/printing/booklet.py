"""Printable sheets: each puzzle with its clues, then the answer keys. Lengths are in points."""

import math
from collections.abc import Sequence

from cspkit.drawing.direction import runs_leftward
from cspkit.drawing.pdf import Document
from cspkit.drawing.scene import Scene
from cspkit.drawing.shapes import Inset, Text
from cspkit.drawing.text import Measure, wrap
from cspkit.files import FilePath
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.labels import label
from cspkit.puzzles.crossword.printing.columns import Piece, flow
from cspkit.puzzles.crossword.printing.grid_drawing import draw
from cspkit.puzzles.crossword.printing.wording import (
    Section,
    answer_sections,
    clue_sections,
    credits_of,
    instructions,
    lists_run_leftward,
    title_of,
)

MARGIN, GAP = 42.0, 16.0
LARGEST_CELL, LARGEST_ARROW_CELL = 34.0, 76.0
COMFORTABLE_CELL = 21.0  # to write a letter in
TYPE_SIZES = (12, 11, 10, 9, 8.5, 8)
SMALLEST_TYPE = 5.0  # for a clue in its cell


def as_pdf(
    puzzles: Sequence[PuzzleData],
    answers: bool,
    paper: tuple[float, float],
    font: FilePath | None,
    losses: list[str],
    fill_in: bool | None = None,
) -> bytes:
    document = Document(font)
    booklet = Booklet(paper, document.measure, title_of(puzzles[0]))
    for is_key in (False, True)[: 1 + answers]:
        for number, puzzle in enumerate(puzzles, 1):
            title = title_of(puzzle) + (f" {number}" if len(puzzles) > 1 else "")
            if booklet.add_sheet(puzzle, title, is_key, fill_in) < 11 and not is_key:
                losses.append("the cells are under 4 mm wide; an .svg can be printed larger")
    return document.written(booklet.pages)


class Booklet:
    def __init__(self, paper: tuple[float, float], measure: Measure, title: str) -> None:
        self.paper, self.measure, self.title = paper, measure, title
        self.width, self.bottom = paper[0] - 2 * MARGIN, paper[1] - MARGIN
        self.pages: list[Scene] = []

    def add_page(self) -> None:
        self.pages.append(Scene(*self.paper, left=-MARGIN, title=self.title))

    def add_sheet(
        self, puzzle: PuzzleData, title: str, is_key: bool, fill_in: bool | None
    ) -> float:
        """Set a puzzle or its key, on one page if it can be, and give the size of its cells."""
        self.add_page()
        top = self.heading(puzzle, title, "" if is_key else instructions(puzzle, fill_in), is_key)
        board, listed = draw(
            puzzle, is_key, self.measure, SMALLEST_TYPE * puzzle.width / self.width
        )
        sections = answer_sections(puzzle) if is_key else clue_sections(puzzle, listed, fill_in)
        cell, size = self.proportions(puzzle, sections, self.bottom - top, is_key)
        self.pages[-1].shapes.append(
            Inset(board, (self.width - cell * puzzle.width) / 2, top, cell)
        )
        top += cell * puzzle.height + GAP
        room = self.bottom - top + 0.01
        columns = flow(sections, self.width, size, self.measure, room, self.bottom - MARGIN)
        leftward = lists_run_leftward(sections)
        for page, pieces in enumerate(columns.pages):
            if page:
                self.add_page()
            self.pieces(pieces, MARGIN if page else top, size, leftward)
        return cell

    def proportions(
        self, puzzle: PuzzleData, sections: list[Section], room: float, is_key: bool
    ) -> tuple[float, float]:
        """The sizes of a cell and of the type. Both give a little to keep the sheet to one page."""
        arrow = bool(getattr(puzzle, "clue_cells", None))
        largest = LARGEST_ARROW_CELL if arrow else LARGEST_CELL
        whole = min(largest, self.width / puzzle.width, room / puzzle.height)
        least = whole if arrow else min(whole, 12.0 if is_key else COMFORTABLE_CELL)
        for size in TYPE_SIZES:
            clues = flow(sections, self.width, size, self.measure).height
            cell = min(whole, (room - clues - GAP * bool(clues)) / puzzle.height)
            wanted = least * 0.85 if size == TYPE_SIZES[-1] else max(least, min(whole, 2.3 * size))
            if cell >= wanted:
                return cell, size
        return whole, 10

    def heading(self, puzzle: PuzzleData, title: str, notes: str, is_key: bool) -> float:
        """Set what goes above the grid, and give the height at which it ends."""
        y = MARGIN - 8
        if not is_key:
            y += 12
            self.blank(label(puzzle.labels, "name"), 0, 0.6 * self.width, y)
            self.blank(label(puzzle.labels, "date"), 0.66 * self.width, self.width, y)
            y += 12
        title += f": {label(puzzle.labels, 'answers')}" * is_key
        paragraphs = [(title, 20 if len(title) < 45 else 13), (credits_of(puzzle), 9)]
        paragraphs += [(part, 10) for part in notes.splitlines()]
        for text, size in paragraphs:
            for line in wrap(text, self.width / size / (1.1 if size > 11 else 1), self.measure):
                if y > self.bottom - 20:
                    self.add_page()
                    y = MARGIN
                y += 1.35 * size
                self.pieces([(0, -0.35 * size, line, size > 11)], y, size, runs_leftward(text))
        if y > self.bottom / 2:  # long notes leave the grid a page of its own
            self.add_page()
            return MARGIN
        return y + 12

    def blank(self, text: str, start: float, end: float, baseline: float) -> None:
        """A label, and a line to write on that takes the rest of its room."""
        text, leftward = " ".join(wrap(text, math.inf, self.measure)), runs_leftward(text)
        size = min(10, 0.7 * (end - start) / max(self.measure(text), 1))
        self.pieces([(start, 0, text, False)], baseline, size, leftward)
        ends = (start + self.measure(text) * size + 6, end)
        line = [(self.width - x if leftward else x, baseline + 1) for x in ends]
        self.pages[-1].path(line, width=0.5)

    def pieces(self, pieces: list[Piece], top: float, size: float, leftward: bool) -> None:
        """Text that runs `leftward` is set from the right margin."""
        for x, y, text, bold in pieces:
            x = self.width - x if leftward else x
            self.pages[-1].add(Text(x, top + y, size, text, align=leftward, bold=bold))
