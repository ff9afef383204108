"""Models that are long or deep, and the short cuts that large ones take."""

import pickle
import random
import subprocess
import sys
from itertools import combinations, product

import numpy as np
import pytest

import cspkit as csp
from cspkit.cliques import without_lone_edges


def test_each_line_of_a_very_long_program_is_known():
    model = csp.Model()
    names = {"add": model.add, "x": model.var("x", range(9)), "y": model.var("y", range(9))}
    for gap in 1, 2:
        exec(compile(("add(x != y)" + "\n" * gap) * 2000, "long.py", "exec"), names)
    assert [each.line for each in model.constraints] == [*range(1, 2001), *range(1, 4001, 2)]


def test_a_deep_nest_is_freed_without_a_crash():
    program = """
import cspkit as csp
x = csp.Model().var("x", range(2))
for step in (lambda e: e == x), (lambda e: ~e), (lambda e: 2 * (e + 1)), abs:
    nest = x == 1
    for _ in range(100_000):
        nest = step(nest)
    del nest
print("freed")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "freed\n", done.stderr


def test_a_sum_that_is_doubled_again_and_again_is_read_once():
    model = csp.Model()
    x, y = model.var("x", range(4)), model.var("y", range(4))
    total = x - y
    for _ in range(40):
        total = 1 * total + 1 * total
    model.add(total >= 2**41)
    assert csp.count(model) == csp.count(pickle.loads(pickle.dumps(model))) == 3


def test_sums_that_grow_from_one_start_stay_apart():
    model = csp.Model()
    x, y, z = model.array("x", 3, range(3))
    start = x + y
    one, other = start + z, start - z
    model.add(start == 3, one == 4, other == 2)
    assert csp.count(model) == 2


@pytest.mark.parametrize("seed", range(20))
def test_unequal_pairs_agree_with_brute_force(seed):
    rng, model = random.Random(seed), csp.Model()
    kinds = [range(3), range(3), "abc", "cba", [0], [0, 2], [2**40, 2**40 + 1], [0, 10**6, 2]]
    domains = rng.choices(rng.sample(kinds, 2), k=5)
    x = [model.var(f"x{at}", values) for at, values in enumerate(domains)]
    pairs = [(rng.randrange(5), rng.randrange(5)) for _ in range(3)]
    model.add([x[a] != x[b] for a, b in pairs], x[0] != domains[0][0] if seed % 2 else True)
    expected = sum(
        all(row[a] != row[b] for a, b in pairs) and not (seed % 2 and row[0] == domains[0][0])
        for row in product(*domains)
    )
    assert csp.count(model) == csp.count(model, backend="cpsat") == expected


def test_no_edge_of_a_triangle_is_taken_for_a_lone_one():
    rng = random.Random(1)
    cliques = [list(combinations(rng.sample(range(3000), 3), 2)) for _ in range(100)]
    in_triangles = {edge for clique in cliques for edge in clique}
    edges = [*in_triangles, *(rng.sample(range(3000), 2) for _ in range(3000))]
    kept = {*map(tuple, without_lone_edges(np.array(edges)).tolist())}
    assert in_triangles <= kept and len(kept) < 1000


def test_a_shifted_or_scaled_variable_that_is_written_again_means_the_same():
    model = csp.Model()
    x, y = model.var("x", range(-3, 4)), model.var("y", range(-3, 4))
    steps = [1, True, 1.0, 0.5, -1, *range(2, 12)] * 2
    for values in product(range(-3, 4), [-2, 3]):
        result = csp.solve(model, assume=dict(zip((x, y), values, strict=True)))
        a, b = values
        for k in steps:
            written = [x + k, x * k, (x + k) + y, k * x * y, x - k, (x + k) - (x + k), x + k]
            assert result[written] == [a + k, a * k, a + k + b, k * a * b, a - k, 0, a + k]
    model.add((x + 1) + (x + 1) + abs(x + 1) == 3 * y, (x + 1) * (x + 1) > 1)
    expected = sum(
        2 * a + abs(a) == 3 * b and a * a > 1 for a in range(-2, 5) for b in range(-3, 4)
    )
    assert csp.count(model) == csp.count(model, backend="cpsat") == expected
