"""The `local` backend's move log, replayed as events."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from cspkit.backends.base import Query, Settings
from cspkit.backends.registry import backend_named
from cspkit.backends.textbook.events import Event, Move, Place, Solved
from cspkit.budget import Budget
from cspkit.errors import LimitReached
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import Expression, Variable
from cspkit.model.problem import Problem
from cspkit.teach.recorders.recording import Recording

Assignment = Mapping[Variable, Any]


class LocalRecording(Recording):
    backend, settings = "local", "local search"

    def run(self, settings: Settings, query: Query, budget: Budget) -> Iterator[Event]:
        problem, stats = replace(self.problem, objective=None), budget.stats
        tuning = {"max_steps": self.max_events, **settings.tuning, "log": True}
        local, found, limit = backend_named(self.backend), None, None
        try:
            found = local(problem, Settings(tuning=tuning), budget).first(query, budget)
        except LimitReached as reached:
            limit = reached
        stats.checks = stats.solutions = 0  # the log does not say how many checks each move took
        assignment: dict[Variable, Any] = {}
        blame, before = Blame(problem), 0
        for entry in stats.details.pop("log", {}).get("events", []):
            stats.nodes, conflicts = entry["iteration"], entry["conflicts"]
            if "swap" in entry:
                x, y = map(problem.find, entry["swap"])
                changes = {x: assignment[y], y: assignment[x]}
            else:
                named = entry["start"] if "start" in entry else dict([entry["assign"]])
                changes = dict(problem.pairs(named))
            assignment.update(changes)
            conflicted = blame.after(changes, assignment)
            if "start" in entry:
                yield Place(changes, conflicts, conflicted)
            else:
                yield Move(changes, before, conflicts, conflicted)
            before = conflicts
            budget.check()
        if limit is not None:
            raise limit
        if found is not None:
            yield Solved(assignment)


class Blame:
    """Which variables are in a conflict, by the constraints' definitions.

    An all-different blames only the operands that collide; any other constraint, its whole scope.
    """

    def __init__(self, problem: Problem) -> None:
        self.conditions = [constraint.condition for constraint in problem.constraints]
        self.scopes: dict[Expression, list[Variable]] = {}
        self.users: dict[Variable, list[tuple[int, Expression, Any]]] = {}
        self.values: dict[Expression, Any] = {}
        self.blamed: list[list[Expression]] = [[] for _ in self.conditions]
        for number, condition in enumerate(self.conditions):
            for part in condition.operands if type(condition) is AllDifferent else [condition]:
                self.scopes[part] = scope(part)
                function = as_function(part, self.scopes[part])
                if not self.scopes[part]:
                    self.values[part] = function()
                for x in self.scopes[part]:
                    self.users.setdefault(x, []).append((number, part, function))

    def after(self, changes: Assignment, assignment: Assignment) -> tuple[Variable, ...]:
        touched = set()
        for number, part, function in {use for x in changes for use in self.users.get(x, ())}:
            self.values[part] = function(*(assignment[x] for x in self.scopes[part]))
            touched.add(number)
        for number in touched:
            condition = self.conditions[number]
            if type(condition) is AllDifferent:
                taken = Counter(self.values[part] for part in condition.operands)
                self.blamed[number] = [e for e in condition.operands if taken[self.values[e]] > 1]
            else:
                self.blamed[number] = [] if self.values[condition] else [condition]
        variables = {x for parts in self.blamed for part in parts for x in self.scopes[part]}
        return tuple(sorted(variables, key=lambda x: x.id))
