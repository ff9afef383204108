"""A student's `revise(domains, arc)` or `ac3(domains, queue, revise)`, in place of ours.

They work on copies of the domains, as plain lists, and what they remove becomes events.
"""

import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from cspkit.backends.textbook.consistency import Reviser, front
from cspkit.backends.textbook.endless import Endless, Watch
from cspkit.backends.textbook.events import Enqueue, Event, Narrow, Revise, Steps, WipeOut
from cspkit.backends.textbook.network import Arc
from cspkit.backends.textbook.pruning import own_pruning
from cspkit.backends.textbook.state import State
from cspkit.backends.user_heuristics import name_of, takes
from cspkit.errors import LimitReached, ModelError
from cspkit.model.expressions import Variable

PARAMETERS = {"revise": ("domains", "arc"), "ac3": ("domains", "queue", "revise")}

# A function is taken to be endless after the first of these, and the second for each check or
# revision that a right one could need.
SPARE_LINES, LINES_EACH = 1_000_000, 200


def check_parameters(name: str, function: Callable[..., Any]) -> None:
    if not takes(function, len(PARAMETERS[name])):
        raise ModelError(f"{name} must be written as {name}({', '.join(PARAMETERS[name])})")


def their_revise(function: Callable[..., Any]) -> Reviser:
    def revise(state: State, arc: Arc) -> tuple[Any, ...]:
        domains = {x: list(state.domains[x]) for x in arc.relation.scope}
        checks = math.prod(map(len, domains.values()))
        _call_watched("revise", function, state, checks, domains, arc)
        return _adopt(state, arc.variable, domains)

    return revise


def their_ac3(
    function: Callable[..., Any], state: State, arcs: Iterable[Arc], revise: Reviser
) -> Steps[bool]:
    queue = deque(arcs)
    if not queue:
        return True
    yield Enqueue(len(queue), front(queue))
    steps: list[Event] = []
    patience = _most_revisions(state)

    def catch_up(variables: Iterable[Variable], domains: Mapping[Variable, Any]) -> None:
        for x in variables:
            if removed := _adopt(state, x, domains):
                steps.append(Narrow(x, removed, name_of(function)))

    def watched_revise(domains: dict[Variable, Any], arc: Arc) -> bool:
        state.network.budget.check()
        if len(steps) > patience:
            raise ModelError("ac3 does not stop: queue arcs again only when revise removes a value")
        catch_up(arc.relation.scope, domains)
        alive = all(state.domains[x] for x in arc.relation.scope)
        steps.extend(pruned := own_pruning(state, arc) if alive else [])
        removed = revise(state, arc) if alive else state.keep(arc.variable, lambda value: False)
        domains[arc.variable] = list(state.domains[arc.variable])
        steps.append(Revise(arc, removed, 0, len(queue), front(queue)))
        return bool(pruned or removed)

    domains = {x: list(values) for x, values in state.domains.items()}
    try:
        work = patience * max(map(len, domains.values())) ** 2  # it may revise for itself
        consistent = _call_watched("ac3", function, state, work, domains, queue, watched_revise)
    except LimitReached:
        yield from steps
        raise
    catch_up(state.network.variables, domains)
    yield from steps
    for x in state.network.variables:
        if not state.domains[x]:
            yield WipeOut(x)
            return False
    if not consistent:
        raise ModelError(f"ac3 must return True when no domain is empty, not {consistent!r}")
    return True


def _call_watched(
    name: str, function: Callable[..., Any], state: State, work: int, *arguments: Any
) -> Any:
    budget = state.network.budget
    lines = SPARE_LINES + LINES_EACH * work
    watch = Watch(function, function, lines, lambda: budget.remaining() <= 0)
    try:
        return watch(*arguments)
    except Endless as endless:
        budget.check()
        raise ModelError(f"{name} does not stop: it is stuck near line {endless.line}") from None


def _most_revisions(state: State) -> int:
    """Twice what a right AC-3 can need, even one that sweeps all the arcs after each removal."""
    arcs = sum(len(relation.arcs) for relation in state.network.relations)
    return 2 * arcs * (1 + sum(map(len, state.domains.values())))


def _adopt(state: State, x: Variable, domains: Mapping[Variable, Any]) -> tuple[Any, ...]:
    """Narrow our domain of `x` to the student's, and return the values that went."""
    try:
        theirs = set(domains[x])
    except (KeyError, TypeError):
        raise ModelError(f"domains[{x}] must stay a list of values") from None
    if added := theirs.difference(state.domains[x]):
        raise ModelError(f"inference may only remove values, but {x} gained {added.pop()!r}")
    return state.keep(x, theirs.__contains__)
