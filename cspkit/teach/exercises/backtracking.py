"""Checking a student's backtracking search, with any order of variables and values, and any
inference.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import Any

from cspkit.backends.textbook.network import Relation
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.model import Model
from cspkit.teach.exercises.small_problems import Case, judged_on_arcs, tangled_cases, written
from cspkit.teach.exercises.verdicts import MOST_LINES, Stuck, Verdict, watched

PIGEONS = 14


class Pigeons(Case):
    """Too many pigeons for two holes. Backtracking fails by the third, in whatever order it goes,
    but a search that tests only whole assignments makes at least one check for each.
    """

    @cached_property
    def model(self) -> Model:
        model = Model()
        model.add(AllDifferent(model.array("X", PIGEONS, [0, 1])), name="all of X are different")
        return model

    def __str__(self) -> str:
        return f"X[0] to X[{PIGEONS - 1}] in {{0, 1}}\nX[i] != X[j] for every two of them"

    def _check(self, relation: Relation, test: Callable[..., Any], *values: Any) -> Any:
        if self.checks.total() >= 2**PIGEONS - 1:
            raise Stuck(
                self,
                "It makes thousands of checks, though no three of the variables can differ. "
                "Test a constraint as soon as its variables have values, and not only once "
                "the assignment is complete.",
            )
        return super()._check(relation, test, *values)

    def reductions(self) -> Iterator[Case]:
        return iter(())


def check_backtrack(backtrack: Callable[..., Any]) -> Verdict:
    """`backtrack(assignment, domains, arcs)` returns a solution, as a dict, or else None."""

    def judge(case: Case) -> str | None:
        call = watched(backtrack, lines=20 * MOST_LINES)
        answer = call({}, case.domains(), case.arcs)
        if answer is None or answer is False:
            if isinstance(case, Pigeons) or not (solution := _a_solution(case)):
                return None
            return f"It returns {answer}, but {written(solution)} is a solution."
        if not isinstance(answer, Mapping):
            return f"It should return a dict from variables to values, or None, not {answer!r}."
        if fault := case.fault_in_form(answer):
            return f"It returns {answer!r}, which {fault}."
        if broken := case.broken_by(answer):
            return f"It returns {written(answer)}, which breaks {broken[0]}."
        return None

    every = [*tangled_cases(), Pigeons(((0, 1),) * PIGEONS, ())]
    return judged_on_arcs(backtrack, judge, "backtrack(assignment, domains, arcs)", every)


def _a_solution(case: Case) -> dict[Any, Any] | None:
    variables = list(case.domains())
    every = (dict(zip(variables, values, strict=True)) for values in product(*case.values))
    return next((each for each in every if not case.broken_by(each)), None)
