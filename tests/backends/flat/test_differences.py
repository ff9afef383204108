import random
from itertools import product

import pytest

import cspkit as csp
from cspkit.backends.flat.flatten import Style, flatten
from cspkit.budget import Budget
from cspkit.model.model import freeze


def test_a_chain_bounds_the_difference_of_its_ends():
    model = csp.Model()
    x = model.array("x", 4, range(20))
    gap = model.var("gap", range(-50, 50))
    model.add(x[:-1] < x[1:], x[3] <= x[0] + 9, gap == x[3] - x[0])
    assert flatten(freeze(model), Budget(), Style()).domains[gap.id] == range(3, 10)


@pytest.mark.parametrize("seed", range(40))
def test_no_solution_is_lost(seed):
    rng = random.Random(seed)
    chain = [(*rng.sample(range(4), 2), rng.randint(-1, 2)) for _ in range(3)]
    a, b, c, offset = *rng.sample(range(4), 3), rng.randint(-2, 2)

    def rules(x):
        return [x[a] == x[b] - x[c] + offset, *(x[i] <= x[j] + slack for i, j, slack in chain)]

    model = csp.Model()
    model.add(rules(model.array("x", 4, range(-3, 4))))
    assert csp.count(model) == sum(all(rules(x)) for x in product(range(-3, 4), repeat=4))
