import pytest

import cspkit as csp
from cspkit.backends.flat import form
from cspkit.backends.native.prepared import Prepared
from cspkit.backends.native.wiring import Manner
from cspkit.budget import Budget


@pytest.mark.parametrize(
    ("primitive", "name"), [(form.Global(csp.AllEqual([]), [0]), "AllEqual"), ((0,), "tuple")]
)
def test_what_it_does_not_know_is_refused_by_name(primitive, name):
    with pytest.raises(csp.Unsupported, match=name):
        Prepared(form.Flat([range(2), range(1, 2)], [primitive]), 1, Manner.FREE, Budget())


def test_a_wildcard_stands_for_a_sparse_variables_values_and_not_its_gaps():
    model = csp.Model()
    letter, number = model.var("letter", "acot"), model.var("number", [0, 1, 2, 10**12])
    model.add(csp.Table([letter, number], [("c", csp.ANY), ("o", 1), ("a", 0)]))
    assert csp.count(model, time_limit=30) == 6
