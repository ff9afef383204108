"""The `cpsat` backend."""

from collections.abc import Generator, Sequence
from contextlib import closing

import numpy as np
from ortools.sat.python.cp_model import CpModel, Domain

from cspkit.backends.base import Answers, Backend, Query, Settings
from cspkit.backends.cpsat.lower import lower
from cspkit.backends.cpsat.run import Row, Search
from cspkit.budget import Budget
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem


class CpSat(Backend):
    name = "cpsat"

    def __init__(self, problem: Problem, settings: Settings, budget: Budget) -> None:
        super().__init__(problem, settings, budget)
        self.model = lower(problem, budget)

    def first(self, query: Query, budget: Budget) -> Codes | None:
        found = list(self.improvements(query, budget))  # with no objective, there is at most one
        return found[-1] if found else None

    def improvements(self, query: Query, budget: Budget) -> Answers:
        if (model := self._narrowed(query)) is not None:
            search = Search(model, self.problem.size, query.seed, exhaustive=False)
            yield from _as_codes(search.rows(budget))

    def solutions(self, query: Query, budget: Budget) -> Answers:
        return _as_codes(self._enumerate(query, budget, tally=False))

    def count(self, query: Query, budget: Budget) -> int:
        for _ in self._enumerate(query, budget, tally=True):
            pass
        return budget.stats.solutions

    def _enumerate(self, query: Query, budget: Budget, tally: bool) -> Generator[Row, None, None]:
        """Each solution once; with `tally`, they are only counted, on CP-SAT's own thread.

        CP-SAT cannot project, and its own helpers can repeat a solution. Repeats are dropped.
        When they far outnumber the new ones, it starts again with those already seen ruled out.
        """
        on = range(self.problem.size) if query.on is None else query.on
        seen: set[Row] = set()
        repeats = 0

        def too_many_repeats() -> bool:
            return repeats > 50 + len(seen)

        def wanted(row: Row) -> bool:
            nonlocal repeats
            key = row if query.on is None else tuple([row[id] for id in on])
            if key in seen:
                repeats += 1
                return too_many_repeats()
            seen.add(key)
            if tally:
                budget.stats.solutions += 1
            return not tally

        while (on or not seen) and (model := self._narrowed(query)) is not None:
            if seen:
                model = _without(model, on, list(seen))
            repeats = 0
            search = Search(model, self.problem.size, query.seed, True, wanted)
            with closing(search.rows(budget)) as rows:
                for row in rows:
                    if too_many_repeats():
                        break
                    yield row
                else:
                    return

    def _narrowed(self, query: Query) -> CpModel | None:
        """The model with the query's givens in its domains, or None if that empties one."""
        if self.model is None or not (query.assume or query.forbid):
            return self.model
        model = _copy(self.model)
        variables = model.proto.variables
        for id in query.assume.keys() | query.forbid.keys():
            ends = variables[id].domain
            left = Domain.from_flat_intervals(list(ends))
            if id in query.assume:
                left = left.intersection_with(Domain(query.assume[id], query.assume[id]))
            if id in query.forbid:
                left = left.intersection_with(Domain.from_values([*query.forbid[id]]).complement())
            if left.is_empty():
                return None
            ends.clear()
            ends.extend(left.flattened_intervals())
        return model


def _copy(model: CpModel) -> CpModel:
    twin = CpModel()
    twin.proto.copy_from(model.proto)
    return twin


def _without(model: CpModel, variables: Sequence[int], rows: Sequence[Row]) -> CpModel:
    model = _copy(model)
    table = model.proto.constraints.add().table
    table.negated = True
    for variable in variables:
        expression = table.exprs.add()
        expression.vars.append(variable)
        expression.coeffs.append(1)
    table.values.extend([code for row in rows for code in row])
    return model


def _as_codes(rows: Generator[Row, None, None]) -> Answers:
    with closing(rows):
        for row in rows:
            yield np.array(row, dtype=np.int64)
