"""From a model, its clues and a person's board to steps, by way of ids and codes."""

from collections.abc import Callable, Generator, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from cspkit.backends.metering import metered
from cspkit.budget import Budget
from cspkit.engine.rulebook import Rulebook
from cspkit.errors import LimitReached, ModelError
from cspkit.model.domains import plain
from cspkit.model.expressions import Variable, warn_if_foreign
from cspkit.model.problem import Constraint, Problem
from cspkit.model.solution import Solution
from cspkit.solving.assumptions import Assumed, Given, divided
from cspkit.solving.deducing.finder import SHORT, Deduction, Finder
from cspkit.solving.deducing.grades import difficulty
from cspkit.solving.deducing.premises import followed, to_the_point
from cspkit.solving.deducing.separating import WIDEST, Rule, rulebook
from cspkit.solving.deducing.steps import Link, Step
from cspkit.solving.solver import Solver

TRIED = 3  # values of a step, for one whose chain can stand for them all

Values = Mapping[Variable, Any]


class Question:
    """It is checked when it is made. The `rules` stand in for the problem's constraints."""

    def __init__(
        self,
        problem: Problem,
        rules: Sequence[Rule],
        on: Any,
        assume: Assumed,
        board: Given,
        budget: Budget,
    ) -> None:
        given, self.clues = divided(problem, assume, None, on, None)
        variable = problem.variables.__getitem__
        self.on = [*map(variable, range(problem.size) if given.on is None else given.on)]
        for x in self.on:
            if x.domain.size > WIDEST:
                raise ModelError(
                    f"{x} has more than {WIDEST:,} values, too many to rule out one by one; "
                    "give it fewer, or leave it out of `on`"
                )
        self.assume = {(x := variable(id)): x.domain.value(c) for id, c in given.assume.items()}
        self.forbid = {
            variable(id): [*map(variable(id).domain.value, sorted(codes))]
            for id, codes in given.forbid.items()
        }
        entries = problem.pairs(dict(board) if isinstance(board, Solution) else board or {})
        self.board = {x: plain(each) for x, each in entries if each is not None}
        for x, value in self.board.items():
            warn_if_foreign(x, value)
        self.rules, self.budget = [*rules, *([clue] for clue in self.clues)], budget
        constraints = tuple(each for rule in self.rules for each in rule)
        self.problem = replace(problem, constraints=constraints, objective=None)
        self.solver = Solver(self.problem, backend="native")
        # By their places in `rules`, slight ones that are the same idea. They share steps.
        self.kinds: dict[int, Hashable] = {}
        self.count: Callable[[list[int]], float] = len  # how many ideas some rules come to
        self.sparing = False  # are values ruled out only as decisions need it?

    def steps(self, solution: Values | None = None) -> Generator[Step, None, str]:
        """Returns the status. A `solution` saves the search for one."""
        if solution is None and (solution := self._solve(self.assume)) is None:
            yield Step()
            return "none"
        solution, wrong = self._take_board(solution)
        if wrong:
            yield Step(wrong=wrong)
        with self.budget.building("native"):
            book = rulebook(self.problem, self.rules, self.budget)
        with metered(book.known.clock, self.budget):
            for x, value in self.assume.items():
                book.known.assign(x.id, _code(x, value))
            for x, values in self.forbid.items():
                for value in values:
                    book.known.remove(x.id, _code(x, value))
            codes = {x.id: _code(x, solution[x]) for x in self.on}
            finder = Finder(book, codes, cache(self._used), self.kinds)
            left = {id: set(codes) for id, codes in finder.left.items()}
            for each in to_the_point(finder) if self.sparing else finder:
                for id, gone in each.removed.items():
                    left[id] -= gone
                yield self._step(each, left, book)
                self.budget.check()
        return "several" if finder.open else "unique"

    def _solve(self, assume: Values) -> Values | None:
        limit = self.budget.time_left()
        found = self.solver.solve(assume=assume, forbid=self.forbid, time_limit=limit)
        if found.status == "unknown":
            raise LimitReached
        return {x: found[x] for x in (*self.on, *self.board)} if found else None

    def _used(self) -> dict[int, set[int]]:
        """The codes that some solution has."""
        limit = self.budget.time_left()
        used = self.solver.forced(self.on, assume=self.assume, forbid=self.forbid, time_limit=limit)
        return {x.id: set(map(partial(_code, x), used[x])) for x in self.on}

    def _take_board(self, solution: Values) -> tuple[Values, Values]:
        """Assume as many entries as some solution has. Returns that, and the other entries."""

        def keep(entries: Values) -> bool:
            nonlocal solution
            if any(v not in x.domain or self.assume.get(x, v) != v for x, v in entries.items()):
                return False
            if any(solution[x] != value for x, value in entries.items()):
                if (found := self._solve({**self.assume, **entries})) is None:
                    return False
                solution = found
            self.assume |= entries
            return True

        doubtful = [] if keep(self.board) else [*self.board.items()]
        doubtful.sort(key=lambda entry: solution[entry[0]] != entry[1])
        wrong = {x: value for x, value in doubtful if not keep({x: value})}
        return solution, wrong

    def _step(self, found: Deduction, left: Mapping[int, set[int]], book: Rulebook) -> Step:
        own, rules = len(self.rules) - len(self.clues), sorted(found.rules)

        def values(codes: Mapping[int, set[int]]) -> dict[Variable, list[Any]]:
            variables = map(self.problem.variables.__getitem__, sorted(found.removed))
            return {x: [*map(x.domain.value, sorted(codes[x.id]))] for x in variables}

        return Step(
            self._constraints(rule for rule in rules if rule < own),
            tuple(self.clues[rule - own].condition for rule in rules if rule >= own),
            values(found.removed),
            values(left),
            found.cases,
            difficulty(1 if found.apart else self.count(rules), found.cases),
            chain=self._chain(found, left, book),
        )

    def _constraints(self, rules: Iterable[int]) -> tuple[Constraint, ...]:
        return tuple(each for rule in rules for each in self.rules[rule])

    def _chain(self, found: Deduction, left: Mapping[int, set[int]], book: Rulebook) -> list[Link]:
        """That of one of its values, if there is one that goes through all its rules."""
        if found.cases != 1 or not 1 < len(found.rules) <= SHORT:
            return []

        def link(rules: list[int], codes: Mapping[int, int]) -> Link:
            pairs = ((self.problem.variables[id], code) for id, code in codes.items() if id in left)
            decided = {x: x.domain.value(code) for x, code in pairs}
            return Link(self._constraints(dict.fromkeys(rules)), decided)

        for id in sorted(found.removed, key=lambda id: len(left[id]))[:TRIED]:
            links = followed(book, found.rules, (id, code := min(found.removed[id])))
            if {rule for rule, _ in links} == set(found.rules):
                chain, rules = [link([], {id: code})], []
                for rule, codes in links:  # one that decides none of `on` joins the next
                    rules.append(rule)
                    if codes.keys() & left.keys():
                        chain.append(link(rules, codes))
                        rules = []
                return [*chain, link(rules, {})]
        return []


def _code(variable: Variable, value: Any) -> int:
    code = variable.domain.code(value)
    assert code is not None
    return code
