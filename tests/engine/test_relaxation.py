"""Counting across linear sums: the right answers, on models where it has work to do."""

import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

import cspkit as csp
from cspkit.backends.native import checking
from cspkit.backends.native.relaxation.relax import relax, steering_for
from cspkit.engine.relaxation import relaxation
from cspkit.engine.relaxation.steering import Steering
from tests.engine import programs, sums


def recorded(monkeypatch, make):
    made = []

    def recording(*arguments):
        made.append(make(*arguments))
        return made[-1]

    monkeypatch.setattr(f"{relax.__module__}.steering_for", recording)
    return made


@pytest.fixture
def usual(monkeypatch):
    """A list that gets the steering of each learning search."""
    return recorded(monkeypatch, steering_for)


@pytest.fixture
def eager(monkeypatch):
    """As `usual`, but each relaxes and cuts at once, and never backs off."""
    monkeypatch.setattr(checking, "KNOWN", 100)
    monkeypatch.setattr(relaxation, "CUT_AFTER", 0)
    return recorded(
        monkeypatch,
        lambda flat, _, network: Steering(
            network, partial(relax, flat, network.store.clock), 0, 2**50
        ),
    )


def relaxations(steerings):
    return [each.relaxation for each in steerings if each.built]


def test_answers_and_counts_are_those_of_brute_force(eager):
    for seed in range(40):
        sums.check(seed)
    assert sum(each.failures for each in relaxations(eager)) > 30
    assert sum(each.rows.count - each.cutter.given for each in relaxations(eager)) > 30


@pytest.mark.parametrize("kind", programs.KINDS)
def test_optima_are_those_of_cpsat(kind, eager):
    pytest.importorskip("ortools")
    for seed in range(3):
        model = kind(np.random.default_rng(seed), 6)
        found = csp.solve(model, backend="native", learning="check")
        expected = csp.solve(model, backend="cpsat")
        assert (found.status, found.objective) == (expected.status, expected.objective)
    assert sum(each.simplex.pivots for each in relaxations(eager)) > 10


@pytest.mark.parametrize("unit", [10**3, 10**6])
def test_huge_amounts_scale_the_optimum(unit):
    """Amounts in tens keep the depots' capacities whole, so the problems are the same."""
    small, huge = (
        csp.solve(programs.transport(np.random.default_rng(0), 5, each), time_limit=30)
        for each in (10, unit)
    )
    assert (huge.status, huge.objective * 10) == ("optimal", small.objective * unit)


@pytest.mark.parametrize("by_pairs", [False, True])
def test_pigeons_are_counted(by_pairs):
    result = csp.solve(programs.pigeons(16, by_pairs), backend="native", time_limit=30)
    assert result.status == "unsat"


def test_items_of_over_half_a_bin_need_one_each():
    model, weight = csp.Model(), np.arange(76, 91)
    place = model.array("place", 15, range(14))
    model.add(weight @ (place == each) <= 150 for each in range(14))
    assert csp.solve(model, backend="native", time_limit=30).status == "unsat"


def test_a_seed_repeats_the_search(usual):
    solver = csp.Solver(programs.jobs(np.random.default_rng(0), 15), backend="native", seed=1)
    first, second = [(solver.solve().objective, solver.stats.nodes) for _ in range(2)]
    assert first == second and len(relaxations(usual)) == 2


def test_it_is_not_built_for_an_easy_model(usual):
    assert csp.solve(programs.knapsack(np.random.default_rng(0), 3), backend="native").complete
    assert not relaxations(usual)


def test_it_backs_off_where_it_ends_no_branch(usual):
    """Halves satisfy every sum here."""
    model, rng = csp.Model(), np.random.default_rng(0)
    flag = model.array("flag", 200, [0, 1])
    for _ in range(900):
        a, b, c = (x if rng.random() < 0.5 else ~x for x in rng.choice(flag, 3, replace=False))
        model.add(a | b | c)
    result = csp.solve(model, backend="native", learning=True)
    assert result.complete and 0 < usual[0].runs < result.stats.nodes / 20


@pytest.mark.skipif(not csp.COMPILED, reason="there is no compiled engine to compare with")
def test_interpreted_and_compiled_search_alike():
    run = subprocess.run(
        [sys.executable, "-m", programs.__name__],
        env=os.environ | {"CSPKIT_INTERPRETED": "1"},
        capture_output=True,
        text=True,
    )
    assert run.stdout.splitlines() == ["False", *programs.transcript()], run.stderr
