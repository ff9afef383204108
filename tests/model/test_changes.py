"""Changing, copying and pickling models, and what was prepared from them."""

import copy
import pickle
import tracemalloc

import numpy as np
import pytest

import cspkit as csp


@pytest.mark.parametrize("backend", ["auto", "dlx", "cpsat", "textbook"])
def test_a_solver_sees_every_change(backend):
    m = csp.load("queens", n=6)
    q, solver = m["q"], csp.Solver(m, backend=backend)
    assert solver.count() == 4
    m.add(q[0] < 3)
    assert solver.count() == len(list(solver.solutions())) == 2
    extra = m.bool("extra")
    assert (solver.count(), solver.count(assume={extra: 1})) == (4, 2)
    m.maximize(q[0])
    assert solver.solve().objective == 2
    m.minimize(q[0])
    assert solver.solve().objective == 1


def test_a_solver_sees_advice_and_propagates_the_latest():
    m = csp.Model()
    x, solver = m.var("x", range(5)), csp.Solver(m)
    assert solver.solve()[x] == 0
    m.prefer(x, {3: 1})
    assert solver.solve()[x] == 3
    m += x > 2
    assert solver.propagate()[x] == [3, 4]


def test_an_unchanged_model_is_prepared_once():
    prepared = []

    class Small(csp.GlobalConstraint):
        def holds(self, values):
            return values[0] < 2

        def decompose(self):
            prepared.append(self)
            return self.operands[0] < 2

    m = csp.Model()
    m.add(Small(m.var("x", range(5))))
    solver = csp.Solver(m, backend="native")
    assert solver.count() == 2
    prepared.clear()
    assert solver.count() == 2 and not prepared


def test_a_listing_is_of_the_model_that_it_was_asked_about():
    m = csp.load("queens", n=6)
    solver = csp.Solver(m)
    listing = solver.solutions()
    m.add(m["q"][0] == 1)
    assert (solver.count(), len(list(listing))) == (1, 4)


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy, csp.Model.copy])
def test_a_copy_is_a_model_of_its_own(copier):
    m = csp.load("queens")
    twin = copier(m)
    twin.add(twin["q"][0] == 0)
    twin.add(twin.var("y", range(3)) > twin["q"][0])
    m.add(m.var("y", "ab") == "a")
    twin.branch_on(twin["y"])
    twin.maximize(twin["y"])
    assert (csp.count(m), csp.count(twin)) == (92, 8)
    assert (csp.solve(m).status, csp.solve(twin).objective) == ("sat", 2)
    for one, other in (m, twin), (twin, m):
        with pytest.raises(csp.ModelError, match="another model"):
            one.add(other["y"] != one["q"][1])
        with pytest.raises(csp.ModelError, match="another model"):
            csp.solve(one)[other["y"]]


def test_a_copy_takes_the_originals_variables():
    m = csp.load("queens")
    q, twin = m["q"], copy.copy(m)
    more = twin.array("more", 2, range(8))
    twin.add(q[0] == 0, more == q[:2], csp.AllDifferent(q))
    third = twin.copy()
    third.add(third.bool("last") == (more[1] == 4))
    assert (csp.count(m), csp.count(twin), csp.count(third, assume={"last": 1})) == (92, 4, 1)
    assert csp.solve(third)[q][0] == 0 and third["q[3]"] is q[3]
    assert csp.compare(third, ["native", "cpsat", "dlx"]).agree


def test_a_copy_of_an_exact_cover():
    cover = csp.ExactCover({"A": [1], "B": [2], "C": [1, 2]})
    twin = copy.copy(cover)
    twin.add(twin.option("C"))
    assert (csp.count(cover), csp.count(twin), twin.chosen(csp.solve(twin))) == (2, 1, ["C"])


def test_what_only_shows_a_model_cannot_be_changed():
    m = csp.ExactCover({"A": [1], "B": [1]}, costs=[1, 2])
    changes = [
        m.constraints.pop,
        m.constraints.clear,
        lambda: m.constraints.append(m.option("A") == 1),
        lambda: m.constraints.__delitem__(0),
        m.variables.pop,
        lambda: m.options.pop("A"),
        lambda: m.options["A"].update({2: None}),
        lambda: m.costs.__setitem__("A", 3),
        m.primary.clear,
    ]
    for change in changes:
        with pytest.raises(csp.ModelError, match=r"model\.copy\(\)"):
            change()
    assert len(m.constraints + m.variables) == 3 and m.costs == {"A": 1, "B": 2}


@pytest.mark.parametrize(
    ("shape", "values"),
    [
        (3, [range(2), range(3), range(4)]),
        (3, [range(2)] * 3),
        (3, (range(n) for n in (2, 3, 4))),
        (3, [[0, 1], [0, 1, 2], [5]]),
        (2, [{0, 1}, {2}]),
        (2, np.arange(6).reshape(2, 3)),
        ((2, 2), ((range(2), range(3)), (range(2), range(4)))),
        ((2, 3), [range(2), range(3), range(4)]),
        (5, [range(9)]),
    ],
)
def test_an_array_is_not_given_a_domain_for_each_variable(shape, values):
    with pytest.raises(csp.ModelError, match=r"share one domain.*csp\.Array"):
        csp.Model().array("b", shape, values)


def test_ranges_and_tuples_can_be_values():
    m = csp.Model()
    m.var("slot", [range(9, 12), range(13, 17)])
    m.array("cell", 2, [(0, 1), (1, 0)])
    assert csp.count(m) == 8
    with pytest.raises(csp.ModelError, match="drop the brackets"):
        m.var("x", [range(9)])


def test_results_survive_pickling():
    m = csp.Model()
    x, word = m.array("x", 2, range(3)), m.var("word", ["a", "b"])
    m.add(csp.Predicate(lambda a, b: a < b, x))
    m.maximize(x.sum())
    answers = [csp.solve(m), csp.solve(m, assume={x[0]: 2}), *csp.solutions(m, on=word)]
    loaded = pickle.loads(pickle.dumps(answers))
    assert loaded == answers and len({*loaded, *answers}) == 4
    assert (loaded[0].objective, loaded[0][x].tolist(), loaded[1].status) == (3, [1, 2], "unsat")
    assert loaded[1] != csp.solve(m, time_limit=0)


def test_equal_codes_of_other_values_are_another_solution():
    one, other = csp.Model(), csp.Model()
    one.var("x", "a")
    other.var("x", "b")
    assert csp.solve(one) != csp.solve(other)


@pytest.mark.parametrize("copier", [lambda each: pickle.loads(pickle.dumps(each)), copy.deepcopy])
def test_depth_is_no_limit_to_pickling(copier):
    m = csp.Model()
    x = m.var("x", range(5))
    nested = x
    for level in range(2000):
        nested = csp.where(x == level + 3, 0, nested)
    m.add(nested < 2)
    m.maximize(nested)
    assert repr(copier(nested)) == repr(nested)
    twin, again = copier((m, nested))
    assert twin.constraints[0].condition.operands[0] is again
    assert [len(csp.check(twin, {"x": value})) for value in range(5)] == [0, 0, 1, 0, 0]


def test_listing_under_a_time_limit_keeps_no_solution():
    m = csp.Model()
    m.array("x", 6, range(10))
    listing = csp.solutions(m, time_limit=600)
    next(listing)
    tracemalloc.start()
    for _ in zip(range(20_000), listing, strict=False):
        pass
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 500_000
