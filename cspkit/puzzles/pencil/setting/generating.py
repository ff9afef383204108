"""`generate`: new puzzles of any genre, each proved to have one solution."""

import itertools
import math
import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from numbers import Integral
from random import Random
from typing import Any

from cspkit.budget import Budget, Stats
from cspkit.errors import InputError, LimitReached, NoPuzzle
from cspkit.model.model import Model
from cspkit.puzzles.pencil.description import MARGINS, Genre
from cspkit.puzzles.pencil.grid import Cell, Grid
from cspkit.puzzles.pencil.opening import GenreName, genre_named, read
from cspkit.puzzles.pencil.puzzle import Marks, Puzzle
from cspkit.puzzles.pencil.setting.fitting import with_clues
from cspkit.puzzles.pencil.setting.hiding import (
    Hidden,
    orbits_among,
    spare_at_once,
    spare_one_by_one,
)
from cspkit.puzzles.pencil.setting.setter import Draft, Setter
from cspkit.puzzles.pencil.text_format import check_size
from cspkit.solving.deducing.grades import LEVELS
from cspkit.solving.making.boards import Tried, make_board
from cspkit.solving.making.places import SYMMETRIES
from cspkit.solving.options import Options, whole

Size = int | str | tuple[int, int]

ATTEMPTS = 50  # finished boards, for each puzzle
CHOOSY = 6  # of those, the first refuse an answer that leaves most of the board empty
PATIENCE = 2000  # conflicts, to tell what a board forces
HOPELESS = 300  # boards that force nothing, with all their clues, before a genre is given up
RESTORED = 0, 0.05, 0.12, 0.25, 0.4, 0.6  # shares of the hidden clues, to make a puzzle easier


def generate(genre: GenreName, size: Size, **wishes: Any) -> Puzzle:
    """A new puzzle. The keywords are `generate_many`'s."""
    return next(generate_many(genre, size, 1, **wishes))


def generate_many(
    genre: GenreName,
    size: Size,
    count: int | None = None,
    *,
    seed: int | None = None,
    symmetry: str | None = None,
    grade: str | None = None,
    time_limit: float | None = None,
    progress: Callable[[Stats], None] | None = None,
) -> Iterator[Puzzle]:
    """So many different puzzles, lazily. It may raise `NoPuzzle` or `LimitReached`."""
    Options(time_limit=time_limit, seed=seed)
    order = Order(genre_named(genre), blank_of(size), any_seed(seed), symmetry or "none", grade)
    made = order.solutions(Budget(time_limit, progress))
    return (each.puzzle for each in itertools.islice(made, whole("count", count)))


def any_seed(seed: int | None) -> int:
    return secrets.randbelow(10**9) if seed is None else int(seed)


def blank_of(size: Size) -> Grid:
    sides: Any = (size, size) if isinstance(size, Integral) else size
    if isinstance(size, str) and re.fullmatch(r"\s*[0-9]{1,6}\s*([xX×*]\s*[0-9]{1,6}\s*)?", size):
        sides = (2 * [*map(int, re.findall("[0-9]+", size))])[:2]
    if not isinstance(sides, tuple | list) or [isinstance(x, Integral) for x in sides] != [1, 1]:
        raise InputError(f"a size is rows and then columns, as in 8x10, and not {size!r}")
    return Grid(int(sides[0]), int(sides[1]))


@dataclass(frozen=True)
class Order:
    """What to make. Each attempt has random numbers of its own, and none looks at the clock."""

    genre: Genre
    blank: Grid
    seed: int
    symmetry: str = "none"
    grade: str | None = None

    def __post_init__(self) -> None:
        name, rows, columns = self.genre.name, self.blank.rows, self.blank.columns
        sides = (self.genre.setter or Setter).sides
        least, most = sides[0], min(sides[-1], self.genre.largest)
        if not least <= min(rows, columns) <= max(rows, columns) <= most:
            raise InputError(
                f"{name} is generated with {least} to {most} cells a side, not {rows}×{columns}"
            )
        check_size(self.genre, rows, columns)
        if self.grade not in (None, *LEVELS):
            raise InputError(f"grade must be one of {', '.join(LEVELS)}")
        if self.symmetry not in [*SYMMETRIES]:
            raise InputError(f"symmetry must be one of {', '.join(SYMMETRIES)}")
        if self.symmetry in ("rotate90", "diagonal") and rows != columns:
            raise InputError(f"the symmetry {self.symmetry} needs a square, not {rows}×{columns}")
        if self.symmetry != "none" and not self._setter("").symmetric():
            raise InputError(f"the clues of {name} cannot be placed symmetrically on request")

    def solutions(self, budget: Budget) -> Iterator[Marks]:
        """The solution of each puzzle in turn."""
        seen: list[Grid] = []
        for number in itertools.count():
            try:
                solution = self._new(number, seen, budget)
            except LimitReached as cut:
                cut.count = number
                raise
            seen.append(solution.puzzle.grid)
            budget.stats.solutions = len(seen)
            yield solution

    def _new(self, number: int, seen: list[Grid], budget: Budget) -> Marks:
        faults = Counter[str]()
        for attempt in range(ATTEMPTS):
            with budget.in_force():
                made = self._attempt(self._setter(f"{number} {attempt}"), attempt < CHOOSY, budget)
            if isinstance(made, Marks) and made.puzzle.grid not in seen:
                return made
            faults[made if isinstance(made, str) else "had been made already"] += 1
        reasons = ", ".join(f"{count} {fault}" for fault, count in faults.items())
        remedy = "try another size" + " or grade" * bool(self.grade)
        raise NoPuzzle(f"of {ATTEMPTS} attempts at {self.genre.name}, {reasons}; {remedy}")

    def _setter(self, attempt: str) -> Setter:
        grid = self.blank
        places = [*grid.cells, *(place for side in MARGINS for place in grid.margin(side))]
        orbits: dict[Cell, list[Cell]] = {}
        for place in places:
            orbit = [place]
            while (x := SYMMETRIES[self.symmetry](*orbit[-1], *grid.cells[-1])) != place:
                orbit.append(x)
            orbits[place] = sorted(orbit) if place in grid or self._all_round else [place]
        kind: type[Setter] = self.genre.setter or Setter
        # With the name, so that two genres do not hide one Latin square under one seed.
        return kind(self.genre, grid, Random(f"{self.genre.name} {self.seed} {attempt}"), orbits)

    @property
    def _all_round(self) -> bool:
        return set(self.genre.outside.split()) == set(MARGINS)

    def _attempt(self, setter: Setter, choosy: bool, budget: Budget) -> Marks | str:
        """A puzzle's solution, or else what went wrong."""
        draft = _finished(setter, budget)
        if not setter.suits(draft) or (choosy and not _is_spread(draft)):
            return "came out trivial"
        proved = cache(partial(self._proved, budget))

        def solution_with(hidden: Hidden) -> Marks | None:
            return proved("\n".join(Puzzle(self.genre, with_clues(draft.grid, hidden)).rows))

        harsh = self.grade in LEVELS[2:]
        fewest = 0 if harsh else round(setter.fewest * len(self.blank.cells))
        patience = setter.patience * (10 if harsh else 1)
        spared = spare_at_once(setter, draft, fewest, patience, budget) if setter.hides else {}
        if spared is None and patience < PATIENCE:  # it may be hard with every clue in place
            spared = spare_at_once(setter, draft, fewest, PATIENCE, budget)
        if spared is None or (spared and solution_with(spared) is None):
            spared = spare_one_by_one(setter, draft, fewest, budget)
        orbits = orbits_among(setter, spared)
        for count in dict.fromkeys(round(share * len(orbits)) for share in RESTORED):
            solution = solution_with({x: spared[x] for orbit in orbits[count:] for x in orbit})
            if solution is None:
                return "had a second solution"
            if self.grade is None:
                return solution
            level = solution.puzzle.grade(ceiling=self.grade, time_limit=budget.time_left()).level
            if LEVELS.index(level) <= LEVELS.index(self.grade):
                return solution if level == self.grade else f"came out {level}"
        return f"came out harder than {self.grade}"

    def _proved(self, budget: Budget, text: str) -> Marks | None:
        """The one solution of the puzzle that is read back from this text."""
        outcome = read(text, self.genre).solve(backend="native", time_limit=budget.time_left())
        if not outcome.complete:
            raise LimitReached
        return outcome.solutions[0] if outcome.unique else None


def _is_spread(draft: Draft) -> bool:
    """Do its marks reach over half of the rows, and of the columns? The commonest value is none."""
    grid, marked = draft.grid, set[Cell]()
    for values in draft.answer:
        for usual, _ in Counter(values.values()).most_common(1):
            places = (place for place, value in values.items() if value != usual)
            marked.update(cell for place in places for cell in grid.cells_at(place))
    rows, columns = ({cell[axis] for cell in marked} for axis in (0, 1))
    return 2 * len(rows) > grid.rows and 2 * len(columns) > grid.columns


def _finished(setter: Setter, budget: Budget) -> Draft:
    """A draft, mended until it has one solution."""
    genre, at_once, barren = setter.genre, 1, 0.0
    last: Tried[Draft] | None = None

    def shows_all() -> bool:
        """Has a draft every clue that its answer allows, on the only layout that there is?"""
        return genre.setter is None and not genre.rooms and setter.fitter(setter.layout()).local

    def start(_: Random) -> Draft | None:
        if (draft := setter.draft()) is None and shows_all():
            size = f"{setter.blank.rows}×{setter.blank.columns}"
            raise NoPuzzle(
                f"no answer keeps the rules of {genre.name} on a {size} grid; "
                "try another size, or look for rules that contradict each other"
            )
        return valid(draft)

    def check_hope(tried: Tried[Draft]) -> None:
        nonlocal barren
        barren += 1 if len(tried.undecided) == sum(map(len, tried.on)) else -math.inf
        if barren == HOPELESS and shows_all():
            raise NoPuzzle(
                f"on {HOPELESS} boards of {genre.name}, all the clues together forced no mark; "
                "look for a missing rule, or a change that keeps them all, such as swapping colours"
            )

    def valid(draft: Draft | None) -> Draft | None:
        try:
            return draft if draft is not None and Puzzle(genre, draft.grid) else None
        except InputError:
            return None

    def build(draft: Draft) -> tuple[Model, Any]:
        budget.check()
        model = genre.model(draft.grid)
        return model, model.answer

    def answered(tried: Tried[Draft]) -> Draft:
        """With the answer that it was built round, if that still seems to be a solution."""
        draft = tried.board
        found = tried.answer
        for layer, values in enumerate(draft.answer):
            for place, value in found[layer].items():
                if values.get(place) not in tried.undecided.get((layer, place), [value]):
                    return draft._replace(answer=found)
        return draft if draft.answer and tried.undecided else draft._replace(answer=found)

    def mend(tried: Tried[Draft], _: Random) -> Draft | None:
        """A large board has many patches of doubt. More are mended at once while that pays."""
        nonlocal last, at_once
        check_hope(tried)
        doubts = {cell for _, place in tried.undecided for cell in setter.blank.cells_at(place)}
        draft = first = answered(tried)
        patches = setter.blank.pieces(doubts)
        setter.random.shuffle(patches)
        last, at_once = (
            tried,
            min(at_once // 2 or 1 if tried is last else 2 * at_once, len(patches)),
        )
        for patch in patches[:at_once]:
            if draft.answer:
                draft = valid(setter.mend(draft, patch)) or draft
        return None if draft is first else draft

    return answered(
        make_board(
            build,
            start,
            mend,
            penalty=setter.penalty,
            stall=setter.stall,
            patience=PATIENCE,
            seed=setter.random.getrandbits(32),
            time_limit=budget.time_left(),
            progress=lambda _: budget.check(),
        )
    )
