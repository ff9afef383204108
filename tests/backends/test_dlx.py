"""The dlx backend, against brute force and against itself."""

import itertools
import math
import os
import random
import subprocess
import sys
import time

import numpy as np
import pytest

import cspkit as csp
from cspkit.backends.dlx.backend import METHODS, Dlx
from cspkit.model.model import freeze

pytestmark = pytest.mark.filterwarnings("ignore:option .* has no primary item")


def queens(n):
    model = csp.Model()
    q = model.array("q", n, range(n))
    model.add(csp.AllDifferent(q), csp.AllDifferent(q + range(n)), csp.AllDifferent(q - range(n)))
    return model


def dominoes(height, width, **keywords):
    cells = list(itertools.product(range(height), range(width)))
    across = [[(r, c), (r, c + 1)] for r, c in cells if c + 1 < width]
    down = [[(r, c), (r + 1, c)] for r, c in cells if r + 1 < height]
    return csp.ExactCover(across + down, **keywords)


def random_cover(rng, most_items, most_options):
    primary = list(range(rng.randint(1, most_items)))
    secondary = list("xyz"[: rng.randint(0, 3)])
    options = []
    for _ in range(rng.randint(0, most_options)):
        size = min(rng.choice([0, 1, 1, 1, 2, 2, 2, 3]), len(primary))
        option = dict.fromkeys(rng.sample(primary, size))
        option |= {item: rng.choice([None, 0, 0, 1, 2]) for item in secondary if rng.random() < 0.3}
        options.append(option)
    bounds = [(0, 0), (0, 1), (0, 2), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)]
    multiplicity = {item: rng.choice(bounds) for item in primary if rng.random() < 0.25}
    return options, {"primary": primary, "secondary": secondary, "multiplicity": multiplicity}


def covers_by_definition(options, primary, secondary, multiplicity):
    usable = [number for number, option in enumerate(options) if set(option) & set(primary)]
    for size in range(len(usable) + 1):
        for chosen in itertools.combinations(usable, size):
            uses = {
                item: [options[number][item] for number in chosen if item in options[number]]
                for item in primary + secondary
            }
            bounds = {item: multiplicity.get(item, (1, 1)) for item in primary}
            if all(low <= len(uses[item]) <= high for item, (low, high) in bounds.items()) and all(
                len(uses[item]) <= 1 or (len(set(uses[item])) == 1 and None not in uses[item])
                for item in secondary
            ):
                yield chosen


def test_covers_and_least_costs_match_the_definition():
    solvable = 0
    for seed in range(150):
        rng = random.Random(seed)
        options, items = random_cover(rng, 4, 10)
        expected = sorted(covers_by_definition(options, **items))
        solvable += bool(expected)
        costs = [rng.randint(-5, 9) for _ in options]
        totals = [sum(costs[number] for number in chosen) for chosen in expected]
        cover = csp.ExactCover(options, **items, costs=costs)
        for method in ("links", "masks", "memo"):
            solver = csp.Solver(cover, backend="dlx", method=method)
            assert sorted(tuple(cover.chosen(s)) for s in solver.solutions()) == expected, seed
            assert solver.count() == len(expected), seed
            assert solver.solve().objective == min(totals, default=None), seed
        assert solver.count(optimal=True) == totals.count(min(totals, default=0)), seed
    assert solvable > 50


def test_the_methods_agree_on_larger_problems():
    hits = 0
    for seed in range(60):
        rng = random.Random(seed)
        options, items = random_cover(rng, 10, 30 if seed % 2 else 80)
        options = [option for option in options if len(option) > (seed + 1) % 2]
        cover = csp.ExactCover(options, **items, costs=[rng.randint(-3, 30) for _ in options])
        answers, nodes = [], []
        for keywords in [
            *({"method": m} for m in METHODS),
            {"method": "memo", "memo_megabytes": 0},
        ]:
            solver = csp.Solver(cover, backend="dlx", **keywords)
            first = [cover.chosen(s) for s in itertools.islice(solver.solutions(), 20)]
            answers.append((first, solver.solve().objective, solver.count()))
            nodes.append(solver.stats.nodes)
            hits += solver.stats.details.get("memo_hits", 0)
        assert answers.count(answers[0]) == len(answers), seed
        assert nodes[METHODS.index("links")] == nodes[METHODS.index("masks")], seed
    assert hits > 1000


def wide_cover(seed):
    """So many options that the masks are packed again on the way down."""
    rng, options = random.Random(seed), []
    for _ in range(rng.randint(600, 1400)):
        option = dict.fromkeys(rng.sample(range(22), rng.randint(4, 7)))
        options.append(option | {x: rng.choice([None, 0, 1]) for x in "xyz" if rng.random() < 0.3})
    multiplicity = {item: rng.choice([(0, 1), (1, 2), (2, 2)]) for item in range(seed % 3)}
    costs = [rng.randint(0, 30) for _ in options]
    return csp.ExactCover(options, secondary=list("xyz"), multiplicity=multiplicity, costs=costs)


def test_packed_masks_take_the_steps_that_links_take():
    for seed in range(3):
        cover, runs = wide_cover(seed), []
        for method in ("links", "masks", "auto"):
            solver = csp.Solver(cover, backend="dlx", method=method)
            listed = [cover.chosen(each) for each in itertools.islice(solver.solutions(), 50)]
            having = solver.count(assume={cover.option(listed[-1][-1]): 1, cover.option(0): 0})
            answers = listed, having, solver.solve().objective, solver.count()
            runs.append((answers, solver.stats.nodes))
        assert runs[0] == runs[1] and runs[0][0] == runs[2][0], seed


def random_model(rng):
    model = csp.Model()
    domains = [range(3), range(-1, 3), (5, 0, 2), range(2), (1,), (-7, 1, 10**6), range(2)]
    numbers = [model.var(f"x{i}", rng.choice(domains)) for i in range(3)]
    bits = [model.bool(f"b{i}") for i in range(3)]
    for _ in range(rng.randint(0, 3)):
        (x, y, z), (p, q, r) = rng.sample(numbers, 3), rng.sample(bits, 3)
        k = rng.randint(0, 2)
        rows = [
            [rng.choice([0, 1, 2, csp.ANY]) for _ in range(2)] for _ in range(rng.randint(0, 5))
        ]
        choices = [
            *(csp.AllDifferent(x, y, z), csp.AllDifferent(x, y + k, p), x != y + k, 2 * x != y),
            *(x < y, x + y == k, x == y, abs(x - y) != k, x * y > k, x != k, (x == k) | (y == 1)),
            *(csp.Table([x, y], rows), csp.NegativeTable([x, y], rows), csp.Table([x, x], rows)),
            *(csp.Table([x, y], rows, index=z), csp.Table([x, p], rows, index=x)),
            *(csp.Predicate(lambda a, b: (a + b) % 2, x, y), ~csp.Predicate(max, x, y) | p),
            *(p + q + r == k, p + q <= 1, p + q + r > k, p + q == r, p + p + q == k, p + q != k),
            *((p | q) + r <= 1, (p | q) + r == 1, p | q | ~r, p.implies(q), ~p, p.implies(x < y)),
            *((x == k) + (y == k) + (z == k) == 1, (x == 1) + (x >= 0) + p <= 1, p == (x == k)),
            *(2 * p + 3 * q - 4 * r <= k, 2 * p + 3 * q + r == 3, p + q + 1 < k),
        ]
        model.add(rng.choice(choices))
    if rng.random() < 0.5:
        terms = rng.sample([*numbers, *bits, numbers[0] == 1], rng.randint(1, 4))
        goal = sum(rng.randint(-3, 3) * term for term in terms) + 1
        rng.choice([model.minimize, model.maximize])(goal)
    return model


@pytest.mark.parametrize("method", ["links", "memo"])
def test_reduced_models_match_brute_force_under_every_kind_of_query(method):
    taken = 0
    for seed in range(method == "memo", 160, 2):
        rng = random.Random(seed)
        model = random_model(rng)
        variables, solver = model.variables, csp.Solver(model, backend="dlx", method=method)
        try:
            solver.count(), solver.solve()
        except csp.Unsupported:
            continue
        taken += 1
        every = [
            row
            for row in itertools.product(*(x.values for x in variables))
            if not csp.check(model, dict(zip(variables, row, strict=True)))
        ]
        for size in (0, 1, 2, 0):
            assume = {x: rng.choice(x.values) for x in rng.sample(variables, rng.randint(0, size))}
            forbid = {x: [rng.choice(x.values)] for x in rng.sample(variables, size)}
            query = {"assume": assume, "forbid": forbid, "seed": rng.choice([None, 1])}
            rows = [
                row
                for row in every
                if all(row[x.id] == value for x, value in assume.items())
                and all(row[x.id] not in values for x, values in forbid.items())
            ]
            on = rng.choice([variables, rng.sample(variables, rng.randint(0, 4))])
            expected = sorted({tuple(row[x.id] for x in on) for row in rows})
            assert sorted(s[tuple(on)] for s in solver.solutions(on, **query)) == expected, seed
            assert solver.count(on, **query) == len(expected), seed
            result, goal = solver.solve(**query), freeze(model).objective
            assert bool(result) == bool(rows), seed
            if goal and rows:
                values = [s[goal.expression] for s in solver.solutions(**query)]
                assert result.objective == (max if goal.maximize else min)(values), seed
    assert taken > 60


def test_queens_and_sudoku_need_no_second_declaration():
    assert [csp.count(queens(n), backend="dlx") for n in range(1, 9)] == [1, 0, 0, 2, 10, 4, 40, 92]
    model = csp.Model()
    grid = model.array("grid", (4, 4), range(1, 5))
    boxes = grid.reshape(2, 2, 2, 2).swapaxes(1, 2).reshape(4, 4)
    model.add(csp.AllDifferent(unit) for units in (grid, grid.T, boxes) for unit in units)
    solver = csp.Solver(model, backend="dlx")
    assert solver.count() == 288
    assert (solver.stats.details["items"], solver.stats.details["options"]) == (64, 64)
    givens = {x: int(c) for x, c in zip(grid.flat, ".....1..1.43.31.", strict=True) if c != "."}
    assert solver.count(assume=givens) == 2


def test_the_item_with_fewest_options_comes_first_and_the_leftmost_on_a_tie():
    options = ["a", "a", "b", "b"]
    for primary, order in (
        ("ab", [[0, 2], [0, 3], [1, 2], [1, 3]]),
        ("ba", [[0, 2], [1, 2], [0, 3], [1, 3]]),
    ):
        cover = csp.ExactCover(options, primary=primary)
        assert [
            cover.chosen(s) for s in csp.solutions(cover, backend="dlx", method="links")
        ] == order
    cover = csp.ExactCover(["a", "a", "a", "b", "b"])
    assert [cover.chosen(s) for s in csp.solutions(cover)][:2] == [[0, 3], [1, 3]]


def test_counts_pass_64_bits():
    fibonacci = [1, 1]
    while len(fibonacci) <= 400:
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    solver = csp.Solver(dominoes(400, 2))
    assert solver.count() == fibonacci[400]
    assert solver.stats.details["method"] == "links+memo"


def test_a_small_memo_costs_only_time():
    solver = csp.Solver(dominoes(8, 8), backend="dlx", memo_megabytes=0.02)
    assert solver.count() == 12_988_816
    roomy = csp.Solver(dominoes(8, 8))
    assert roomy.count() == 12_988_816 and roomy.stats.nodes < solver.stats.nodes


def test_unmentioned_variables_are_never_listed():
    cover = dominoes(2, 3)
    big = cover.var("big", range(10**15))
    solver = csp.Solver(cover, backend="dlx")
    assert solver.count() == 3 * 10**15
    assert solver.count(forbid={big: [0, 5]}) == 3 * (10**15 - 2)
    assert solver.count("chosen") == 3
    assert [s[big] for s in itertools.islice(solver.solutions(forbid={big: 1}), 3)] == [0, 2, 3]


def test_a_projection_does_not_walk_through_every_cover():
    cover = dominoes(10, 10)
    corner = [cover.option(0), cover.option(1), cover.option(90)]
    found = sorted(s[corner] for s in csp.solutions(cover, on=corner, time_limit=20))
    assert found == [[0, 0, 1], [0, 1, 1], [1, 0, 0]]


def test_an_assignment_problem():
    costs = np.random.default_rng(0).integers(1, 100, (7, 7))
    cover = csp.ExactCover([(r, 7 + c) for r in range(7) for c in range(7)], costs=costs.flat)
    best = min(costs[range(7), list(p)].sum() for p in itertools.permutations(range(7)))
    result = csp.solve(cover)
    assert (result.status, result.objective, result.backend) == ("optimal", best, "dlx")


def test_seeds_and_preferences_steer_the_search():
    model = queens(8)
    solver = csp.Solver(model, backend="dlx")
    firsts = [tuple(solver.solve(seed=seed)["q"]) for seed in [*range(8), 0]]
    assert len(set(firsts)) > 4 and firsts[0] == firsts[-1]
    model.prefer(model["q"][0], {5: 1})
    assert csp.solve(model, backend="dlx")["q"][0] == 5


def test_a_cut_count_is_a_lower_bound_and_leaves_the_solver_usable():
    model = queens(20)
    for method in METHODS:
        solver, started = csp.Solver(model, backend="dlx", method=method), time.perf_counter()
        with pytest.raises(csp.LimitReached) as cut:
            solver.count(time_limit=0.2)
        assert time.perf_counter() - started < 5 and cut.value.count < math.factorial(20)
        placed = solver.solve()["q"]
        assert solver.count(assume={model["q"][:19]: placed[:19]}) == 1


def test_refusals_name_the_constraint():
    model = csp.Model()
    x = model.array("x", 3, range(10))
    model.add(x.sum() == 12, name="the total")
    with pytest.raises(csp.Unsupported, match="the total"):
        csp.solve(model, backend="dlx")
    model = csp.Model()
    model.add(csp.AllDifferent(model.array("x", 2, range(10**12))), name="wide")
    with pytest.raises(csp.Unsupported, match=r"wide.*options"):
        csp.solve(model, backend="dlx")
    with pytest.raises(csp.ModelError, match="links"):
        csp.solve(queens(4), backend="dlx", method="dancing")


def test_auto_takes_exact_cover_structure_only():
    model = csp.Model()
    x = model.array("x", (5, 5), range(2))
    model.add(x.sum(axis=0) == 1, x.sum(axis=1) == 1, ~x[0, 0], x[1, 1] == 0)
    assert Dlx.suits(freeze(model)) and csp.count(model) == 78
    model.add(x[0, 1] ^ x[2, 2])
    assert not Dlx.suits(freeze(model))
    assert not Dlx.suits(freeze(queens(8)))


def test_the_interpreted_engine_takes_the_same_steps():
    script = """
import itertools, random, warnings, runpy, sys
import cspkit as csp
warnings.simplefilter("ignore")
tests = runpy.run_path(sys.argv[1])
covers = [tests["dominoes"](6, 6), tests["queens"](6)]
for seed in range(25):
    options, items = tests["random_cover"](random.Random(seed), 6, 18)
    covers.append(csp.ExactCover(options, **items, costs=range(-3, len(options) - 3)))
for cover in covers:
    for method in ("links", "masks", "auto"):
        solver = csp.Solver(cover, backend="dlx", method=method)
        print(solver.count(), solver.stats.nodes, solver.solve().objective, solver.stats.nodes)
solver = csp.Solver(tests["wide_cover"](1), backend="dlx", method="masks")
print(len(list(itertools.islice(solver.solutions(), 3))), solver.stats.nodes)
"""
    compiled, interpreted = (
        subprocess.run(
            [sys.executable, "-c", script, __file__],
            env={**os.environ, "CSPKIT_INTERPRETED": flag},
            capture_output=True,
            text=True,
            check=True,
        ).stdout
        for flag in ("", "1")
    )
    assert compiled == interpreted and compiled.startswith("6728 ")


def test_least_costs_match_cpsat():
    rng = np.random.default_rng(1)
    assignment = [(r, 25 + c) for r in range(25) for c in range(25)]
    for options in assignment, list(dominoes(6, 8).options.values()):
        cover = csp.ExactCover(options, costs=rng.integers(-50, 1000, len(options)))
        ours = csp.solve(cover, backend="dlx")
        assert ours.objective == csp.solve(cover, backend="cpsat").objective
        assert ours.stats.nodes < 20_000


@pytest.mark.parametrize("method", ["links", "masks"])
def test_forced_moves_among_very_many_items(method):
    options = [[item] for item in range(1100)] + ["ab", "a", "b", ["b", 1099]]
    solver = csp.Solver(
        csp.ExactCover(options, costs=[1] * 1100 + [5, 1, 3, 2]), backend="dlx", method=method
    )
    assert (solver.count(), solver.solve().objective) == (3, 1102)
