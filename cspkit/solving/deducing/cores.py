"""The questions about hard steps that only a whole search can answer."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from cspkit.backends.base import Query, Settings
from cspkit.backends.native.backend import Native
from cspkit.budget import Budget
from cspkit.model.domains import Codes
from cspkit.model.problem import Constraint, Problem
from cspkit.solving.assumptions import checked
from cspkit.solving.deducing.finder import Value
from cspkit.solving.deducing.separating import Rule
from cspkit.solving.switches import Laborious, Switchboard, can_switch

TRIED = 6  # values, for the one with the smallest core
PATIENCE = 1000  # conflicts for each core


class Oracle:
    def __init__(
        self, problem: Problem, rules: Sequence[Rule], given: Query, budget: Budget
    ) -> None:
        """The problem's constraints are the rules'. `given.on` lists the variables to decide."""
        self.problem, self.rules, self.given, self.budget = problem, rules, given, budget

    @cached_property
    def backend(self) -> Native:
        return Native(self.problem, Settings(), self.budget)

    def solve(self, query: Query) -> Codes | None:
        return checked(self.problem, self.backend.first(query, self.budget), query, "native")

    def removable(self, solution: Mapping[int, int], left: Mapping[int, set[int]]) -> list[Value]:
        """Of the values left, those that no solution has."""
        doubtful = {id: codes - {solution[id]} for id, codes in left.items()}
        for id, codes in doubtful.items():
            while codes:
                others = [code for code in self.problem.domains[id].codes if code not in codes]
                if (found := self.solve(self.given.forbidding(id, others))) is None:
                    break
                for other, each in doubtful.items():
                    each.discard(found.item(other))
        return [(id, code) for id, codes in doubtful.items() for code in sorted(codes)]

    @cached_property
    def board(self) -> Switchboard:
        switched = [each for each in self.problem.constraints if can_switch(each)]
        fixed = [each for each in self.problem.constraints if not can_switch(each)]
        return Switchboard(self.problem, fixed, switched, Native, self.budget)

    def core(
        self, wanted: Sequence[Value], left: Mapping[int, set[int]]
    ) -> tuple[Value, list[int]]:
        """One of the values, and rules that refute it. At the worst, that is all of them."""
        domains = self.problem.domains
        gone = {id: set(domains[id].codes) - codes for id, codes in left.items()}
        known = replace(self.given, forbid={**self.given.forbid, **gone}, on=None)

        def trimmed(value: Value, rules: list[int]) -> list[int] | None:
            constraints = [each for rule in rules for each in self.rules[rule]]
            found: Codes | set[Constraint] | None = None
            with suppress(Laborious):
                found = self.board.solve(constraints, PATIENCE, known.assuming(*value))
            if not isinstance(found, set):
                return None
            return [x for x in range(len(self.rules)) if not found.isdisjoint(self.rules[x])]

        everything = list(range(len(self.rules)))
        cores = [(value, trimmed(value, everything) or everything) for value in wanted[:TRIED]]
        value, rules = min(cores, key=lambda core: len(core[1]))
        for rule in list(rules) if rules is not everything else ():
            if rule in rules and all(map(can_switch, self.rules[rule])):
                rules = trimmed(value, [other for other in rules if other != rule]) or rules
        return value, rules
