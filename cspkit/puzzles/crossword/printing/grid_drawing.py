"""What a grid looks like, on a screen and on paper. A cell is 1 by 1."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from cspkit.drawing.board import Board
from cspkit.drawing.shapes import INK, PAPER, Box, Path, Point, Shape, Text
from cspkit.drawing.text import Measure, estimate, wrap
from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.crossword import ACROSS, STEP, Cell, CrosswordData, Entry
from cspkit.puzzles.crossword.grid.word_search import WordSearchData

TINT, FADED, GREY = "#e8edf3", "#fbe3dd", "#c4c9d1"
CELL, ARROW_CELL = 36, 84  # pixels
THIN, THICK = 0.028, 0.11
NUMBER = 0.28  # the size of an entry's number
CLUE_SIZES = (0.19, 0.17, 0.155, 0.14, 0.125, 0.11, 0.095)


def right_to_left(puzzle: PuzzleData) -> bool:
    """Hebrew and Arabic grids are drawn mirrored, so that across reads from the right."""
    kinds = [unicodedata.bidirectional(cell[0]) for row in puzzle.grid for cell in row if cell]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def draw(
    puzzle: PuzzleData, answers: bool, measure: Measure = estimate, smallest: float = 0
) -> tuple[Board, list[Entry]]:
    """The grid, and the entries whose clues are not in it. An arrow puzzle's clue is left out if
    it would have to be set below the `smallest` size."""
    unit = ARROW_CELL if getattr(puzzle, "clue_cells", None) else CELL
    board = Board(puzzle.height, puzzle.width, getattr(puzzle, "outside", ()), 0, unit)
    board.paper = None
    listed: list[Entry] = []
    if isinstance(puzzle, WordSearchData):
        _word_search(board, puzzle, answers)
    else:
        assert isinstance(puzzle, CrosswordData)
        listed += () if puzzle.clue_cells else puzzle.entries
        _crossword(board, puzzle, answers, _clue_cells(puzzle, measure, smallest, listed))
    if right_to_left(puzzle):
        board.shapes = [_mirrored(shape, puzzle.width) for shape in board.flattened(0, 0, 1)]
    return board, sorted(listed, key=lambda entry: (entry.direction, entry.number))


def _mirrored(shape: Shape, width: int) -> Shape:
    if isinstance(shape, Path):
        return shape._replace(runs=tuple(tuple((width - x, y) for x, y in r) for r in shape.runs))
    return shape._replace(x=width - shape.x - (shape.wide if isinstance(shape, Box) else 0))


def _number(number: int, x: float, y: float, size: float) -> Text:
    return Text(x + 0.05 + 0.28 * size * len(str(number)), y + 0.04 + 0.8 * size, size, str(number))


def _word_search(board: Board, search: WordSearchData, answers: bool) -> None:
    board.add(Box(0, 0, search.width, search.height, PAPER, INK, THIN))
    ends = [(each.cells[0], each.cells[-1]) for each in search.entries if answers]
    for first, last in ends:
        board.line(first, last, colour=TINT, width=0.74)
    for first, last in ends:
        board.path(_loop(first, last), width=THIN)
    for row, col in board.cells:
        board.write((row, col), search.grid[row][col], size=0.56)


def _loop(first: Cell, last: Cell) -> list[Point]:
    """The outline that a pupil draws round a word: two half circles, joined."""
    heading = math.atan2(last[0] - first[0], last[1] - first[1])
    points = [
        (col + 0.5 + 0.37 * math.cos(angle), row + 0.5 + 0.37 * math.sin(angle))
        for (row, col), start in ((last, heading - math.pi / 2), (first, heading + math.pi / 2))
        for angle in (start + step * math.pi / 10 for step in range(11))
    ]
    return [*points, points[0]]


def _crossword(board: Board, puzzle: CrosswordData, answers: bool, clues: Iterator[Shape]) -> None:
    arrow = bool(puzzle.clue_cells)
    lights = {cell: puzzle.grid[cell[0]][cell[1]] for cell in board.cells if puzzle.is_open(*cell)}
    board.fill(_enclosed(puzzle), GREY)  # left white, they would look like cells to fill in
    board.fill(lights, PAPER)
    board.fill([cell for cell in board.cells if cell not in lights], TINT if arrow else INK)
    if answers and any(lights.values()):
        board.fill({cell for entry in puzzle.unfinished for cell in entry.cells}, FADED)
    board.grid(INK, THIN)
    numbers = {} if arrow else puzzle.numbers
    board.add(*(_circle(cell, numbers.get(cell)) for cell in sorted(puzzle.circles)))
    for row, col, direction in sorted(puzzle.bars):
        end = (col, row + 1) if direction == ACROSS else (col + 1, row)
        board.path([(col, row), end], width=THICK)
    board.add(*(_number(number, col, row, NUMBER) for (row, col), number in numbers.items()))
    board.add(*clues)
    size, drop = (0.5, 0) if arrow else (0.56, 0.09)
    for (row, col), letter in lights.items():
        if letter and (answers or (row, col) in puzzle.givens):
            board.write((row + drop, col), letter, size=size)


def _circle(cell: Cell, number: int | None) -> Shape:
    """A ring, or in a cell with a number, as much of one as keeps clear of it."""
    if number is None:
        return Box(cell[1] + 0.04, cell[0] + 0.04, 0.92, 0.92, None, INK, THIN, 0.46)
    right, bottom = 0.1 + 0.56 * NUMBER * len(str(number)), 0.1 + 0.8 * NUMBER
    angles = (math.radians(degrees) for degrees in range(-135, 225, 5))  # from the number's corner
    points = [(0.5 + 0.46 * math.cos(a), 0.5 + 0.46 * math.sin(a)) for a in angles]
    arc = tuple((cell[1] + x, cell[0] + y) for x, y in points if x > right or y > bottom)
    return Path((arc,), width=THIN)


def _enclosed(puzzle: CrosswordData) -> list[Cell]:
    """The blank cells from which there is no blank way to the edge."""
    rows, cols = (0, puzzle.height - 1), (0, puzzle.width - 1)
    reached = [(row, col) for row, col in puzzle.outside if row in rows or col in cols]
    enclosed = set(puzzle.outside) - set(reached)
    for row, col in reached:  # which grows as it is read
        near = enclosed & {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}
        enclosed -= near
        reached += near
    return sorted(enclosed)


def by_clue_cell(puzzle: CrosswordData) -> dict[Cell, list[Entry]]:
    """The entries whose clues share each cell of an arrow puzzle, the upper one first."""
    sharing = defaultdict(list)
    for entry in sorted(puzzle.entries, key=lambda entry: (entry.row, entry.direction, entry.col)):
        if entry.clue_cell is not None:
            sharing[entry.clue_cell].append(entry)
    return sharing


def _clue_cells(
    puzzle: CrosswordData, measure: Measure, smallest: float, listed: list[Entry]
) -> Iterator[Shape]:
    for (row, col), entries in by_clue_cell(puzzle).items():
        height = 1 / len(entries)
        # When both arrows leave by the top or both by the bottom, numbers tell them apart.
        alike = len(entries) == 2 and entries[0].row == entries[1].row != row
        for at, entry in enumerate(entries):
            top = row + at * height
            if at:
                yield Path((((col, top), (col + 1, top)),), width=THIN / 2)
            yield from _arrow(entry, (row, col), top + height / 2)
            label = f"{entry.number}{entry.direction[0].upper()}"
            clue = f"{label}: {entry.clue}" if alike and entry.clue else entry.clue
            lines = _fitted(clue, (col + 0.5, top + height / 2), height, measure)
            if not lines or lines[0].size < smallest:
                listed.append(entry)
                lines = _fitted(
                    label * bool(entry.clue), (col + 0.5, top + height / 2), height, measure
                )
            if entry.clue and (alike or listed[-1:] == [entry]):
                yield _number(entry.number, entry.col + 0.7, entry.row + 0.78, 0.16)
            yield from lines


def _fitted(clue: str, centre: Point, height: float, measure: Measure) -> list[Text]:
    """The clue at the largest size at which it fits; nothing if it would be too small to read."""
    longest = max(map(measure, clue.split()), default=0)
    for size in CLUE_SIZES:
        if longest * size > 0.92 and clue.isascii():  # never break an English word
            continue
        lines = wrap(clue, 0.92 / size, measure)
        if len(lines) * 1.12 * size <= height - 0.05 and (longest * size <= 0.92 or size < 0.12):
            first = centre[1] - (len(lines) - 1) * 0.56 * size + 0.32 * size
            return [
                Text(centre[0], first + at * 1.12 * size, size, line)
                for at, line in enumerate(lines)
            ]
    return []


def _arrow(entry: Entry, clue_cell: Cell, middle: float) -> Iterator[Shape]:
    """From the clue's edge or corner into the first cell, then turning to run with the word."""
    leave_y, leave_x = entry.row - clue_cell[0], entry.col - clue_cell[1]
    run_y, run_x = STEP[entry.direction]
    x = entry.col + 0.5 - leave_x / 2
    y = entry.row + 0.5 - leave_y / 2 if leave_y else middle
    if (leave_y, leave_x) == (run_y, run_x):
        points, reach = [(x, y)], 0.07
    else:
        x -= 0.25 * (not leave_x)  # a bent arrow keeps clear of a straight one, and of the letter
        y -= 0.25 * (not leave_y and middle % 1 == 0.5)
        points, reach = [(x, y), (x + 0.12 * leave_x, y + 0.12 * leave_y)], 0.1
        if leave_x * run_x + leave_y * run_y < 0:  # doubling back needs room to turn
            points[1], reach = (
                (x + 0.13 * leave_x - 0.14 * run_x, y + 0.13 * leave_y - 0.14 * run_y),
                0.07,
            )
    x, y = points[-1][0] + reach * run_x, points[-1][1] + reach * run_y
    yield Path(((*points, (x, y)),), width=0.022)
    wings = [(x + side * run_y, y + side * run_x) for side in (-0.055, 0.055)]
    yield Path(((*wings, (x + 0.1 * run_x, y + 0.1 * run_y)),), None, fill=INK)
