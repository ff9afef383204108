"""A grid as a list of shapes, which SVG, the HTML page and PDF all draw. A cell is 1 by 1."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from cspkit.puzzles.crossword.grid import PuzzleData
from cspkit.puzzles.crossword.grid.crossword import ACROSS, BLOCKS, STEP, Cell, CrosswordData, Entry
from cspkit.puzzles.crossword.grid.letters import graphemes
from cspkit.puzzles.crossword.grid.word_search import WordSearchData
from cspkit.puzzles.crossword.printing.direction import LENGTH, in_direction, runs_leftward
from cspkit.puzzles.crossword.printing.text import printable

INK, PAPER, TINT, FADED = "#1a1a1a", "#ffffff", "#e8edf3", "#fbe3dd"
GREY = "#c4c9d1"
THIN, THICK = 0.028, 0.11
NUMBER = 0.28  # the size of an entry's number
CLUE_SIZES = (0.19, 0.17, 0.155, 0.14, 0.125, 0.11, 0.095)

_WORD = re.compile(r"[\S\xa0\u2007\u202f]+")  # no line ends at a no-break space
_HINTS = re.compile(r"[\xad\u200b\u2060\ufeff]")  # a soft hyphen, and spaces of no width

Point = tuple[float, float]  # x, y
Measure = Callable[[str], float]  # the width of a text at size 1


@dataclass(frozen=True)
class Path:
    points: list[Point]
    stroke: str | None = INK
    fill: str | None = None  # a filled path is closed
    width: float = THIN


@dataclass(frozen=True)
class Ring:
    centre: Point
    radius: float = 0.46


@dataclass(frozen=True)
class Text:
    text: str
    at: Point  # the middle of its baseline
    size: float


Shape = Path | Ring | Text


@dataclass(frozen=True)
class Drawing:
    shapes: list[Shape]
    listed: list[Entry]  # the entries whose clues are not in the grid


def estimate(text: str) -> float:
    """A width for when the font is the reader's choice; it errs on the wide side."""

    def width(character: str) -> float:
        if unicodedata.category(character) in ("Mn", "Cf"):
            return 0
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMWШЩЖЮ@%—":
            return 1
        return 0.3 if character in " ijltfrI.,:;'!" else 0.74 if character.isupper() else 0.59

    return sum(map(width, text))


def wrap(text: str, width: float, measure: Measure) -> list[str]:
    """Lines no wider than `width`. A word is broken only if it is wider than a whole line."""
    lines: list[str] = []
    used = 0.0
    words = _WORD.findall(_as_set(text))
    if LENGTH.search(" ".join(words[-2:])):  # never a length on its own line
        words[-2:] = [" ".join(words[-2:])]
    for word in words:
        pieces = [word] if measure(word) <= width else _broken(word)
        for at, piece in enumerate(pieces):
            gap = "" if at else " "
            used += (measure(gap) if gap else 0) + measure(piece)
            if lines and used <= width:
                lines[-1] += gap + piece
            else:
                lines.append(piece)
                used = measure(piece)
    leftward = runs_leftward(text)
    return [in_direction(line, leftward) for line in lines]


def _broken(word: str) -> list[str]:
    """Its letters, the last of them with any length that follows."""
    stem = LENGTH.sub("", word)
    *letters, last = graphemes(stem)
    return [*letters, last + word[len(stem) :]]


def _as_set(text: str) -> str:
    """With each accent joined to its letter, and without what only hints at a break."""
    return unicodedata.normalize("NFC", _HINTS.sub("", printable(text)))


def right_to_left(sheet: PuzzleData) -> bool:
    """Hebrew and Arabic grids are drawn mirrored, so that across reads from the right."""
    kinds = [unicodedata.bidirectional(cell[0]) for row in sheet.grid for cell in row if cell]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def draw(
    sheet: PuzzleData, answers: bool, measure: Measure = estimate, smallest: float = 0
) -> Drawing:
    """An arrow puzzle's clue that would have to be set below the `smallest` size is listed."""
    listed: list[Entry] = []
    if isinstance(sheet, WordSearchData):
        shapes = list(_word_search(sheet, answers, measure))
    else:
        assert isinstance(sheet, CrosswordData)
        shapes = list(_crossword(sheet, answers, measure, smallest, listed))
    if right_to_left(sheet):
        shapes = [_mirrored(shape, sheet.width) for shape in shapes]
    return Drawing(shapes, sorted(listed, key=lambda entry: (entry.direction, entry.number)))


def _mirrored(shape: Shape, width: int) -> Shape:
    if isinstance(shape, Path):
        return replace(shape, points=[(width - x, y) for x, y in shape.points])
    if isinstance(shape, Ring):
        return replace(shape, centre=(width - shape.centre[0], shape.centre[1]))
    return replace(shape, at=(width - shape.at[0], shape.at[1]))


def _box(x: float, y: float, fill: str, width: float = 1, height: float = 1) -> Path:
    return Path([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], fill=fill)


def _letter(text: str, cell: Cell, measure: Measure, size: float, drop: float = 0) -> Text:
    text = printable(text)
    size = min(size, 0.84 / max(measure(text), 0.1))
    return Text(text, (cell[1] + 0.5, cell[0] + 0.5 + drop + 0.35 * size), size)


def _number(number: int, x: float, y: float, size: float) -> Text:
    return Text(
        str(number), (x + 0.05 + 0.28 * size * len(str(number)), y + 0.04 + 0.8 * size), size
    )


def _word_search(search: WordSearchData, answers: bool, measure: Measure) -> Iterator[Shape]:
    yield _box(0, 0, PAPER, search.width, search.height)
    ends = [(each.cells[0], each.cells[-1]) for each in search.entries if answers]
    for first, last in ends:
        yield Path([(col + 0.5, row + 0.5) for row, col in (first, last)], TINT, width=0.74)
    for first, last in ends:
        yield Path(_loop(first, last))
    for row, letters in enumerate(search.grid):
        for col, letter in enumerate(letters):
            yield _letter(letter, (row, col), measure, 0.56)


def _loop(first: Cell, last: Cell) -> list[Point]:
    """The outline that a pupil draws round a word: two half circles, joined."""
    heading = math.atan2(last[0] - first[0], last[1] - first[1])
    points = [
        (col + 0.5 + 0.37 * math.cos(angle), row + 0.5 + 0.37 * math.sin(angle))
        for (row, col), start in ((last, heading - math.pi / 2), (first, heading + math.pi / 2))
        for angle in (start + step * math.pi / 10 for step in range(11))
    ]
    return [*points, points[0]]


def _crossword(
    puzzle: CrosswordData, answers: bool, measure: Measure, smallest: float, listed: list[Entry]
) -> Iterator[Shape]:
    arrow = bool(puzzle.clue_cells)
    started = any(cell and cell not in BLOCKS for row in puzzle.grid for cell in row)
    unfinished = {
        cell for entry in puzzle.unfinished for cell in entry.cells if answers and started
    }
    # Left white, a gap that words enclose would look like cells to fill in.
    yield from (replace(_box(col, row, GREY), stroke=GREY) for row, col in _enclosed(puzzle))
    letters = []
    for row, cells in enumerate(puzzle.grid):
        for col, letter in enumerate(cells):
            if puzzle.is_open(row, col):
                yield _box(col, row, FADED if (row, col) in unfinished else PAPER)
                if letter and (answers or (row, col) in puzzle.givens):
                    size, drop = (0.5, 0) if arrow else (0.56, 0.09)
                    letters.append(_letter(letter, (row, col), measure, size, drop))
            elif (row, col) not in puzzle.outside:
                yield _box(col, row, TINT if arrow else INK)
    numbers = {} if arrow else puzzle.numbers
    yield from (_circle(cell, numbers.get(cell)) for cell in sorted(puzzle.circles))
    for row, col, direction in sorted(puzzle.bars):
        end = (col, row + 1) if direction == ACROSS else (col + 1, row)
        yield Path([(col, row), end], width=THICK)
    if arrow:
        yield from _clue_cells(puzzle, measure, smallest, listed)
    else:
        listed += puzzle.entries
        yield from (_number(number, col, row, NUMBER) for (row, col), number in numbers.items())
    yield from letters


def _circle(cell: Cell, number: int | None) -> Shape:
    """A ring, or in a cell with a number, as much of one as keeps clear of it."""
    ring = Ring((cell[1] + 0.5, cell[0] + 0.5))
    if number is None:
        return ring
    right, bottom = 0.1 + 0.56 * NUMBER * len(str(number)), 0.1 + 0.8 * NUMBER
    angles = (math.radians(degrees) for degrees in range(-135, 225, 5))  # from the number's corner
    points = [(0.5 + ring.radius * math.cos(a), 0.5 + ring.radius * math.sin(a)) for a in angles]
    return Path([(cell[1] + x, cell[0] + y) for x, y in points if x > right or y > bottom])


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
                yield Path([(col, top), (col + 1, top)], width=THIN / 2)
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
                Text(line, (centre[0], first + at * 1.12 * size), size)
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
    yield Path([*points, (x, y)], width=0.022)
    wings = [(x + side * run_y, y + side * run_x) for side in (-0.055, 0.055)]
    yield Path([*wings, (x + 0.1 * run_x, y + 0.1 * run_y)], None, INK)
