"""`auto` tries local search briefly on a large model, and falls back."""

import random

import pytest

import cspkit as csp
from cspkit.puzzles import queens

PLACED = {row: 2 * row + 1 for row in range(100)}


def planted_colouring(size, edges):
    rng, model = random.Random(0), csp.Model()
    colour = list(model.array("colour", size, range(4)))
    pairs = (rng.sample(range(size), 2) for _ in range(edges))
    model.add(colour[a] != colour[b] for a, b in pairs if (a - b) % 4)
    return model


def test_queens_placed_beforehand_leave_it_as_easy():
    added = csp.solve(queens.model(50_000, PLACED))
    model = queens.model(50_000)
    assumed = csp.solve(model, assume={model["q"][row]: at for row, at in PLACED.items()})
    for result in (added, assumed):
        assert result.backend == "local" and result.stats.nodes < 1000
        assert result["q"][:100].tolist() == list(PLACED.values())


def test_queens_that_clash_are_refuted_without_the_complete_search():
    result = csp.solve(queens.model(50_000, {0: 0, 9: 9}))
    assert (result.status, result.backend) == ("unsat", "local")


def test_it_goes_by_structure_and_not_by_the_shape_of_queens():
    model = csp.Model()
    x = [model.var(f"x{place}", range(1500)) for place in range(1200)]
    model.add(csp.AllDifferent(x), csp.AllDifferent([v + 3 * i for i, v in enumerate(x)]))
    model.add(x[0] + x[1] < 100, x[2] * x[3] % 7 == 3)
    assert csp.solve(model).backend == "local"


def test_when_the_attempt_gives_up_the_complete_search_answers_as_it_would_alone():
    model = csp.Model()
    model.add(csp.AllDifferent(model.array("x", 1000, range(999))))
    solver = csp.Solver(model)
    for _ in range(2):
        result = solver.solve()
        assert (result.status, result.backend) == ("unsat", "native")
        assert (result.stats.nodes, result.stats.details) == (0, {})


def test_a_function_is_not_blamed_for_values_that_the_model_rules_out():
    model = csp.Model()
    x = model.array("x", 1000, range(1000))
    model.add(csp.AllDifferent(x), x[0] > 990)
    model.add(csp.Predicate(lambda a, b: b % (a // 991) == 0, x[0], x[1]))
    model.add(csp.Predicate(lambda a: 1 / (a // 991), x[0]) | (x[2] == 3))
    assert csp.solve(model)


def test_a_preference_is_still_heeded():
    model = csp.Model()
    x = model.array("x", 1000, range(1000))
    model.add(csp.AllDifferent(x))
    model.prefer(x[0], {77: 1})
    assert csp.solve(model)[x[0]] == 77


def test_an_easy_large_model_never_meets_it():
    assert csp.solve(planted_colouring(1000, 1500)).backend == "native"


def test_a_large_model_that_proves_hard_gets_an_attempt():
    solver = csp.Solver(planted_colouring(1000, 14_000), seed=1)
    first, again = solver.solve(), solver.solve()
    assert first.backend == "local" and first["colour"].tolist() == again["colour"].tolist()


@pytest.mark.parametrize("keywords", [{"select": "mrv"}, {"backend": "native"}], ids=str)
def test_a_named_search_and_a_listing_are_left_alone(keywords):
    model = csp.Model()
    model.add(csp.AllDifferent(model.array("x", 1000, range(1000))))
    assert csp.solve(model, **keywords).backend == "native"
    solver = csp.Solver(model)
    next(solver.solutions())
    assert solver.stats.backend == "native"
