"""A user's `select` and `order` mean the same on both backends that call them."""

from functools import partial
from itertools import count

import pytest

import cspkit as csp
from tests.classroom import australia

pytestmark = pytest.mark.parametrize("backend", ["auto", "textbook"])


def degree(domains, arcs):
    return max(domains, key=lambda x: sum(arc.variable is x for arc in arcs))


class Degree:
    def __call__(self, domains, *, arcs):
        return degree(domains, arcs)


def most_constraining(x, domains, arcs):
    def lost(a):
        return sum(not c.allows(a, b) for c in arcs if c.variable is x for b in domains[c.other])

    return iter(sorted(domains[x], key=lost, reverse=True))


@pytest.mark.parametrize(
    "select", [degree, partial(degree), Degree(), lambda left, graph: degree(left, graph)]
)
def test_select_is_given_the_arcs(select, backend):
    assert csp.solve(australia(), backend=backend, select=select)["SA"] == "red"
    assert csp.count(australia(), backend=backend, select=select) == 18


def test_order_is_given_the_arcs(backend):
    model = csp.Model()
    model.add(model.var("a", range(4)) <= model.var("b", range(4)))
    assert csp.solve(model, backend=backend, order=most_constraining)["a"] == 3


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"select": lambda: None}, r"written as select\(domains\) or"),
        ({"select": lambda assignment, problem, more: None}, "written as select"),
        ({"select": lambda domains: None}, "select must return one of the variables"),
        ({"select": list}, "select must return one of the variables"),
        ({"order": lambda x: None}, r"written as order\(variable, domains\) or"),
        ({"order": lambda x, domains: None}, "order must return each of"),
        ({"order": lambda x, domains: [domains[x]]}, "order must return each of"),
        ({"order": lambda x, domains: count()}, "order must return each of"),
        ({"order": lambda x, domains: domains[x].pop() and domains[x]}, "order must return each"),
    ],
)
def test_a_slip_is_named(keywords, message, backend):
    with pytest.raises(csp.ModelError, match=message):
        csp.count(australia(), backend=backend, **keywords)
