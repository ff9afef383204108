"""Lowering the constraints on tasks and boxes."""

from collections.abc import Sequence

from cspkit.backends.native.wiring import Wiring
from cspkit.engine.propagator import Propagator
from cspkit.engine.propagators.boxes import Boxes
from cspkit.engine.propagators.cumulative import Cumulative
from cspkit.engine.propagators.disjunctive import Disjunctive
from cspkit.errors import Unsupported
from cspkit.model.constraints import scheduling
from cspkit.model.domains import LARGEST

# Up to this many tasks are kept apart in pairs, so that the search can branch on their order.
PAIRED_TASKS = 40


def cumulative(wiring: Wiring, node: scheduling.Cumulative, xs: Sequence[int]) -> Propagator:
    _never_negative(wiring, xs[node.length :])
    if sum(max(wiring.domains[x][-1], 0) for x in xs[2 * node.length : -1]) > LARGEST:
        raise Unsupported("cannot add up the demands of a Cumulative: they may overflow")
    tasks = [task for task in node.tasks(xs) if all(wiring.domains[x][-1] > 0 for x in task[1:])]
    tasks.sort(key=lambda task: -wiring.domains[task[2]][-1])
    return Cumulative([*(task[part] for part in range(3) for task in tasks), xs[-1]])


def no_overlap(wiring: Wiring, node: scheduling.NoOverlap, xs: Sequence[int]) -> Propagator:
    _never_negative(wiring, xs[node.length :])
    if max(max(-wiring.domains[x][0], wiring.domains[x][-1]) for x in xs) > LARGEST // 2:
        raise Unsupported("cannot add up the times of a NoOverlap: they may overflow")
    return Disjunctive(xs)


def boxes(wiring: Wiring, node: scheduling.NoOverlap2D, xs: Sequence[int]) -> Propagator:
    _never_negative(wiring, xs[2 * node.length :])
    if max(max(-wiring.domains[x][0], wiring.domains[x][-1]) for x in xs) > LARGEST // 4:
        raise Unsupported("cannot add up the sizes of a NoOverlap2D: they may overflow")
    return Boxes(wiring.store, xs)


def _never_negative(wiring: Wiring, variables: Sequence[int]) -> None:
    for variable in variables:
        if wiring.domains[variable][0] < 0:
            wiring.member(variable, range(LARGEST + 1))
