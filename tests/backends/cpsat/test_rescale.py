"""Large numbers, on which OR-Tools itself goes wrong."""

from collections import Counter

import pytest

import cspkit as csp
from cspkit.backends.cpsat.digits import MAX_SUM, MAX_VALUE
from cspkit.backends.cpsat.run import Search
from tests.backends.cpsat.large_values import outcome

B = 2**33


def count(model, **keywords):
    return csp.count(model, backend="cpsat", time_limit=30, **keywords)


def best(model):
    result = csp.solve(model, backend="cpsat", time_limit=30)
    assert result.complete
    return result.objective


@pytest.fixture(autouse=True)
def only_small_numbers_reach_cp_sat(monkeypatch):
    def checked(search, budget, rows=Search.rows):
        proto = search.model.proto
        reach = [max(map(abs, variable.domain)) for variable in proto.variables]
        assert max(reach) <= 2 * MAX_VALUE  # a task's end is its start plus its duration
        for linear in (each.linear for each in proto.constraints if each.has_linear()):
            terms = zip(linear.vars, linear.coeffs, strict=True)
            assert sum(abs(weight) * reach[variable] for variable, weight in terms) <= MAX_SUM
        return rows(search, budget)

    monkeypatch.setattr(Search, "rows", checked)


@pytest.mark.parametrize("bits", [22, 30, 33, 45])
def test_random_models_agree_with_brute_force(bits):
    outcomes = Counter(outcome(seed, bits) for seed in range(60, 100))
    assert outcomes.keys() <= {"right", "past 62 bits"} and outcomes["right"] > 15


def test_a_table():
    model = csp.Model()
    x, y, z = model.var("x", range(B, B + 3)), model.var("y", [1, 2]), model.bool("z")
    model.add(csp.Table([x, y, z], [(B, 2, 1), (B + 1, 2, 1), (B + 2, 2, 1), (B + 2, 1, 0)]))
    assert count(model) == 4
    model.minimize(y)
    assert best(model) == 1


def test_a_table_with_wildcards_on_wide_domains():
    model = csp.Model()
    x, y = model.var("x", range(B * 99)), model.var("y", range(2))
    model.add(csp.Table([x, y], [(B + 1, csp.ANY), (5, 1), (-B, 0)]))
    assert count(model) == 3


@pytest.mark.parametrize("most", [29, 29_999])
def test_the_greatest_product(most):
    model = csp.Model()
    model.maximize(model.var("x", [10**9, 10**9 + 1]) * model.var("y", range(most + 1)))
    assert best(model) == (10**9 + 1) * most


def test_a_product_in_a_comparison():
    model = csp.Model()
    x = model.var("x", [3 * 10**9, 3 * 10**9 + 1])
    model.add(x * model.var("y", range(3)) >= model.var("z", range(2)))
    assert count(model) == 10


def test_factors():
    model = csp.Model()
    x, y = model.array("factor", 2, range(99_000, 101_000))
    model.add(x * y == 100_003 * 99_991)
    assert count(model) == 2


def test_a_long_sum():
    model = csp.Model()
    x, weights = model.array("x", 300, range(2)), [B * 99 + n**3 for n in range(300)]
    model.add(x @ weights <= 2 * B * 99 + 9)
    assert count(model, assume=dict.fromkeys(x[5:], 0)) == 1 + 5 + 3


def test_the_widest_domains():
    model = csp.Model()
    x = model.array("x", 3, range(-(2**60), 2**60))
    model.add(csp.AllDifferent(x), x[0] < x[1], x[1] <= B)
    model.maximize(x[0])
    assert best(model) == B - 1


def test_givens_and_projections():
    model = csp.Model()
    x, y = model.var("x", range(B * 99)), model.var("y", range(B, B + 3))
    model.add(x.isin([5, 4101, B, B * 98]))
    assert (count(model), count(model, on=[x]), count(model, on=[y])) == (12, 4, 3)
    assert count(model, assume={x: B}, forbid={y: [B + 1]}) == 2
    assert count(model, assume={y: B + 2}, forbid={x: [5, B]}) == 2


def test_positions_declared_with_wide_domains():
    model = csp.Model()
    after, before = (model.array(name, 4, range(-B, B)) for name in ("after", "before"))
    model.add(csp.Circuit(after), csp.Inverse(after, before))
    assert count(model) == 6


@pytest.mark.parametrize("horizon", [100, B])
def test_tasks_at_timestamps(horizon):
    model, noon = csp.Model(), 1_800_000_000_000
    start, lasts = model.array("start", 3, range(noon, noon + horizon)), [7, 11, 13]
    model.add(csp.NoOverlap(start[:2], lasts[:2]), csp.Cumulative(start, lasts, [B] * 3, 2 * B))
    model.minimize(csp.Maximum(start + lasts))
    assert best(model) == noon + 18
