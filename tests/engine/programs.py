"""Integer programs as users write them. They are too large for brute force: CP-SAT is the oracle.

Run as a program, this prints how some were searched, which must not depend on compiling.
"""

from functools import reduce
from itertools import combinations
from operator import or_

import numpy as np

import cspkit as csp


def knapsack(rng, size):
    model, weight = csp.Model(), rng.integers(-10, 100, (3, 3 * size))
    take = model.array("take", 3 * size, range(rng.choice([2, 2, 4])))
    model.add(weight @ take <= weight.sum(axis=1) // 2)
    model.maximize(take @ (weight.sum(axis=0) + rng.integers(1, 99, 3 * size)))
    return model


def jobs(rng, size):
    """Each goes to one of three machines, and a machine has only so much time."""
    model, time = csp.Model(), rng.integers(5, 25, (3, 2 * size))
    machine = model.array("machine", 2 * size, range(3))
    model.add(time[m] @ (machine == m) <= time[m].sum() * 2 // 7 for m in range(3))
    model.minimize(sum(csp.element(rng.integers(9, 50, 3).tolist(), each) for each in machine))
    return model


def assignment(rng, size):
    model, places = csp.Model(), np.arange(size) * rng.choice([1, 20])
    place = model.array("place", size, places.tolist())
    model.add(csp.AllDifferent(place))
    model.minimize(sum(csp.element(rng.integers(0, 99, 20 * size).tolist(), x) for x in place))
    return model


def covering(rng, size):
    model = csp.Model()
    use = model.array("use", 4 * size, [0, 1])
    model.add(reduce(or_, rng.choice(use, 4, replace=False)) for _ in range(8 * size))
    model.minimize(use @ rng.integers(1, 9, 4 * size))
    return model


def transport(rng, size, unit=1):
    """From depots that cost something to open. `unit` scales the amounts."""
    model, demand = csp.Model(), rng.integers(10, 99, size) * unit
    sent, is_open = model.array("sent", (4, size), range(99 * unit)), model.array("open", 4, [0, 1])
    model.add(sent.sum(axis=0) == demand, sent.sum(axis=1) <= int(demand.sum() * 0.4) * is_open)
    model.minimize(
        sent.ravel() @ rng.integers(1, 30, sent.size) + is_open @ rng.integers(99, 999, 4) * unit
    )
    return model


def packing(rng, size):
    model, weight = csp.Model(), rng.integers(20, 100, size + 3)
    place = model.array("place", size + 3, range(size))
    model.add(weight @ (place == each) <= 150 for each in range(size))
    model.minimize(place.max())
    return model


def pigeons(holes, by_pairs):
    model = csp.Model()
    sits = model.array("sits", (holes + 1, holes), [0, 1])
    model.add(reduce(or_, pigeon) for pigeon in sits)
    if by_pairs:
        model.add(~(one & other) for hole in sits.T for one, other in combinations(hole, 2))
    else:
        model.add(sits.sum(axis=0) <= 1)
    return model


KINDS = [knapsack, jobs, assignment, covering, transport, packing]


def transcript():
    lines = []
    for kind in KINDS:
        result = csp.solve(kind(np.random.default_rng(1), 5), backend="native", learning=True)
        lines.append(f"{result.objective} {result.stats.nodes} {result.stats.checks}")
    return lines


if __name__ == "__main__":
    print(csp.COMPILED, *transcript(), sep="\n")
