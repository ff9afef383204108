"""Models made only of all-differents: the search on bit masks, and its handing over."""

import math
import os
import random
import subprocess
import sys
from itertools import combinations, islice

import numpy as np
import pytest

import cspkit as csp
from cspkit.backends.base import FREE
from cspkit.backends.native import permutations
from cspkit.solving.batches import BatchSolver


def units_of(height, width):
    """Rows and columns, and boxes of this shape."""
    size = height * width
    cells = np.arange(size * size).reshape(size, size)
    boxes = cells.reshape(width, height, height, width).swapaxes(1, 2).reshape(size, size)
    return [*cells.tolist(), *cells.T.tolist(), *(boxes.tolist() if height > 1 else [])]


def declared(values, groups):
    model = csp.Model()
    cells = model.array("x", 1 + max(map(max, groups)), values)
    for group in groups:
        model.add(csp.AllDifferent(cells[group]))
    return model


def random_case(rng):
    """A model, its values, and all its solutions by plain backtracking."""
    size = rng.randint(3, 4)
    origin = rng.choice([0, 1, -2, 2**40])
    values = rng.choice([range(origin, origin + size), list("dcab"[:size])])
    if rng.random() < 0.5:
        count, groups = size * size, units_of(2, 2) if size == 4 else units_of(1, size)
    else:
        count = rng.randint(size, 9)
        groups = [[(k + step) % count for step in range(size)] for k in range(0, count, size)]
    for _ in range(rng.randint(0, 3)):
        groups.append(rng.sample(range(count), rng.randint(2, size)))
    domains = [rng.sample(values, size - (rng.random() < 0.2)) for _ in range(count)]
    model = csp.Model()
    x = model.array("x", count, values)
    terms = list(x)
    for cell, domain in enumerate(domains):
        if rng.random() < 0.05:  # a given that is written as a constant in some places
            domain[1:] = []
            terms[cell] = domain[0] if isinstance(values, range) else x[cell]
        model.add([x[cell] != value for value in values if value not in domain])
    for group in groups:
        members = [rng.choice([x[cell], terms[cell]]) for cell in group]
        model.add(x[group[0]] != x[group[1]] if len(group) == 2 else csp.AllDifferent(members))
    apart = {pair for group in groups for pair in combinations(sorted(group), 2)}
    rows = [()]
    for cell, domain in enumerate(domains):
        earlier = [other for other in range(cell) if (other, cell) in apart]
        rows = [(*row, v) for row in rows for v in domain if all(row[k] != v for k in earlier)]
    return model, values, rows


@pytest.mark.parametrize("patience, many", [(10**6, 1000), (16, 1000), (10**6, 2)])
def test_every_kind_of_query_matches_brute_force(monkeypatch, patience, many):
    monkeypatch.setattr(permutations, "PATIENCE", patience)
    monkeypatch.setattr(permutations, "MANY", many)
    methods = []
    for seed in range(many, many + 50):
        rng = random.Random(seed)
        model, values, rows = random_case(rng)
        solver, x = csp.Solver(model, backend="native"), model["x"]
        for turn in range(3):
            assume = {k: rng.choice(values) for k in rng.sample(range(len(x)), turn)}
            forbid = {k: rng.sample(values, turn) for k in rng.sample(range(len(x)), turn)}
            expected = sorted(
                row
                for row in rows
                if all(row[k] == assume[k] for k in assume)
                and all(row[k] not in forbid[k] for k in forbid)
            )
            query = {
                "assume": {x[k]: value for k, value in assume.items()},
                "forbid": {x[k]: banned for k, banned in forbid.items()},
            }
            assert sorted(tuple(s["x"]) for s in solver.solutions(**query)) == expected, seed
            assert solver.count(**query) == len(expected), seed
            methods.append(solver.stats.details.get("method"))
            assert bool(solver.solve(**query)) == bool(expected), seed
        shown = rng.randint(1, len(x))
        assert solver.count(x[:shown]) == len({row[:shown] for row in rows}), seed
    assert methods.count("masks") > 80
    assert ("masks, then propagators" in methods) == (patience == 16 or many == 2)


def test_any_other_constraint_is_obeyed():
    model = declared(range(4), units_of(2, 2))
    x, grids = model["x"], [tuple(solution["x"]) for solution in csp.solutions(model)]
    assert len(grids) == 288
    for rule in [
        lambda x: x[0] < x[6],
        lambda x: x[0] != x[6],
        lambda x: x[0] != x[6] + 1,
        lambda x: x[0] + x[6] != 0,
        lambda x: x[0] + x[6] + x[9] <= 4,
        lambda x: (x[0] != x[6]) | (x[1] == 2),
    ]:
        other = model.copy()
        other.add(rule(other["x"]))
        assert csp.count(other) == sum(map(rule, grids))
    model.add(csp.AllDifferent(x[0], x[6] + 1, x[9]))
    assert csp.count(model) == sum(len({x[0], x[6] + 1, x[9]}) == 3 for x in grids)


def puzzles(height, width, blanks, number, rng):
    """Rows of givens from one pattern. Every third has a given changed, which often spoils it."""
    size = height * width
    rows, columns = np.indices((size, size))
    full = ((rows % height * width + rows // height + columns) % size).ravel()
    givens = np.tile(full, (number, 1))
    for row, given in enumerate(givens):
        holes = rng.sample(range(size * size), blanks)
        given[holes] = FREE
        given[holes[0]] = rng.randrange(size) if row % 3 == 0 else FREE
    return givens


@pytest.mark.parametrize("patience", [10**6, 1000])
@pytest.mark.parametrize("shape", [(2, 3, 27), (3, 3, 56), (1, 9, 48), (4, 4, 140), (5, 5, 280)])
def test_larger_boards_agree_with_exact_cover(monkeypatch, shape, patience):
    """These need several words for their cells, units or overlaps."""
    monkeypatch.setattr(permutations, "PATIENCE", patience)
    model = declared(range(shape[0] * shape[1]), units_of(*shape[:2]))
    givens = puzzles(*shape, 12, random.Random(1))
    counts, _, _ = BatchSolver(model, backend="native").solve_each(givens, 40)
    assert counts.tolist() == BatchSolver(model, backend="dlx").solve_each(givens, 40)[0].tolist()
    assert counts.min() == 0 and counts.max() > 1


def test_a_count_that_is_handed_over_part_way_is_exact(monkeypatch):
    monkeypatch.setattr(permutations, "PATIENCE", 81)
    model, handed = declared(range(9), units_of(3, 3)), 0
    ours, other = csp.Solver(model), csp.Solver(model, backend="dlx")
    for given in puzzles(3, 3, 53, 12, random.Random(2)).tolist():
        assume = {x: value for x, value in zip(model["x"], given, strict=True) if value != FREE}
        listed = [tuple(solution["x"]) for solution in ours.solutions(assume=assume)]
        assert len(listed) == len(set(listed)) == other.count(assume=assume)
        assert ours.count(assume=assume) == len(listed)
        handed += ours.stats.details["method"] == "masks, then propagators"
    assert handed >= 2


def test_locked_candidates_need_no_guess():
    model = declared(range(9), units_of(3, 3))
    solver = csp.Solver(model)
    outside_the_first_box = model["x"].reshape(9, 9)[:2, 3:].ravel()
    assert solver.count(forbid=dict.fromkeys(outside_the_first_box, 0)) == 0
    assert (solver.stats.nodes, solver.stats.details["method"]) == (0, "masks")


def test_what_needs_a_stronger_search_gets_one():
    apart = declared(range(5), np.arange(100).reshape(20, 5).tolist())
    assert csp.count(apart, time_limit=60) == math.factorial(5) ** 20
    crowded = declared(range(24), [list(range(24))])
    forbid = dict.fromkeys(crowded["x"][:13], range(12))  # 13 variables share the other 12 values
    assert csp.Solver(crowded).solve(forbid=forbid, time_limit=60).status == "unsat"


def test_advice_and_seeds_still_steer():
    model = declared(range(9), units_of(3, 3))
    assert len({tuple(csp.solve(model, seed=seed)["x"]) for seed in range(3)}) == 3
    assert csp.Solver(model).solve(hint={model["x"][0]: 7})["x"][0] == 7
    model.branch_on([model["x"][0]])
    model.prefer(model["x"][0], {6: 1})
    assert csp.solve(model)["x"][0] == 6


def interrupt(stats):
    if stats.solutions:
        raise KeyboardInterrupt


def test_a_search_cut_short_says_so_and_leaves_the_solver_usable():
    model = declared(range(9), units_of(3, 3))
    solver = csp.Solver(model, progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        solver.count()
    with pytest.raises(csp.LimitReached) as cut:
        solver.count(time_limit=0.05)
    assert cut.value.count == solver.stats.solutions
    first, second = islice(solver.solutions(), 2)
    assert solver.count(assume={model["x"][9:]: first["x"][9:]}) == 1 and first != second

    givens = np.array([first["x"], [FREE] * 81, second["x"]])
    batches = BatchSolver(model)
    assert batches.solve_each(givens, 2)[0].tolist() == [1, 2, 1]
    assert batches.solve_each(givens, 2**62, time_limit=0.2)[0].tolist() == [1]


def steps():
    for shape in [(2, 3, 28), (1, 7, 36), (3, 3, 58)]:
        solver = BatchSolver(declared(range(shape[0] * shape[1]), units_of(*shape[:2])))
        for answers in solver.solve_each(puzzles(*shape, 4, random.Random(3)), 10):
            print(answers.tolist())
    solver = csp.Solver(declared(range(9), units_of(3, 3)))
    print(solver.solve()["x"], solver.stats.nodes)


def test_the_interpreted_engine_takes_the_same_steps(capsys):
    script = "import runpy, sys; runpy.run_path(sys.argv[1])['steps']()"
    interpreted = subprocess.run(
        [sys.executable, "-c", script, __file__],
        env={**os.environ, "CSPKIT_INTERPRETED": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    steps()
    assert interpreted.stdout == capsys.readouterr().out
