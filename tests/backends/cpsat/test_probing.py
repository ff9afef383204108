"""With probing, OR-Tools 9.15 lists 491 solutions of this model, of which 24 break it."""

import cspkit as csp


def test_presolve_drops_no_constraint_from_a_count():
    model = csp.Model()
    a, b, c, _, e, f = x = [model.var(name, range(6)) for name in "abcdef"]
    model.add(csp.AllDifferentExcept(x, [0]))
    model.add((a - 1 != c) & ((a < e) | (c == 2)), (a - 1 != e) & ((a < f) | (e == 2)))
    model.add((f != a) & ((f < e) | (a == 2)))
    for backend in ("textbook", "cpsat"):
        assert csp.count(model, backend=backend) == 467
        assert csp.count(model, [a, b], backend=backend) == 19
