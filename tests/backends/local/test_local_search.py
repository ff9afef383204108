import json
import os
import random
import subprocess
import sys
from itertools import combinations, product
from pathlib import Path

import pytest

import cspkit as csp
from cspkit.model.model import freeze
from cspkit.puzzles import queens


def random_model(rng):
    model = csp.Model()
    domains = [range(-1, 3), range(5), (0, 2, 7), (5, 10**9, -3), range(3, -1, -1)]
    x = list(model.array("x", 3, rng.choice(domains)))
    x.append(model.var("y", rng.choice(domains)))
    colour = model.var("colour", ["red", "green"])
    for _ in range(rng.randint(1, 3)):
        a, b, c = rng.sample(x, 3)
        k = rng.randint(-1, 3)
        choices = [
            csp.AllDifferent(model["x"]),
            csp.AllDifferent(model["x"] + range(3)),
            csp.AllDifferent(a, b + k, c),
            csp.AllDifferent(a * b, c // a),
            2 * a - 0.5 * b < c + k,
            a + b != c,
            a != b + k,
            a == k,
            a * b >= c,
            a // b - a // b == 0,
            csp.Count(x, k) == 2,
            csp.element([3, 1, 2], a) > b,
            (a == k) | (colour == "red") | (b > 2),
            (a < b) | (c > a + 1),
            csp.Predicate(lambda word, n: len(word) > n, colour, a),
        ]
        model.add(rng.choice(choices))
    return model, x


@pytest.mark.parametrize("seed", range(120))
def test_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    model, x = random_model(rng)
    assume = {x[0]: rng.choice(x[0].values)} if seed % 3 == 0 else {}
    banned = rng.choice(x[1].values)
    rows = (
        dict(zip(model.variables, row, strict=True))
        for row in product(*(v.values for v in model.variables))
    )
    good = [
        row
        for row in rows
        if row[x[1]] != banned
        and all(row[v] == assume[v] for v in assume)
        and not csp.check(model, row)
    ]
    if seed % 2:
        model.maximize(x[1] - 2 * x[3] if seed % 4 == 1 else x[1] * x[3])
    result = csp.solve(
        model,
        backend="local",
        assume=assume,
        forbid={x[1]: [banned]},
        neighbourhood=rng.choice(["fast", "full"]),
        max_steps=1000,
    )
    assert bool(result) == bool(good)
    if good and seed % 2:
        pairs = [(row[x[1]], row[x[3]]) for row in good]
        best = max(a - 2 * b if seed % 4 == 1 else a * b for a, b in pairs)
        assert result.objective == best if result.status == "optimal" else result.objective <= best


def conflicts(columns):
    return sum(len(columns) - len({c + s * r for r, c in enumerate(columns)}) for s in (0, 1, -1))


def swapped(columns, a, b):
    columns = list(columns)
    columns[a], columns[b] = columns[b], columns[a]
    return columns


@pytest.mark.parametrize("neighbourhood", ["fast", "full"])
@pytest.mark.parametrize("seed", range(5))
def test_the_log_replays_the_search(neighbourhood, seed):
    result = csp.solve(
        queens.model(14), backend="local", seed=seed, log=True, neighbourhood=neighbourhood
    )
    events = result.stats.details["log"]["events"]
    assert events[0]["conflicts"] == result.stats.details["greedy_conflicts"]
    for event in events:
        if "start" in event:
            columns = event["start"]["q"]
            best = min(conflicts(swapped(columns, *pair)) for pair in combinations(range(14), 2))
        else:
            before = conflicts(columns)
            columns = swapped(columns, *(int(name[2:-1]) for name in event["swap"]))
            assert event["change"] == conflicts(columns) - before
            if neighbourhood == "full" and event["iteration"] == 1 and best < before:
                assert conflicts(columns) == best
        assert event["conflicts"] == conflicts(columns)
    assert columns == result["q"].tolist()


def test_interpreted_makes_the_same_moves():
    script = (
        "import cspkit as c; from cspkit.puzzles import queens as q; m = q.model(20)\n"
        "x = m.array('x', 2, range(10**9)); m.add(3 * x[0] - x[1] == 12345)\n"
        "print(c.solve(m, backend='local', log=True, max_steps=60).stats.details)"
    )
    runs = [
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | extra)
        for extra in ({}, {"CSPKIT_INTERPRETED": "1"})
    ]
    assert runs[0] == runs[1] and b"assign" in runs[0]


def test_giving_up_is_unknown_and_counting_is_refused():
    result = csp.solve(queens.model(3), backend="local")
    assert result.status == "unknown" and result.stats.details["gave_up"]
    with pytest.raises(csp.Unsupported):
        csp.count(queens.model(8), backend="local")


def test_a_time_limit_stops_it():
    model = csp.Model()
    x = model.array("x", 40, range(39))
    model.add(csp.AllDifferent(x))
    result = csp.solve(model, backend="local", time_limit=0.1)
    assert result.status == "unknown" and result.stats.seconds < 5


def test_a_predicates_exception_reaches_the_user():
    model = csp.Model()
    model.add(csp.Predicate(lambda x: 1 / 0, model.bool("x")))
    with pytest.raises(ZeroDivisionError):
        csp.solve(model, backend="local")


def test_a_stored_log_of_version_1_replays_and_has_the_form_of_a_new_one():
    stored = json.loads(Path(__file__).with_name("log-version-1.json").read_text())
    model = queens.model(8)
    prize = model.var("prize", range(5))
    model.add(prize <= model["q"][0])
    model.maximize(prize)
    for event in stored["events"]:
        if "start" in event:
            values = dict(freeze(model).pairs(event["start"]))
        elif "swap" in event:
            a, b = map(freeze(model).find, event["swap"])
            values[a], values[b] = values[b], values[a]
        elif "assign" in event:
            values[model[event["assign"][0]]] = event["assign"][1]
        else:
            assert not csp.check(model, values) and values[prize] == event["beat"]
    assert not csp.check(model, values) and values[prize] == 4

    def forms(log):
        return {(log["version"], *((k, type(v)) for k, v in e.items())) for e in log["events"]}

    runs = (csp.solve(model, backend="local", seed=seed, log=True) for seed in range(10))
    assert set().union(*(forms(run.stats.details["log"]) for run in runs)) == forms(stored)
