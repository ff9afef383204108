"""Seeded models of tours whose arcs have costs, written in every way that the bound recognises."""

import itertools
import random

import numpy as np

import cspkit as csp

WAYS = ("row", "matrix", "flat", "variable", "table", "comparisons", "from one")
GOALS = ("shortest", "longest", "budget", "exactly", "prizes", "two budgets")


def costs(rng, size):
    low, high = rng.choice([(0, 5), (1, 100), (-50, 50), (0, 10**6), (10**9, 10**9 + 99)])
    matrix = np.array([[rng.randint(low, high) for _ in range(size)] for _ in range(size)])
    if rng.random() < 0.2:
        matrix[rng.randrange(size), rng.randrange(size)] = 10**12
    return np.minimum(matrix, matrix.T) if rng.random() < 0.5 else matrix


def length(model, after, matrix, way, name="leg"):
    size, terms = len(after), []
    for node, (row, x) in enumerate(zip(matrix.tolist(), after, strict=True)):
        term = csp.element(row, x)
        if way == "matrix":
            term = csp.element(matrix, node, x)
        elif way == "flat":
            term = csp.element(matrix.ravel(), size * node + x)
        elif way == "comparisons":
            term = sum(cost * (x == head) for head, cost in enumerate(row))
        elif way in ("variable", "table"):
            leg = model.var(f"{name}{node}", range(min(row), max(row) + 1))
            model.add(leg == term if way == "variable" else csp.Table([x, leg], [*enumerate(row)]))
            term = leg
        terms.append(term)
    return sum(terms)


def route(seed, sizes=(5, 6), way=None, goal=None):
    """The model, its successors, and its answers. Past 20 nodes, most arcs are missing."""
    rng, model = random.Random(seed), csp.Model()
    size, way, goal = rng.choice(sizes), way or rng.choice(WAYS), goal or rng.choice(GOALS)
    optional, first = goal == "prizes" or rng.random() < 0.3, int(way == "from one")
    known = dict(itertools.pairwise([*(order := rng.sample(range(size), size)), order[0]]))
    density = rng.choice([1, 0.8]) if size <= 20 else 1.6 / size
    xs = []
    for node in range(size):
        heads = [h for h in range(size) if h == known[node] or rng.random() < density]
        heads += [node] * (optional and rng.random() < 0.5)
        xs.append(model.var(f"x{node}", sorted({head + first for head in heads})))
    after = [x - first for x in xs]
    model.add(csp.Circuit(after, optional=optional))
    matrix, other = costs(rng, size), costs(rng, size)
    total, extra = length(model, after, matrix, way), model.var("extra", range(3))
    usual, step = int(matrix[[*known], [*known.values()]].sum()), rng.choice([1, 7, -7])
    second = int(other[[*known], [*known.values()]].sum())
    if goal in ("shortest", "longest"):
        (model.minimize if goal == "shortest" else model.maximize)(2 * total + step * extra)
    else:
        model.add(
            total + step * extra == usual if goal == "exactly" else total + step * extra <= usual
        )
    if goal == "prizes":
        model.maximize(sum((node + 1) * (x != node) for node, x in enumerate(after)) + extra)
    if goal == "two budgets":
        model.add(length(model, after, other, way, "toll") >= second)
    model.add((xs[0] < xs[1]) | (extra == 1))

    def objectives(tour):
        cost = sum(matrix[range(size), tour].tolist())
        if goal == "two budgets" and other[range(size), tour].sum() < second:
            return
        for more in range(3) if tour[0] < tour[1] else [1]:
            if goal in ("shortest", "longest"):
                yield 2 * cost + step * more
            elif cost + step * more == usual or (goal != "exactly" and cost + step * more < usual):
                visited = sum(node + 1 for node, head in enumerate(tour) if head != node)
                yield visited + more if goal == "prizes" else 0

    def answers():
        """By brute force: the number of tours, and the best objective."""
        circuit = csp.Circuit(after, optional=optional)
        found = [
            values
            for tour in itertools.permutations(range(size))
            if all(head + first in x.values for head, x in zip(tour, xs, strict=True))
            if circuit.holds(tour) and (values := list(objectives(tour)))
        ]
        best = (min if goal == "shortest" else max)(itertools.chain(*found), default=None)
        return len(found), best if goal in ("shortest", "longest", "prizes") else None

    return model, xs, answers
