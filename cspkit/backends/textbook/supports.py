"""Does a value have support: values of an arc's other variables that, with it, are allowed?

The definition is `by_trying_all`. On many variables that takes exponential time, so tables,
automata and linear sums each have a shorter way to the same answer. Any other relation is revised
by its narrower consequences and by the outcomes of its parts, until few enough combinations are
left. A constraint on a graph is slow to test, and is always revised in that way.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any

from cspkit.backends.textbook.network import Arc
from cspkit.backends.textbook.outcomes import by_outcomes
from cspkit.backends.textbook.state import Values
from cspkit.backends.textbook.sums import by_partial_sums
from cspkit.model.constraints.ordering import Inverse
from cspkit.model.constraints.regular import Regular
from cspkit.model.constraints.tables import ANY, Table
from cspkit.model.expressions import Variable

MAX_COMBINATIONS = 10_000

Test = Callable[[Any], bool]
Remaining = Mapping[Variable, Values]


def support_test(arc: Arc, domains: Remaining) -> Test:
    """A function that tells, for a value of the arc's variable, whether it has support."""
    sizes = [len(domains[y]) for y in arc.others]
    if sum(size > 1 for size in sizes) <= 1:
        return by_trying_all(arc, domains)
    condition = arc.relation.condition
    operands = condition.operands
    if all(type(x) is Variable for x in operands) and len(operands) == len(arc.relation.scope):
        if type(condition) is Table:
            return by_scanning_rows(condition, arc, domains)
        if type(condition) is Regular:
            return by_following_states(condition, arc, domains)
    if (test := by_partial_sums(arc, domains)) is not None:
        return test
    few = math.prod(sizes) <= MAX_COMBINATIONS and not arc.relation.has_graph
    if type(condition) is Inverse and not few and arc.relation.operand_values:
        return by_looking_back(arc, domains)
    parts = arc.relation.consequences.get(arc.variable, [])
    tests = [support_test(part, domains) for part in parts]
    tests.append(by_trying_all(arc, domains) if few else by_outcomes(arc, domains))
    return lambda value: all(test(value) for test in tests)


def by_trying_all(arc: Arc, domains: Remaining) -> Test:
    choices = [domains[y] for y in arc.others]
    return lambda value: any(arc.allows(value, *others) for others in product(*choices))


def by_scanning_rows(table: Table, arc: Arc, domains: Remaining) -> Test:
    """A row whose entries are all still possible supports each of them. A row is one check."""
    scope = arc.relation.scope
    possible = [{ANY, *domains[y]} for y in scope]
    column = next(place for place, y in enumerate(scope) if y is arc.variable)
    numbers: Iterable[int] = range(len(table.rows))
    if table.indexed:
        numbers = [int(number) for number in domains[scope[-1]] if 0 <= number < len(table.rows)]
    supported = set()
    for number in numbers:
        arc.relation.count_check()
        row = (*table.rows[number], number)  # the number is the entry for the index, if any
        if all(entry in values for entry, values in zip(row, possible, strict=False)):
            supported.add(row[column])
    return lambda value: value in supported or ANY in supported


def by_looking_back(arc: Arc, domains: Remaining) -> Test:
    """In an `Inverse`, `i` may point to `j` if `j` can point back, and no other has to."""
    scope, tables = arc.relation.scope, arc.relation.operand_values
    place = next(place for place, y in enumerate(scope) if y is arc.variable)
    side, i = divmod(place, n := len(scope) // 2)
    can, must = set(), set()
    for j, other in enumerate(range(n, 2 * n) if side == 0 else range(n)):
        targets = set(map(tables[other].__getitem__, domains[scope[other]]))
        if i in targets:
            can.add(j)
        if targets == {i}:
            must.add(j)

    def test(value: Any) -> bool:
        arc.relation.count_check()
        return tables[place][value] in can and must <= {tables[place][value]}

    return test


def by_following_states(automaton: Regular, arc: Arc, domains: Remaining) -> Test:
    """Run the automaton on all the remaining values at once. A run is one check."""

    def test(value: Any) -> bool:
        arc.relation.count_check()
        states = {automaton.start}
        for y in arc.relation.scope:
            values = [value] if y is arc.variable else domains[y]
            states = {
                to for at, read, to in automaton.transitions if at in states and read in values
            }
        return not states.isdisjoint(automaton.accepting)

    return test
