"""Declaring variables and constraints, and the mistakes that are caught on the spot."""

import copy
import pickle
import tracemalloc
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import cspkit as csp


@pytest.fixture
def model():
    return csp.Model()


def test_a_domain_is_any_finite_iterable(model):
    assert model.var("a", (n * n for n in (3, 1, -1))).values == (9, 1)
    assert model.var("b", {"red", "blue"}).values == ("blue", "red")
    assert model.var("c", np.arange(2)).values == (0, 1)
    assert model.var("d", {"x": 1}).values == ("x",)
    assert model.var("e", range(10**40)).values == range(10**40)
    assert model.var("f", [(0, 1), (1, 0)]).values == ((0, 1), (1, 0))


@pytest.mark.parametrize(
    ("declare", "advice"),
    [
        (lambda m: m.var("a", [1]), "already a variable named 'a'"),
        (lambda m: m.array("a", 2, [1]), "already"),
        (lambda m: m.var("q[1]", [1]), "already"),
        (lambda m: [m.var("r[1]", [1]), m.array("r", 2, [1])], "already"),
        (lambda m: m.var(3, [1]), "must be a string"),
        (lambda m: m.var("b", 9), r"range\(9\)"),
        (lambda m: m.var("b", [[1], [2]]), "hashable"),
        (lambda m: m.var("b", [m["a"]]), "csp.element"),
        (lambda m: m.array("b", -1, [1]), "shape"),
        (lambda m: m.array("b", (10**5, 10**5), [1]), "limit"),
        (lambda m: m.add(m["a"] + 1), "not a condition"),
        (lambda m: m.array("b", range(3), [1]), "shape"),
        (lambda m: m.add(lambda a: a > 1, ["a"]), "csp.Predicate"),
        (lambda m: m.add(csp.AllDifferent), "until it has operands"),
        (lambda m: m.add(m["a"] > 1, "big"), "name='big'"),
        (lambda m: m.minimize([m["a"], m["a"]]), r"sum\(\)"),
        (lambda m: m["a"] == (x for x in m["q"]), r"sum\(\)"),
        (lambda m: csp.element(m["a"], [1, 2, 3]), "list comes first"),
        (lambda m: np.count_nonzero(m["q"]), r"\(a != 0\).sum\(\)"),
        (lambda m: np.argmax(m["q"]), "np.argmax cannot"),
        (lambda m: csp.solve("zebra"), r"csp.load\('zebra'\)"),
        (lambda m: m.add(None), "not a condition"),
        (lambda m: m.add(m["a"] == 1 | m["a"] == 2), "brackets"),
        (lambda m: m["a"] / 2, "//"),
        (lambda m: m["a"] * 0.1, "Fraction"),
        (lambda m: m["a"] * float("inf"), "finite"),
        (lambda m: m["a"] + "one", "Predicate"),
        (lambda m: [1, 2, 3][m["a"]], "csp.element"),
        (lambda m: m.minimize(m["q"]), r"\.sum\(\)"),
        (lambda m: m["q"] + np.arange(4), "shapes"),
        (lambda m: m.prefer(m["a"], [1]), "3 values, but 1 weights"),
        (lambda m: m.branch_on([m["a"] + 1]), "not one"),
        (lambda m: csp.Predicate(m["a"], bool), "function comes first"),
        (lambda m: csp.Predicate(lambda values: True, m["q"]), r"lambda \*values"),
        (lambda m: m["a"] < "3", "cannot be put in order"),
        (lambda m: m["a"].isin(3), "collection"),
        (lambda m: np.array([m["a"]]) == 1, "csp.Array"),
        (lambda m: csp.Table(m["q"], [(1, 2)]), "must have 3 values"),
        (lambda m: csp.AllDifferent(m["q"], strength="max"), "strength"),
    ],
)
def test_a_mistake_says_what_to_write(model, declare, advice):
    model.var("a", range(3))
    model.array("q", 3, range(3))
    with pytest.raises(csp.ModelError, match=advice):
        declare(model)


@pytest.mark.parametrize(
    ("misuse", "advice"),
    [
        (lambda x: (x == 1) or (x == 2), r"\(a == 1\) \| \(a == 2\)"),
        (lambda x: (x > 1) and (x != 2), "&"),
        (lambda x: not (x == 1), "~"),  # noqa: SIM201
        (lambda x: 1 < x < 5, r"\(1 < x\) & \(x < 5\)"),
        (lambda x: 1 if x == 2 else 0, "implies"),
        (lambda x: x in [1, 2], "isin"),
        (lambda x: max(x, 3), "csp.Maximum"),
        (lambda x: any([x == 1]), "any_of"),
        (lambda x: bool(x + np.arange(2) == 1), "truth value"),
    ],
)
def test_a_condition_is_not_a_python_bool(model, misuse, advice):
    with pytest.raises(csp.ModelError, match=advice):
        misuse(model.var("x", range(9)))


def test_a_variable_of_another_model_is_refused(model):
    own, foreign = model.bool("x"), csp.Model().bool("x")
    for misuse in (
        lambda: own + foreign,
        lambda: own == foreign,
        lambda: model.add(foreign == 1),
        lambda: model.add(foreign),
        lambda: model.minimize(foreign),
        lambda: model.branch_on([foreign]),
        lambda: csp.AllDifferent(own, foreign),
        lambda: csp.count(model, on=[foreign]),
        lambda: csp.solve(model, assume={foreign: 1}),
    ):
        with pytest.raises(csp.ModelError, match="another model"):
            misuse()


def test_variables_hash_by_identity(model):
    q = model.array("q", (2, 2), range(3))
    assert q[0, 1] is q[0][1] is q.T[1, 0] is model["q[0,1]"]
    assert len({*q.flat, *q.flat}) == 4
    assert {q[0, 0]: "corner"}[q.flat[0]] == "corner"


def test_a_misspelt_value_warns_at_its_line(model):
    colour = model.var("colour", ["red", "green"])
    number = model.var("number", range(3))
    for slip in (
        lambda: colour == "rde",
        lambda: colour != "rde",
        lambda: colour.isin(["rde"]),
        lambda: number + 1 == "rde",
        lambda: csp.Count([colour, number], "rde"),
        lambda: csp.Cardinality([colour], {"rde": 1}),
        lambda: csp.solve(model, assume={colour: "rde"}),
    ):
        with pytest.warns(UserWarning, match="'rde' is not a (value of|number)") as caught:
            slip()
        assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        model.add(colour == "red", number != 7, csp.Count([colour, number], "red") == 1)


def test_names_in_place_of_variables_warn(model):
    model.bool("a"), model.bool("b")
    with pytest.warns(UserWarning, match=r"write model\['a'\]"):
        model.add(csp.AllDifferent(["a", "b"]))


def test_habits_from_other_libraries(model):
    with pytest.raises(AttributeError, match=r"write csp.solve\(model\)"):
        model.solve()
    with pytest.raises(TypeError, match=r"model\.variables"):
        list(model)


def test_add_takes_iterables_arrays_and_bools(model):
    x = model.array("x", 2, range(3))
    model.add(x > 0, (each < 9 for each in x), [[True], np.True_], {"k": x[0] != 5}, name="all")
    assert [each.name for each in model.constraints] == ["all"] * 7
    assert model.constraints[0].source.startswith("model.add(x > 0")


def test_a_failed_add_adds_nothing(model):
    with pytest.raises(csp.ModelError):
        model.add(model.bool("p"), "nonsense")
    assert model.constraints == []


@pytest.mark.parametrize(
    "text",
    [
        "x + 2 * y - 3 <= x // (y + 1)",
        "x - (y + 1) == -x",
        "(x == 1) | ~(y < 2) & p",
        "(-2) ** x != abs(x - y) % 3",
        "(x > y).implies(p ^ (x == 0))",
        "(x + 1).isin((1, 2))",
        "x * (y * (x + 1)) > 0",
        "AllDifferentExcept([x, y], [0, 2])",
        "Cardinality([x, y], {0: p, 2: range(0, 2)}, closed=True)",
        "Ordered([x, y], strict=True) | Circuit([x, y], optional=True)",
        "Lex([x], [y]) & Inverse([x], [y])",
        "NoOverlap([x, y], [1, 2]) ^ Cumulative([x, y], [1, 2], [p, 1], 1)",
    ],
)
def test_an_expression_prints_as_it_is_typed(model, text):
    names = {"x": model.var("x", range(3)), "y": model.var("y", range(3)), "p": model.bool("p")}
    assert repr(eval(text, {name: getattr(csp, name) for name in csp.__all__} | names)) == text


def test_extending_a_sum_leaves_it_as_it_was(model):
    x, y, z = model.array("v", 3, range(3))
    pair = x + y
    one, other = pair + z, pair + 5
    assert list(map(repr, (pair, one, other))) == [
        "v[0] + v[1]",
        "v[0] + v[1] + v[2]",
        "v[0] + v[1] + 5",
    ]


def test_a_solution_that_an_earlier_version_pickled_opens():
    solution = pickle.loads(Path(__file__).with_name("solution-1.pickle").read_bytes())
    assert repr(solution) == "Solution(x=3, b=1, a=['q', 'p'])"


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_model_can_be_copied(model, clone):
    q = model.array("q", 3, range(3))
    model.add(csp.AllDifferent(q), q.sum() * Fraction(1, 2) > q[0], csp.Table(q[:1], [0, csp.ANY]))
    twin = clone(model)
    twin.add(twin["q"][0] == 0)
    assert (csp.count(model, backend="textbook"), csp.count(twin, backend="textbook")) == (4, 2)


def test_ten_million_queens_make_no_objects(model):
    n = 10**7
    tracemalloc.start()
    q = model.array("q", n, range(n))
    model.add(csp.AllDifferent(q), csp.AllDifferent(q + range(n)), csp.AllDifferent(q - range(n)))
    text, (kept, _) = str(model), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 32 * n and len(text) < 300
    assert q[-1].name == "q[9999999]"
