"""Conflict-directed backjumping (Prosser, 1993), on top of any inference.

A search below a node returns a conflict set: assigned variables whose values alone leave nothing
more to find. If a node's own variable is not in that set, its other values are not worth trying.
"""

from collections.abc import Mapping

from cspkit.backends.textbook.backtracking import Search, Strategy, choose, report_solution
from cspkit.backends.textbook.events import (
    Assign,
    Backjump,
    Backtrack,
    Conflict,
    Narrow,
    Removal,
    WipeOut,
)
from cspkit.backends.textbook.state import State
from cspkit.model.expressions import Variable

Culprits = frozenset[Variable]
Blame = Mapping[Variable, Culprits]  # for each variable, the assignments that narrowed its domain

NOBODY: Culprits = frozenset()


def backjump(state: State, strategy: Strategy, blame: Blame) -> Search:
    variables = state.network.variables
    if len(state.assignment) == len(variables):
        yield report_solution(state)
        return frozenset(variables)  # a change to any of them may give another solution
    choice = choose(state, strategy, variables)
    yield choice
    x = choice.variable
    conflict_set = blame.get(x, NOBODY)
    for value in choice.values:
        with state.trying(x, value):
            yield Assign(x, value, choice.depth)
            blame_below = {**blame, x: frozenset([x])}
            culprits = yield from infer_with_blame(state, strategy, x, blame_below)
            if culprits is None:
                culprits = yield backjump(state, strategy, blame_below)
            else:
                state.stats.failures += 1
        if x not in culprits:
            return culprits
        conflict_set |= culprits - {x}
    yield way_back(state, x, conflict_set)
    return conflict_set


def infer_with_blame(
    state: State, strategy: Strategy, x: Variable, blame: dict[Variable, Culprits]
) -> Search:
    """Infer, noting the cause of each removal. Returns a failure's conflict set, or None."""
    culprits = None
    for step in strategy.infer(state, x):
        yield step
        match step:
            case Removal(arc=arc, removed=removed) if removed:
                causes = (blame.get(y, NOBODY) for y in arc.relation.scope)
                blame[arc.variable] = NOBODY.union(*causes)
            case Narrow(variable=y):  # a student's function gave no reason
                blame[y] = frozenset(state.assignment)
            case WipeOut(variable=y):
                culprits = blame[y]
            case Conflict(relation=relation):
                culprits = frozenset(relation.scope)
    return culprits


def way_back(state: State, x: Variable, conflict_set: Culprits) -> Backtrack:
    path = list(state.assignment)
    culprits = tuple(y for y in path if y in conflict_set)
    to = culprits[-1] if culprits else None
    skipped = tuple(path if to is None else path[state.depth[to] + 1 :])
    return Backjump(x, len(path), to, culprits, skipped) if skipped else Backtrack(x, len(path), to)
