"""Helpers whose values are few and far apart."""

from itertools import product

import pytest

import cspkit as csp
from cspkit.backends.flat.flatten import Style, flatten
from cspkit.budget import Budget
from cspkit.model.model import freeze

FAR = (-(10**7), 0, 3, 10**8)
KINDS = {
    "sum": lambda x, y, at: x + 2 * y,
    "product": lambda x, y, at: x * y,
    "square": lambda x, y, at: x**2,
    "quotient": lambda x, y, at: x // (y + 1),
    "remainder": lambda x, y, at: x % (y + 1),
    "abs": lambda x, y, at: abs(x - y),
    "maximum": lambda x, y, at: csp.Maximum(x, y, at),
    "minimum": lambda x, y, at: csp.Minimum(x, y, at),
    "element": lambda x, y, at: csp.element([x, y], at),
}


def declared(kind):
    model = csp.Model()
    return model, KINDS[kind](*model.array("v", 2, FAR), model.bool("at"))


@pytest.mark.parametrize("kind", KINDS)
def test_they_are_listed_only_for_a_backend_that_asks(kind):
    model, number = declared(kind)
    model.minimize(number)
    listed, whole = (flatten(freeze(model), Budget(), Style(sparse=s)) for s in (True, False))
    assert max(map(len, listed.domains)) < 200
    assert isinstance(whole.domains[whole.cost], range)


@pytest.mark.parametrize("backend", ["native", "cpsat"])
@pytest.mark.parametrize("kind", KINDS)
def test_they_can_be_compared_with_words(kind, backend):
    model, number = declared(kind)
    word = model.var("word", ["red", 0, 3, 10**8])
    model.add(csp.AllDifferent(word, number))
    assert csp.count(model, backend=backend) == csp.count(model, backend="python-constraint")


def test_a_value_taken_from_one_stays_out_of_its_interval():
    model, total = declared("sum")
    model.add(~total.isin([3, 6, 9]), csp.NegativeTable([total], [[0]]), abs(total) != 10**8)
    expected = sum(x + 2 * y not in (0, 3, 6, 9, 10**8) for x, y in product(FAR, FAR))
    assert csp.count(model) == 2 * expected
