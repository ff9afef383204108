"""Tables with an index, and the brancher for those that cross, against brute force."""

import random
from itertools import product

import numpy as np
import pytest

import cspkit as csp

ROWS = [5, 64, 65, 200]


def random_model(seed, tables):
    """The model, its variables, and its solutions. Tables share rows, and sometimes an index."""
    source, model = random.Random(seed), csp.Model()
    low = source.choice([0, -3, 100])
    values = range(low, low + 4)
    domains = [source.sample([*values, low + 9], source.randint(3, 5)) for _ in range(4)]
    cells = [model.var(f"x{n}", domain) for n, domain in enumerate(domains)]
    rows = [tuple(source.choices(values, k=3)) for _ in range(source.choice(ROWS))]
    indices, uses = [], []
    for number in range(tables):
        if not indices or source.random() < 0.8:
            start = source.choice([0, 0, 1, len(rows) // 2])
            allowed = [row for row in range(start, len(rows)) if source.random() < 0.9] or [0]
            indices.append(model.var(f"i{number}", source.sample(allowed, len(allowed))))
            model.prefer(indices[-1], [source.random() for _ in allowed])
        scope = source.sample(range(4), 3)
        model.add(csp.Table([cells[x] for x in scope], np.array(rows), index=indices[-1]))
        uses.append((scope, len(indices) - 1))
    ordered = len(indices) > 1 and source.random() < 0.5
    model.add(csp.AllDifferent(indices), indices[0] < indices[1] if ordered else True)
    if source.random() < 0.7:
        model.branch_on(indices)

    solutions = set()
    for letters in product(*domains):
        choices = [list(index.values) for index in indices]
        for scope, at in uses:
            wanted = tuple(letters[x] for x in scope)
            choices[at] = [row for row in choices[at] if rows[row] == wanted]
        for chosen in product(*choices):
            if len(set(chosen)) == len(chosen) and not (ordered and chosen[0] > chosen[1]):
                solutions.add(letters + chosen)
    return model, cells + indices, solutions


@pytest.mark.parametrize("seed", range(60))
def test_every_solution_is_found_once(seed):
    model, variables, expected = random_model(seed, tables=2 + seed % 2)
    solver = csp.Solver(model, backend="native")
    assert solver.count(seed=seed if seed % 3 else None) == len(expected)
    index = variables[4]
    banned = set(sorted(index.values)[::3])
    found = solver.solutions(forbid={index: banned}, assume={"x0": variables[0].values[0]})
    assert sorted(tuple(solution[x] for x in variables) for solution in found) == sorted(
        each for each in expected if each[4] not in banned and each[0] == variables[0].values[0]
    )


@pytest.mark.parametrize("seed", range(30))
def test_one_table_keeps_just_the_supported_values(seed):
    model, variables, solutions = random_model(seed, tables=1)
    banned = sorted(variables[4].values)[: seed * 5]
    solutions = [each for each in solutions if each[4] not in banned]
    left = csp.propagate(model, forbid={variables[4]: banned})
    assert bool(left) == bool(solutions)
    for at, variable in enumerate(variables) if left else ():
        assert set(left[variable]) == {each[at] for each in solutions}


def crossing_pair(weights):
    model = csp.Model()
    cells, words = model.array("cell", 3, range(3)), model.array("word", 2, range(5))
    rows = np.array([[0, 1], [2, 0], [0, 2], [0, 0], [1, 1]])
    model.add(
        csp.Table(cells[:2], rows, index=words[0]), csp.Table(cells[1:], rows, index=words[1])
    )
    model.branch_on(words[0])
    model.prefer(words[0], weights)
    return csp.solve(model, backend="native")[words[0]]


def test_the_first_row_tried_leaves_most_choice_unless_another_is_much_preferred():
    assert crossing_pair([0] * 5) == 1  # three rows start with 0
    assert crossing_pair([0, 0, 9, 0, 0]) == 2
    assert crossing_pair({4: float("inf")}) == 4
