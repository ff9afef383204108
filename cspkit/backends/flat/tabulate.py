"""Turning a small condition into the table of its solutions, which propagates completely."""

import math
from collections.abc import Hashable, Sequence
from itertools import compress, islice, product, starmap
from typing import Any

import numpy as np

from cspkit.backends.flat.form import Test, Tuples, Values
from cspkit.budget import Budget
from cspkit.model import expressions as nodes
from cspkit.model.constraints.base import Predicate
from cspkit.model.constraints.counting import Count, NValues
from cspkit.model.domains import Codes, size_of
from cspkit.model.element import Element, Where
from cspkit.model.expressions import Expression, Maximum, Minimum, Variable
from cspkit.model.vectorised import holds_for_each
from cspkit.model.walk import bottom_up

WITHOUT_PARAMETERS = {
    *(nodes.Sum, nodes.Product, nodes.Quotient, nodes.Remainder, nodes.Power, nodes.Absolute),
    *(nodes.And, nodes.Or, nodes.Not, nodes.Xor, nodes.Implies, Element, Where, Minimum, Maximum),
    *(Count, NValues),
}


def combinations(variables: Sequence[int], domains: Sequence[Values]) -> int:
    return math.prod(size_of(domains[variable]) for variable in variables)


class Tabulator:
    """Conditions of one shape, on equal domains, are tabulated once and share their rows."""

    def __init__(self, domains: Sequence[Values], budget: Budget) -> None:
        self.domains, self.budget = domains, budget
        self.known: dict[Any, Codes] = {}

    def satisfying(self, condition: Expression, scope: Sequence[Variable]) -> Codes:
        """The rows of codes under which it holds. The scope is in order of appearance."""
        key = self._shape(condition)
        if key not in self.known:
            self.known[key] = self._tabulate(condition, scope)
        return self.known[key]

    def _shape(self, condition: Expression) -> Any:
        places: dict[Expression, int] = {}
        shape = []
        for node in bottom_up(condition):
            places[node] = len(places)
            shape.append((type(node), self._detail(node), *map(places.get, node.operands)))
        return tuple(shape)

    def _detail(self, node: Expression) -> Any:
        """What a node's meaning depends on, besides its type and operands."""
        if isinstance(node, Variable):
            return node.domain, self.domains[node.id]
        if isinstance(node, nodes.Constant):
            return type(node.value), node.value
        if isinstance(node, nodes.Comparison):
            return node.relation
        if isinstance(node, nodes.Membership):
            return node.values.values
        if type(node) is Predicate:
            return node.function if isinstance(node.function, Hashable) else node
        # Any other constraint may hold parameters, and so is like nothing but itself.
        return None if type(node) in WITHOUT_PARAMETERS else node

    def _tabulate(self, condition: Expression, scope: Sequence[Variable]) -> Codes:
        self.budget.check()
        codes = [np.array(self.domains[variable.id], dtype=np.int64) for variable in scope]
        axes = dict(zip(scope, np.ix_(*codes), strict=True))
        holds = holds_for_each(condition, lambda x: x.domain.decode(axes[x]), self.budget.check)
        places = np.nonzero(np.broadcast_to(holds, [len(each) for each in codes]))
        return np.stack([each[place] for each, place in zip(codes, places, strict=True)], axis=1)


def as_tuples(test: Test, domains: Sequence[Values], budget: Budget) -> Tuples:
    """Call the test on every combination of values."""
    columns = [domains[variable] for variable in test.variables]
    pending = product(*columns)
    verdicts: list[bool] = []
    chunk = 1  # grows while the function proves quick, so that a slow one still heeds the clock
    while batch := list(islice(pending, chunk)):
        before = budget.stats.seconds
        verdicts += map(bool, starmap(test.function, batch))
        budget.check()
        chunk = min(4 * chunk, 4096) if budget.stats.seconds - before < 0.01 else chunk
    if test.literal is None:
        rows = list(compress(product(*columns), verdicts))
        return Tuples(test.variables, np.array(rows, dtype=np.int64).reshape(-1, len(columns)))
    every = np.array(list(product(*columns)), dtype=np.int64)
    return Tuples([*test.variables, test.literal], np.column_stack([every, verdicts]))
