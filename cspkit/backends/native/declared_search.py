"""`native` under named settings: the textbook search, on the constraints as declared."""

import operator
import random
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import combinations, filterfalse
from typing import Any

from cspkit.backends.base import Answers, Backend, Inference, Query, Settings
from cspkit.backends.flat import form
from cspkit.backends.flat.flatten import flatten
from cspkit.backends.metering import metered
from cspkit.backends.native import branching
from cspkit.backends.native.lowering import style_for
from cspkit.backends.native.prepared import Prepared
from cspkit.backends.native.wiring import Manner
from cspkit.backends.textbook.network import Arc, Network
from cspkit.backends.user_heuristics import their_order, their_select
from cspkit.budget import Budget, paced
from cspkit.engine.backtracking.checks import Checks
from cspkit.engine.backtracking.search import Backtracking
from cspkit.model.constraints.different import AllDifferent
from cspkit.model.domains import LARGEST, Codes
from cspkit.model.evaluate import as_function, scope
from cspkit.model.expressions import Expression, Variable
from cspkit.model.problem import Problem

INFERENCES = ("none", "fc", "ac3")  # in the order of the engine's numbers for them
SELECTIONS = ("first", "mrv", "mrv-degree", "dom-wdeg")


class DeclaredSearch(Backend):
    def __init__(self, problem: Problem, settings: Settings, budget: Budget) -> None:
        super().__init__(problem, settings, budget)
        self.inference = settings.inference or "ac3"
        self.their_select = their_select(settings.select) if callable(settings.select) else None
        self.their_order = their_order(settings.order) if callable(settings.order) else None
        self.network: Network | None = None  # made when one of those two first asks for arcs
        manner = Manner.TEXTBOOK if settings.explicit else Manner.INFERENCE
        flat = flatten(problem, budget, style_for(manner))
        # The scopes and tests are not needed just to maintain arc consistency.
        plain = self.inference == "ac3" and settings.select in (None, "first", "mrv")
        checks = [] if plain and settings.order != "lcv" else _checks(problem, flat, budget)
        if self.inference != "ac3":  # then the checks do all the rest
            conditions = (constraint.condition for constraint in paced(problem.constraints))
            unary = {-1} | {n for n, each in enumerate(conditions) if len(scope(each)) < 2}
            posted = zip(flat.primitives, flat.origins, strict=True)
            flat.primitives = [primitive for primitive, origin in posted if origin in unary]
        self.prepared = prepared = Prepared(flat, problem.size, manner, budget)
        self.checks = Checks(prepared.store, problem.size, checks)
        mode = INFERENCES.index(self.inference)
        self.search = Backtracking(prepared.network, self.checks, mode, prepared.cost)

    @cached_property
    def preferred(self) -> dict[int, Codes]:
        return branching.preferred_codes(self.problem)

    def _start(self, query: Query, budget: Budget) -> bool:
        prepared, bound, self.budget = self.prepared, LARGEST, budget
        with metered(prepared.clock, budget):
            if query.beat is not None and prepared.restrict(Query.exactly(query.beat)):
                bound = prepared.store.bounds(prepared.cost)[1] - 1
            if not prepared.restrict(query):
                return False
        select, chance = self.settings.select or "mrv", random.Random(query.seed or 0)
        on = None if query.on is None else frozenset(query.on)
        self.search.start(
            *branching.tiers(self.problem, range(self.problem.size), on),
            self._users_choice if callable(select) else SELECTIONS.index(select),
            lambda id, unassigned: self._ordered(id, unassigned, chance),
            bound,
        )
        return True

    def solutions(self, query: Query, budget: Budget) -> Answers:
        running = self._start(query, budget)
        while running:
            with metered(self.prepared.clock, budget):
                running = self.search.advance()
            if running:
                yield self.prepared.store.snapshot(self.problem.size)

    improvements = solutions

    def count(self, query: Query, budget: Budget) -> int:
        if self._start(query, budget):
            with metered(self.prepared.clock, budget):
                self.search.count()
        return budget.stats.solutions

    def propagate(self, query: Query, budget: Budget) -> Inference:
        with metered(self.prepared.clock, budget):
            consistent = self.prepared.restrict(query)
            if consistent and self.inference == "fc":
                consistent = self.search.look_ahead()
            return self.prepared.inference(consistent)

    def _left(self, id: int) -> Sequence[int]:
        """The codes that a variable has left, in its declared order."""
        left, declared = self.prepared.store.values(id), self.problem.domains[id].codes
        if isinstance(declared, range):
            return left if declared.step > 0 else left[::-1]
        return list(filter(set(left).__contains__, declared))

    def _domains(self, ids: Iterable[int]) -> dict[Variable, list[Any]]:
        variables = map(self.problem.variables.__getitem__, ids)
        return {x: [x.domain.value(code) for code in self._left(x.id)] for x in variables}

    def _arcs(self, unassigned: list[int]) -> list[Arc]:
        self.network = network = self.network or Network(self.problem, self.budget)
        network.budget = self.budget
        return network.arcs_among({network.variables[id] for id in unassigned})

    def _users_choice(self, eligible: list[int], unassigned: list[int]) -> int:
        assert self.their_select is not None
        return self.their_select(lambda: self._arcs(unassigned), self._domains(eligible)).id

    def _ordered(
        self, id: int, unassigned: Callable[[], list[int]], chance: random.Random
    ) -> Iterable[int]:
        order, declared = self.settings.order, self.problem.domains[id].codes
        if order in (None, "domain") and id not in self.preferred:
            if isinstance(declared, range) and declared.step > 0:
                return self.prepared.store.ascending(id)
        codes = self._left(id)
        self.prepared.clock.spend(100 * min(len(codes), 2**20))
        if self.their_order is not None:
            x, ids = self.problem.variables[id], unassigned()
            values = self.their_order(lambda: self._arcs(ids), x, self._domains(ids))
            chosen: list[Any] = [x.domain.code(value) for value in values]
            return chosen
        if id in self.preferred:
            left = codes if isinstance(codes, range) else set(codes)
            first = [code for code in self.preferred[id].tolist() if code in left]
            if len(first) < len(codes):  # a huge domain, with only its wanted values listed
                return (
                    c for part in (first, filterfalse(set(first).__contains__, codes)) for c in part
                )
            codes = first
        if order == "lcv":
            costs = {code: self.checks.ruled_out(id, code) for code in codes}  # heeds the clock
            return sorted(costs, key=costs.__getitem__)
        if order == "random" and len(codes) > 2**20:
            turn = chance.randrange(len(codes))
            return (codes[(turn + place) % len(codes)] for place in range(len(codes)))
        return array("q", chance.sample(codes, len(codes))) if order == "random" else codes


def _checks(problem: Problem, flat: form.Flat, budget: Budget) -> list[Any]:
    """A scope and a test for each constraint on two variables or more."""
    posted = defaultdict(list)
    for primitive, origin in zip(flat.primitives, flat.origins, strict=True):
        posted[origin].append(primitive)
    checks: list[Any] = []
    for number, constraint in enumerate(problem.constraints):
        budget.check()
        condition, ids = constraint.condition, [x.id for x in scope(constraint.condition)]
        if len(ids) < 2:
            continue
        match posted[number]:
            case [form.Linear(variables, coefficients, relation, constant, None)] if sorted(
                variables
            ) == sorted(ids):
                checks.append((variables, (coefficients, relation, constant)))
            case [form.Distinct(variables, offsets)] if sorted(variables) == sorted(ids):
                for (x, a), (y, b) in paced(combinations(zip(variables, offsets, strict=True), 2)):
                    checks.append(((x, y), ((1, -1), "!=", b - a)))
            case _:
                parts = [condition]
                if type(condition) is AllDifferent and len(ids) > 2:
                    parts = list(condition.decompose().operands)
                if any(len(scope(part)) < 2 for part in paced(parts)):
                    parts = [condition]
                checks += map(_by_definition, paced(parts))
    return checks


def _by_definition(condition: Expression) -> tuple[list[int], Callable[..., Any]]:
    variables = scope(condition)
    function, decoders = as_function(condition, variables), [x.domain.value for x in variables]

    def test(*codes: int) -> Any:
        return function(*map(operator.call, decoders, codes))

    as_they_are = all(x.domain.direct and isinstance(x.values, range) for x in variables)
    return [x.id for x in variables], function if as_they_are else test
