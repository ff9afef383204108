"""Support in any wide relation, by working out what each part of it can still come to.

Each part is judged from its operands' outcomes as if those were independent, so a value may be
kept that has no support, but none is removed that has.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

from cspkit.backends.textbook.graphs import can_hold
from cspkit.backends.textbook.network import Arc
from cspkit.backends.textbook.state import Values
from cspkit.model.constraints.graphs import GraphConstraint
from cspkit.model.evaluate import value_of
from cspkit.model.expressions import And, Expression, Or, Product, Sum, Variable, is_condition
from cspkit.model.expressions.base import UNDEFINED
from cspkit.model.expressions.extremes import Extreme

Outcomes = frozenset[Any] | None  # None if there are too many to list

MOST_TRIED = 1_000  # combinations of one part's operands
MOST_REMEMBERED = 20_000
NEVER, EITHER = frozenset([False]), frozenset([False, True])


def by_outcomes(arc: Arc, domains: Mapping[Variable, Values]) -> Callable[[Any], bool]:
    """A value may stay if the relation can come to true with it. Each value is one check."""
    relation = arc.relation
    known = relation.outcomes  # from one test to the next, most parts have the same operands
    if len(known) > MOST_REMEMBERED:
        known.clear()
    of: dict[Expression, Outcomes] = {y: frozenset(domains[y]) for y in arc.others}

    def test(value: Any) -> bool:
        relation.count_check()
        of[arc.variable] = frozenset([value])
        for part in relation.parts:
            operands = tuple(map(of.__getitem__, part.operands))
            if (key := (id(part), operands)) not in known:
                known[key] = _outcomes(part, operands)
            of[part] = known[key]
        return of[relation.condition] != NEVER

    return test


def _outcomes(part: Expression, operands: Sequence[Outcomes]) -> Outcomes:
    if isinstance(part, And | Or | Sum | Product | Extreme) and len(operands) > 2:
        so_far = operands[0]
        for operand in operands[1:]:
            so_far = _outcomes(part, [so_far, operand])
        return so_far
    listed = [each for each in operands if each is not None]
    if len(listed) == len(operands):
        combinations = math.prod(map(len, listed))
        if isinstance(part, GraphConstraint) and combinations > 1:
            defined = [each - {UNDEFINED} for each in listed]
            return EITHER if all(defined) and can_hold(part, defined) else NEVER
        if combinations <= MOST_TRIED:
            return frozenset(value_of(part, values) for values in product(*listed))
    return EITHER if is_condition(part) else None
