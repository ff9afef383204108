"""A puzzle of any genre, and what can be asked of it: solve, check, draw and write."""

import reprlib
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from cspkit.budget import Budget, Stats
from cspkit.drawing.board import Board
from cspkit.drawing.saving import ENDINGS, PAGE_ENDINGS, Drawn
from cspkit.errors import InputError, LimitReached
from cspkit.files import TEXT_ENDINGS, FilePath, ending_among
from cspkit.puzzles.pencil import text_format
from cspkit.puzzles.pencil.addresses import address_of
from cspkit.puzzles.pencil.answers import Values
from cspkit.puzzles.pencil.checking import Fault, faults_in
from cspkit.puzzles.pencil.description import Genre
from cspkit.puzzles.pencil.givens import as_ruled
from cspkit.puzzles.pencil.grid import Cell, Grid
from cspkit.puzzles.pencil.rules import Rules
from cspkit.puzzles.pencil.searching import answers_of

if TYPE_CHECKING:
    from cspkit.puzzles.pencil.hint import Hint
    from cspkit.puzzles.pencil.playing.page import Page
    from cspkit.solving.deducing.grades import Grade
    from cspkit.solving.deducing.walkthrough import Walkthrough


class Pictured(Drawn):
    """Printed, shown and saved as its board is."""

    _repr_svg_ = Drawn.svg

    def picture(self) -> Board:
        raise NotImplementedError

    def __str__(self) -> str:
        return str(self.picture())

    def __rich_console__(self, console: Any, options: Any) -> Iterator[Any]:
        return self.picture().__rich_console__(console, options)


@dataclass(frozen=True, repr=False)
class Puzzle(Pictured):
    genre: Genre
    grid: Grid

    def __post_init__(self) -> None:
        if self.genre.verify is not None:
            self.genre.verify(self.grid)

    def __repr__(self) -> str:
        return f"<Puzzle: {self.genre.name}, {self.grid.rows}×{self.grid.columns}>"

    @property
    def rows(self) -> list[str]:
        """The lines of its file."""
        return text_format.grid_rows(self.genre, self.grid)

    @property
    def url(self) -> str | None:
        """Its address at puzz.link, if it can have one."""
        return address_of(self.genre, self.grid)

    def model(self) -> Rules:
        """Its rules and clues, as a `csp.Model` whose `answer` has the variables to fill in."""
        return self.genre.model(self.grid)

    def solve(self, *, time_limit: float | None = None, **keywords: Any) -> "Outcome":
        """Up to two solutions, and so whether it is unique. The keywords are `csp.Solver`'s."""
        budget, found, complete = Budget(time_limit), list[Marks](), False
        with suppress(LimitReached):
            with budget.in_force():
                model = self.model()
            with closing(answers_of(model, budget, keywords)) as answers:
                for values in islice(answers, 2):
                    found.append(Marks(self, values))
            complete = True
        budget.stats.seconds = time.perf_counter() - budget.started
        return Outcome(self, found, complete, budget.stats)

    def check(self, attempt: "Attempt", source: str | None = None) -> "Verdict":
        """The rules that an attempt breaks. It is written as a solution is, with ? if undecided."""
        model = self.model()
        values, finished = self._read(attempt, source, model)
        if finished is None:
            finished = list(map(len, values)) == list(map(len, model.answer))
        faults = faults_in(model, values, finished)
        lit = [cell for fault in faults for cell in fault.cells]
        return Verdict(Marks(self, values, lit), faults, finished)

    def _read(
        self, attempt: "Attempt", source: str | None, model: Rules
    ) -> tuple[Sequence[Values], bool | None]:
        """Its values, and if it is text, whether that leaves nothing undecided."""

        def form(puzzle: Puzzle) -> Any:
            kinds = [type(each).__name__ for each in puzzle.genre.answer]
            return puzzle.grid.rows, puzzle.grid.columns, kinds

        if isinstance(attempt, Marks):
            if form(attempt.puzzle) != form(self):
                raise InputError(f"{attempt!r} do not fit {self!r}")
            return attempt.values, None
        if isinstance(attempt, list | tuple) and all(isinstance(row, str) for row in attempt):
            attempt = "\n".join(attempt)
        if not isinstance(attempt, str):
            raise InputError(
                "an attempt is text, a list of its rows, or one of an outcome's .solutions, "
                f"not {reprlib.repr(attempt)}"
            )
        genre = replace(self.genre, answer=as_ruled(self.genre.answer, model))
        return text_format.read_answer(genre, self.grid, attempt, source)

    def hints(
        self,
        board: "Attempt | None" = None,
        source: str | None = None,
        *,
        time_limit: float | None = None,
    ) -> "Walkthrough[Hint]":
        """Its solution in steps, easiest first, from any `board`, which is as `check` takes it."""
        from cspkit.puzzles.pencil.hint import Sheet
        from cspkit.puzzles.pencil.hinting import Hinting
        from cspkit.solving.deducing.walkthrough import Walkthrough, budget_of

        budget = budget_of(time_limit)
        values = [] if board is None else self._read(board, source, self.model())[0]

        def steps() -> Generator["Hint", None, str]:
            model = self.genre.model(self.grid, for_hints=True)
            sheet = Sheet(self.grid, self.genre.answer, self.picture)
            return (yield from Hinting(model, sheet).hints(values, budget))

        return Walkthrough(steps(), budget)

    def grade(self, *, ceiling: str | None = None, time_limit: float | None = None) -> "Grade":
        """How hard its `hints` are. It stops early once they are past the `ceiling`, a level."""
        return self.hints(time_limit=time_limit).grade_up_to(ceiling)

    def page(
        self, *, title: str | None = None, hints: bool = True, time_limit: float | None = 60
    ) -> "Page":
        """A web page on which to solve it. The limit is on solving it, and again on its hints."""
        from cspkit.puzzles.pencil.playing.page import page_of

        return page_of(self, title, self.hints if hints else None, time_limit)

    def save(self, path: FilePath) -> None:
        """As a picture or as text; or as .html, its `page`."""
        if ending_among(path, (*ENDINGS, *PAGE_ENDINGS, *TEXT_ENDINGS)) in PAGE_ENDINGS:
            return self.page().save(path)
        return super().save(path)

    def paper(self) -> Board:
        """Its grid and rooms, with no clues."""
        grid, board = self.grid, Board(self.grid.rows, self.grid.columns)
        self.genre.answer[0].paper(board, grid)
        if grid.rooms:
            board.borders(grid.rooms)
        for pair in grid.stubs:
            board.wall(*pair)
        return board

    def picture(self, values: Sequence[Values] = ()) -> Board:
        """The puzzle as it is printed, with any values of its answer."""
        genre, grid, board = self.genre, self.grid, self.paper()
        for kind, each in zip(genre.answer, values, strict=False):
            kind.draw(board, grid, each)
        for cell, clue in grid.clues.items() if genre.clues else ():
            genre.clues.draw(board, cell, clue)  # type: ignore[union-attr]
        for place, number in grid.outside.items():
            board.write(place, number)
        if genre.look is not None:
            genre.look(board, grid)
        return board


@dataclass(frozen=True, repr=False)
class Marks(Pictured):
    """A solution or an attempt: for each kind of answer in the genre, the values by place."""

    puzzle: Puzzle
    values: Sequence[Values]
    lit: Sequence[Cell] = field(default=(), compare=False)  # cells that its picture points out

    def __repr__(self) -> str:
        return f"<Marks on {self.puzzle!r}>"

    @property
    def rows(self) -> list[str]:
        """The lines of its text, the size first."""
        return text_format.answer_rows(self.puzzle.genre, self.puzzle.grid, self.values)

    def picture(self) -> Board:
        board = self.puzzle.picture(self.values)
        if self.lit:
            board.highlight(self.lit)
        return board


Attempt = str | Sequence[str] | Marks


@dataclass(frozen=True, repr=False)
class Outcome(Pictured):
    """True if a solution was found. Its picture is of the first, with any `differences` marked."""

    puzzle: Puzzle
    solutions: Sequence[Marks]  # at most two
    complete: bool
    stats: Stats

    def __bool__(self) -> bool:
        return bool(self.solutions)

    def __repr__(self) -> str:
        return f"<Outcome: {self.status}, unique={self.unique}>"

    @property
    def status(self) -> str:
        return "sat" if self.solutions else "unsat" if self.complete else "unknown"

    @property
    def unique(self) -> bool | None:
        """Is there exactly one solution? None if the search was cut short before it could tell."""
        return len(self.solutions) == 1 if self.complete else None

    @property
    def differences(self) -> list[Cell]:
        """The cells at which two solutions differ."""
        if len(self.solutions) < 2:
            return []
        layers = zip(*(each.values for each in self.solutions), strict=True)
        places = [place for one, other in layers for place in one if one[place] != other[place]]
        return sorted({cell for place in places for cell in self.puzzle.grid.cells_at(place)})

    def marked(self) -> list[Marks]:
        """The solutions, with their differences pointed out."""
        return [Marks(self.puzzle, each.values, self.differences) for each in self.solutions]

    def picture(self) -> Board:
        return self.marked()[0].picture() if self else self.puzzle.picture()


@dataclass(frozen=True, repr=False)
class Verdict(Pictured):
    """True if the attempt is a solution. Its picture marks the cells of the faults."""

    attempt: Marks
    faults: Sequence[Fault]
    finished: bool

    def __bool__(self) -> bool:
        return self.finished and not self.faults

    def __repr__(self) -> str:
        return f"<Verdict: {len(self.faults)} faults, finished={self.finished}>"

    def picture(self) -> Board:
        return self.attempt.picture()
