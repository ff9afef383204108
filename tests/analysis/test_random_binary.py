from itertools import combinations

import pytest

import cspkit as csp


def test_density_and_tightness_are_exact():
    assert csp.structure(csp.random_binary(9, 3, 0.25, 0.5)).graph.number_of_edges() == 9
    edges = csp.structure(csp.random_binary(7, 2, 1, 0.5)).graph.edges
    assert set(edges) == set(combinations([f"x[{i}]" for i in range(7)], 2))
    counts = [csp.count(csp.random_binary(2, 10, 1, tightness)) for tightness in (0, 0.37, 1)]
    assert counts == [100, 63, 0]


def test_the_seed_fixes_the_model():
    def solutions(seed):
        return {tuple(s["x"]) for s in csp.solutions(csp.random_binary(5, 3, 0.6, 0.3, seed))}

    assert solutions(1) == solutions(1) != solutions(2)


def test_there_is_a_phase_transition():
    def solved(tightness):
        return sum(
            bool(csp.solve(csp.random_binary(tightness=tightness, seed=s))) for s in range(9)
        )

    assert (solved(0.3), solved(0.46)) == (9, 0)


@pytest.mark.parametrize(
    "wrong", [{"density": 50}, {"variables": 2.5}, {"seed": "a"}, {"variables": 10**6}]
)
def test_bad_arguments(wrong):
    with pytest.raises(csp.ModelError):
        csp.random_binary(**wrong)
