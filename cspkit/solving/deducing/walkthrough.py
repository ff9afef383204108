"""`hints`: a puzzle's steps, worked out as they are asked for."""

from collections.abc import Callable, Generator, Iterator
from typing import Any, Generic, Protocol, TypeVar

from cspkit.budget import Budget
from cspkit.errors import LimitReached, ModelError, NoPuzzle
from cspkit.model.display import counted
from cspkit.model.model import Model, freeze
from cspkit.model.problem import Problem
from cspkit.solving.assumptions import Assumed, Given
from cspkit.solving.deducing.grades import LEVELS, Grade
from cspkit.solving.deducing.question import Question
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
            if isinstance(error, LimitReached):
                error.count = len(self.steps)
            self._error = error
            raise
        return self.steps[-1]

    def grade_up_to(self, ceiling: str | None) -> Grade:
        """The grade, or that of the first steps if it is already past this level.

        It raises `NoPuzzle` if the steps end with no solution or with several.
        """
        if ceiling is not None and ceiling not in LEVELS:
            raise ModelError(f"a level is one of {', '.join(LEVELS)}, not {ceiling!r}")
        allowed = LEVELS[: LEVELS.index(ceiling or LEVELS[-1]) + 1]
        while True:
            so_far = Grade.of(step.difficulty for step in self.steps if step.difficulty)
            if so_far.level not in allowed or next(self, None) is None:
                break
        if self.status in ("none", "several"):
            has = "no solution" if self.status == "none" else "several solutions"
            raise NoPuzzle(f"the puzzle has {has}, so it has no grade")
        return so_far

    @property
    def grade(self) -> Grade:
        """It takes any steps that remain."""
        return self.grade_up_to(None)

    @property
    def ending(self) -> str:
        """How it stands, in words."""
        steps = counted(len(self.steps), "step")
        if self.status == "unique" and not self.steps:
            return "solved already: nothing is left to decide"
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
    return Walkthrough(Question(problem, rules, on, assume, board, budget).steps(), budget)


def grade(
    model: Model | Problem,
    on: Any = None,
    *,
    assume: Assumed = None,
    ceiling: str | None = None,
    time_limit: float | None = None,
    check: Callable[[], None] | None = None,
) -> Grade:
    """The grade of the `hints`. It stops early once that is past the `ceiling`, a level.

    `check` is called every few milliseconds, and may raise.
    """
    steps = hints(model, on, assume=assume, time_limit=time_limit)
    steps._budget.on_check = check
    return steps.grade_up_to(ceiling)
