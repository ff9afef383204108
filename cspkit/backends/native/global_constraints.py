"""The global constraints that have a propagator. Any other is decomposed.

To give a constraint one, write it in `engine/propagators/` and add a line to `PROPAGATED`.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cspkit.backends.flat import form, machines
from cspkit.backends.native import distinct, graphs, resources
from cspkit.backends.native.wiring import Wiring
from cspkit.engine.propagator import Propagator
from cspkit.engine.propagators.circuit import Circuit
from cspkit.engine.propagators.different import Different
from cspkit.engine.propagators.element import Inverse
from cspkit.engine.propagators.regular import Regular
from cspkit.errors import Unsupported
from cspkit.model.constraints import different, ordering, regular, scheduling
from cspkit.model.constraints.graphs import Connected, Loop, Path, Regions, SpanningTree


class Propagated(NamedTuple):
    """`make` gets the wiring, the constraint, and a variable for each of its operands."""

    make: Callable[[Wiring, Any, Sequence[int]], Propagator]
    by_value: bool = True  # does it remove single values, and not only move bounds?
    fewest: int = 1  # with fewer operands, the decomposition does better


def _regular(wiring: Wiring, node: regular.Regular, variables: Sequence[int]) -> Propagator:
    states = {node.start: 0}
    for state in [*node.accepting, *(s for move in node.transitions for s in move[::2])]:
        states.setdefault(state, len(states))
    moves = sorted((value, states[at], states[to]) for at, value, to in node.transitions)
    alphabet = sorted({move[0] for move in moves})
    for variable in variables:
        wiring.member(variable, alphabet)
    accepting = {states[each] for each in node.accepting}
    return Regular(wiring.store, variables, moves, len(states), accepting)


def _circuit(wiring: Wiring, node: ordering.Circuit, variables: Sequence[int]) -> Propagator:
    if len(set(variables)) < len(variables):  # two nodes would be left the same way
        wiring.clauses.append([])
    else:
        distinct.post(wiring, form.Distinct(variables, [0] * len(variables)))
    return Circuit(variables, node.optional)


PROPAGATED: dict[type, Propagated] = {
    different.AllDifferentExcept: Propagated(
        lambda wiring, node, xs: Different(wiring.store, xs, [0] * len(xs), node.exempt),
        fewest=distinct.PAIRWISE + 1,
    ),
    machines.Machine: Propagated(resources.machine, by_value=False),
    Connected: Propagated(graphs.connected),
    Loop: Propagated(graphs.loop),
    Path: Propagated(graphs.path),
    Regions: Propagated(graphs.regions),
    SpanningTree: Propagated(graphs.tree),
    ordering.Circuit: Propagated(_circuit),
    ordering.Inverse: Propagated(lambda wiring, node, xs: Inverse(xs)),
    regular.Regular: Propagated(_regular),
    scheduling.Cumulative: Propagated(resources.cumulative, by_value=False),
    scheduling.NoOverlap: Propagated(
        resources.no_overlap, by_value=False, fewest=2 * resources.PAIRED_TASKS + 1
    ),
    scheduling.NoOverlap2D: Propagated(resources.boxes, by_value=False),
}


def propagated(node: Any) -> Propagated:
    if type(node) not in PROPAGATED:
        raise Unsupported(f"has no propagator for {type(node).__name__}")
    return PROPAGATED[type(node)]
