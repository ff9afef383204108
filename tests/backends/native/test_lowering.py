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
