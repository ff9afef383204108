"""Learning: its answers, what it keeps between calls, and how it shares the work."""

import os
import random
import subprocess
import sys
from itertools import combinations

import pytest

import cspkit as csp
from cspkit.backends.base import Query, Settings
from cspkit.backends.native import checking, turns
from cspkit.backends.native.backend import Native
from cspkit.budget import Budget
from cspkit.model.model import freeze
from tests.backends.native import hard_models
from tests.engine import tangles


def clauses(seed, variables=60, ratio=4.3):
    rng, model = random.Random(seed), csp.Model()
    x = model.array("x", variables, [0, 1])
    for _ in range(int(variables * ratio)):
        three = rng.sample(list(x), 3)
        model.add(csp.any_of(each if rng.random() < 0.5 else ~each for each in three))
    return model, x


def connected_by_depths(size, wall):
    """Two corners are chosen, and each chosen cell but the first has a shallower neighbour."""
    model = csp.Model()
    chosen = model.array("chosen", (size, size), [0, 1])
    depth = model.array("depth", (size, size), range(size * size))
    model.add(chosen[0, 0], chosen[-1, -1], ~chosen[size // 2, :wall])
    for row in range(size):
        for column in range(row == 0, size):
            near = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
            inside = [cell for cell in near if min(cell) >= 0 and max(cell) < size]
            ways = (chosen[cell] & (depth[cell] < depth[row, column]) for cell in inside)
            model.add(chosen[row, column].implies(csp.any_of(ways)))
    return model


@pytest.mark.parametrize(("size", "wall", "status"), [(12, 11, "sat"), (6, 6, "unsat")])
def test_the_default_backend_settles_connectivity_by_depth_labels(size, wall, status):
    assert csp.solve(connected_by_depths(size, wall), time_limit=60).status == status


@pytest.mark.parametrize("seed", range(6))
def test_random_clauses_in_checking_mode(seed):
    model, x = clauses(seed, 30, 3.8)
    assert tangles.check(model, list(x[:4])) > 0


@pytest.mark.parametrize("seed", range(12))
def test_counts_and_lists_stay_exact_however_the_searches_take_turns(seed):
    model, x = clauses(seed, 40, 3.6)
    plain = csp.Solver(model, backend="native", learning=False)
    with tangles.short_turns():
        both = csp.Solver(model, backend="native")
        for on in (x, x[: 5 + seed]):
            expected = sorted(each[on].tolist() for each in plain.solutions(on))
            assert sorted(each[on].tolist() for each in both.solutions(on)) == expected
            assert both.count(on) == len(expected)


def test_independent_parts_are_counted_apart_with_learning():
    model = csp.Model()
    for name in "ab":
        row = model.array(name, 7, range(7))
        model.add(
            csp.AllDifferent(x + slope * n for n, x in enumerate(row)) for slope in (0, 1, -1)
        )
    solver = csp.Solver(model, backend="native", learning=True)
    assert solver.count() == 40 * 40 and solver.stats.conflicts
    with tangles.short_turns():
        assert csp.count(model, backend="native") == 40 * 40


def test_a_long_list_goes_back_to_the_plain_search(monkeypatch):
    monkeypatch.setattr(turns, "MOST_NOGOODS", 500)
    solver = csp.Solver(hard_models.queens(8), backend="native", learning=True)
    assert solver.count() == 92 and 0 < solver.stats.conflicts < solver.stats.failures


@pytest.mark.parametrize("seed", range(4))
def test_optima_however_the_searches_take_turns(seed):
    model = hard_models.job_shop(seed, 5, 5)
    expected = csp.solve(model, backend="cpsat").objective
    with tangles.short_turns():
        result = csp.solve(model)
    assert (result.status, result.objective, result.bound) == ("optimal", expected, expected)
    assert csp.solve(model, backend="native", learning=True).objective == expected


def test_what_was_learnt_serves_the_next_call():
    model, x = clauses(1, 140, 4.6)
    solver = csp.Solver(model, backend="native")
    assert solver.solve(assume={x[0]: 0}).status == "unsat"
    first = solver.stats
    assert first.conflicts >= first.learnt > 100 and first.restarts
    assert solver.solve(assume={x[0]: 0, x[1]: 1}).status == "unsat"
    assert solver.stats.conflicts < first.conflicts / 10


def test_what_was_learnt_under_a_bound_does_not_cut_off_the_next_optimum():
    model = hard_models.job_shop(3, 6, 6)
    solver, start = csp.Solver(model, backend="native", learning=True), model["s"]
    best, effort = solver.solve(), solver.stats.conflicts
    late = {start[0, 0]: best.objective}
    assert solver.solve(assume=late).objective == csp.solve(model, assume=late).objective
    assert solver.solve(hint=best).objective == best.objective
    assert solver.stats.conflicts < effort / 2


def test_a_seed_gives_the_same_answer_whatever_was_asked_before():
    model, x = clauses(2, 120, 4.0)
    solver = csp.Solver(model, backend="native", learning=True)
    first = solver.solve(seed=5)[x].tolist()
    solver.solve(assume={x[0]: 1 - first[0]})
    assert solver.solve(seed=5)[x].tolist() == first


@pytest.mark.parametrize("seed", range(10))
def test_a_core_of_the_assumptions_has_no_solution_either(seed):
    model, x = clauses(seed, 50, 3.0)
    rng, backend = random.Random(seed), Native(freeze(model), Settings(), Budget())
    assumed = {id: rng.randrange(2) for id in rng.sample(range(50), 35)}
    core = backend.core(Query(assumed), Budget())
    assert isinstance(core, set) and len(core) < len(assumed) / 2
    assert not csp.solve(model, assume={x[id]: assumed[id] for id in core}, backend="cpsat")
    assert len(backend.core(Query(), Budget())) == 50


def test_literals_cost_nothing_until_they_are_needed():
    small = csp.solve(hard_models.job_shop(0, 5, 5), backend="native", learning=True)
    huge = csp.solve(hard_models.job_shop(0, 5, 5, 10**7), backend="native", learning=True)
    assert huge.objective == small.objective * 10**7 and huge.stats.conflicts < 20_000


@pytest.mark.parametrize("width", [300_000, 5_000_000])
def test_bounds_that_creep_are_explained_or_else_left_to_the_plain_search(width):
    model = csp.Model()
    x, y, z = model.var("x", range(width)), model.var("y", range(width)), model.bool("z")
    on = model.bool("on")
    model.add(on.implies(2 * x + z + 1 <= 2 * y), on.implies(3 * y + z + 1 <= 3 * x))
    model.maximize(on)
    assert csp.solve(model, backend="native", learning=True, time_limit=20).status == "optimal"


def test_a_search_cut_short_has_a_bound_and_the_solver_recovers():
    model = hard_models.job_shop(0, 14, 14)
    solver, stops = csp.Solver(model, backend="native", learning=True), []

    def stop(result):
        stops.append(result)
        if len(stops) == 5:
            raise csp.LimitReached

    cut = solver.solve(on_improve=stop)
    assert cut.status == "sat" and 0 < cut.bound < cut.objective and 0 < cut.gap < 1
    assert solver.solve(assume={model["s"][0, 0]: 0, model["s"][1, 0]: 0}).status == "unsat"


def test_a_partial_hint_is_completed():
    model = hard_models.queens(20)
    column = model["q"]
    wanted = csp.solve(model, seed=3)[column].tolist()
    found = csp.solve(model, backend="native", hint=dict(zip(column[:9], wanted, strict=False)))
    assert found[column].tolist()[:9] == wanted[:9]
    assert csp.solve(model, backend="native", hint={column[0]: 0, column[1]: 0})


def test_workers_learn_too():
    model = hard_models.job_shop(1, 8, 8)
    assert csp.solve(model, workers=2).objective == csp.solve(model, backend="cpsat").objective


def test_checking_mode_catches_an_explanation_that_leaves_a_fact_out(monkeypatch):
    explained = checking.Checker.explained
    monkeypatch.setattr(
        checking.Checker,
        "explained",
        lambda self, reason, stated, conclusion: explained(self, reason, stated[1:], conclusion),
    )
    model = csp.Model()
    x = model.array("x", 5, range(4))
    model.add(a + b + c <= 4 for a, b, c in combinations(x, 3))
    model.maximize(x.sum())
    with pytest.raises(csp.WrongAnswer, match="Linear explains"):
        csp.solve(model, backend="native", learning="check")


def test_checking_mode_catches_a_clause_that_rules_out_a_solution(monkeypatch):
    learnt = checking.Checker.learnt
    monkeypatch.setattr(checking.Checker, "learnt", lambda self, clause: learnt(self, clause[1:]))
    with pytest.raises(csp.WrongAnswer, match="learnt clause"):
        csp.solve(clauses(2, 60, 4.0)[0], backend="native", learning="check")


def test_the_keyword_is_checked():
    with pytest.raises(csp.ModelError, match="True, False or 'check'"):
        csp.solve(csp.Model(), backend="native", learning="yes")


def test_interpreted_learning_takes_the_same_steps():
    program = """
import cspkit as csp
from tests.backends.native import hard_models, test_learning
for model in hard_models.job_shop(1), test_learning.clauses(0, 50)[0], hard_models.queens(9, 9):
    stats = csp.solve(model, backend="native", learning=True).stats
    print(stats.nodes, stats.conflicts, stats.checks)
"""
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"CSPKIT_INTERPRETED": flag}
        )
        for flag in ("", "1")
    ]
    assert outputs[0] == outputs[1] != b""


def test_a_branch_that_fails_before_propagation_blames_nothing_stale():
    """The bound on the cost refutes decisions at once, after failures in clauses and orderings."""
    for seed in range(5):
        model = hard_models.job_shop(seed, 4, 4)
        expected = csp.solve(model).objective
        model.branch_on(model["s"], select="dom-wdeg", order="split")
        for learning in (False, True):
            assert csp.solve(model, backend="native", learning=learning).objective == expected


def test_many_questions_that_each_fail_at_once():
    model = csp.Model()
    works = model.array("works", (10, 14), [0, 1])
    model.add(works.sum(axis=0) >= 6, works.sum(axis=1) <= 8)
    solver = csp.Solver(model)
    for n in range(250):
        assert solver.solve(assume={works[n % 10, n % 14]: n % 2}).status == "unsat"


@pytest.mark.parametrize("learning", [None, "check"])
def test_a_long_indexed_table_does_not_stop_the_rest_from_learning(learning):
    rng, (model, x) = random.Random(0), clauses(1, 140 if learning is None else 20, 4.6)
    rows = [[rng.randrange(2) for _ in range(8)] for _ in range(150)]
    model.add(csp.Table(x[:8], rows, index=model.var("row", range(150))))
    result = csp.solve(model, backend="native", learning=learning)
    assert result.status == csp.solve(model, backend="cpsat").status and result.stats.conflicts


def test_the_textbook_search_refuses_to_learn():
    with pytest.raises(csp.ModelError, match="does not learn"):
        csp.solve(hard_models.queens(4), backend="native", learning=True, inference="fc")
