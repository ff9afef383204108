"""`hints`: a puzzle's steps, worked out as they are asked for."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, Generic, Protocol, TypeVar

from cspkit.backends.base import Query
from cspkit.backends.metering import metered
from cspkit.budget import Budget
from cspkit.errors import ModelError
from cspkit.model.display import counted
from cspkit.model.domains import plain
from cspkit.model.expressions import Variable
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Problem
from cspkit.solving.assumptions import Assumed, Given, divided
from cspkit.solving.deducing.cores import Oracle
from cspkit.solving.deducing.finder import Finder
from cspkit.solving.deducing.grades import LEVELS, Grade, difficulty
from cspkit.solving.deducing.separating import WIDEST, Rule, rulebook
from cspkit.solving.deducing.steps import Step
from cspkit.solving.options import Options


class Graded(Protocol):
    @property
    def difficulty(self) -> float: ...


Item = TypeVar("Item", bound=Graded)


class Walkthrough(Generic[Item]):
    """An iterator of steps. Once it has ended, `status` is "unique" if they decide everything,
    "several" if solutions differ on what is left, or "none". Until then it is "unknown".

    One that is cut short raises `LimitReached`, however often it is asked.
    """

    def __init__(self, source: Generator[Item, None, str], budget: Budget) -> None:
        self.steps: list[Item] = []  # those given so far
        self.status = "unknown"
        self._source, self._budget = source, budget
        self._error: BaseException | None = None

    def __iter__(self) -> Iterator[Item]:
        return self

    def __next__(self) -> Item:
        if self._error is not None:
            raise self._error
        try:
            with self._budget.in_force():
                self.steps.append(next(self._source))
        except StopIteration as end:
            self.status = end.value or self.status
            raise
        except BaseException as error:
            self._error = error
            raise
        return self.steps[-1]

    def grade_up_to(self, ceiling: str | None) -> Grade:
        """The grade, or that of the first steps if it is already past this level."""
        if ceiling is not None and ceiling not in LEVELS:
            raise ModelError(f"a level is one of {', '.join(LEVELS)}, not {ceiling!r}")
        allowed = LEVELS[: LEVELS.index(ceiling or LEVELS[-1]) + 1]
        while True:
            so_far = Grade.of(step.difficulty for step in self.steps if step.difficulty)
            if so_far.level not in allowed or next(self, None) is None:
                return so_far

    @property
    def grade(self) -> Grade:
        """It takes any steps that remain."""
        return self.grade_up_to(None)

    @property
    def ending(self) -> str:
        """How it stands, in words."""
        steps = counted(len(self.steps), "step")
        if self.status == "unique":
            return f"solved in {steps}; the grade is {self.grade} ({self.grade.score})"
        if self.status == "several":
            return f"nothing more follows after {steps}, as there are several solutions"
        return "no solution" if self.status == "none" else f"not finished after {steps}"

    def __repr__(self) -> str:
        return f"<Walkthrough: {self.ending}>"


def budget_of(time_limit: float | None) -> Budget:
    return Budget(Options.of({"time_limit": time_limit}).time_limit)


def hints(
    model: Model | Problem,
    on: Any = None,
    *,
    assume: Assumed = None,
    board: Given = None,
    time_limit: float | None = None,
) -> Walkthrough[Step]:
    """The deductions that decide the variables `on`, each from as few constraints as can be found.

    `assume` has the clues. `board` has a person's entries, which may be wrong: the first step then
    says so, and the others go on without them. The objective is ignored.
    """
    problem, budget = freeze(model), budget_of(time_limit)
    rules = [[each] for each in problem.constraints]
    return Walkthrough(Deducing(problem, rules, on, assume, board, budget).steps(), budget)


def grade(
    model: Model | Problem,
    on: Any = None,
    *,
    assume: Assumed = None,
    ceiling: str | None = None,
    time_limit: float | None = None,
) -> Grade:
    """The grade of the `hints`. It stops early once that is past the `ceiling`, a level."""
    return hints(model, on, assume=assume, time_limit=time_limit).grade_up_to(ceiling)


class Deducing:
    """A question, checked when it is asked. The `rules` stand in for the problem's constraints."""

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
        self.on = range(problem.size) if given.on is None else given.on
        for id in self.on:
            if problem.domains[id].size > WIDEST:
                raise ModelError(
                    f"{problem.variables[id]} has more than {WIDEST:,} values, too many to rule "
                    "out one by one; give it fewer, or leave it out of `on`"
                )
        pairs = problem.pairs(board or {})
        self.board = {variable: plain(value) for variable, value in pairs if value is not None}
        self.rules, self.budget = [*rules, *([clue] for clue in self.clues)], budget
        constraints = tuple(each for rule in self.rules for each in rule)
        self.problem = replace(problem, constraints=constraints, objective=None)
        self.oracle = Oracle(self.problem, self.rules, replace(given, on=None), budget)

    def steps(self, answer: Mapping[int, int] | None = None) -> Generator[Step, None, str]:
        """`answer` has the codes of `on` in some solution, if those are known."""
        self.budget.check()
        if answer is None:
            if (found := self.oracle.solve(self.oracle.given)) is None:
                yield Step()
                return "none"
            answer = dict(enumerate(found.tolist()))
        answer, wrong = self._take_board(answer)
        if wrong:
            yield Step(wrong=wrong)
        with self.budget.building("native"):
            book = rulebook(self.problem, self.rules, self.budget)
        given, solution = self.oracle.given, {id: answer[id] for id in self.on}
        with metered(book.known.clock, self.budget):
            for id, code in given.assume.items():
                book.known.assign(id, code)
            for id, codes in given.forbid.items():
                for code in sorted(codes):
                    book.known.remove(id, code)
            removable = cache(lambda: self.oracle.removable(solution, finder.left))
            finder: Finder = Finder(book, solution, removable, self.oracle.core)
            for each in finder:
                yield self._step(each.rules, each.removed, each.cases, finder.left)
                self.budget.check()
        return "several" if finder.open else "unique"

    def _take_board(
        self, answer: Mapping[int, int]
    ) -> tuple[Mapping[int, int], dict[Variable, Any]]:
        """Add to the clues those entries that some solution has, and return it, and the others."""
        oracle, wrong = self.oracle, {}
        codes = {x: x.domain.code(value) for x, value in self.board.items()}

        def keep(entries: Mapping[Variable, int | None]) -> bool:
            nonlocal answer
            query: Query = oracle.given
            for x, code in entries.items():
                if code is None or query.assume.get(x.id, code) != code:
                    return False
                query = query.assuming(x.id, code)
            if any(answer.get(x.id) != code for x, code in entries.items()):
                if (found := oracle.solve(query)) is None:
                    return False
                answer = dict(enumerate(found.tolist()))
            oracle.given = query
            return True

        if not keep(codes):
            for x in sorted(codes, key=lambda x: answer.get(x.id) != codes[x]):
                if not keep({x: codes[x]}):
                    wrong[x] = self.board[x]
        return answer, wrong

    def _step(
        self,
        rules: Sequence[int],
        removed: Mapping[int, set[int]],
        cases: int,
        left: Mapping[int, set[int]],
    ) -> Step:
        own = len(self.rules) - len(self.clues)

        def values(codes: Mapping[int, set[int]]) -> dict[Variable, list[Any]]:
            variables = map(self.problem.variables.__getitem__, sorted(removed))
            return {x: [*map(x.domain.value, sorted(codes[x.id]))] for x in variables}

        return Step(
            tuple(each for rule in sorted(rules) if rule < own for each in self.rules[rule]),
            tuple(self.clues[rule - own].condition for rule in sorted(rules) if rule >= own),
            values(removed),
            values(left),
            cases,
            difficulty(len(rules), cases),
        )
