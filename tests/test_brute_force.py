"""Every backend against brute force, on every line of `meanings.py` and on mixed models."""

import pytest

import cspkit as csp
from tests import harness, random_models
from tests.meanings import CONDITIONS, NUMBERS

RULES = [*CONDITIONS, *NUMBERS]


def verify_all(cases, backend):
    """Only `dlx` may refuse every case, and a test below sees that it takes its share."""
    taken = [
        harness.verify(case, **keywords)
        for case in cases
        for keywords in harness.settings_for(case, [backend])
    ]
    assert any(taken) or backend == "dlx", "nothing was compared"
    return sum(taken)


@pytest.mark.parametrize("backend", harness.INSTALLED)
@pytest.mark.parametrize("rule", RULES)
def test_one_constraint(rule, backend):
    numbers = {"native": (0, 3, 5, 6), "cpsat": (0, 7)}.get(backend, (1,))
    verify_all((random_models.one_rule(rule, number) for number in numbers), backend)


@pytest.mark.parametrize("backend", harness.INSTALLED)
def test_mixed_models(backend):
    verify_all(map(random_models.mixed, range(20 if backend == "native" else 6)), backend)


@pytest.mark.parametrize("backend", ["native", "dlx", "auto"])
def test_themed_models(backend):
    assert verify_all((random_models.themed(seed, room=300) for seed in range(8)), backend)


@pytest.mark.parametrize("backend", harness.INSTALLED)
@pytest.mark.parametrize(
    "idle",
    [
        lambda part: csp.AllEqual([part]),
        lambda part: csp.Ordered([part]),
        lambda part: csp.Cardinality([part], {}),
        lambda part: csp.Count([], part) == 0,
    ],
)
def test_a_constraint_with_nothing_to_say_is_still_false_if_it_divides_by_zero(idle, backend):
    model = csp.Model()
    model.add(idle(6 // model.var("divisor", [0])))
    assert not csp.solve(model, backend=backend, time_limit=0.05)


def test_a_broad_model_near_its_planted_solution():
    harness.check_near_planted(random_models.broad(0), "native", time_limit=30)


@pytest.mark.parametrize("seed", range(4))
def test_large_models_against_cp_sat(seed):
    assert harness.check_large(random_models.large(seed), "native") >= 1


@pytest.mark.parametrize("rule", ["AllDifferent", "!=", "Table"])
def test_dlx_does_not_pass_by_refusing(rule):
    cases = (random_models.one_rule(rule, number) for number in (0, 1, 8, 9))
    assert any(harness.verify(case, backend="dlx") for case in cases)


def test_local_search_does_not_pass_by_giving_up():
    cases = [case for case in map(random_models.mixed, range(12)) if case.solutions]
    found = [csp.solve(case.model, backend="local", max_steps=300) for case in cases]
    assert sum(map(bool, found)) > len(cases) // 2 > 2


@pytest.mark.parametrize("rule", RULES)
def test_the_random_models_tell_true_from_false(rule):
    """Otherwise a backend could pass by ignoring the constraint, or by always failing."""
    cases = (random_models.one_rule(rule, number) for number in range(40))
    assert any(
        case.solutions and any(not case.conditions[0](each) for each in case.assignments())
        for case in cases
    )


def test_every_public_constraint_has_a_line():
    public = [getattr(csp, name) for name in csp.__all__ if name[0].isupper()]
    kinds = {k.__name__ for k in public if isinstance(k, type) and issubclass(k, csp.Expression)}
    assert kinds - set(RULES) == {"Expression", "GlobalConstraint", "Variable"}
