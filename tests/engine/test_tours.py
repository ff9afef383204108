"""The bound on a tour's length, and the explanations of `Circuit`."""

import itertools
import math
import random

import numpy as np
import pytest

import cspkit as csp
from cspkit.backends.native import checking
from cspkit.engine.clock import Clock
from cspkit.engine.local.tours import TourSearch
from tests.engine import routes

SHORTEST = 3647  # of `towns(14)`, as CP-SAT proves


def towns(count, seed=1):
    rng = random.Random(seed)
    places = [(rng.randrange(1000), rng.randrange(1000)) for _ in range(count)]
    return np.array([[round(math.dist(a, b)) for b in places] for a in places])


@pytest.mark.parametrize("goal", routes.GOALS)
@pytest.mark.parametrize("way", routes.WAYS)
def test_small_tours_against_brute_force(way, goal, monkeypatch):
    monkeypatch.setattr(checking, "KNOWN", 10**4)  # so every explanation meets every solution
    model, after, answers = routes.route(way + goal, way=way, goal=goal)
    for learning in (False, "check"):
        solver = csp.Solver(model, backend="native", learning=learning)
        assert (solver.count(after), solver.solve().objective) == answers()


@pytest.mark.parametrize("seed", [0, 1, 4])
def test_successors_of_several_words(seed):
    model, _, _ = routes.route(seed, sizes=[66], way="row", goal="shortest")
    plain, learning = (csp.solve(model, backend="native", learning=x) for x in (False, True))
    assert plain.complete
    assert plain.objective == learning.objective is not None


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("way", routes.WAYS)
def test_the_bound_is_found_however_the_length_is_written(way, sign):
    """With no bound, this takes some 3,500 failures."""
    model, first = csp.Model(), int(way == "from one")
    after = list(model.array("after", 14, range(first, 14 + first)) - first)
    model.add(csp.Circuit(after))
    total = routes.length(model, after, sign * towns(14), way)
    (model.minimize if sign > 0 else model.maximize)(total)
    result = csp.solve(model, backend="native")
    assert result.objective == sign * SHORTEST
    assert result.stats.failures < 50


def test_the_nodes_to_visit_are_decided_before_their_order():
    """Deciding successors at once takes some 30,000 failures."""
    model = csp.Model()
    after = model.array("after", 16, range(16))
    model.add(csp.Circuit(after, optional=True), after[0] != 0)
    model.add(routes.length(model, after, towns(16), "row") <= 2200)
    model.maximize(sum((7 * node % 16 + 1) * (x != node) for node, x in enumerate(after)))
    result = csp.solve(model, backend="native")
    assert result.objective == 88  # as CP-SAT proves
    assert result.stats.failures < 8000


def test_a_seed_gives_the_same_search_each_time():
    model = csp.Model()
    after = model.array("after", 30, range(30))
    model.add(csp.Circuit(after), routes.length(model, after, towns(30), "row") < 5500)
    solver = csp.Solver(model, backend="native", seed=1)
    assert len({(tuple(solver.solve()[after]), solver.stats.nodes) for _ in range(3)}) == 1


def test_a_budget_under_the_shortest_tour_is_refuted_by_the_bound():
    model = csp.Model()
    after = model.array("after", 14, range(14))
    model.add(csp.Circuit(after), routes.length(model, after, towns(14), "row") < SHORTEST)
    result = csp.solve(model, backend="native")
    assert (result.status, result.stats.failures < 50) == ("unsat", True)


@pytest.mark.parametrize("symmetric", [True, False])
def test_local_search_finds_the_shortest_of_few_tours(symmetric):
    costs = np.random.default_rng(1).integers(0, 100, (8, 8))
    costs = costs + costs.T if symmetric else costs
    after = TourSearch(costs, Clock(lambda: None)).successors(300)
    orders = ([0, *order, 0] for order in itertools.permutations(range(1, 8)))
    assert csp.Circuit(after).holds(after)
    assert costs[range(8), after].sum() == min(costs[x[:-1], x[1:]].sum() for x in orders)
