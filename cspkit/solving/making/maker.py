"""`make_puzzle` and `make_puzzles`: attempts at a puzzle, all on one prepared search."""

import itertools
import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Unpack

import numpy as np
from numpy.random import Generator, default_rng

from cspkit.backends.base import Literals, Trials, equalities
from cspkit.budget import Budget
from cspkit.errors import LimitReached, NoPuzzle, WrongAnswer
from cspkit.model.domains import Codes
from cspkit.model.expressions import Expression, Variable, is_condition
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution
from cspkit.solving.assumptions import Assumed, checked, conditions_of, divided
from cspkit.solving.choosing import Chooser
from cspkit.solving.forcing import literals_of
from cspkit.solving.making.digging import dig
from cspkit.solving.making.places import Places, Symmetry
from cspkit.solving.making.puzzle import Puzzle
from cspkit.solving.options import Keywords, Options, whole
from cspkit.solving.ties import Ties


class Wishes(Keywords, total=False):
    assume: Assumed
    such_that: Assumed
    keep: Any
    hide_first: Any
    fewest: int
    blank: Any
    symmetry: Symmetry
    patience: int | None
    attempts: int


@dataclass(frozen=True)
class Order:
    """The `Wishes` that no other question takes, checked, with their defaults."""

    assume: Assumed = None  # what the player knows besides the rules and the clues
    such_that: Assumed = None  # what the solution must be like, though the player is not told
    keep: Any = None
    hide_first: Any = None
    fewest: int = 0  # clues
    blank: Any = None  # a value that is never shown
    symmetry: Symmetry = None
    patience: int | None = None  # conflicts, after which a clue stays untested
    attempts: int = 100  # for each puzzle

    def __post_init__(self) -> None:
        whole("fewest", self.fewest)
        whole("patience", self.patience)
        whole("attempts", self.attempts, 1)


def make_puzzle(model: Model, clues: Any, on: Any = None, **wishes: Unpack[Wishes]) -> Puzzle:
    """A random solution, and values of `clues` that make it unique on `on`, with none to spare.

    It may raise `NoPuzzle` or `LimitReached`.
    """
    return next(make_puzzles(model, clues, on, **wishes))


def make_puzzles(
    model: Model, clues: Any, on: Any = None, *, number: int | None = None, **wishes: Unpack[Wishes]
) -> Iterator[Puzzle]:
    """So many different puzzles, lazily, or with no `number` as many as are taken."""
    given: Any = dict(wishes)
    own = {each.name: given.pop(each.name) for each in fields(Order) if each.name in given}
    maker = Maker(freeze(model), clues, on, Order(**own), Options.of(given))
    return itertools.islice(maker, whole("number", number))


class Maker:
    def __init__(
        self, problem: Problem, clues: Any, on: Any, order: Order, options: Options
    ) -> None:
        self.budget = Budget(options.time_limit, options.progress)
        self.order, self.options = order, options
        self.seed = secrets.randbelow(10**12) if options.seed is None else int(options.seed)
        known = conditions_of(problem, order.assume)
        self.problem = replace(problem, constraints=(*problem.constraints, *known), objective=None)
        self.on = range(problem.size) if on is None else problem.ids(on)
        self.places = places = Places(problem, clues)
        orbits, kept = places.orbits(order.symmetry), set(places.named(order.keep))
        self.kept = [orbit for orbit in orbits if kept.intersection(orbit)]
        self.loose = [orbit for orbit in orbits if kept.isdisjoint(orbit)]
        early = set(places.named(order.hide_first))
        self.early = np.array([not early.isdisjoint(orbit) for orbit in self.loose])
        self.ties = Ties(self.problem)
        self.ties.tie(self.places.expressions)
        self.hidden, conditions = divided(problem, order.such_that, None, None, None)
        self.narrower = None
        if conditions:
            constraints = (*self.problem.constraints, *conditions)
            self.narrower = replace(self.problem, constraints=constraints)
        self.prepared: dict[Problem, Trials] = {}
        self.made: set[bytes] = set()

    def __iter__(self) -> Iterator[Puzzle]:
        stats = self.budget.stats
        for number in itertools.count():
            try:
                puzzle = self._make(number)
            except LimitReached as cut:
                cut.count = number
                raise
            stats.seconds = time.perf_counter() - self.budget.started
            yield puzzle

    def _make(self, number: int) -> Puzzle:
        faults: dict[str, int] = {}
        for attempt in range(self.order.attempts):
            self.budget.stats.details.update(puzzles=number, attempts=attempt + 1)
            self.budget.check()
            outcome = self._attempt(default_rng([self.seed % 2**64, number, attempt]))
            if isinstance(outcome, Puzzle):
                return outcome
            faults[outcome] = faults.get(outcome, 0) + 1
        reasons = "; ".join(f"in {count:,}, {fault}" for fault, count in faults.items())
        raise NoPuzzle(f"no puzzle came of {self.order.attempts:,} attempts: {reasons}")

    def _trials(self, problem: Problem) -> Trials:
        if problem not in self.prepared:
            self.prepared = {p: t for p, t in self.prepared.items() if p is self.narrower}
            with Chooser(self.options, ()).lend(problem, self.budget, inference=True) as backend:
                self.prepared[problem] = backend.trials(self.on, self.budget)
        return self.prepared[problem]

    def _attempt(self, random: Generator) -> Puzzle | str:
        """A puzzle, or else what went wrong."""
        places, codes = self.places, self._solution(random)
        solution = Solution(self.problem, codes)
        values = [solution[expression] for expression in places.expressions]
        hidden = {n for n, value in enumerate(values) if value is None or value == self.order.blank}
        fixed = [n for orbit in self.kept if hidden.isdisjoint(orbit) for n in orbit]
        turns = (random.random(len(self.loose)) + self.early).argsort(kind="stable")
        orbits = [self.loose[turn] for turn in turns.tolist()]
        orbits = [orbit for orbit in orbits if hidden.isdisjoint(orbit)]
        showable = [n for n in range(len(values)) if n not in hidden]
        clues = np.zeros((len(values), 3), np.int64)
        if showable:
            facts = [(places.expressions[n], values[n]) for n in showable]
            clues[showable] = self.ties.literals(facts)
        trials = self._trials(self.ties.problem)
        trials.look_beside(codes)
        if (
            dug := dig(trials, clues, fixed, orbits, self.order.patience, self.order.fewest)
        ) is None:
            return "all the clues together left a second solution"
        left = sorted(dug.left)
        if (identity := clues[left].tobytes()) in self.made:
            return "the puzzle had been made already"
        if trials.find(clues[dug.left]) is not None:
            raise WrongAnswer(f"the {self.budget.stats.backend} backend overlooked a solution")
        self.made.add(identity)
        conditions = [_condition(places.expressions[n], values[n]) for n in left]
        shown = {places.keys[n]: values[n] for n in left}
        return Puzzle(conditions, shown, solution, dug.minimal, self.seed)

    def _solution(self, random: Generator) -> Codes:
        trials = self._trials(self.narrower or self.ties.problem)
        codes = trials.sample(literals_of(self.hidden), _wishes(self.problem, self.on, random))
        if codes is None:
            told = [name for name in ("assume", "such_that") if vars(self.order)[name] is not None]
            under = f" that meets {' and '.join(told)}" if told else ""
            raise NoPuzzle(f"the model has no solution{under}")
        codes = codes[: self.problem.size]
        checked(self.narrower or self.problem, codes, self.hidden, self.budget.stats.backend)
        return codes


def _wishes(problem: Problem, on: Sequence[int], random: Generator) -> Literals:
    """A random value for each variable, in a random order, those of `on` first."""
    codes = np.empty(problem.size, np.int64)
    for block in problem.blocks:
        listed = block.domain.codes or [0]
        picks = random.integers(min(block.domain.size or 1, 2**62), size=block.size).tolist()
        codes[block.first : block.first + block.size] = [listed[pick] for pick in picks]
    rank = random.random(problem.size)
    rank[on] -= 1
    ids = rank.argsort(kind="stable")
    return equalities(ids, codes[ids])


def _condition(expression: Expression, value: Any) -> Expression:
    if is_condition(expression) and not isinstance(expression, Variable):
        return expression if value else ~expression
    condition: Expression = expression == value
    return condition
