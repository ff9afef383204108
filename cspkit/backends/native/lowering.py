"""From flat primitives to the engine: the cheapest structure that propagates each one well."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np

from cspkit.backends.flat import form
from cspkit.backends.flat.flatten import Style
from cspkit.backends.flat.tabulate import as_tuples, combinations
from cspkit.backends.flat.values import contains
from cspkit.backends.native import distinct, graphs, tours
from cspkit.backends.native.global_constraints import PROPAGATED, propagated
from cspkit.backends.native.tables import mostly_indexed, post_tuples
from cspkit.backends.native.wiring import Manner, Wiring
from cspkit.budget import Budget
from cspkit.engine.clock import Clock
from cspkit.engine.network import Network
from cspkit.engine.propagators.arithmetic import Greatest, Magnitude, Times
from cspkit.engine.propagators.callback import Callback
from cspkit.engine.propagators.element import Equal, Lookup, Select
from cspkit.engine.propagators.linear import Linear
from cspkit.engine.store import ABOVE, AT_MOST, EQUAL, UNEQUAL, Store
from cspkit.errors import Unsupported
from cspkit.model.domains import LARGEST

WIDEST_BITSET = 2**16  # a wider domain is an interval, unless it indexes a list
TABULATED = 2**14  # a predicate on up to this many combinations is called on them all at the start
TABULATED_IN_ALL = 2**21
RELATIONS = {"==": EQUAL, "!=": UNEQUAL, "<=": AT_MOST, ">": ABOVE}


def style_for(manner: Manner) -> Style:
    """What to ask of flattening."""
    fewest = {kind: each.fewest for kind, each in PROPAGATED.items()}
    declared = manner.as_declared
    free = not declared
    return Style(
        PROPAGATED,
        fewest,
        tabulate=free,
        clausal=free,
        direct=free,
        as_declared=declared,
        prune=True,
    )


def lower(
    flat: form.Flat, true: int, manner: Manner, clock: Clock, budget: Budget, learning: bool
) -> tuple[Network, bool, int]:
    """The network at its first fixpoint, whether it is consistent there, and how many of its
    propagators stand for single constraints. Those come first.
    """
    store = Store(flat.domains, _as_bits(flat, clock), clock)
    wiring = Wiring(store, flat.domains, true, manner, budget)
    wiring.long_tables = manner.as_declared or (not learning and mostly_indexed(flat, true))
    for number, primitive in enumerate(flat.primitives):
        if not number % 8:
            clock.spend(8 * 2000)
        if (post := POST.get(type(primitive))) is None:
            raise Unsupported(f"cannot lower a {type(primitive).__name__}")
        post(wiring, primitive)
    declared = len(wiring.propagators)
    if not manner.as_declared:
        distinct.infer_across(wiring, flat.primitives)
        tours.bound_lengths(wiring, flat)
        graphs.limit_radii(wiring, flat.primitives)
    network, consistent = wiring.join()
    return network, consistent and network.settle(), declared


def _as_bits(flat: form.Flat, clock: Clock) -> list[bool]:
    """Bits where single values come and go; an interval is cheaper where only bounds move."""
    if max(map(len, flat.domains)) <= 64:
        return [True] * len(flat.domains)
    limits = [64] * len(flat.domains)
    widest = max(64, min(WIDEST_BITSET, 2**31 // len(limits)))
    for each in flat.primitives:
        clock.spend(500)
        for variable in form.variables_of(each) if _prunes_by_value(each) else ():
            limits[variable] = max(limits[variable], widest)
        if type(each) is form.Lookup or type(each) is form.Select:
            limits[each.position] = 2**26
        elif type(each) is form.Tuples and each.row is not None:
            limits[each.row] = 2**26
    return [
        not isinstance(values, range) or len(values) <= limit
        for values, limit in zip(flat.domains, limits, strict=True)
    ]


def _prunes_by_value(each: form.Primitive) -> bool:
    if type(each) is form.Clause:
        return False
    if isinstance(each, form.Linear):
        return each.relation == "!=" or (each.relation == "==" and len(each.variables) == 2)
    if isinstance(each, form.Global):
        return propagated(each.node).by_value
    if isinstance(each, form.Either):
        return any(how == "!=" for _, how, _ in each.relations)
    return not isinstance(each, form.Times | form.Magnitude | form.Greatest | form.ShiftedGreatest)


def _function(
    wiring: Wiring, argument: int, result: int, function: Callable[[int], Any], name: Hashable
) -> None:
    """The result is a function of the argument, or None where that has no result."""
    key = (name, arguments := wiring.domains[argument], results := wiring.domains[result])
    if key not in wiring.shared_rows:
        pairs = [(value, function(value)) for value in arguments]
        rows = [(x, y) for x, y in pairs if y is not None and contains(results, y)]
        wiring.shared_rows[key] = np.array(rows, np.int64).reshape(-1, 2)
    post_tuples(wiring, form.Tuples([argument, result], wiring.shared_rows[key]))


def _other_term(a: int, b: int, constant: int, x: int) -> int | None:
    """The y of `a * x + b * y == constant`."""
    return None if (constant - a * x) % b else (constant - a * x) // b


def _linear(wiring: Wiring, linear: form.Linear) -> None:
    variables, coefficients, relation, constant, literal = linear
    switch, holds_at = wiring.switch(literal)
    pair = len(variables) == 2
    difference = pair and coefficients[0] == -coefficients[1] and abs(coefficients[0]) == 1
    if difference and relation == "<=" and switch not in variables:
        before, after = variables if coefficients[0] == 1 else variables[::-1]
        return wiring.precedences.append((before, -constant, after, switch, holds_at))
    if pair and literal is None and relation != "<=":
        (x, y), (a, b) = variables, coefficients
        if difference and relation == "!=":
            return wiring.unequal.fromlist([x, y, -a * constant])
        if difference:
            if wiring.span(x) > WIDEST_BITSET:  # so that a cycle through it is noticed
                wiring.precedences.append((y, a * constant, x, switch, holds_at))
                wiring.precedences.append((x, -a * constant, y, switch, holds_at))
            return wiring.add(Equal(x, y, a * constant))
        small = wiring.manner.as_declared and max(wiring.span(x), wiring.span(y)) <= 4096
        if relation == "==" and (small or wiring.narrow(x, y)):
            return _function(wiring, x, y, partial(_other_term, a, b, constant), (a, b, constant))
    holds_at = 1 - holds_at if relation == "!=" else holds_at
    widest = max([wiring.span(variable) for variable in variables])
    wiring.add(
        Linear(variables, coefficients, constant, relation != "<=", switch, holds_at, widest)
    )


def _clause(wiring: Wiring, clause: form.Clause) -> None:
    literals = [wiring.switch(literal) for literal in clause.literals]
    if len(literals) == 2:
        (one, one_value), (other, other_value) = literals
        wiring.either(one, wiring.bit(one, one_value), other, wiring.bit(other, other_value))
    else:
        wiring.clauses.append([(variable, EQUAL, value) for variable, value in literals])


def _either(wiring: Wiring, either: form.Either) -> None:
    wiring.clauses.append([(x, RELATIONS[how], number) for x, how, number in either.relations])


def _test(wiring: Wiring, test: form.Test) -> None:
    calls = combinations(test.variables, wiring.domains)
    if calls <= min(TABULATED, TABULATED_IN_ALL - wiring.calls) and test.prune is None:
        wiring.calls += calls
        wiring.budget.stats.checks += calls
        return post_tuples(wiring, as_tuples(test, wiring.domains, wiring.budget))
    effort = 4
    if wiring.manner.as_declared:
        effort = LARGEST if len(test.variables) == 2 else 10_000
    switch, _ = wiring.switch(test.literal)
    wiring.add(Callback(wiring.store, test.variables, test.function, switch, effort, test.prune))


def _magnitude(wiring: Wiring, magnitude: form.Magnitude) -> None:
    if wiring.narrow(magnitude.operand, magnitude.result):
        return _function(wiring, magnitude.operand, magnitude.result, abs, abs)
    wiring.add(Magnitude(*magnitude))


def _lookup(wiring: Wiring, lookup: form.Lookup) -> None:
    if wiring.narrow(lookup.position, lookup.result):
        values = tuple(lookup.values[: wiring.domains[lookup.position][-1] + 1])
        return _function(wiring, lookup.position, lookup.result, values.__getitem__, (values,))
    wiring.add(Lookup(wiring.store, *lookup))


POST: dict[type, Callable[[Wiring, Any], None]] = {
    form.Linear: _linear,
    form.Clause: _clause,
    form.Either: _either,
    form.Member: lambda wiring, member: wiring.member(*member),
    form.Times: lambda wiring, times: wiring.add(Times(*times)),
    form.Magnitude: _magnitude,
    form.Greatest: lambda wiring, greatest: wiring.add(
        Greatest(greatest.variables, [0] * len(greatest.variables), greatest.sign, greatest.result)
    ),
    form.ShiftedGreatest: lambda wiring, greatest: wiring.add(Greatest(*greatest)),
    form.Lookup: _lookup,
    form.Select: lambda wiring, select: wiring.add(Select(*select)),
    form.Distinct: distinct.post,
    form.Tuples: post_tuples,
    form.Test: _test,
    form.Global: lambda wiring, whole: wiring.add(propagated(whole.node).make(wiring, *whole)),
}
