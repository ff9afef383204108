"""Likely slips get a message with the remedy in it."""

import warnings

import pytest

import cspkit as csp


@pytest.mark.parametrize("first", [1, 10])
@pytest.mark.parametrize(
    "make",
    [
        csp.Circuit,
        lambda xs: csp.Circuit(xs, optional=True),
        lambda xs: csp.Inverse(xs, [0, 1, 2, 3]),
        lambda xs: csp.Inverse([0, 1, 2, 3], xs),
    ],
)
def test_places_that_are_not_numbered_from_zero(make, first):
    m = csp.Model()
    xs = m.array("x", 4, range(first, first + 4))
    with pytest.raises(csp.ModelError, match=f"from 0 to 3.*from {first}.*subtract {first}"):
        make(xs)
    m.add(make(xs - first))
    assert csp.solve(m)


def test_a_node_that_nothing_reaches_is_no_slip():
    m = csp.Model()
    m.add(csp.Circuit(m.array("x", 4, range(1, 4))))
    assert csp.count(m) == 0


def test_plus_equals_adds():
    m = original = csp.Model()
    q = m.array("q", 3, range(3))
    m += csp.AllDifferent(q)
    m += [q[0] < q[1], q[2:] != 0]
    assert m is original and csp.count(m) == 2
    assert m.constraints[0].source == "m += csp.AllDifferent(q)"


def test_builtins_that_need_values_name_their_replacements():
    m = csp.Model()
    q = m.array("q", 3, range(3))
    with pytest.raises(csp.ModelError, match=r"^max\(\).*csp\.Maximum"):
        m.add(max(q) - min(q) <= 1 if q.size else True)
    with pytest.raises(csp.ModelError, match=r"^min\(\).*csp\.Minimum"):
        m.add(0 < min(q[0], q[1]) < 2)
    with pytest.raises(csp.ModelError, match=r"csp\.Maximum"):
        eval("max(q)")  # as at a prompt, with no source to read
    with pytest.raises(AttributeError, match=r"csp\.Maximum"):
        csp.Max(q)


@pytest.mark.parametrize("table", [csp.Table, csp.NegativeTable])
def test_a_row_with_a_value_that_no_variable_has(table):
    m = csp.Model()
    colour, size = m.var("colour", ["red", "green"]), m.var("size", range(3))
    m.var("other", ["blue"])
    with pytest.warns(UserWarning, match="'rde'.*did you mean 'red'") as caught:
        table([colour, size], [("rde", 1), ("green", 2)])
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="'2'.*add it to a domain"):
        table([colour, size], [("red", "2")])
    with warnings.catch_warnings(action="error"):
        table([colour, size], [("blue", 7), ("red", csp.ANY)])


def test_a_forbidden_value_that_the_variable_lacks():
    m = csp.Model()
    colour = m.var("colour", ["red", "green"])
    with pytest.warns(UserWarning, match="'Red' is not a value of colour; did you mean 'red'"):
        assert csp.count(m, forbid={colour: "Red"}) == 2
