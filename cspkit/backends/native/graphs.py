"""Constraints on graphs, in the engine: clauses or sums for degrees, propagators for the rest."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from cspkit.backends.flat import form
from cspkit.backends.native.wiring import Wiring
from cspkit.budget import paced
from cspkit.engine.propagator import Propagator
from cspkit.engine.propagators.connected import Connected
from cspkit.engine.propagators.even_cuts import EvenCuts
from cspkit.engine.propagators.graph import Edges
from cspkit.engine.propagators.linear import Linear
from cspkit.engine.propagators.loop import Loop
from cspkit.engine.propagators.radius import Radius
from cspkit.engine.propagators.regions import Regions
from cspkit.engine.propagators.spanning_tree import SpanningTree
from cspkit.engine.store import EQUAL
from cspkit.model.constraints import graphs

CLAUSAL_DEGREE = 6  # a node with more edges has sums, not clauses
FEWEST_COUNTED = 8  # nodes; of fewer, search soon finds which are too far apart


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


def limit_radii(wiring: Wiring, primitives: Sequence[form.Primitive]) -> None:
    """Find each `Connected` whose true nodes a sum keeps few."""
    pieces = [
        (each.node, each.variables)
        for each in form.of_kind(primitives, form.Global)
        if isinstance(each.node, graphs.Connected)
    ]
    sums: dict[int, list[form.Linear]] = defaultdict(list)
    for each in form.of_kind(primitives, form.Linear) if pieces else ():
        if each.literal is None and each.relation != "!=":
            for variable in each.variables if len(each.variables) >= FEWEST_COUNTED else ():
                sums[variable].append(each)
    for node, variables in paced(pieces):
        open_ = [x for x in variables if len(wiring.domains[x]) > 1]
        if len(set(open_)) == len(open_) >= FEWEST_COUNTED:
            limits = [_most_true(wiring, each, open_) for each in sums[open_[0]]]
            if 0 < (most := min(limits, default=0)) < len(open_):
                most += sum(wiring.domains[x][0] for x in variables)
                wiring.add(Radius(wiring.store, variables, node.size, node.edges, most))


def _most_true(wiring: Wiring, linear: form.Linear, variables: Sequence[int]) -> int:
    """How many of these 0/1 variables the sum allows to be true."""
    terms = dict(zip(linear.variables, linear.coefficients, strict=True))
    sign = -1 if linear.relation == "==" and terms[variables[0]] < 0 else 1
    lightest = min(sign * terms.get(variable, 0) for variable in variables)
    if lightest <= 0:
        return len(variables)
    least = sum(sign * c * wiring.domains[x][0 if sign * c > 0 else -1] for x, c in terms.items())
    return (sign * linear.constant - least) // lightest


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
