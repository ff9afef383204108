"""What a `Solver` keeps from one question to the next."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from cspkit.backends.base import Query
from cspkit.model.problem import Constraint, Problem
from cspkit.solving.choosing import Chooser
from cspkit.solving.options import Options
from cspkit.solving.standing import plain_bound
from cspkit.solving.ties import Ties


class Prepared:
    """A model at one moment, with the backends that have been built for it."""

    def __init__(self, problem: Problem, options: Options) -> None:
        self.problem, self.satisfy = problem, replace(problem, objective=None)
        self.chooser = Chooser(options, (problem, self.satisfy))
        self._ties = Ties(self.satisfy)
        self._tied: Prepared | None = None
        self._narrowed: tuple[list[int], Prepared] | None = None

    @cached_property
    def bound(self) -> Any:
        return plain_bound(self.problem)

    def narrowed(self, conditions: Sequence[Constraint]) -> "Prepared":
        """With these among its constraints. The last one is kept, in case they come again."""
        key = [id(each.condition) for each in conditions]
        if self._narrowed is None or self._narrowed[0] != key:
            self._narrowed = key, Prepared(self.problem.narrowed(conditions), self.chooser.options)
        return self._narrowed[1]

    def tied(self, query: Query, conditions: Sequence[Constraint]) -> tuple["Prepared", Query]:
        """As `narrowed`, but once the conditions' expressions recur, they get variables, and any
        of their values can then be put in the query. A seed's answer must not depend on that.
        """
        if query.seed is not None or (whole := self._ties.assuming(query, conditions)) is None:
            return self.narrowed(conditions), query
        if self._tied is None or self._tied.problem is not self._ties.problem:
            self._tied = Prepared(self._ties.problem, self.chooser.options)
        return self._tied, whole
