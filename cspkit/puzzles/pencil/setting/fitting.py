"""Finding an answer first, and then the clues that fit it, from nothing but a genre's rules.

The rules are stated for a board with no clues, and for boards with one clue in every place. In a
*local* genre they differ only in the rules that are `at` those places. Any clue whose rules hold in
an answer may then be shown, whatever the other clues are.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from cspkit.backends.base import Literals, Trials, equalities
from cspkit.budget import Budget, keep_time, paced
from cspkit.model.evaluate import evaluate
from cspkit.model.expressions import And, Expression, Or, Variable
from cspkit.model.model import freeze
from cspkit.model.problem import Constraint
from cspkit.model.solution import Solution, codes_of
from cspkit.puzzles.pencil.clues import UNKNOWN, Clues
from cspkit.puzzles.pencil.description import Genre
from cspkit.puzzles.pencil.grid import Cell, Grid
from cspkit.puzzles.pencil.rules import Rules
from cspkit.puzzles.pencil.text_format import OUTSIDE
from cspkit.solving.choosing import Chooser
from cspkit.solving.options import Options

Wish = tuple[int, Any, int]  # which of the genre's answers, a place in it, and a value


def with_clues(grid: Grid, clues: Mapping[Cell, Any]) -> Grid:
    """These clues, in cells or outside, in place of any that are there. None takes one away."""
    merged = sorted(x for x in {**grid.clues, **grid.outside, **clues}.items() if x[1] is not None)
    inner = {place: clue for place, clue in merged if place in grid}
    return replace(grid, clues=inner, outside={x: clue for x, clue in merged if x not in inner})


def clue_places(genre: Genre, grid: Grid) -> list[Cell]:
    cells = [room[0] for room in grid.rooms] if genre.one_clue_a_room else grid.cells
    margins = [place for side in genre.outside.split() for place in grid.margin(side)]
    return [*(cells if genre.clues else ()), *margins]


def kind_at(genre: Genre, grid: Grid, place: Cell) -> Clues:
    return genre.clues if genre.clues and place in grid else OUTSIDE


def unruled(genre: Genre, grid: Grid) -> Rules:
    model = Rules(grid)
    model.answer = [each.declare(model, grid) for each in genre.answer]
    return model


def stated(genre: Genre, base: Rules, grid: Grid) -> Rules:
    """The grid's rules, on the variables of a model that has none yet."""
    model = base.copy()
    model.grid, model.meanings = grid, {}
    genre.rules(model, grid, *model.answer)
    return model


def place_of(rule: Constraint) -> Cell | None:
    return getattr(rule, "at", None)


def wording(rule: Constraint) -> tuple[Any, ...]:
    """What tells a rule from the others, and is the same in any model that has it."""
    return rule.label, place_of(rule), str(rule.condition)


class Fitter:
    """For one layout: a board's size, rooms and header, and any clues that precede the answer."""

    def __init__(self, genre: Genre, layout: Grid) -> None:
        self.genre, self.layout, self.places = genre, layout, clue_places(genre, layout)
        self.base = unruled(genre, layout)
        self.blank = stated(genre, self.base, layout)
        self._filled: dict[Any, Rules] = {None: self.blank}
        self._at: dict[Any, dict[Cell | None, list[Constraint]]] = {}
        self._meant: dict[Cell, Any] = {}

    def _rules_at(self, place: Cell | None, clue: Any) -> list[Constraint]:
        """On the board that has this clue wherever it may stand."""
        if clue not in self._filled:
            able = [x for x in self.places if self.allows(x, clue)]
            full = with_clues(self.layout, dict.fromkeys(able, clue))
            self._filled[clue] = stated(self.genre, self.base, full)
        if clue not in self._at:
            self._at[clue] = {}
            for rule in self._filled[clue].constraints:
                self._at[clue].setdefault(place_of(rule), []).append(rule)
        return self._at[clue].get(place, [])

    def _meaning(self, place: Cell) -> Any:
        return self.blank.meanings.get("clues" if place in self.layout else "outside")

    def _options(self, place: Cell) -> Sequence[Any]:
        """Enough clues to stand for all: one number is as good as another but for its meaning."""
        if self._meaning(place) and self.allows(place, UNKNOWN):
            return [UNKNOWN]
        return kind_at(self.genre, self.layout, place).choices(self.layout)

    @cached_property
    def local(self) -> bool:
        ends = self.places[:1] + self.places[-1:]
        for clue in dict.fromkeys(x for place in ends for x in self._options(place)[:1]):
            common = [[*map(wording, self._rules_at(None, each))] for each in (None, clue)]
            full = self._filled[clue]
            sizes = [freeze(x).size for x in (self.blank, full, self.base)]
            sizes.append(freeze(unruled(self.genre, full.grid)).size)
            if common[0] != common[1] or sizes[0] != sizes[1] or sizes[2] != sizes[3]:
                return False
        return True

    @cached_property
    def demanding(self) -> set[Cell]:
        """The places that have a rule only if they have no clue, so that one may be needed."""
        ruled = [x for x in self.places if self._rules_at(x, None) and self._options(x)]
        if not ruled or self.layout.clues or not self.local:
            return set()
        return {
            place
            for place in ruled
            if {*map(wording, self._rules_at(place, None))}
            - {*map(wording, self._rules_at(place, self._options(place)[0]))}
        }

    @cached_property
    def _trials(self) -> Trials:
        """A search for the answers that some clues would make valid."""
        problem = freeze(self.blank)
        rules = [rule for rule in problem.constraints if place_of(rule) not in self.demanding]
        for place in sorted(self.demanding):
            ways = [_all(self._rules_at(place, clue)) for clue in (None, *self._options(place))]
            rules.append(Constraint(Or(*ways), None, "", 0))
        problem, budget = replace(problem, constraints=tuple(rules)), Budget()
        with Chooser(Options(backend="native"), ()).lend(problem, budget) as backend:
            trials = backend.trials([], budget)
        budget.on_check = keep_time
        return trials

    def answer_near(self, wishes: Iterable[Wish], fixed: Iterable[Wish] = ()) -> Solution | None:
        """An answer that has what is `fixed`, and as many of the wishes as come easily."""
        found = self._trials.sample(self._literals(fixed), self._literals(wishes))
        return None if found is None else Solution(freeze(self.blank), found)

    def _literals(self, wishes: Iterable[Wish]) -> Literals:
        codes: dict[int, int] = {}
        for layer, place, value in wishes:
            if isinstance(x := self.base.answer[layer].get(place), Variable):
                if (code := x.domain.code(value)) is not None:
                    codes[x.id] = code
        return equalities(*np.array([[*codes], [*codes.values()]], np.int64))

    def allows(self, place: Cell, clue: Any) -> bool:
        """Could it be typed there?"""
        return bool(kind_at(self.genre, self.layout, place).read(str(clue)) == clue)

    def fits(self, answer: Solution, place: Cell, clue: Any) -> bool:
        """Does the answer keep the rules at a place that has this clue, or None?"""
        code = codes_of(answer).item
        return all(
            evaluate(rule.condition, lambda variable: variable.domain.value(code(variable.id)))
            for rule in self._rules_at(place, clue)
        )

    def clues_for(self, answer: Solution, random: Random) -> dict[Cell, Any]:
        """For each place, a clue that is true there, or None."""
        clues: dict[Cell, Any] = {}
        counted: dict[range, list[Cell]] = {}
        for place in paced(self.places):
            if self._meaning(place):
                clues[place] = self._number_meant(answer, place)
            elif isinstance(choices := self._options(place), range):
                counted.setdefault(choices, []).append(place)
            else:
                choices = random.sample(choices, len(choices))
                clues[place] = next((x for x in choices if self.fits(answer, place, x)), None)
        for numbers, places in counted.items():
            useful = numbers.start
            for number in numbers:  # each costs a model, so a long run that fits nowhere ends it
                if not places or number - useful > max(self.layout.rows, self.layout.columns):
                    break
                if fitting := [x for x in places if self.fits(answer, x, number)]:
                    clues |= dict.fromkeys(fitting, number)
                    places, useful = [x for x in places if x not in clues], number
        return clues

    def _number_meant(self, answer: Solution, place: Cell) -> int | None:
        if place not in self._meant:
            self._meant[place] = self._meaning(place)(place)
        meant = self._meant[place]
        number = int(answer[meant] if isinstance(meant, Expression) else meant)
        like = UNKNOWN if UNKNOWN in self._options(place) else number
        return number if self.allows(place, number) and self.fits(answer, place, like) else None


def _all(rules: Iterable[Constraint]) -> Expression:
    return And(*(rule.condition for rule in rules))
