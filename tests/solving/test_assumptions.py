"""Assuming conditions means what adding them would, for one call."""

import random

import pytest

import cspkit as csp
from tests import harness


def small():
    model = csp.Model()
    x, y = model.array("x", 2, range(-1, 4))
    on, colour = model.bool("on"), model.var("colour", ["red", "green", "blue"])
    model.add(on.implies(x < y), (colour == "red") | (x != 0))
    model.maximize(x + 2 * y - on)
    conditions = [
        *(x == 1, x == 2, x != 2, x == 77, x != 77, y > 0, y.isin([0, 2]), 6 // y == 3, x > 9),
        *(on, ~on, colour == "red", colour != "blue", True, False),
        *(x + y == 3, (x < y) | on, csp.AllDifferent([x, y]), csp.Predicate(lambda a: a % 2, x)),
    ]
    return model, conditions


@pytest.mark.parametrize("backend", harness.GENERAL)
def test_conditions_are_as_if_added(backend):
    model, conditions = small()
    solver, chance = csp.Solver(model, backend=backend), random.Random(0)
    every = solver.count()
    for assume in [
        *([each] for each in conditions),
        *(chance.sample(conditions, 3) for _ in range(25)),
    ]:
        twin, forbid = model.copy(), {"x[1]": [1]}
        twin.add(assume)
        expected = set(csp.solutions(twin, forbid=forbid))
        assert set(solver.solutions(assume=assume, forbid=forbid)) == expected, assume
        assert solver.count(assume=assume, forbid=forbid) == len(expected), assume
        assert solver.solve(assume=assume).objective == csp.solve(twin).objective, assume
    assert solver.count() == every


def test_inference_and_traces_take_conditions():
    model = csp.Model()
    a, b = model.array("v", 2, range(1, 5))
    assert csp.propagate(model, assume=[a < b, b != 4]).domains == {a: [1, 2], b: [2, 3]}
    assert csp.propagate(model, assume=[a == 1, a == 2]).wiped_out is a
    assert csp.propagate(model, assume=[a > 9]).wiped_out is a
    assert csp.trace(model, assume=[a < b, b < 3], all_solutions=True).stats.solutions == 1
    assert not model.constraints


def test_they_come_singly_or_in_arrays_and_on_any_range():
    model = csp.Model()
    v = model.array("v", 2, range(10**9))
    assert csp.solve(model, assume=v == [5, 7])[v].tolist() == [5, 7]
    assert csp.count(model, assume=(each < 3 for each in v)) == 9
    assert csp.count(model, assume=v.sum() == 2) == 3


def test_conditions_on_one_variable_need_no_new_preparation():
    model, conditions = small()
    solver = csp.Solver(model)
    prepared, _ = solver._ask(conditions[:3] + conditions[5:13], None, None, None)
    assert prepared is solver._prepared


def test_what_is_not_a_condition_is_named():
    model, _ = small()
    for slip in ([(model["on"], 0)], ["on"], 3):
        with pytest.raises(csp.ModelError, match="assume takes a dict"):
            csp.solve(model, assume=slip)
    with pytest.raises(csp.ModelError, match="not a condition"):
        csp.solve(model, assume=[model["x[0]"] + 1])
    with pytest.raises(csp.ModelError, match="another model"):
        csp.solve(model, assume=small()[1][:1])
