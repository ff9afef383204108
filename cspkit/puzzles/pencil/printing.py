"""A booklet to print: the rules, the puzzles, and then the answers. Lengths are in points."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from cspkit.drawing.board import Board
from cspkit.drawing.direction import runs_leftward
from cspkit.drawing.saving import paper_size
from cspkit.drawing.scene import Scene
from cspkit.drawing.shapes import INK, Text
from cspkit.drawing.text import wrap
from cspkit.errors import InputError, LimitReached
from cspkit.files import FilePath, ending_among, write_file
from cspkit.model.display import counted
from cspkit.puzzles.pencil.description import Genre
from cspkit.puzzles.pencil.opening import example
from cspkit.puzzles.pencil.puzzle import Outcome, Puzzle
from cspkit.solving.options import Options

MARGIN, GAP, CAPTION, GREY = 42.0, 22.0, 18.0, "#555555"
# So many to a page, in columns and rows. Only answers are set more than six to a page.
LAYOUTS = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3), 12: (3, 4), 20: (4, 5)}
PER_PAGE = 1, 2, 4, 6
CELL, ANSWER_CELL = (19.0, 44.0), (11.0, 18.0)  # the least that is comfortable, and the most
SAMPLE = 84.0  # the side of a genre's example
LONGEST_TITLE = 200


class Figure(NamedTuple):
    heading: str
    remark: str
    board: Board


@dataclass(frozen=True, repr=False)
class Booklet:
    """Each of its `pages` is a picture. `notes` say which puzzles are not as a solver expects."""

    pages: Sequence[Scene]
    outcomes: Sequence[Outcome]
    notes: Sequence[str]
    _font: FilePath | None = None

    def __repr__(self) -> str:
        puzzles, pages = counted(len(self.outcomes), "puzzle"), counted(len(self.pages), "page")
        return f"<Booklet: {puzzles} on {pages}>"

    def save(self, path: FilePath) -> None:
        from cspkit.drawing.pdf import Document

        ending_among(path, [".pdf"])
        write_file(path, Document(self._font).written(self.pages))


def booklet(
    puzzles: Puzzle | Iterable[Puzzle],
    *,
    title: str | None = None,
    paper: str = "a4",
    font: FilePath | None = None,
    per_page: int | None = None,
    answers: bool = True,
    grades: bool = True,
    time_limit: float | None = 60,
    progress: Callable[[str], None] | None = None,
) -> Booklet:
    """The limit is on solving each puzzle, and again on grading it."""
    if per_page not in (None, *PER_PAGE):
        raise InputError(f"a page holds 1, 2, 4 or 6 puzzles, not {per_page!r}")
    size = paper_size(paper)
    check_printable(title, font)
    Options(time_limit=time_limit)
    # Listing them may take long, if they are being made.
    puzzles = list(puzzles) if isinstance(puzzles, Iterable) else [puzzles]
    if not puzzles or not all(isinstance(each, Puzzle) for each in puzzles):
        raise InputError("a booklet needs one or more pencil puzzles")
    genres = {(x.genre.title, x.genre.words): x for x in puzzles}
    usual = puzzles[0].genre.title if len(genres) == 1 else "Puzzles"
    press = Press(size, title or usual, font)
    press.opening(
        (name, words or puzzle.model().in_words(), _sample(puzzle.genre, puzzles))
        for (name, words), puzzle in genres.items()
    )
    outcomes, unsolved, solved, notes = [], [], [], []
    for number, puzzle in enumerate(puzzles, 1):
        if progress is not None:
            progress(f"solving and grading puzzle {number} of {len(puzzles)}")
        outcomes.append(outcome := puzzle.solve(time_limit=time_limit))
        heading, doubt = f"{number}. {puzzle.genre.title}", _doubt(outcome)
        grade = _grade(puzzle, time_limit) if grades and not doubt else ""
        unsolved.append(Figure(heading, doubt or grade, puzzle.picture()))
        solved.append(Figure(heading, doubt, [*outcome.solutions, puzzle][0].picture()))
        notes += [f"puzzle {number}: {doubt}"] * bool(doubt)
    press.figures(unsolved, [per_page] if per_page else PER_PAGE, CELL)
    if answers:
        press.figures(solved, list(LAYOUTS), ANSWER_CELL, "Answers")
    notes += ["some cells are under 4 mm wide; an .svg can be printed larger"] * press.cramped
    return Booklet(press.pages, outcomes, notes, font)


def check_printable(title: str | None, font: FilePath | None, rules: str = "") -> None:
    """Refuse words that cannot be set, before any time is spent on puzzles."""
    from cspkit.drawing.pdf import Document

    if len(title or "") > LONGEST_TITLE:
        raise InputError(f"a title has at most {LONGEST_TITLE} characters")
    Document(font).measure(f"{title or ''} {rules}")


def _doubt(outcome: Outcome) -> str:
    if not outcome.complete:
        return "not proved unique" if outcome else "not solved in time"
    return "" if outcome.unique else "several solutions" if outcome else "no solution"


def _grade(puzzle: Puzzle, time_limit: float | None) -> str:
    try:
        return puzzle.grade(time_limit=time_limit).level
    except LimitReached:
        return "not graded"


def _sample(genre: Genre, puzzles: Sequence[Puzzle]) -> Board | None:
    """The genre's example, solved, unless that would give away one of the puzzles."""
    if not genre.example or (sample := example(genre)).grid in [each.grid for each in puzzles]:
        return None
    return next((each.picture() for each in sample.solve(time_limit=2).solutions), None)


class Press:
    """Sets pages, one after another."""

    def __init__(self, paper: tuple[float, float], title: str, font: FilePath | None) -> None:
        from cspkit.drawing.pdf import Document

        self.paper, self.title, self.measure = paper, title, Document(font).measure
        self.width, self.bottom = paper[0] - 2 * MARGIN, paper[1] - MARGIN - 8
        self.pages: list[Scene] = []
        self.y = MARGIN  # how far down the last page is used
        self.cramped = False

    def add_page(self) -> None:
        self.pages.append(Scene(*self.paper, left=-MARGIN, title=self.title))
        self.pages[-1].text(self.width / 2, self.bottom + 22, 9, str(len(self.pages)), GREY)
        self.y = MARGIN

    def lines(self, text: str, size: float, width: float, bold: bool = False) -> list[str]:
        return wrap(text, width / size, lambda part: self.measure(part, bold))

    def paragraph(self, text: str, size: float, width: float, bold: bool = False) -> None:
        leftward = runs_leftward(text)
        for line in self.lines(text, size, width, bold):
            if self.y + size > self.bottom:
                self.add_page()
            x, y = width * leftward, self.y + size
            self.pages[-1].add(Text(x, y, size, line, INK, leftward, bold))
            self.y += 1.35 * size

    def opening(self, genres: Iterable[tuple[str, str, Board | None]]) -> None:
        """The title, and each genre's rules beside its example."""
        self.add_page()
        self.paragraph(self.title, 26 if len(self.title) < 60 else 16, self.width, bold=True)
        for name, rules, sample in genres:
            wide = min(1.6, sample.width / sample.height) * SAMPLE if sample else 0
            width = self.width - wide - GAP * bool(sample)
            high = 17 + 14.2 * len(self.lines(rules, 10.5, width))
            self.y += 14
            if self.y + max(min(high, 200), SAMPLE * bool(sample)) > self.bottom:
                self.add_page()
            page, top = self.pages[-1], self.y
            if name != self.title:
                self.paragraph(name, 12.5, width, bold=True)
            self.paragraph(rules, 10.5, width)
            if sample:
                page.place(sample, self.width - wide, top, wide, SAMPLE)
                self.y = max(self.y, top + SAMPLE) if page is self.pages[-1] else self.y
        self.y += GAP

    def figures(
        self,
        figures: Sequence[Figure],
        counts: Sequence[int],
        cells: tuple[float, float],
        heading: str = "",
    ) -> None:
        """In order, with as many to a page as leaves their cells comfortable."""
        least, most = cells
        # The first puzzles share the title's page, if most of it is free.
        shared = len(counts) > 1 and len(self.pages) == 1 and self.y < self.bottom / 2
        shared = shared and not heading and min(self.scales(figures, 1)) >= least
        while figures:
            if not shared:
                self.add_page()
            self.paragraph(heading, 18, self.width, bold=True)
            self.y += 8 * bool(heading)
            fitting = [n for n in counts if min(self.scales(figures, n)) >= least] or counts[:1]
            count = next((n for n in fitting if n >= len(figures)), fitting[-1])
            self.cramped |= not heading and min(self.scales(figures, count)) < 11.3
            tallest = CAPTION + most * max(board.height for _, _, board in figures[:count])
            for figure, slot in zip(figures, self.slots(count, tallest + GAP), strict=False):
                self.figure(figure, *slot, most, 9 if heading else 11)
            figures, shared = figures[count:], False

    def slots(self, count: int, high: float = inf) -> Iterator[tuple[float, float, float, float]]:
        """What is left of the page, cut into rectangles: x, y, width and height."""
        columns, rows = LAYOUTS[count]
        across, down = (self.width + GAP) / columns, (self.bottom - self.y + GAP) / rows
        down = min(down, high + GAP)
        for at in range(count):
            yield at % columns * across, self.y + at // columns * down, across - GAP, down - GAP

    def scales(self, figures: Sequence[Figure], count: int) -> Iterator[float]:
        for (_, _, board), (_, _, wide, high) in zip(figures, self.slots(count), strict=False):
            yield min(wide / board.width, (high - CAPTION) / board.height)

    def figure(
        self, figure: Figure, x: float, y: float, wide: float, high: float, most: float, size: float
    ) -> None:
        heading, remark, board = figure
        scale = min(wide / board.width, (high - CAPTION) / board.height, most)
        self.pages[-1].place(board, x, y + CAPTION, wide, scale * board.height, most)
        needed = self.measure(heading, True) + self.measure(remark) + bool(remark)
        size = min(size, wide / needed)
        span = max(scale * board.width, size * needed)
        left, y = x + (wide - span) / 2, y + CAPTION - 6
        self.pages[-1].add(
            Text(left, y, size, heading, align=0, bold=True),
            Text(left + span, y, size, remark, GREY, align=1),
        )
