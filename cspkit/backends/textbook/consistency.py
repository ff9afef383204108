"""Inference: removing values that can be in no solution (Russell and Norvig, "Constraint
Propagation"; AC-3 is Mackworth's, 1977).

Each function yields what it does, and returns False if it finds that no solution is left.
"""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from cspkit.backends.textbook.events import (
    UPCOMING,
    Conflict,
    Enqueue,
    Narrow,
    Prune,
    Revise,
    Steps,
    WipeOut,
)
from cspkit.backends.textbook.network import Arc, Relation
from cspkit.backends.textbook.pruning import own_pruning
from cspkit.backends.textbook.state import State
from cspkit.backends.textbook.supports import support_test
from cspkit.model.expressions import Variable

Reviser = Callable[[State, Arc], tuple[Any, ...]]
Infer = Callable[[State, Variable], Steps[bool]]  # what to do once a variable has a value


def revise(state: State, arc: Arc) -> tuple[Any, ...]:
    """Remove the values of the arc's variable that have no support, and return them."""
    return state.keep(arc.variable, support_test(arc, state.domains))


def ac3(state: State, arcs: Iterable[Arc], revise: Reviser = revise) -> Steps[bool]:
    """Revise until nothing changes. Invariant: every arc outside the queue is consistent."""
    queue = deque(arcs)
    in_queue = set(queue)
    if queue:
        yield Enqueue(len(queue), front(queue))
    while queue:
        arc = queue.popleft()
        in_queue.remove(arc)
        yield from (pruned := own_pruning(state, arc))
        removed = revise(state, arc)
        again = []
        if (pruned or removed) and state.domains[arc.variable]:
            again = [each for each in unassigned(state, arc.dependents) if each not in in_queue]
            queue.extend(again)
            in_queue.update(again)
        if removed or state.domains[arc.variable]:  # or else `prune` left nothing to revise
            yield Revise(arc, removed, len(again), len(queue), front(queue))
        if not state.domains[arc.variable]:
            state.fail(arc.relation)
            yield WipeOut(arc.variable)
            return False
    return True


def front(queue: Iterable[Arc]) -> tuple[Arc, ...]:
    return tuple(islice(queue, UPCOMING))


def unassigned(state: State, arcs: Iterable[Arc]) -> list[Arc]:
    """An assigned variable's arcs need no revising: the arcs towards it do the same work."""
    return [arc for arc in arcs if arc.variable not in state.assignment]


def forward_check(state: State, x: Variable) -> Steps[bool]:
    """Where a relation on `x` has one unassigned variable, remove the values that break it."""
    for arc in forward_arcs(state, x):
        if removed := revise(state, arc):
            yield Prune(arc, removed, tuple(state.assignment[y] for y in arc.others))
        if not state.domains[arc.variable]:
            state.fail(arc.relation)
            yield WipeOut(arc.variable)
            return False
    return True


def forward_arcs(state: State, x: Variable) -> list[Arc]:
    """The arcs towards `x` from the last unassigned variable of their relation, `x` aside."""
    return [
        arc
        for arc in unassigned(state, state.network.arcs_towards(x))
        if all(y is x or y in state.assignment for y in arc.relation.scope if y is not arc.variable)
    ]


def check_backward(state: State, x: Variable) -> Steps[bool]:
    """No inference: test the relations that `x` completes, the earliest assigned first."""

    def completed_at(relation: Relation) -> int:
        return max(state.depth[y] for y in relation.scope if y is not x)

    for relation in sorted(state.completed(x), key=completed_at):
        values = tuple(state.assignment[y] for y in relation.scope)
        if not relation.holds(values):
            state.fail(relation)
            yield Conflict(relation, values)
            return False
    return True


def node_consistency(state: State) -> Steps[bool]:
    """Apply what was assumed and forbidden, and the constraints on a single variable."""
    network, query = state.network, state.query
    for id, code in query.assume.items():
        x = network.variables[id]
        if code in query.forbid.get(id, ()):  # which is also how a foreign value arrives
            yield from _keep_codes(state, x, set(), "an impossible assumption")
        else:
            yield from _keep_codes(state, x, {code}, f"assuming {x} = {x.domain.value(code)}")
    for id, codes in query.forbid.items():
        x = network.variables[id]
        yield from _keep_codes(state, x, set(x.domain.codes) - set(codes), "`forbid`")
    for relation in network.unary:
        if relation.scope:
            yield from _keep_allowed(state, relation)
        elif not relation.test():
            yield Conflict(relation, ())
            return False
    for x in network.variables:
        if not state.domains[x]:
            yield WipeOut(x)
            return False
    return True


def _keep_codes(state: State, x: Variable, codes: set[int], reason: str) -> Steps[None]:
    if removed := state.keep(x, {x.domain.value(code) for code in codes}.__contains__):
        yield Narrow(x, removed, reason)


def _keep_allowed(state: State, relation: Relation) -> Steps[None]:
    def allowed(value: Any) -> bool:
        state.network.budget.check()
        return bool(relation.test(value))

    (x,) = relation.scope
    yield from own_pruning(state, relation.arcs[0])
    if removed := state.keep(x, allowed):
        yield Narrow(x, removed, relation.short_name, relation)
