"""Each way of asking, and what it gives back."""

import numpy as np
import pytest

import cspkit as csp
from cspkit.backends.base import Backend
from tests.classroom import australia


@pytest.fixture
def queens():
    model = csp.Model()
    q = model.array("q", 6, range(6))
    model.add(csp.AllDifferent(q), csp.AllDifferent(q + range(6)), csp.AllDifferent(q - range(6)))
    return model, q


def test_a_result_is_indexed_every_way(queens):
    model, q = queens
    result = csp.solve(model, assume={q[0]: 1})
    assert (result.status, result.complete, result.objective) == ("sat", True, None)
    assert isinstance(result[q], np.ndarray)
    assert result[q].tolist() == result["q"].tolist() == [1, 3, 5, 0, 2, 4]
    assert result[q[1]] == result["q[1]"] == result[q[0] * 3] == 3
    assert result[q[::2] + 1].tolist() == [2, 6, 3]
    assert result[{"last": q[-1]}] == {"last": 4}
    assert result[[q[0], (q[1], q[2])]] == [1, (3, 5)]
    assert result[q[0] // q[3]] is None
    assert list(dict(result)) == ["q"]
    assert repr(result) == "Result(sat, q=[1, 3, 5, 0, 2, 4])"
    assert result.backend in ("native", "dlx", "local") and result.stats.seconds > 0


def test_a_result_without_a_solution_says_so(queens):
    model, q = queens
    result = csp.solve(model, assume={q[0]: 0})
    assert not result and result.status == "unsat"
    with pytest.raises(csp.ModelError, match="no solution"):
        result[q]


def test_a_projection_shows_only_its_variables(queens):
    model, q = queens
    found = list(csp.solutions(model, on="q[0]"))
    assert sorted(each[q[0]] for each in found) == [1, 2, 3, 4]
    assert list(dict(found[0])) == ["q[0]"]
    with pytest.raises(KeyError, match="chosen with `on`"):
        found[0][q[1]]


def test_a_count_is_an_exact_int():
    model = csp.Model()
    model.array("x", 50, range(10))
    assert csp.count(model, time_limit=20) == 10**50


def test_a_solver_forgets_each_calls_givens(queens):
    model, q = queens
    solver = csp.Solver(model)
    assert solver.count(assume={q[0]: 1}) == 1
    assert solver.count(forbid={q[0]: [1, 2]}) == 2
    assert solver.count(assume={q[0]: 99}) == 0
    assert solver.count(assume={q[0]: 1}, forbid={q[0]: 1}) == 0
    assert solver.count(assume={"q": [1, 3, 5, 0, 2, 4]}) == 1
    assert solver.count() == solver.stats.solutions == 4


def test_a_result_knows_no_later_variable(queens):
    model, _ = queens
    result = csp.solve(model)
    with pytest.raises(csp.ModelError, match="declared after"):
        result[model.bool("late")]


def test_propagate_gives_domains_or_the_wipe_out():
    model = australia()
    left = csp.propagate(model, assume={"WA": "red"})
    assert left and left["NT"] == ["green", "blue"] and len(left["T"]) == 3
    wiped = csp.propagate(model, assume={"WA": "red", "Q": "green"})
    assert not wiped and wiped.wiped_out in set(model.variables)


def test_check_names_what_is_broken(queens):
    model, q = queens
    assert csp.check(model, csp.solve(model)) == []
    assert csp.check(model, {q: range(6)}) == [model.constraints[2]]
    assert csp.check(model, {"q": [1, 3, 5, 0, 2, 9]})[0].name == "domain of q[5]"
    with pytest.raises(csp.ModelError, match=r"no value to q\[1\]"):
        csp.check(model, {q[0]: 1})


@pytest.mark.parametrize("answer", [[0, 1, 2, 3, 4, 5], [7, 9, 11, 6, 8, 10]])
def test_solve_checks_its_answer(queens, answer):
    class Careless(Backend):
        name = "careless"

        def solutions(self, query, budget):
            yield np.array(answer)

    with pytest.raises(csp.WrongAnswer, match="careless"):
        csp.solve(queens[0], backend=Careless)


def test_a_refusal_names_the_constraint():
    model = csp.Model()
    model.add(csp.Predicate(lambda *values: True, model.array("x", 9, range(9))), name="secret")
    with pytest.raises(csp.Unsupported, match=r"cpsat backend cannot take secret \(test_q"):
        csp.solve(model, backend="cpsat")


@pytest.mark.parametrize(
    "keywords",
    [{"backend": "gecode"}, {"time_limit": -1}, {"seed": 0.5}, {"select": "best"}],
)
def test_a_bad_keyword_is_explained(queens, keywords):
    with pytest.raises(csp.ModelError, match=next(iter(keywords))):
        csp.solve(queens[0], **keywords)


@pytest.mark.parametrize("backend", ["native", "cpsat"])
def test_huge_ranges_stay_ranges(backend):
    model = csp.Model()
    x, y = model.var("x", range(10**30)), model.var("y", range(-(10**12), 10**12))
    step = model.var("step", range(0, 10**15, 10**6))
    model.add(x < 10**15, x == 3 * y + 1, y > 10**11, step >= y)
    model.minimize(x + step)
    result = csp.solve(model, backend=backend, time_limit=20)
    assert result.status == "optimal"
    assert result[x, step] == (3 * 10**11 + 4, 10**11 + 10**6)


@pytest.mark.parametrize("backend", ["native", "cpsat"])
def test_a_range_past_the_engines_integers_is_refused(backend):
    model = csp.Model()
    model.var("x", range(10**30))
    with pytest.raises(csp.Unsupported, match="overflow"):
        csp.solve(model, backend=backend)


def test_advice_steers_the_first_solution():
    model = csp.Model()
    x, y = model.var("x", "abc"), model.var("y", "abc")
    model.add(x != y)
    model.prefer([x, y], {"c": 2, "b": 1})
    model.branch_on([y])
    assert csp.solve(model, backend="native")[x, y] == ("b", "c")
    assert csp.count(model) == 6


def test_solutions_compare_by_their_values():
    model = csp.load("queens", n=6)
    found = {*csp.solutions(model), *csp.solutions(model, backend="dlx")}
    assert len(found) == 4
    assert csp.solve(model) in found
    corner = next(csp.solutions(model, on="q[0]"))
    assert (model["q"][0] in corner, "q[1]" in corner, "other" in corner) == (True, False, False)


def test_a_propagation_reads_as_a_dict():
    model = csp.Model()
    x, y = model.var("x", range(3)), model.var("y", range(3))
    model.add(x < y)
    assert dict(csp.propagate(model)) == {x: [0, 1], y: [1, 2]}
    assert dict(csp.propagate(model, assume={x: 2})) == {}


def test_another_backends_keyword_names_that_backend():
    with pytest.raises(csp.ModelError, match="needs backend='textbook'"):
        csp.solve(csp.load("australia"), algorithm="tree")


def test_propagation_lists_a_wide_domain_with_gaps():
    model = csp.Model()
    x = model.var("x", range(-70, 2000))
    model.add(csp.Predicate(lambda n: n % 7 == 3, x), x > 100, x < 1900)
    left = csp.propagate(model, forbid={x: [108]})[x]
    assert left == [n for n in range(101, 1900) if n % 7 == 3 and n != 108]
    assert {type(value) for value in left} == {int}
