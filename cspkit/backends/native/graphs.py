"""Constraints on graphs, in the engine: clauses or sums for degrees, propagators for the rest."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from cspkit.backends.native.wiring import Wiring
from cspkit.budget import paced
from cspkit.engine.propagator import Propagator
from cspkit.engine.propagators.connected import Connected
from cspkit.engine.propagators.even_cuts import EvenCuts
from cspkit.engine.propagators.graph import Edges
from cspkit.engine.propagators.linear import Linear
from cspkit.engine.propagators.loop import Loop
from cspkit.engine.propagators.regions import Regions
from cspkit.engine.propagators.spanning_tree import SpanningTree
from cspkit.engine.store import EQUAL
from cspkit.model.constraints import graphs

CLAUSAL_DEGREE = 6  # a node with more edges has sums, not clauses


def connected(wiring: Wiring, node: graphs.Connected, variables: Sequence[int]) -> Propagator:
    return Connected(wiring.store, variables, node.size, node.edges)


def loop(wiring: Wiring, node: graphs.Loop, variables: Sequence[int]) -> Propagator:
    wiring.clauses.append([(variable, EQUAL, 1) for variable in variables])
    return _one_loop(wiring, variables, node.size, node.edges)


def path(wiring: Wiring, node: graphs.Path, variables: Sequence[int]) -> Propagator:
    """A path is a loop with one more edge, which is always true, from its end to its start."""
    if node.start == node.end:
        wiring.clauses += [[(variable, EQUAL, 0)] for variable in variables]
        return Loop(wiring.store, variables, node.size, node.edges)
    edges = [(node.end, node.start), *node.edges]
    return _one_loop(wiring, [wiring.true, *variables], node.size, edges)


def tree(wiring: Wiring, node: graphs.SpanningTree, variables: Sequence[int]) -> Propagator:
    _count(wiring, variables, "==", node.size - 1)
    return SpanningTree(wiring.store, variables, node.size, node.edges)


def regions(wiring: Wiring, node: graphs.Regions, variables: Sequence[int]) -> Propagator:
    sizes = dict(zip(node.sized, variables[len(node.edges) :], strict=True))
    made = Regions(wiring.store, variables[: len(node.edges)], sizes, node.size, node.edges)
    made.thorough = wiring.manner.as_declared
    return made


def _one_loop(wiring: Wiring, variables: Sequence[int], size: int, edges: Edges) -> Propagator:
    incident: list[list[int]] = [[] for _ in range(size)]
    for ends, variable in zip(edges, variables, strict=True):
        for end in ends:
            incident[end].append(variable)
    for meeting in paced(incident):
        _none_or_two(wiring, meeting)
    wiring.add(EvenCuts(wiring.store, variables, size, edges))
    return Loop(wiring.store, variables, size, edges)


def _none_or_two(wiring: Wiring, variables: Sequence[int]) -> None:
    if len(variables) > CLAUSAL_DEGREE:
        _count(wiring, variables, "<=", 2)
        return _count(wiring, variables, "!=", 1)
    for alone in range(len(variables)):
        wiring.clauses.append([(x, EQUAL, int(k != alone)) for k, x in enumerate(variables)])
    wiring.clauses += [[(x, EQUAL, 0) for x in three] for three in combinations(variables, 3)]


def _count(wiring: Wiring, variables: Sequence[int], relation: str, number: int) -> None:
    times, holds_at = Counter(variables), int(relation != "!=")
    times.pop(wiring.true, None)
    number -= variables.count(wiring.true)
    wiring.add(
        Linear([*times], [*times.values()], number, relation != "<=", wiring.true, holds_at, 2)
    )
