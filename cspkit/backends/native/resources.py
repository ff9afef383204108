"""Lowering the constraints on tasks and boxes."""

from collections.abc import Sequence
from operator import mul

from cspkit.backends.flat.form import Flat
from cspkit.backends.flat.machines import Machine, suits_a_machine
from cspkit.backends.native.wiring import Wiring
from cspkit.engine.network import Network
from cspkit.engine.propagator import Propagator
from cspkit.engine.propagators.boxes import Boxes
from cspkit.engine.propagators.cumulative import Cumulative
from cspkit.engine.propagators.disjunctive import Disjunctive
from cspkit.engine.propagators.edge_finding import EdgeFinding
from cspkit.engine.propagators.energy import Energy
from cspkit.engine.propagators.filling import Filling
from cspkit.errors import Unsupported
from cspkit.model.constraints import scheduling
from cspkit.model.domains import LARGEST

# Up to this many tasks are kept apart in pairs, so that the search can branch on their order.
PAIRED_TASKS = 40
MOST_WEIGHED = 1000  # tasks; checking their energy takes quadratic time
SMALL = 2**25  # with times and demands under this, that many energies add up without overflow


def cumulative(wiring: Wiring, node: scheduling.Cumulative, xs: Sequence[int]) -> Propagator:
    _never_negative(wiring, xs[node.length :])
    if sum(max(wiring.domains[x][-1], 0) for x in xs[2 * node.length : -1]) > LARGEST:
        raise Unsupported("cannot add up the demands of a Cumulative: they may overflow")
    tasks = [task for task in node.tasks(xs) if all(wiring.domains[x][-1] > 0 for x in task[1:])]
    tasks.sort(key=lambda task: -wiring.domains[task[2]][-1])
    variables = [*(task[part] for part in range(3) for task in tasks), xs[-1]]
    if 2 < len(tasks) <= MOST_WEIGHED and _largest(wiring, variables) < SMALL:
        wiring.add(Energy(variables))
        _fill(wiring, tasks, wiring.domains[xs[-1]][-1])
    return Cumulative(variables)


def _fill(wiring: Wiring, tasks: Sequence[tuple[int, int, int]], capacity: int) -> None:
    """If the tasks need all the room that there is, the resource is full at every moment."""
    starts, durations, demands = ([wiring.domains[task[n]] for task in tasks] for n in range(3))
    if any(len(values) > 1 for values in [*durations, *demands]):
        return
    lengths, needs = [each[0] for each in durations], [each[0] for each in demands]
    ends = (values[-1] + length for values, length in zip(starts, lengths, strict=True))
    horizon = range(min(values[0] for values in starts), max(ends))
    if sum(map(mul, lengths, needs)) >= capacity * len(horizon):
        wiring.add(Filling([task[0] for task in tasks], lengths, needs, capacity, horizon))


def no_overlap(wiring: Wiring, node: scheduling.NoOverlap, xs: Sequence[int]) -> Propagator:
    _never_negative(wiring, xs[node.length :])
    if _largest(wiring, xs) > LARGEST // 2:
        raise Unsupported("cannot add up the times of a NoOverlap: they may overflow")
    if suits_a_machine(wiring.domains, xs[: node.length], xs[node.length :]):
        wiring.add(EdgeFinding(xs, []))
    return Disjunctive(xs)


def machine(wiring: Wiring, node: Machine, xs: Sequence[int]) -> Propagator:
    _never_negative(wiring, xs[node.length : 2 * node.length])
    return EdgeFinding(xs, node.pairs)


def boxes(wiring: Wiring, node: scheduling.NoOverlap2D, xs: Sequence[int]) -> Propagator:
    _never_negative(wiring, xs[2 * node.length :])
    if _largest(wiring, xs) > LARGEST // 4:
        raise Unsupported("cannot add up the sizes of a NoOverlap2D: they may overflow")
    return Boxes(wiring.store, xs)


def full_resources(network: Network, flat: Flat, size: int) -> list[list[int]]:
    """The starts on each resource that must be kept full, the shortest first; none, unless
    they are most of the model.
    """
    full = [each.scope for each in network.propagators if type(each) is Filling]
    starts = {x for scope in full for x in scope if len(flat.domains[x]) > 1}
    if not full or 2 * len(starts) <= sum(values[0] < values[-1] for values in flat.domains[:size]):
        return []
    return sorted(full, key=lambda scope: max(len(flat.domains[x]) for x in scope))


def _largest(wiring: Wiring, variables: Sequence[int]) -> int:
    return max(max(-wiring.domains[x][0], wiring.domains[x][-1]) for x in variables)


def _never_negative(wiring: Wiring, variables: Sequence[int]) -> None:
    for variable in variables:
        if wiring.domains[variable][0] < 0:
            wiring.member(variable, range(LARGEST + 1))
