"""The bound and the gap: the optimum always lies between the objective and the bound."""

import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import cspkit as csp
from cspkit.backends.base import Backend, Query, Settings, Splitter
from cspkit.backends.cpsat.backend import CpSat
from cspkit.backends.native.backend import Native
from cspkit.budget import Budget
from cspkit.cli.output import standing
from cspkit.model.model import freeze
from cspkit.solving.parallel import optimising, timing
from cspkit.solving.standing import plain_bound
from tests import random_models


def knapsack(scale=1, constant=0, sense="maximize"):
    chance, model = random.Random(1), csp.Model()
    take = model.array("take", 14, [0, 1])
    for _ in range(3):
        model.add(take @ [chance.randint(1, 99) for _ in take] <= 300)
    value = take @ [scale * chance.randint(1, 99) for _ in take]
    getattr(model, sense)(value + constant)
    return model


@pytest.mark.parametrize("backend", ["native", "cpsat", "textbook"])
def test_an_optimum_is_its_own_bound(backend):
    model = csp.Model()
    x = model.var("x", range(9))
    model.add(x % 3 == 1)
    assert (found := csp.solve(model, backend=backend)).bound is found.gap is None
    model.maximize(2 * x + 1)
    result = csp.solve(model, backend=backend)
    assert (result.objective, result.bound, result.gap, result.stats.bound) == (15, 15, 0, 15)
    none = csp.solve(model, backend=backend, assume={x: 2})
    assert (none.status, none.bound, none.gap, none.stats.bound) == ("unsat", None, None, None)


def test_a_search_that_never_began_has_the_bound_of_the_ranges():
    model = csp.Model()
    x, y = model.array("x", 2, range(3, 9))
    model.minimize(x * y + Fraction(1, 2))
    result = pickle.loads(pickle.dumps(csp.solve(model, backend="cpsat", time_limit=0)))
    assert (result.status, result.bound, result.gap) == ("unknown", Fraction(19, 2), None)


@pytest.mark.parametrize(
    ("scale", "constant", "sense"),
    [
        (1, 0, "maximize"),
        (-1, 7, "minimize"),
        (Fraction(2, 3), Fraction(1, 7), "maximize"),
        (10**12 + 1, -5, "maximize"),
        (-(10**12), 5, "minimize"),
    ],
)
def test_cpsat_proves_bounds_in_the_objectives_units(scale, constant, sense):
    model, seen = knapsack(scale, constant, sense), []
    optimum, sign = csp.solve(model).objective, 1 if sense == "minimize" else -1
    budget = Budget()
    budget.report_bound = seen.append
    list(CpSat(freeze(model), Settings(), budget).improvements(Query(), budget))
    assert sign * plain_bound(freeze(model)) < max(sign * each for each in seen) <= sign * optimum


@pytest.mark.parametrize("backend", ["native", "cpsat"])
@pytest.mark.parametrize("flavour", [{}, {"odd": True}])
def test_no_bound_passes_the_optimum_of_a_random_model(backend, flavour):
    compared = 0
    for seed in range(30):
        problem, seen = freeze(random_models.mixed(f"bound {seed}", **flavour).model), []
        try:
            result = csp.solve(problem, backend=backend, on_improve=seen.append)
        except csp.Unsupported:
            continue
        for each in seen:
            if each.bound is not None:
                low, high = sorted([each.bound, each.objective])
                assert low <= result.objective <= high, seed
                compared += 1
    assert compared >= 5


class Boastful(Backend):
    """It yields x = 5, claims that nothing still to come is below 8, and runs out of time."""

    name = "boastful"

    def improvements(self, query, budget):
        yield np.array([5])
        budget.report_bound(8)
        budget.report_bound(1)
        raise csp.LimitReached


def test_a_bound_that_meets_the_best_solution_proves_it():
    model = csp.Model()
    model.minimize(model.var("x", range(9)))
    result = csp.solve(model, backend=Boastful)
    assert (result.status, result.objective, result.stats.bound) == ("optimal", 5, 5)


class Regional(Backend):
    """It knows the exact optimum of each region, which is no bound on the others."""

    name = "regional"

    def improvements(self, query, budget):
        native = Native(self.problem, self.settings, budget)
        found = list(native.improvements(replace(query, beat=None), Budget()))
        if found:
            best = csp.Solution(self.problem, found[-1])[self.problem.objective.expression]
            budget.report_bound(best + 50 * (not query.assume))
        if len(query.assume) < 3:
            raise timing.Overdue
        yield from found

    def split(self):
        return Halves()


class Halves(Splitter):
    def children(self, query, budget):
        depth = len(query.assume)
        return [(1.0, query.assuming(depth, code)) for code in (0, 1)] if depth < 3 else []


def test_workers_report_the_weakest_bound_of_their_regions(monkeypatch):
    model, seen = knapsack(), []
    optimum = csp.solve(model).objective
    monkeypatch.setattr(optimising, "PARTS_A_WORKER", 2)
    monkeypatch.setattr(optimising, "PIECES", 2)
    with ThreadPoolExecutor(1) as pool:
        result = csp.solve(
            model, backend=Regional, executor=pool, time_limit=20, on_improve=seen.append
        )
    assert (result.objective, result.bound) == (optimum, optimum)
    assert {each.bound for each in seen} == {optimum}


def test_progress_sees_the_standing_and_cpsats_counts():
    class Enough(Exception):
        pass

    def watch(stats):
        if stats.gap is not None and stats.bound > 0:
            raise Enough

    solver = csp.Solver(csp.load("golomb", n=12), backend="cpsat", progress=watch)
    with pytest.raises(Enough):
        solver.solve()
    stats = solver.stats
    assert 0 < stats.bound <= 85 <= stats.objective
    assert stats.gap == (stats.objective - stats.bound) / stats.objective


def test_the_command_says_how_far_it_came(cli):
    command = "solve golomb -p n=9 --backend cpsat --tune stop_after_first_solution=true"
    record = json.loads(cli(*command.split(), "--json").stdout)
    best, bound = record["objective"], record["bound"]
    assert 0 < bound < 44 <= best and record["gap"] == (best - bound) / best
    assert {"conflicts", "learnt", "restarts"} <= record["stats"].keys()
    done = cli(*command.split())
    assert done.returncode == 3
    assert f"not proved optimal; best {best}, bound {bound}, gap {record['gap']:.1%}" in done.stderr


def test_a_small_gap_does_not_read_as_none():
    assert standing(csp.Stats(objective=10**6, bound=10**6 - 1)).endswith("gap under 0.1%")
