"""A hint says where to start, and never changes what is correct."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import cspkit as csp
from cspkit.model.model import freeze
from cspkit.solving.hints import hinted_codes
from tests import harness, random_models


def queens(n):
    model = csp.Model()
    q = model.array("q", n, range(n))
    model.add(csp.AllDifferent(q), csp.AllDifferent(q + range(n)), csp.AllDifferent(q - range(n)))
    return model, q


@pytest.mark.parametrize("backend", ["auto", *harness.INSTALLED])
def test_a_whole_solution_is_the_answer(backend):
    model, q = queens(6)
    for each in csp.solutions(model):
        for hint in (each, {q: each[q]}, dict(each)):
            result = csp.solve(model, backend=backend, hint=hint)
            assert (result.status, result.complete, result[q].tolist()) == ("sat", True, [*each[q]])
            assert result.backend


@pytest.mark.parametrize("backend", [*harness.GENERAL, "local"])
def test_an_optimisation_only_improves_on_it(backend):
    model, q = queens(6)
    model.maximize(q[0])
    seen, hint = [], {q: [3, 0, 4, 1, 5, 2]}
    assert csp.solve(model, backend=backend, hint=hint, time_limit=0).objective == 3
    limit = 0.3 if backend == "local" else None
    csp.solve(model, backend=backend, hint=hint, on_improve=seen.append, time_limit=limit)
    assert [each.objective for each in seen] == [3, 4]


def test_workers_only_improve_on_it():
    model, q = queens(6)
    model.maximize(q[0])
    seen = []
    with ThreadPoolExecutor(2) as pool:
        csp.solve(model, hint={q: [3, 0, 4, 1, 5, 2]}, on_improve=seen.append, executor=pool)
    assert [each.objective for each in seen] == [3, 4]


@pytest.mark.parametrize("backend", ["cpsat", "local"])
def test_a_partial_hint_is_tried_first(backend):
    model, q = queens(30)
    spare = model.array("spare", 2, range(1000))
    model.add(spare[0] != spare[1])
    wanted = csp.solve(model, seed=5)[q].tolist()
    tuning = {"cp_model_presolve": False} if backend == "cpsat" else {}
    result = csp.solve(model, backend=backend, hint={q: [None, *wanted[1:]]}, **tuning)
    assert result[q].tolist() == wanted


@pytest.mark.parametrize("backend", ["native", "cpsat", "local"])
def test_assumptions_overrule_it(backend):
    model, q = queens(6)
    hint = {q: [3, 0, 4, 1, 5, 2]}
    assert csp.solve(model, backend=backend, hint=hint, assume={q[0]: 1})[q[0]] == 1
    assert csp.solve(model, backend=backend, hint=hint, forbid={q[0]: [1, 2, 3]})[q[0]] == 4
    assert csp.solve(model, backend=backend, hint=hint, assume=[q[0] + q[1] == 6])[q[0]] == 4


@pytest.mark.parametrize("backend", ["native", "cpsat"])
@pytest.mark.parametrize("flavour", [{}, {"odd": True}])
def test_a_random_hint_changes_no_answer(backend, flavour):
    compared = 0
    for seed in range(25):
        case, chance = random_models.mixed(f"hint {seed}", **flavour), random.Random(seed)
        solver = csp.Solver(case.model, backend=backend)
        try:
            expected, count = solver.solve(), solver.count(optimal=True)
        except csp.Unsupported:
            continue
        whole = {x: chance.choice(x.values) for x in case.model.variables if x.values}
        for hint in (whole, dict([*whole.items()][::2]), expected):
            result = solver.solve(hint=hint)
            assert (result.status, result.objective) == (expected.status, expected.objective), seed
        assert solver.count(optimal=True, hint=whole) == count, seed
        compared += 1
    assert compared > 12


def test_a_result_of_another_model_is_matched_by_name():
    small, _ = queens(5)
    large, q = queens(8)
    earlier = csp.solve(small)
    assert hinted_codes(freeze(large), earlier) == dict(enumerate(earlier["q"]))
    result = csp.solve(large, seed=3)
    again, q = queens(8)
    assert csp.solve(again, hint=result)[q].tolist() == result["q"].tolist()
    assert csp.solve(again, hint=csp.solve(queens(3)[0]))
    assert csp.solve(again, hint=next(csp.solutions(large, on="q[0]")))


def test_a_stray_value_is_left_out_and_a_slip_is_named():
    model = csp.Model()
    x, colour = model.var("x", range(3)), model.var("colour", ["red", "green"])
    assert csp.solve(model, backend="cpsat", hint={x: 99, colour: None})
    with pytest.warns(UserWarning, match="'rde' is not a value of colour"):
        assert csp.solve(model, hint={colour: "rde"})
    with pytest.raises(csp.ModelError, match="no variable named 'y'"):
        csp.solve(model, hint={"y": 1})
    with pytest.raises(csp.ModelError, match="hint must be a dict"):
        csp.solve(model, hint=[1, "red"])
