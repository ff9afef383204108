"""The structures that only large constraints get, against the ones that small constraints do."""

import random
import tracemalloc
from itertools import islice, pairwise
from unittest.mock import patch

import pytest

import cspkit as csp
from cspkit.backends.native import distinct
from cspkit.backends.native.global_constraints import PROPAGATED
from cspkit.budget import Budget
from tests import harness, random_models


@pytest.mark.parametrize("rule", ["NoOverlap", "AllDifferentExcept", "AllDifferent with offsets"])
def test_the_propagators_for_many_operands_are_right_on_few(rule):
    always = {kind: each._replace(fewest=1) for kind, each in PROPAGATED.items()}
    with patch.dict(PROPAGATED, always), patch.object(distinct, "PAIRWISE", 0):
        cases = (random_models.one_rule(rule, number) for number in range(25))
        assert sum(harness.verify(case, backend="native", tabulate=False) for case in cases) > 15


@pytest.mark.parametrize("seed", range(12))
def test_values_withdrawn_from_wide_domains_come_back(seed):
    rng, model = random.Random(seed), csp.Model()
    width = rng.choice([70, 200, 10**6])
    x = model.array("x", 70, range(width))
    model.add(csp.AllDifferent(x + [rng.randrange(2) * (width > 70) for _ in x]))
    for a, b in (rng.sample(list(x), 2) for _ in range(6)):
        model.add(a + rng.randrange(5) <= b)
    keywords = {"select": "mrv"} if seed % 2 else {"backend": "native", "seed": seed}

    def listing(solver):
        return [each["x"].tolist() for each in islice(solver.solutions(), 40)]

    solver = csp.Solver(model, **keywords)
    found = listing(solver)
    assert len(set(map(tuple, found))) == 40
    assert not any(csp.check(model, {"x": each}) for each in found)
    assert listing(solver) == found
    if seed % 2:
        with patch.object(distinct, "PAIRWISE", 100):
            assert listing(csp.Solver(model, **keywords)) == found


@pytest.mark.parametrize("keywords", [{"backend": "native", "seed": 1}, {"select": "mrv"}], ids=str)
def test_a_large_all_different_takes_little_memory(keywords):
    model = csp.Model()
    model.add(csp.AllDifferent(model.array("x", 1500, range(1500))))
    tracemalloc.start()
    try:
        assert csp.solve(model, **keywords)
        assert tracemalloc.get_traced_memory()[1] < 12_000_000  # a byte for each pair is 2 MB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("tasks", "room"), [(40, 6), (100, 4), (100, 1000), (1000, 4)])
@pytest.mark.parametrize("shared", [False, True])
def test_tasks_with_ample_room_are_placed_without_a_failure(tasks, room, shared):
    model, lengths = csp.Model(), [task * 7 % 5 for task in range(tasks)]
    starts = model.array("start", tasks, range(room * tasks))
    model.add(
        csp.Cumulative(starts, lengths, lengths, 7) if shared else csp.NoOverlap(starts, lengths)
    )
    result = csp.solve(model, backend="native")
    assert result and result.stats.failures == 0


def test_many_tasks_kept_apart_pair_by_pair_are_placed_without_a_failure():
    model = csp.Model()
    model.add(csp.NoOverlap(model.array("start", 60, range(240)), 3).decompose())
    result = csp.solve(model, backend="native")
    assert result and result.stats.failures == 0


@pytest.mark.parametrize("select", ["mrv", "mrv-degree", "dom-wdeg"])
def test_choosing_among_many_variables_takes_little_work_for_each(select):
    """The engine looks at the clock once for every so much work."""
    model = csp.Model()
    x = list(model.array("x", 20_000, range(3)))
    model.add(a != b for a, b in pairwise(x))
    solver = csp.Solver(model, select=select)
    assert solver.solve().stats.nodes == len(x)
    with patch.object(Budget, "check", autospec=True) as looks:
        assert solver.solve()
    assert 0 < looks.call_count < (100 if csp.COMPILED else 2000)
