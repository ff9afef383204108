"""From flat primitives to the engine: the cheapest structure that propagates each one well."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cspkit.backends.flat import form
from cspkit.backends.flat.tabulate import as_tuples, combinations
from cspkit.backends.flat.values import contains
from cspkit.backends.native import distinct
from cspkit.backends.native.tables import post_tuples
from cspkit.backends.native.wiring import Wiring
from cspkit.budget import Budget
from cspkit.engine.clock import Clock
from cspkit.engine.network import Network
from cspkit.engine.propagators.arithmetic import Greatest, Magnitude, Times
from cspkit.engine.propagators.callback import Callback
from cspkit.engine.propagators.circuit import Circuit
from cspkit.engine.propagators.cumulative import Cumulative
from cspkit.engine.propagators.element import Equal, Inverse, Lookup, Select
from cspkit.engine.propagators.linear import Linear
from cspkit.engine.propagators.regular import Regular
from cspkit.engine.store import EQUAL, Store
from cspkit.errors import Unsupported
from cspkit.model.constraints import ordering, regular, scheduling
from cspkit.model.domains import LARGEST

# The global constraints that have a propagator; the others are decomposed.
WHOLE = (regular.Regular, ordering.Circuit, ordering.Inverse, scheduling.Cumulative)

WIDEST_BITSET = 2**16  # a wider domain is an interval, unless it indexes a list
TABULATED = 2**14  # a predicate on up to this many combinations is called on them all at the start
TABULATED_IN_ALL = 2**21


class Lowering:
    """`as_declared` adds no inference across constraints, and makes binary ones arc consistent.

    `strength` is for an all-different that names none; `pairs` means its `!=` and no more.
    """

    def __init__(
        self,
        domains: Sequence[form.Values],
        true: int,
        clock: Clock,
        budget: Budget,
        as_declared: bool = False,
        strength: str | None = None,
    ) -> None:
        self.domains, self.true, self.clock, self.budget = domains, true, clock, budget
        self.as_declared, self.strength = as_declared, strength
        self.shared_rows: dict[Any, Any] = {}
        self.calls_left = TABULATED_IN_ALL

    def network(self, primitives: Sequence[form.Primitive]) -> tuple[Network, bool]:
        """The network at its first fixpoint, and whether it is consistent there."""
        store = Store(self.domains, self._as_bits(primitives), self.clock)
        self.wiring = wiring = Wiring(store, self.domains, self.true)
        for primitive in primitives:
            self.clock.spend(2000)
            self._post(primitive)
        if not self.as_declared:
            found = distinct.cliques(wiring)
            for clique in found:
                distinct.count_values(wiring, clique, clique.strength)
            declared = [each for each in primitives if isinstance(each, form.Distinct)]
            distinct.link_overlaps(wiring, declared + found)
        network, consistent = wiring.join(merge_pairs=not self.as_declared)
        return network, consistent and network.settle()

    def _as_bits(self, primitives: Sequence[form.Primitive]) -> list[bool]:
        """Bits where single values come and go; an interval is cheaper where only bounds move."""
        limits = [64] * len(self.domains)
        widest = max(64, min(WIDEST_BITSET, 2**31 // len(limits)))
        for each in primitives if max(map(len, self.domains)) > 64 else ():
            self.clock.spend(500)
            if isinstance(each, form.Linear):
                by_value = each.relation == "!=" or (
                    each.relation == "==" and len(each.variables) == 2
                )
            else:
                by_value = not isinstance(
                    each, form.Clause | form.Times | form.Magnitude | form.Greatest
                )
                by_value &= not isinstance(getattr(each, "node", None), scheduling.Cumulative)
            for variable in form.variables_of(each) if by_value else ():
                limits[variable] = max(limits[variable], widest)
            if (index := getattr(each, "position", getattr(each, "row", None))) is not None:
                limits[index] = 2**26
        return [
            not isinstance(values, range) or len(values) <= limit
            for values, limit in zip(self.domains, limits, strict=True)
        ]

    def _post(self, primitive: form.Primitive) -> None:
        wiring, add = self.wiring, self.wiring.propagators.append
        match primitive:
            case form.Linear():
                self._post_linear(primitive)
            case form.Clause(literals):
                self._post_clause([wiring.switch(literal) for literal in literals])
            case form.Member(variable, values, literal):
                wiring.member(variable, values, literal)
            case form.Distinct():
                distinct.exclude_used_values(wiring, primitive)
                if (strength := primitive.strength or self.strength) != "pairs":
                    distinct.count_values(wiring, primitive, strength)
            case form.Tuples():
                post_tuples(wiring, primitive, self.shared_rows)
            case form.Test():
                self._post_test(primitive)
            case form.Times(left, right, result):
                add(Times(left, right, result))
            case form.Magnitude(operand, result) if wiring.narrow(operand, result):
                self._post_function(operand, result, abs)
            case form.Magnitude(operand, result):
                add(Magnitude(operand, result))
            case form.Greatest(variables, sign, result):
                add(Greatest(variables, sign, result))
            case form.Lookup(values, index, result) if wiring.narrow(index, result):
                self._post_function(index, result, values.__getitem__)
            case form.Lookup(values, index, result):
                add(Lookup(wiring.store, values, index, result))
            case form.Select(variables, index, result):
                add(Select(variables, index, result))
            case form.Global(node, variables):
                self._post_global(node, variables)

    def _post_function(self, argument: int, result: int, function: Any) -> None:
        pairs = [(value, function(value)) for value in self.domains[argument]]
        rows = [
            pair
            for pair in pairs
            if pair[1] is not None and contains(self.domains[result], pair[1])
        ]
        tuples = form.Tuples([argument, result], np.array(rows, dtype=np.int64).reshape(-1, 2))
        post_tuples(self.wiring, tuples, self.shared_rows)

    def _post_linear(self, linear: form.Linear) -> None:
        wiring = self.wiring
        variables, coefficients, relation, constant, literal = linear
        switch, holds_at = wiring.switch(literal)
        if relation == "<=" and sorted(coefficients) == [-1, 1] and switch not in variables:
            before, after = variables if coefficients[0] == 1 else variables[::-1]
            return wiring.precedences.append((before, -constant, after, switch, holds_at))
        if len(variables) == 2 and literal is None and relation != "<=":
            (x, y), (a, b) = variables, coefficients
            if a == -b and abs(a) == 1 and relation == "!=":
                return wiring.unequal.append((x, y, -a * constant))
            if a == -b and abs(a) == 1:
                if wiring.span(x) > WIDEST_BITSET:  # so that a cycle through it is noticed
                    wiring.precedences.append((y, a * constant, x, switch, holds_at))
                    wiring.precedences.append((x, -a * constant, y, switch, holds_at))
                return wiring.propagators.append(Equal(x, y, a * constant))
            small = self.as_declared and max(wiring.span(x), wiring.span(y)) <= 4096
            if relation == "==" and (small or wiring.narrow(x, y)):
                return self._post_function(
                    x, y, lambda v: None if (constant - a * v) % b else (constant - a * v) // b
                )
        holds_at = 1 - holds_at if relation == "!=" else holds_at
        wiring.propagators.append(
            Linear(
                variables,
                coefficients,
                constant,
                relation != "<=",
                switch,
                holds_at,
                max(map(wiring.span, variables)),
            )
        )

    def _post_clause(self, literals: list[tuple[int, int]]) -> None:
        wiring = self.wiring
        if len(literals) == 2:
            (one, one_value), (other, other_value) = literals
            wiring.either(
                one, wiring.mask(one, [one_value]), other, wiring.mask(other, [other_value])
            )
        else:
            wiring.clauses.append([(variable, EQUAL, value) for variable, value in literals])

    def _post_test(self, test: form.Test) -> None:
        calls = combinations(test.variables, self.domains)
        if calls <= min(TABULATED, self.calls_left) and test.prune is None:
            self.calls_left -= calls
            self.budget.stats.checks += calls
            post_tuples(self.wiring, as_tuples(test, self.domains, self.budget), self.shared_rows)
            return
        effort = 4
        if self.as_declared:
            effort = LARGEST if len(test.variables) == 2 else 10_000
        switch, _ = self.wiring.switch(test.literal)
        self.wiring.propagators.append(
            Callback(self.wiring.store, test.variables, test.function, switch, effort, test.prune)
        )

    def _post_global(self, node: Any, variables: Sequence[int]) -> None:
        wiring, add = self.wiring, self.wiring.propagators.append
        if isinstance(node, regular.Regular):
            states = {node.start: 0}
            for state in [*node.accepting, *(s for move in node.transitions for s in move[::2])]:
                states.setdefault(state, len(states))
            moves = sorted((value, states[at], states[to]) for at, value, to in node.transitions)
            for variable in variables:
                wiring.member(variable, sorted({move[0] for move in moves}))
            add(Regular(variables, moves, len(states), {states[each] for each in node.accepting}))
        elif isinstance(node, scheduling.Cumulative):
            for variable in variables[node.length :]:
                if self.domains[variable][0] < 0:
                    wiring.member(variable, range(LARGEST + 1))
            if sum(max(self.domains[x][-1], 0) for x in variables[2 * node.length : -1]) > LARGEST:
                raise Unsupported("cannot add up the demands of a Cumulative: they may overflow")
            add(Cumulative(variables))
        elif isinstance(node, ordering.Inverse):
            add(Inverse(variables))
        elif len(set(variables)) < len(variables):  # a circuit that leaves two nodes the same way
            wiring.clauses.append([])
        else:
            self._post(form.Distinct(variables, [0] * len(variables)))
            add(Circuit(variables, node.optional))
