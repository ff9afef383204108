"""How a genre's boards are drawn and mended. All that is here follows from its description."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from cspkit.errors import InputError
from cspkit.model.expressions import And, Expression
from cspkit.model.solution import Solution
from cspkit.puzzles.pencil.answers import Answer, Digits, Fences, Lines, Unknowns, Values, Walls
from cspkit.puzzles.pencil.clues import UNKNOWN
from cspkit.puzzles.pencil.description import Genre
from cspkit.puzzles.pencil.grid import Cell, Grid
from cspkit.puzzles.pencil.rules import Rules
from cspkit.puzzles.pencil.setting import shapes
from cspkit.puzzles.pencil.setting.fitting import Fitter, Wish, kind_at, with_clues
from cspkit.puzzles.pencil.text_format import read_grid


class Draft(NamedTuple):
    """A board with all the clues that it could show, and the answer that it was built round."""

    grid: Grid
    answer: Sequence[Values] = ()  # if there is none, a solution is looked for
    plan: Any = None  # whatever else its setter needs, to mend it


class Setter:
    """A genre that has advice on its boards gives a subclass, and changes as little as it needs."""

    marked: float | None = None  # the share of a first shading that is shaded; None varies it
    tension = 0.4  # how much a first loop winds, from 0 to 1
    room_sizes: Sequence[int] = ()  # to draw from; if there are none, they vary
    hides = True  # may clues be taken away from a finished board?
    fewest = 0.0  # the share of the cells and places outside that keep their clues
    patience = 100  # conflicts, after which a clue is taken to be needed
    sides = range(3, 51)  # the sizes that can be made
    stall = 100  # mends that do not help, before a fresh draft

    def __init__(
        self, genre: Genre, blank: Grid, random: Random, orbits: Mapping[Cell, Sequence[Cell]]
    ) -> None:
        """`orbits` has, for each place, those that must have a clue if it has one."""
        self.genre, self.blank, self.random, self.orbits = genre, blank, random, orbits
        self._fitters: list[Fitter] = []

    # What a subclass may change.

    def layout(self) -> Grid:
        """What comes before the answer: the header, the rooms and any walls."""
        grid, random = self.blank, self.random
        if self.genre.header:
            if not self.genre.example:
                raise InputError(f"{self.genre.name} needs an example, to take its header from")
            grid = replace(grid, header=read_grid(self.genre, self.genre.example, None).header)
        if self.genre.rooms and (self.room_sizes or isinstance(self.genre.answer[0], Digits)):
            sizes = self.room_sizes or (3, 4, 5, 5, 5, 6)
            return replace(grid, rooms=shapes.carved(grid, random, sizes))
        if self.genre.rooms:
            count = random.choice([grid.rows, round(len(grid.cells) / random.uniform(3.5, 8))])
            seeds = ([cell] for cell in random.sample(grid.cells, max(count, 2)))
            return replace(grid, rooms=shapes.grown(grid, random, seeds))
        return grid

    def rules(self, model: Rules, grid: Grid, *answer: Any) -> None:
        """What an answer must be like on a layout. One that changes this changes `clues` too."""
        self.genre.rules(model, grid, *answer)

    def sketch(self, layout: Grid) -> list[Values]:
        """Values that an answer should be near to. They may break the rules."""
        answers = zip(self.genre.answer, self.fitter(layout).base.answer, strict=True)
        return [self._sketch(kind, unknowns) for kind, unknowns in answers]

    def clues(self, layout: Grid, answer: Solution) -> Mapping[Cell, Any]:
        """Every clue that is true of the answer, in cells and outside."""
        fitter = self.fitter(layout)
        return fitter.clues_for(answer, self.random) if fitter.local else {}

    def draft(self) -> Draft | None:
        """A first board, or None to try again."""
        layout = self.layout()
        draft = self.settled(layout, self.sketch(layout))
        if draft is None and not self.fitter(layout).local:
            places = self.fitter(layout).places
            count = round(len(places) * self.random.uniform(0.05, 0.25))
            return self.reclued(layout, self.random.sample(places, count), UNKNOWN)
        return draft

    def mend(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        """A board that differs near one of the cells where its solutions do, or None to pass."""
        grid, cell = draft.grid, self.random.choice(doubts)
        if self.genre.one_clue_a_room and not self.room_sizes and self.random.random() < 0.4:
            return self.halved(draft, doubts)
        if grid.rooms and not self.genre.clues and not self.genre.outside:
            if not self.room_sizes and self.random.random() < 0.3:
                return self.halved(draft, [cell])
            if self.random.random() < 0.3:  # or a rival could never become the answer
                draft = self.redrawn(grid, draft.answer, cell) or draft
            return self.shrunk(draft, doubts)
        if grid.rooms and (not self.genre.clues or self.random.random() < 0.7):
            return self.shifted(draft, doubts)
        if self.fitter(bare(grid)).local:
            return self.redrawn(bare(grid), draft.answer, cell)
        places = self.fitter(bare(grid)).places
        lined_up = [x for x in places if x not in grid and cell in grid.line_from(x)]
        near = sorted(places, key=lambda x: distance(x, cell) + 3 * self.random.random())
        return self.reclued(grid, [self.random.choice([*near[:3], *lined_up])])

    def hidden(self, draft: Draft) -> Mapping[Cell, Any]:
        """For each clue that may be hidden, what then stands there: None, or a vaguer clue."""
        fitter, grid = self.fitter(bare(draft.grid)), draft.grid
        hidden: dict[Cell, Any] = dict.fromkeys([*grid.clues, *grid.outside])
        if fitter.demanding and (answer := fitter.answer_near(wishes(draft.answer))):
            for place in [x for x in hidden if not fitter.fits(answer, x, None)]:
                hidden[place] = UNKNOWN
                if not fitter.allows(place, UNKNOWN):
                    del hidden[place]
        return hidden

    def hides_first(self, place: Cell, clue: Any) -> bool:
        return False

    def penalty(self, draft: Draft) -> float:
        """How ugly it is, in units of one undecided cell."""
        return 0

    def suits(self, draft: Draft) -> bool:
        """Is a board that has one solution worth printing?"""
        return any(len(set(values.values())) > 1 for values in draft.answer)

    def symmetric(self) -> bool:
        """Can its clues be placed symmetrically?"""
        return (
            self.hides and not self.genre.rooms and not self.fitter(bare(self.layout())).demanding
        )

    # The parts from which those are made.

    def fitter(self, layout: Grid) -> Fitter:
        if not self._fitters or self._fitters[0].layout != layout:
            self._fitters = [Fitter(replace(self.genre, rules=self.rules), layout)]
        return self._fitters[0]

    def values(self, layout: Grid, answer: Solution) -> list[Values]:
        values: list[Values] = answer[self.fitter(layout).base.answer]
        return values

    def settled(
        self, layout: Grid, sketch: Sequence[Values], fixed: Iterable[Wish] = ()
    ) -> Draft | None:
        """A valid answer that is near the sketch, with its clues."""
        self.random.shuffle(wanted := list(wishes(sketch)))
        if (answer := self.fitter(layout).answer_near(wanted, fixed)) is None:
            return None
        return self.clued(layout, self.clues(layout, answer), self.values(layout, answer))

    def clued(self, layout: Grid, clues: Mapping[Cell, Any], answer: Sequence[Values]) -> Draft:
        """Without the clues that would spoil the symmetry."""
        shown = {place for place, clue in clues.items() if clue is not None}
        kept = {place: clues[place] for place in shown if shown.issuperset(self.orbits[place])}
        return Draft(with_clues(layout, kept), answer)

    def twins(self, cell: Cell) -> Sequence[Cell]:
        """Its orbit under the symmetry that is asked for, or else under a half turn."""
        if any(orbit[1:] for orbit in self.orbits.values()):
            return self.orbits[cell]
        return cell, (self.blank.rows - 1 - cell[0], self.blank.columns - 1 - cell[1])

    def line_counts(self, marks: Values) -> dict[Cell, int]:
        """For each place outside that may have a clue, the marks in its line."""
        grid = self.blank
        places = (place for side in self.genre.outside.split() for place in grid.margin(side))
        return {place: sum(marks[cell] for cell in grid.line_from(place)) for place in places}

    def seldom_abreast(self, line: Unknowns) -> Expression:
        """A loop seldom runs beside itself. Two such places, joined the other way, make a rival."""
        abreast = (
            And(line[a, b] == line[c, d], line[a, c] == line[b, d], line[a, b] != line[a, c])
            for a, b, c, d in self.blank.blocks
        )
        return sum(abreast) <= 2 + len(self.blank.cells) // 20  # type: ignore[return-value]

    def redrawn(self, layout: Grid, answer: Sequence[Values], cell: Cell) -> Draft | None:
        """With another answer, and its clues. It differs only near the cell, if that can be."""
        mixed = [
            dict(zip(x, self.random.sample([*x.values()], len(x)), strict=True)) for x in answer
        ]
        for reach in self.random.choice([1, 2]), 3, len(layout.cells):
            far = {x for x in layout.cells if distance(x, cell) > reach}
            fixed = (x for x in wishes(answer) if far.intersection(layout.cells_at(x[1])))
            if (draft := self.settled(layout, mixed, fixed)) and draft.answer != answer:
                return draft
        return None

    def shifted(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        """With cells in other rooms. If only a rival marks one, only the rival is spoilt."""
        grid, random = draft.grid, self.random
        marks = {x for values in draft.answer for x in grid.cells if values.get(x)}
        marks = set() if len(marks) == len(grid.cells) else marks
        doubts = [x for x in doubts if x not in marks] or doubts
        for cell in random.choices(doubts, k=random.randint(1, 1 + len(doubts) // 10)):
            cell = random.choice(grid.neighbours(cell)) if random.random() < 0.15 else cell
            grid = replace(grid, rooms=shapes.shifted(grid, random, cell, marks) or grid.rooms)
        if grid == draft.grid:
            return None
        if not self.genre.clues and not self.genre.outside:
            return Draft(grid, draft.answer)
        return self.settled(bare(grid), draft.answer)

    def shrunk(self, draft: Draft, doubts: Sequence[Cell], least: int = 1) -> Draft | None:
        """Small rooms give up cells first, down to the `least`, since deductions start in them."""
        sizes = [len(draft.grid.rooms[draft.grid.room_of[cell]]) for cell in doubts]
        weights = [size**-3 if size > least else 1e-9 for size in sizes]
        return self.shifted(draft, self.random.choices(doubts, weights, k=len(doubts)))

    def halved(self, draft: Draft, doubts: Sequence[Cell]) -> Draft | None:
        """With large rooms cut in two, which makes places for more clues."""
        grid = bare(draft.grid)
        for cell in self.random.choices(doubts, k=1 + len(doubts) // 15):
            if len(grid.rooms[grid.room_of[cell]]) > 4:
                grid = replace(grid, rooms=shapes.halved(grid, self.random, cell))
        return None if grid.rooms == draft.grid.rooms else self.settled(grid, draft.answer)

    def moved(self, draft: Draft, region: Sequence[Cell]) -> Draft | None:
        """With the region's one clue in another of its cells."""
        (old,), new = (x for x in region if x in draft.grid.clues), self.random.choice(region)
        grid = with_clues(draft.grid, {old: None, new: draft.grid.clues[old]})
        return None if new == old else Draft(grid, draft.answer)

    def reclued(self, grid: Grid, places: Iterable[Cell], rather: Any = None) -> Draft:
        """With random clues in these places, or with none where there was one."""
        clues: dict[Cell, Any] = {}
        for place in places:
            gone = (place in grid.clues or place in grid.outside) and self.random.random() < 0.4
            for each in self.orbits[place]:
                kind = kind_at(self.genre, grid, each)
                choices = kind.choices(grid)
                if isinstance(choices, range):  # small numbers are the usual ones
                    choices = choices[: 2 + int(self.random.expovariate(1 / grid.rows))]
                vague = rather is not None and kind.read(rather) == rather
                clues[each] = None if gone else rather if vague else self.random.choice(choices)
        return Draft(with_clues(grid, clues))

    def _sketch(self, kind: Answer, unknowns: Mapping[Any, Any]) -> Values:
        grid, random = self.blank, self.random
        if isinstance(kind, Fences):
            inside = shapes.winding(grid, random, self.tension)
            return {x: int((u in inside) != (v in inside)) for x, (u, v) in grid.parted.items()}
        if isinstance(kind, Lines):
            blocks = Grid(grid.rows - 1, grid.columns - 1)
            return shapes.line_round(grid, shapes.winding(blocks, random, self.tension))
        if isinstance(kind, Walls):
            rooms = shapes.carved(grid, random, self.room_sizes or range(2, 7))
            return shapes.walls_round(grid, rooms)
        share = random.uniform(0.2, 0.7) if self.marked is None else self.marked
        return {
            place: int(random.random() < share)
            if x.domain.size == 2 and 0 in x.domain
            else random.choice(x.values)
            for place, x in unknowns.items()
        }


def bare(grid: Grid) -> Grid:
    return replace(grid, clues={}, outside={})


def distance(one: Cell, other: Cell) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def wishes(answer: Sequence[Values]) -> Iterator[Wish]:
    for layer, values in enumerate(answer):
        yield from ((layer, place, value) for place, value in values.items())
