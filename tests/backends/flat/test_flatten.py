"""The shapes that flattening promises. That they mean the right thing is the harness's job."""

from itertools import combinations

import cspkit as csp
from cspkit.backends.flat.flatten import Style, flatten
from cspkit.backends.flat.form import Distinct, Linear, Tuples
from cspkit.budget import Budget
from cspkit.model.model import freeze


def flat(model, **style):
    return flatten(freeze(model), Budget(), Style(**style))


def test_comparisons_of_two_variables_need_no_helper():
    model = csp.Model()
    x, y = model.array("v", 2, range(5))
    model.add(y != x + 1, x > y)
    assert flat(model).primitives == [
        Linear((0, 1), (1, -1), "!=", -1),
        Linear((1, 0), (1, -1), "<=", -1),
    ]


def test_nested_sums_become_one():
    model = csp.Model()
    x, y = model.array("v", 2, range(9))
    model.add(x - 2 * (y - 3 * (x + 1)) == y + 7)
    assert flat(model).primitives == [Linear((0, 1), (7, -3), "==", 1)]


def test_an_array_with_offsets_is_one_distinct():
    model = csp.Model()
    model.add(csp.AllDifferent(model.array("q", 3, range(3)) - range(3)))
    assert flat(model).primitives == [Distinct((0, 1, 2), (0, -1, -2))]


def test_unary_constraints_only_narrow_domains():
    model = csp.Model()
    x = model.var("x", range(9))
    model.add(x != 3, x > 1, x % 4 != 1)
    result = flat(model, tabulate=True)
    assert (result.domains[0], result.primitives) == ((2, 4, 6, 7, 8), [])


def test_conditions_share_a_table_only_if_shape_and_domains_match():
    model = csp.Model()
    x, wider = model.array("x", 4, range(5)), model.var("wider", range(6))
    model.add(a * b < 4 for a, b in combinations(x, 2))
    model.add(x[0] * x[1] < 5, x[0] * x[1] <= 4, x[0] * wider < 4, x[0] * x[1] < x[0])
    tables = flat(model, tabulate=True).primitives
    assert all(isinstance(table, Tuples) for table in tables)
    assert len({id(table.rows) for table in tables[:6]}) == 1
    assert len({id(table.rows) for table in tables}) == 5


def test_as_declared_keeps_every_arc():
    """Textbook heuristics count a variable's constraints, even those that cannot fail."""
    model = csp.Model()
    fixed, x, y = model.var("fixed", [1]), model.var("x", range(3)), model.var("y", range(5, 9))
    model.add(fixed != x, x < y, 2 * x != y + 100)
    result = flat(model, as_declared=True)
    assert [sorted(each.variables) for each in result.primitives] == [[0, 1], [1, 2], [1, 2]]
    assert result.domains[1] == range(3)


def test_a_forbidden_distance_is_two_disequalities():
    model = csp.Model()
    x, y = model.array("v", 2, range(5))
    model.add(abs(y - x) != 2)
    assert flat(model).primitives == [Linear((0, 1), (1, -1), "!=", gap) for gap in (-2, 2)]
