"""The `cpsat` backend."""

from collections.abc import Collection, Generator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np
from ortools.sat.python.cp_model import CpModel, Domain

from cspkit.backends.base import Answers, Backend, Query, Settings
from cspkit.backends.cpsat.lower import Lowered, lower
from cspkit.backends.cpsat.parameters import FIELDS, Tuning
from cspkit.backends.cpsat.run import Row, Search
from cspkit.budget import Budget
from cspkit.errors import LimitReached
from cspkit.model.domains import Codes
from cspkit.model.problem import Problem


class CpSat(Backend):
    name = "cpsat"
    threaded = races = True
    keywords = ("log", *FIELDS)

    def __init__(self, problem: Problem, settings: Settings, budget: Budget) -> None:
        super().__init__(problem, settings, budget)
        self.lowered, self.ids = lower(problem, budget), range(problem.size)
        self.tuning = Tuning.of(settings.tuning)

    @classmethod
    def check_tuning(cls, tuning: Mapping[str, Any]) -> None:
        Tuning.of(tuning)

    def first(self, query: Query, budget: Budget) -> Codes | None:
        found = None
        try:
            for codes in self.improvements(query, budget):  # to its end, for the stats and the log
                found = codes
        except LimitReached:
            if found is None:
                raise
        return found

    def improvements(self, query: Query, budget: Budget) -> Answers:
        """A cost that is coded in several parts is minimised one part at a time."""
        if (lowered := self.lowered) is None or (model := _narrowed(lowered, query)) is None:
            return
        costs = [] if lowered.cost is None else lowered.parts([lowered.cost])
        shown = lowered.parts(self.ids)
        best: Row | None = None
        model = _hinted(lowered, model, query.hint)
        # Several workers each take a setting of their own.
        tuning = self.tuning.over(lowered.defaults if query.threads == 1 else {})
        for stage in range(max(len(costs), 1)):
            if (goal := _minimising(model, costs[: stage + 1], best)) is None:
                continue
            bounded = partial(_report_bound, lowered, budget, (best or ())[:stage])
            search = Search(
                goal, [*shown, *costs], query.seed, tuning, threads=query.threads, bounded=bounded
            )
            with closing(search.rows(budget)) as rows:
                for row in rows:
                    if best is None or row[len(shown) :] < best:
                        best = row[len(shown) :]
                        yield np.array(lowered.decode(self.ids, row), dtype=np.int64)
            if best is None:
                return

    def solutions(self, query: Query, budget: Budget) -> Answers:
        with closing(self._enumerate(query, budget, tally=False)) as rows:
            for row in rows:
                yield np.array(row, dtype=np.int64)

    def count(self, query: Query, budget: Budget) -> int:
        for _ in self._enumerate(query, budget, tally=True):
            pass
        return budget.stats.solutions

    def _enumerate(self, query: Query, budget: Budget, tally: bool) -> Generator[Row, None, None]:
        """Each solution once; with `tally`, they are only counted, on CP-SAT's own thread.

        CP-SAT cannot project, and its own helpers can repeat a solution. Repeats are dropped.
        When they far outnumber the new ones, it starts again with those already seen ruled out.
        """
        self.tuning.check_for_listing()
        if (lowered := self.lowered) is None:
            return
        shown = lowered.parts(self.ids)
        on = shown if query.on is None else lowered.parts(query.on)
        place = {part: number for number, part in enumerate(shown)}
        seen: set[Row] = set()
        repeats = 0

        def too_many_repeats() -> bool:
            return repeats > 50 + len(seen)

        def wanted(row: Row) -> bool:
            nonlocal repeats
            key = row if query.on is None else tuple([row[place[part]] for part in on])
            if key in seen:
                repeats += 1
                return too_many_repeats()
            seen.add(key)
            if tally:
                budget.stats.solutions += 1
            return not tally

        while (on or not seen) and (model := _narrowed(lowered, query)) is not None:
            if seen:
                _rule_out(model := _copy(model), on, seen)
            repeats = 0
            search = Search(model, shown, query.seed, self.tuning, exhaustive=True, wanted=wanted)
            with closing(search.rows(budget)) as rows:
                for row in rows:
                    if too_many_repeats():
                        break
                    yield lowered.decode(self.ids, row)
                else:
                    return


def _narrowed(lowered: Lowered, query: Query) -> CpModel | None:
    """The model with the query's givens, or None if they empty a domain."""
    if not (query.assume or query.forbid):
        return lowered.model
    model = _copy(lowered.model)
    for id, code in query.assume.items():
        for part, value in zip(lowered.parts([id]), lowered.encode(id, code), strict=True):
            if not _keep(model, part, Domain(value, value)):
                return None
    for id, codes in query.forbid.items():
        parts, rows = lowered.parts([id]), [lowered.encode(id, code) for code in codes]
        if len(parts) > 1:
            _rule_out(model, parts, rows)
        elif not _keep(model, parts[0], Domain.from_values([v for (v,) in rows]).complement()):
            return None
    return model


def _hinted(lowered: Lowered, model: CpModel, hint: Mapping[int, int]) -> CpModel:
    if not hint:
        return model
    model = _copy(model)
    for id, code in hint.items():
        for part, value in zip(lowered.parts([id]), lowered.encode(id, code), strict=True):
            if Domain.from_flat_intervals([*model.proto.variables[part].domain]).contains(value):
                model.proto.solution_hint.vars.append(part)
                model.proto.solution_hint.values.append(value)
    return model


def _report_bound(lowered: Lowered, budget: Budget, settled: Row, least: int) -> None:
    """The cost's first parts are `settled`, and its next is at least `least`."""
    assert lowered.cost is not None
    parts = lowered.parts([lowered.cost])
    ends = list(lowered.model.proto.variables[parts[len(settled)]].domain)
    row = (*settled, min(max(least, ends[0]), ends[-1]), *[0] * len(parts))
    (cost,) = lowered.decode([lowered.cost], row)
    budget.report_bound(lowered.scale.objective(cost))


def _minimising(model: CpModel, costs: Sequence[int], best: Row | None) -> CpModel | None:
    """The model that keeps all but the last cost as in `best`, and lowers that one if it can."""
    if not costs:
        return model
    model = _copy(model)
    model.proto.objective.vars.append(costs[-1])
    model.proto.objective.coeffs.append(1)
    for part, value in zip(costs, best or (), strict=False):
        allowed = Domain.lower_or_equal(value - 1) if part == costs[-1] else Domain(value, value)
        if not _keep(model, part, allowed):
            return None
    return model


def _copy(model: CpModel) -> CpModel:
    twin = CpModel()
    twin.proto.copy_from(model.proto)
    return twin


def _keep(model: CpModel, variable: int, allowed: Domain) -> bool:
    """Narrow a domain. Returns whether any value is left."""
    ends = model.proto.variables[variable].domain
    left = Domain.from_flat_intervals(list(ends)).intersection_with(allowed)
    ends.clear()
    ends.extend(left.flattened_intervals())
    return not left.is_empty()


def _rule_out(model: CpModel, variables: Sequence[int], rows: Collection[Sequence[int]]) -> None:
    table = model.proto.constraints.add().table
    table.negated = True
    for variable in variables:
        expression = table.exprs.add()
        expression.vars.append(variable)
        expression.coeffs.append(1)
    table.values.extend([value for row in list(rows) for value in row])
