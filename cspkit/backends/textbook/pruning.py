"""Letting a constraint class of the user's narrow an arc's variable with its own `prune`.

`prune` speaks of operands, which may be expressions such as `x + 1`. A variable's value stays if
every operand that mentions it can then still take a value that `prune` kept.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from cspkit.backends.own_constraints import pruned
from cspkit.backends.textbook.events import Narrow
from cspkit.backends.textbook.network import Arc
from cspkit.backends.textbook.state import State
from cspkit.backends.textbook.supports import MAX_COMBINATIONS
from cspkit.model.constraints.base import GlobalConstraint
from cspkit.model.evaluate import Evaluator, evaluate, scope
from cspkit.model.expressions import UNDEFINED, Expression, Variable
from cspkit.model.walk import bottom_up

Assignment = dict[Variable, Any]


def own_pruning(state: State, arc: Arc) -> list[Narrow]:
    """Apply each `prune` of the arc's relation, and return what they removed."""
    x, steps = arc.variable, []
    for condition, node in arc.relation.pruners:
        if state.domains[x] and _is_required(state, node, condition):
            arc.relation.count_check()
            if removed := state.keep(x, _worth_keeping(state, node, x).__contains__):
                steps.append(Narrow(x, removed, f"{type(node).__name__}.prune", arc.relation))
    return steps


def _is_required(state: State, node: GlobalConstraint, condition: Expression) -> bool:
    """Is the condition sure to fail unless `node` holds, as `b == node` is once b is true?"""
    outside = [y for y in bottom_up(condition, {node}) if isinstance(y, Variable)]
    return _are_few(state, outside) and not any(
        Evaluator(each.__getitem__, {node: False}).value(condition)
        for each in _assignments(state, outside)
    )


def _worth_keeping(state: State, node: GlobalConstraint, x: Variable) -> set[Any]:
    worth, scopes = set(state.domains[x]), [scope(operand) for operand in node.operands]
    if not all(_are_few(state, variables) for variables in scopes):
        return worth
    outcomes = [
        [(each, evaluate(operand, each.__getitem__)) for each in _assignments(state, variables)]
        for operand, variables in zip(node.operands, scopes, strict=True)
    ]
    left = [
        list(dict.fromkeys(value for _, value in own if value is not UNDEFINED)) for own in outcomes
    ]
    if not all(left) or not all(kept := pruned(node, left)):
        return set()
    for own, values in zip(outcomes, kept, strict=True):
        if x in own[0][0]:
            worth &= {each[x] for each, value in own if value in values}
    return worth


def _are_few(state: State, variables: Sequence[Variable]) -> bool:
    sizes = [len(state.domains[y]) for y in variables]
    return len(sizes) == 1 or math.prod(sizes) <= MAX_COMBINATIONS


def _assignments(state: State, variables: Sequence[Variable]) -> Iterator[Assignment]:
    for values in product(*(state.domains[y] for y in variables)):
        state.network.budget.check()
        yield dict(zip(variables, values, strict=True))
