"""Seeded models that consist mostly of sums, small enough for brute force.

Each condition is a function that serves twice: on variables it makes the constraint, and on arrays
that hold every assignment it says which satisfy it.
"""

import math
import random
from functools import reduce
from itertools import combinations, product
from operator import or_

import numpy as np

import cspkit as csp

DOMAINS = {
    "flags": lambda rng: [0, 1],
    "small": lambda rng: range(low := rng.choice([0, 0, -2]), low + rng.randint(2, 4)),
    "gaps": lambda rng: sorted(rng.sample(range(-3, 7), 3)),
    "wide": lambda rng: sorted([*rng.sample(range(4), 2), rng.choice([64, 70, 300])]),
    "long": lambda rng: range(rng.choice([2, 2, 20, 70])),
}


def _concrete(x):
    return isinstance(x, np.ndarray)


def _greatest(xs):
    return np.max(xs, axis=0) if _concrete(xs[0]) else csp.Maximum(xs)


def _least(xs):
    return np.min(xs, axis=0) if _concrete(xs[0]) else csp.Minimum(xs)


def _element(items, index):
    if not _concrete(index):
        return csp.element(items, index)
    return np.choose(index, items) if _concrete(items[0]) else np.array(items)[index]


def _different(xs):
    if not _concrete(xs[0]):
        return csp.AllDifferent(xs)
    return np.all([a != b for a, b in combinations(xs, 2)], axis=0)


def _term(rng, domains, a, plain):
    """A function of variable `a`, and perhaps of others."""
    b, c = rng.sample([other for other in range(len(domains)) if other != a], 2)
    value, low = rng.choice(domains[a]), domains[a][0]
    span = domains[a][-1] - low + 1
    prices = rng.choices(range(-2, 9), k=span)
    kinds = [
        lambda x: x[a],
        lambda x: x[a] == value,
        lambda x: x[a] > value,
        lambda x: _element(prices, x[a] - low),
        lambda x: _element([x[b], x[c]], (x[a] - low) % 2),
        lambda x: _greatest([x[a], x[b], x[c]]),
        lambda x: _least([x[a], x[b]]),
        lambda x: abs(x[a] - x[b]),
        lambda x: x[a] * x[b],
        lambda x: x[a] + x[b] <= x[c],
        lambda x: x[a] + x[b] == x[c],
        lambda x: x[a] - x[b] != value,
    ]
    return rng.choice(kinds[:plain])


def _sum(rng, terms, size):
    some = rng.sample(terms, max(len(terms) - rng.choice([0, 0, 1, 5]), 3))
    signs = rng.choice([[1], [1, -1], [1, -1]])
    weights = [rng.choice(signs) * rng.randint(1, size) for _ in some]
    return lambda x: sum(weight * term(x) for weight, term in zip(weights, some, strict=True))


def _conditions(rng, domains, terms, size, left):
    """One or more, which about half of the assignments that are `left` meet, or fewer."""
    kind = rng.choice(["most", "least"] * 8 + ["equal", "twice", "pairs", "clause", "different"])
    total, some = _sum(rng, terms, size), rng.sample(range(len(domains)), 3)
    limit = int(np.sort(total(left))[int(left.shape[1] * rng.uniform(0.35, 0.65))])
    values = {place: rng.choice(domains[place]) for place in some}
    return {
        "most": [lambda x: total(x) <= limit],
        "least": [lambda x: total(x) >= limit],
        "equal": [lambda x: total(x) == limit],
        "twice": [lambda x: total(x) <= limit, lambda x: 3 * total(x) >= 3 * limit - size],
        "pairs": [
            lambda x, a=a, b=b: (x[a] != values[a]) | (x[b] != values[b])
            for a, b in combinations(some, 2)
        ],
        "clause": [lambda x: reduce(or_, [x[a] <= values[a] for a in some[1:]], x[some[0]] == 1)],
        "different": [lambda x: _different([x[a] for a in some])],
    }[kind]


def sums(seed, assignments=3000):
    """The model, its variables, every solution as a row, and their costs or None."""
    rng, domains = random.Random(seed), []
    kinds = rng.choice([["flags"], ["flags"], ["small"], rng.sample(sorted(DOMAINS), 3)])
    while len(domains) < 3 or math.prod(map(len, domains)) < assignments // 3:
        domains.append(DOMAINS[rng.choice(kinds) if len(domains) > 1 else "flags"](rng))
    model = csp.Model()
    xs = [model.var(f"x{place}", values) for place, values in enumerate(domains)]
    every = np.array(list(product(*domains)))
    plain = rng.choice([1, 1, 2, 4, 12])
    terms = [_term(rng, domains, a % len(xs), plain) for a in range(len(xs) + rng.choice([0, 5]))]
    size = rng.choice([1, 3, 20, 20, 1000, 10**11, 10**16 if kinds == ["flags"] else 5])
    allowed, few = np.ones(len(every), bool), rng.choice([0, 3, 10, 40])
    for _ in range(16):
        if allowed.sum() <= few:
            break
        for condition in _conditions(rng, domains, terms, size, every[allowed].T):
            model.add(condition(xs))
            allowed &= condition(every.T)
    solutions, costs = every[allowed], None
    if rng.random() < 0.7:
        cost = _sum(rng, terms, rng.choice([size, 9])) if rng.random() < 0.8 else _greatest
        if not isinstance(objective := cost(xs), int):
            model.minimize(objective)
            costs = cost(solutions.T)
    return model, xs, solutions, costs


def check(seed, learning="check", assignments=3000):
    """One solver must answer as brute force does, with and without assumptions."""
    model, xs, solutions, costs = sums(seed, assignments)
    rng, solver = random.Random(seed), csp.Solver(model, backend="native", learning=learning)
    for given in rng.sample([0, 1, 2], 3):
        assume = {place: rng.choice(xs[place].values) for place in range(given)}
        left = (solutions[:, :given] == list(assume.values())).all(axis=1)
        assume = {xs[place]: value for place, value in assume.items()}
        result = solver.solve(assume=assume)
        assert result.complete and (result.status != "unsat") == left.any(), seed
        if costs is not None and left.any():
            assert result.objective == costs[left].min(), seed
        assert solver.count(assume=assume) == left.sum(), seed
        shown = np.unique(solutions[left, -3:], axis=0)
        assert solver.count(xs[-3:], assume=assume) == len(shown), seed
