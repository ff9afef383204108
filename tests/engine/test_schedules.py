"""The propagators for tasks and boxes: their explanations, and the proofs that need them."""

import math
import random
from collections import Counter
from itertools import combinations, product

import pytest

import cspkit as csp
from cspkit.backends.flat import machines
from cspkit.backends.native.checking import Checker
from cspkit.backends.native.global_constraints import PROPAGATED
from tests.engine import schedules
from tests.engine.tangles import check


@pytest.fixture
def explained(monkeypatch):
    """How many explanations each kind of propagator has given."""
    tally, original = Counter(), Checker.explained

    def counting(checker, reason, *rest):
        if reason >= 0:
            tally[type(checker.network.propagators[reason]).__name__] += 1
        original(checker, reason, *rest)

    monkeypatch.setattr(Checker, "explained", counting)
    return tally


@pytest.mark.parametrize(
    ("kind", "most", "propagator"),
    [
        (schedules.resource, 4, "Cumulative"),
        (schedules.crowd, 4, "Energy"),
        (schedules.machine, 4, "Disjunctive"),
        (schedules.machine, 4, "EdgeFinding"),
        (schedules.jigsaw, 5, "Filling"),
        (schedules.packing, 4, "Boxes"),
    ],
)
def test_learning_answers_as_the_plain_search_does(kind, most, propagator, explained, monkeypatch):
    monkeypatch.setattr(machines, "NARROW", 16)
    if propagator == "Disjunctive":
        monkeypatch.setitem(PROPAGATED, csp.NoOverlap, PROPAGATED[csp.NoOverlap]._replace(fewest=1))
    for seed in range(60):
        check(*kind(seed, most))
        if seed >= 8 and explained[propagator] >= 30:
            return
    pytest.fail(f"{propagator} was hardly used: {explained}")


@pytest.mark.parametrize("seed", range(12))
def test_pairs_written_out_are_counted_as_by_brute_force(seed, monkeypatch):
    monkeypatch.setattr(machines, "NARROW", 1)
    rng, model = random.Random(seed), csp.Model()
    xs = [model.var(f"x{n}", range(-2, rng.randint(3, 6))) for n in range(4)]
    pairs = [*combinations(range(4), 2), *rng.choices([(1, 0), (3, 1), (2, 2)], k=seed % 2)]
    gaps = [(a, b, rng.choice([0, 1, 1, 2, 2]), rng.choice([1, 2])) for a, b in pairs]

    def rules(x):
        return [(x[a] + one <= x[b]) | (x[a] - x[b] > other - 1) for a, b, one, other in gaps]

    model.add(rules(xs))
    expected = sum(all(rules(values)) for values in product(*(x.values for x in xs)))
    for learning in (False, True):
        assert csp.count(model, backend="native", learning=learning) == expected


@pytest.mark.parametrize("form", ["machine", "pairs", "long machine", "resource"])
def test_too_much_work_for_the_time_is_noticed_without_trying_every_order(form):
    model, count = csp.Model(), 50 if form == "long machine" else 20
    lengths = [5 + task % 7 for task in range(count)]
    starts = model.array("start", count, range(1000))
    tasks = list(zip(starts, lengths, strict=True))
    if form == "pairs":
        model.add((a + x <= b) | (b + y <= a) for (a, x), (b, y) in combinations(tasks, 2))
    elif form == "resource":
        model.add(csp.Cumulative(starts, lengths, 2, 4))
    else:
        model.add(csp.NoOverlap(starts, lengths))
    room = (sum(lengths) - 1) // (2 if form == "resource" else 1)
    model.add(start + length <= room for start, length in tasks)
    result = csp.solve(model, backend="native", time_limit=20)
    assert result.status == "unsat"
    assert result.stats.failures < 5000


def perfect_packing(boxes, width, height):
    model = csp.Model()
    xs = [model.var(f"x{n}", range(width - w + 1)) for n, (w, _) in enumerate(boxes)]
    ys = [model.var(f"y{n}", range(height - h + 1)) for n, (_, h) in enumerate(boxes)]
    model.add(csp.NoOverlap2D(xs, ys, *zip(*boxes, strict=True)))
    return model


@pytest.mark.parametrize(("width", "tilings"), [(3, 3), (4, 5), (5, 8)])
def test_dominoes_that_fill_a_strip_are_counted(width, tilings):
    """The tilings of a strip two high are a Fibonacci number; the dominoes here have names."""
    found = 0
    for flat in range(0, width + 1, 2):
        model = perfect_packing([(2, 1)] * flat + [(1, 2)] * (width - flat), width, 2)
        names = math.factorial(flat) * math.factorial(width - flat)
        found += csp.count(model, backend="native") / names
    assert found == tilings


def test_a_perfect_packing_is_filled_from_one_side():
    """Moroń's rectangle of nine squares can be laid only as itself and its mirror images."""
    model = perfect_packing([(n, n) for n in (1, 4, 7, 8, 9, 10, 14, 15, 18)], 32, 33)
    assert csp.solve(model, backend="native").stats.failures < 20
    assert csp.count(model, backend="native") == 4
