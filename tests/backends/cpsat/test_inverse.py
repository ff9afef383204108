"""`Inverse` with most entries known, on which CP-SAT's own constraint loses solutions."""

from itertools import permutations
from random import Random

import pytest

import cspkit as csp


def inverse_of(domains):
    model, size = csp.Model(), len(domains)
    forward = [model.var(f"f{i}", values) for i, values in enumerate(domains)]
    model.add(csp.Inverse(forward, model.array("b", size, range(size))))
    return model


def test_three_unknown_entries_may_be_in_any_order():
    known = [7, 4, 0, 8, 1, 5, 9, 3, 2, 6, 10]
    model = inverse_of([range(11) if x < 3 else [x] for x in known])
    assert csp.solve(model, backend="cpsat").status == "sat"
    assert csp.count(model, backend="cpsat") == 6


@pytest.mark.parametrize("seed", range(40))
def test_counts_are_those_of_brute_force(seed):
    random = Random(seed)
    size = random.randint(7, 12)
    known, free = random.sample(range(size), size), random.sample(range(size), random.randint(3, 4))
    domains = [[x] for x in known]
    for place in free:
        domains[place] = [0, *(x for x in range(1, size + 2) if random.random() < 0.9)]
    ways = sum(
        all(x in domains[place] for place, x in zip(free, order, strict=True))
        for order in permutations(known[place] for place in free)
    )
    assert csp.count(inverse_of(domains), backend="cpsat") == ways
