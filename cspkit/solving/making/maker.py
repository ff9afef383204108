"""`make_puzzle` and `make_puzzles`: attempts at a puzzle, all on one prepared search."""

import itertools
import secrets
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Unpack

import numpy as np
from numpy.random import Generator, default_rng

from cspkit.backends.base import Impatient, Literals, Trials, equalities
from cspkit.budget import Budget
from cspkit.errors import LimitReached, NoPuzzle, WrongAnswer
from cspkit.model.display import counted
from cspkit.model.domains import Codes
from cspkit.model.evaluate import evaluate
from cspkit.model.expressions import UNDEFINED, Expression, Variable, is_condition
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Problem
from cspkit.model.solution import Solution
from cspkit.solving.assumptions import checked, conditions_of, divided, one_or_many
from cspkit.solving.choosing import Chooser
from cspkit.solving.deducing.grades import LEVELS
from cspkit.solving.forcing import literals_of
from cspkit.solving.making.digging import dig
from cspkit.solving.making.order import Order, OrderKeywords
from cspkit.solving.making.places import Places
from cspkit.solving.making.puzzle import Puzzle
from cspkit.solving.options import whole
from cspkit.solving.ties import Ties


def make_puzzle(
    model: Model, clues: Any, on: Any = None, **keywords: Unpack[OrderKeywords]
) -> Puzzle:
    """A random solution, and values of `clues` that make it unique on `on`, with none to spare.

    It may raise `NoPuzzle` or `LimitReached`.
    """
    return Maker(freeze(model), clues, on, Order.of(keywords)).make(0)


def make_puzzles(
    model: Model,
    clues: Any,
    on: Any = None,
    *,
    number: int | None = None,
    **keywords: Unpack[OrderKeywords],
) -> Iterator[Puzzle]:
    """So many different puzzles, lazily, or with no `number` as many as are taken."""
    maker = Maker(freeze(model), clues, on, Order.of(keywords))
    return map(maker.make, itertools.islice(itertools.count(), whole("number", number)))


class Maker:
    def __init__(self, rules: Problem, clues: Any, on: Any, order: Order) -> None:
        options = order.options
        self.rules, self.order = rules, order
        self.budget = Budget(options.time_limit, options.progress)
        self.seed = secrets.randbelow(10**12) if options.seed is None else int(options.seed)
        self.on = range(rules.size) if on is None else rules.ids(on)
        self.places = places = Places(rules, clues)
        orbits, kept = places.orbits(order.symmetry), set(places.named(order.keep))
        self.kept = [orbit for orbit in orbits if kept.intersection(orbit)]
        self.loose = [orbit for orbit in orbits if kept.isdisjoint(orbit)]
        early = set(places.named(order.hide_first))
        self.early = np.array([not early.isdisjoint(orbit) for orbit in self.loose])
        self.blanks = [UNDEFINED, *_blanks(rules, order.blank)]
        self.known = conditions_of(rules, order.assume)
        self.problem = replace(rules.narrowed(self.known), objective=None)
        self.ties = Ties(self.problem)
        self.ties.tie(places.expressions)
        self.demanded, conditions = divided(rules, order.such_that, None, None, None)
        self.narrower = self.problem.narrowed(conditions) if conditions else None
        self.prepared: dict[Problem, Trials] = {}
        self.made: set[bytes] = set()

    def make(self, number: int) -> Puzzle:
        faults: Counter[str] = Counter()
        try:
            for attempt in range(self.order.attempts):
                self.budget.stats.details.update(puzzles=len(self.made), attempts=attempt + 1)
                self.budget.check()
                outcome = self._attempt(default_rng([self.seed % 2**64, number, attempt]))
                if isinstance(outcome, Puzzle):
                    return outcome
                faults[outcome] += 1
        except LimitReached as cut:
            cut.count = len(self.made)
            raise
        reasons = "; ".join(f"in {count:,}, {fault}" for fault, count in faults.most_common())
        raise NoPuzzle(f"no puzzle came of {counted(self.order.attempts, 'attempt')}: {reasons}")

    def _trials(self, problem: Problem) -> Trials:
        if problem not in self.prepared:
            current = self.narrower, self.ties.problem
            self.prepared = {each: self.prepared[each] for each in self.prepared if each in current}
            chooser = Chooser(self.order.options, ())
            with chooser.lend(problem, self.budget, inference=True) as backend:
                self.prepared[problem] = backend.trials(self.on, self.budget)
        return self.prepared[problem]

    def _attempt(self, random: Generator) -> Puzzle | str:
        """A puzzle, or else what went wrong."""
        order, places, codes = self.order, self.places, self._solution(random)
        solution = Solution(self.problem, codes)
        values = {
            place: value
            for place, value in enumerate(_value(each, solution) for each in places.expressions)
            if value not in self.blanks
        }
        clues = np.zeros((len(places.keys), 3), np.int64)
        facts = [(places.expressions[place], value) for place, value in values.items()]
        clues[list(values)] = self.ties.literals(facts)
        hidden = set(range(len(clues))).difference(values)
        fixed = [place for orbit in self.kept if hidden.isdisjoint(orbit) for place in orbit]
        turns = (random.random(len(self.loose)) + self.early).argsort(kind="stable").tolist()
        orbits = [self.loose[turn] for turn in turns if hidden.isdisjoint(self.loose[turn])]
        trials = self._trials(self.ties.problem)
        trials.look_beside(codes)
        try:
            dug = dig(trials, clues, fixed, orbits, order.patience, order.fewest or 0)
        except Impatient:
            return "patience ran out with all the clues in place"
        if dug is None:
            return "all the clues together left a second solution"
        if trials.find(clues[dug.left]) is not None:
            raise WrongAnswer(f"the {self.budget.stats.backend} backend overlooked a solution")

        def puzzle(restored: tuple[int, ...]) -> Puzzle:
            """With these of the spared orbits put back."""
            left = sorted(itertools.chain(dug.left, *(dug.spared[n] for n in restored)))
            conditions = [_condition(places.expressions[n], values[n]) for n in left]
            shown = {places.keys[n]: values[n] for n in left}
            minimal, known = dug.minimal and not restored, [each.condition for each in self.known]
            return Puzzle(
                conditions, shown, solution, minimal, self.seed, self.rules, self.on, known
            )

        made = puzzle(()) if order.grade is None else self._aim(puzzle, len(dug.spared))
        if order.grade is not None and made.grade.level != order.grade:
            return f"the grade came out {made.grade.level}"
        if (identity := clues[[places.numbers[key] for key in made.shown]].tobytes()) in self.made:
            return "the puzzle had been made already"
        self.made.add(identity)
        return made

    def _aim(self, puzzle: Callable[[tuple[int, ...]], Puzzle], spared: int) -> Puzzle:
        """Bisect for how many of the last orbits must go back if it is not to be too hard. Most of
        those are needless, so then try each again.
        """
        assert self.order.grade is not None
        ceiling = LEVELS.index(self.order.grade)

        @cache
        def graded(restored: tuple[int, ...]) -> Puzzle:
            self.budget.check()
            made = puzzle(restored)
            vars(made)["grade"] = made._graded(self.order.grade, self.budget.check)
            return made

        def is_within(restored: tuple[int, ...]) -> bool:
            return LEVELS.index(graded(restored).grade.level) <= ceiling

        if is_within(()):
            return graded(())
        latest = tuple(reversed(range(spared)))
        restored = latest[: bisect_left(range(spared), True, key=lambda n: is_within(latest[:n]))]
        for orbit in reversed(restored) if is_within(restored) else ():
            if is_within(fewer := tuple(each for each in restored if each != orbit)):
                restored = fewer
        return graded(restored)

    def _solution(self, random: Generator) -> Codes:
        trials = self._trials(self.narrower or self.ties.problem)
        codes = trials.sample(literals_of(self.demanded), _wishes(self.problem, self.on, random))
        if codes is None:
            told = [name for name in ("assume", "such_that") if vars(self.order)[name] is not None]
            under = f" that meets {' and '.join(told)}" if told else ""
            raise NoPuzzle(f"the model has no solution{under}")
        codes = codes[: self.problem.size]
        checked(self.narrower or self.problem, codes, self.demanded, self.budget.stats.backend)
        return codes


def _blanks(rules: Problem, blank: Any) -> list[Any]:
    """A tuple may be one value, and is a list of them too unless some variable can take it."""
    if not isinstance(blank, tuple | frozenset):
        return one_or_many(blank)
    taken = any(block.domain.code(blank) is not None for block in rules.blocks)
    return [blank] if taken else [blank, *blank]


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


def _value(expression: Expression, solution: Solution) -> Any:
    """Indexing would give None where it is undefined, and None can be a value."""
    if isinstance(expression, Variable):
        return solution[expression]
    return evaluate(expression, solution.__getitem__)


def _condition(expression: Expression, value: Any) -> Expression:
    if is_condition(expression) and not isinstance(expression, Variable):
        return expression if value else ~expression
    condition: Expression = expression == value
    return condition
