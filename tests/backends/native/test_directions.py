import os
import pickle
import subprocess
import sys
from itertools import combinations, islice, product

import pytest

import cspkit as csp
from cspkit.model.advice import ORDERS, RESTARTS, SELECTS, Restarts
from tests.backends.native import directed_models
from tests.backends.native.directed_models import FIRST_BRANCH, Case


@pytest.mark.parametrize("order", FIRST_BRANCH)
def test_solutions_and_nodes_are_those_of_a_plain_search(order):
    selects = [select for select in SELECTS if select != "dom-wdeg"]
    for seed, select in enumerate(selects * 4):
        case = Case(f"{order} {seed}", select, order)
        assert case.solve() == case.reference(), (seed, select)


@pytest.mark.parametrize("restart", [None, *RESTARTS])
def test_advice_changes_no_answer(restart):
    for seed, order in enumerate(ORDERS):
        case = Case(seed, "dom-wdeg" if seed % 2 else SELECTS[seed % 9], order, restart)
        rows, (a, b, c, *_) = case.brute_force(), case.xs
        solver = csp.Solver(case.model)
        assert sorted(case.solve(seed=seed)[0]) == rows
        assert solver.count() == len(rows)
        shown = sorted({row[1:3] for row in rows})
        assert solver.count(on=[b, c]) == len(shown)
        assert sorted((each[b], each[c]) for each in solver.solutions(on=[b, c])) == shown
        case.model.maximize(a - b + 2 * c)
        best = max((row[0] - row[1] + 2 * row[2] for row in rows), default=None)
        assert csp.solve(case.model).objective == best


@pytest.mark.skipif(not csp.COMPILED, reason="there is no compiled engine to compare with")
def test_interpreted_and_compiled_search_alike():
    run = subprocess.run(
        [sys.executable, "-m", directed_models.__name__],
        env=os.environ | {"CSPKIT_INTERPRETED": "1"},
        capture_output=True,
        text=True,
    )
    expected = ["False", *directed_models.transcript().splitlines()]
    assert run.stdout.splitlines() == expected, run.stderr


def pigeons(count, select="first", order="min"):
    """One more than there are holes, kept apart in a way that only search sees through."""
    model = csp.Model()
    hole = model.array("hole", count, range(count - 1))
    model.add(abs(a - b) >= 1 for a, b in combinations(hole, 2))
    model.branch_on(hole, select, order)
    return model


@pytest.mark.parametrize("order", ["min", "split", "not-max", "random-split", None])
def test_a_search_that_restarts_at_every_failure_ends(order):
    model = pigeons(6, order=order)
    model.restart("constant", scale=1)
    result = csp.solve(model, time_limit=60)
    assert result.status == "unsat"
    assert result.stats.restarts > 10


def test_restarts_come_as_scheduled():
    runs = {kind: [Restarts(kind, 10, 2).allowance(n) for n in range(8)] for kind in RESTARTS}
    assert runs["luby"] == [10, 10, 20, 10, 10, 20, 40, 10]
    assert runs["linear"][:3] == [10, 20, 30] and runs["geometric"][:3] == [10, 20, 40]
    restarts = {}
    for kind in [None, *RESTARTS]:
        model = pigeons(8)
        if kind:
            model.restart(kind, scale=10, base=2)
        restarts[kind] = csp.solve(model).stats.restarts
    assert restarts[None] == restarts["never"] == 0
    assert 0 < restarts["geometric"] < restarts["linear"] < restarts["luby"] < restarts["constant"]


def test_dom_wdeg_turns_to_the_variables_that_fail():
    nodes = {}
    for select in "mrv", "dom-wdeg":
        model = csp.Model()
        idle, hole = model.array("idle", 10, range(2)), model.array("hole", 5, range(4))
        model.add(idle.sum() <= 9, (abs(a - b) >= 1 for a, b in combinations(hole, 2)))
        model.branch_on([idle, hole], select, "min")
        nodes[select] = csp.solve(model).stats.nodes
    assert 20 * nodes["dom-wdeg"] < nodes["mrv"]


@pytest.mark.parametrize("order", ["random", "not-random", "random-split"])
def test_a_random_order_can_begin_with_any_value(order):
    model = csp.Model()
    x = model.var("x", [0, 1, 5, 300])
    model.branch_on(x, "first", order)
    assert {csp.solve(model, seed=seed)[x] for seed in range(80)} == set(x.values)


def test_branch_and_bound_carries_on_from_each_solution():
    model = csp.Model()
    x = model.array("x", 3, range(3))
    model.add(x.sum() <= 4)
    model.maximize(x @ [2, 3, 1])
    model.branch_on(x, "first", "min")
    expected, best = [], -1
    for a, b, c in product(range(3), repeat=3):
        if a + b + c <= 4 and 2 * a + 3 * b + c > best:
            best = 2 * a + 3 * b + c
            expected.append([a, b, c])
    found = []
    result = csp.solve(model, on_improve=lambda each: found.append(each[x].tolist()))
    assert (found, result.status, result.stats.restarts) == (expected, "optimal", 0)


def test_auto_lists_an_exact_cover_in_the_order_asked_for():
    model = csp.Model()
    x = model.array("x", (4, 4), [0, 1])
    model.add(x.sum(axis=0) == 1, x.sum(axis=1) == 1)
    model.branch_on(x, "first", "min")
    solver = csp.Solver(model)
    listed = [each[x].tolist() for each in solver.solutions()]
    assert (solver.stats.backend, len(listed), listed) == ("native", 24, sorted(listed))


@pytest.mark.parametrize(
    ("values", "weights", "order", "expected"),
    [
        (range(4), {2: 1}, "max", [2, 3, 1, 0]),
        (range(4), {0: 1, 1: 2, 9: 5}, "reverse-split", [1, 0, 3, 2]),
        (range(4), [3, 4, 3, 3], "max", [1, 3, 2, 0]),
        (range(3), {0: -1}, "min", [1, 2, 0]),
        (range(2**32), {2**31: 1}, "min", [2**31, 0, 1]),
        (range(2**32), {5: 1}, "median", [5, 2**31, 2**31 - 1]),
        (range(2**32), {5: 1}, None, [5, 0, 1]),
        (range(2**40, 0, -3), {}, "split", [1, 4, 7]),
        ([9000, -9000, 0], {}, "split", [-9000, 0, 9000]),
        ([0.5, 0.25, 2], {}, "min", [0.25, 0.5, 2]),
        (["red", "green", "blue"], {"green": 1}, "max", ["green", "blue", "red"]),
    ],
)
def test_preferred_values_come_first_and_then_the_order(values, weights, order, expected):
    model = csp.Model()
    x = model.var("x", values)
    model.prefer(x, weights)
    model.branch_on(x, "first", order)
    assert [each[x] for each in islice(csp.solutions(model), len(expected))] == expected


def test_advice_survives_copying_pickling_and_workers():
    model = csp.load("queens", n=8)
    model.branch_on([])
    model.branch_on(model.variables, "first", "max")
    model.restart("luby", 2)
    for twin in model.copy(), pickle.loads(pickle.dumps(model)):
        result = csp.solve(twin)
        assert [result[x] for x in twin.variables] == [7, 3, 0, 2, 5, 1, 6, 4]
        assert result.stats.restarts
    assert csp.count(model, workers=2) == 92


@pytest.mark.parametrize(
    ("advise", "message"),
    [
        (lambda model: model.branch_on([], select="first_fail"), "select must be one of first"),
        (lambda model: model.branch_on([], order=min), "order must be one of min"),
        (lambda model: model.restart("often"), "one of never, constant"),
        (lambda model: model.restart("luby", 0), "scale must be"),
        (lambda model: model.restart("geometric", base=0.5), "base must be"),
    ],
)
def test_unknown_advice_is_refused(advise, message):
    with pytest.raises(csp.ModelError, match=message):
        advise(csp.Model())
