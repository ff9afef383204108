"""Min-conflicts (Minton, Johnston, Philips and Laird, 1992): repair a full assignment.

Each step gives a variable that is in conflict the value that breaks the fewest relations. It can
find a solution, but never prove that there is none, or no other.
"""

from typing import Any

from cspkit.backends.textbook.events import Move, Place, Solved, Stay, Steps
from cspkit.backends.textbook.network import Relation
from cspkit.backends.textbook.state import State
from cspkit.errors import LimitReached
from cspkit.model.expressions import Variable

MAX_STEPS = 10_000


def min_conflicts(state: State, max_steps: int) -> Steps[None]:
    network, assignment = state.network, state.assignment
    broken: set[Relation] = set()
    for x in network.variables:  # a greedy start
        broken.update(give_best_value(state, x)[assignment[x]])
    yield Place(dict(assignment), len(broken), conflicted(broken))
    for _ in range(max_steps):
        if not broken:
            break
        x, before = state.random.choice(conflicted(broken)), len(broken)
        was = assignment[x]
        broken.difference_update(network.relations_on[x])
        breaks = give_best_value(state, x)
        broken.update(breaks[assignment[x]])
        scores = tuple((value, len(relations)) for value, relations in breaks.items())
        kind = Stay if assignment[x] == was else Move
        yield kind({x: assignment[x]}, before, len(broken), conflicted(broken), scores)
    if broken:
        raise LimitReached(f"min-conflicts gave up after {max_steps:,} steps")
    yield Solved(dict(assignment))
    raise LimitReached("min-conflicts cannot tell whether there are more solutions, and stopped")


def give_best_value(state: State, x: Variable) -> dict[Any, list[Relation]]:
    """Break ties at random, to wander along plateaus. Returns what each value would break."""
    breaks = {value: broken_by(state, x, value) for value in state.domains[x]}
    fewest = min(map(len, breaks.values()))
    value = state.random.choice([each for each in breaks if len(breaks[each]) == fewest])
    state.assignment[x] = value
    state.stats.nodes += 1
    return breaks


def broken_by(state: State, x: Variable, value: Any) -> list[Relation]:
    state.network.budget.check()
    state.assignment[x] = value
    value_of = state.assignment.__getitem__
    return [each for each in state.completed(x) if not each.holds(map(value_of, each.scope))]


def conflicted(broken: set[Relation]) -> tuple[Variable, ...]:
    return tuple(sorted({x for relation in broken for x in relation.scope}, key=lambda x: x.id))
