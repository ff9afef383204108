import json
import random
import time
from itertools import combinations, product

import pytest

import cspkit as csp
from cspkit.analysis.explaining import conflicts
from cspkit.analysis.explaining import report as explanation


def random_model(seed):
    chance, model = random.Random(seed), csp.Model()
    x = [model.var(name, chance.choice([range(3), [0, 2, 5000], [2, 1]])) for name in "abcd"]
    for _ in range(chance.randint(2, 9)):
        a, b, c = chance.sample(x, 3)
        kinds = [a != b, a < b, a + b == c, a != 2, csp.AllDifferent(a, b, c), a // b == 1]
        model.add(chance.choice([*kinds, a == b, (a == 0) | (b == 2)]))
    return model, x


def breakages(model, allowed=lambda assignment: True):
    """For every assignment, the constraints that it breaks."""
    x = model.variables
    every = (dict(zip(x, row, strict=True)) for row in product(*(v.values for v in x)))
    return [set(csp.check(model, each)) for each in every if allowed(each)]


def assert_right(found, broken):
    def solvable(constraints):
        return any(each.isdisjoint(constraints) for each in broken)

    assert found.complete and found.fewest
    if set() in broken:
        assert (found.status, found.constraints, found.drop) == ("sat", [], [])
        return
    assert found.minimal and not solvable(found.constraints)
    assert all(solvable(set(found.constraints) - {each}) for each in found.constraints)
    assert set(found.drop) in broken and len(found.drop) == min(map(len, broken))


@pytest.mark.parametrize("by_cores", [False, True])
@pytest.mark.parametrize("seed", range(80))
def test_conflicts_and_repairs_against_brute_force(seed, by_cores, monkeypatch):
    monkeypatch.setattr(conflicts, "FEWEST_SWITCHED", 1 if by_cores else 1000)
    model, (a, b, *_) = random_model(seed)
    assert_right(csp.explain(model), breakages(model))
    found = csp.explain(model, assume={a: 2}, forbid={b: [2]})
    assert_right(found, breakages(model, lambda values: values[a] == 2 and values[b] != 2))
    if found:
        tests = {"a == 2": lambda v: v[a] == 2, "b != 2": lambda v: v[b] != 2}
        names = {each.name for each in found.assumed}
        for spared in [None, *names]:
            kept = [tests[name] for name in names - {spared}]
            broken = breakages(model, lambda v, kept=kept: all(test(v) for test in kept))
            assert any(each.isdisjoint(found.constraints) for each in broken) == bool(spared)


def test_a_constraint_that_fails_alone_is_the_whole_explanation():
    model = csp.Model()
    x, y = model.var("x", range(6)), model.var("y", range(6))
    model.add(x + y >= 11, name="large")
    model.add(x + y <= 5)
    (only,) = csp.explain(model).constraints
    assert (only.name, only.source) == ("large", 'model.add(x + y >= 11, name="large")')
    assert f"large: x + y >= 11  (test_explain.py, line {only.line})" in str(csp.explain(model))


def test_answers_that_have_no_conflict():
    model = csp.Model()
    x = model.var("x", range(3))
    model.add(x > 0)
    found = csp.explain(model)
    assert not found and not found.minimal and found.solution[x] > 0
    found = csp.explain(model, assume={x: 7})
    assert found.constraints == [] and "do not allow x == 7" in str(found) and found.drop is None
    model.array("nothing", 0, [])
    model.add(False)
    assert [each.name for each in csp.explain(model).constraints] == ["False"]
    assert "whatever is assumed" in str(csp.explain(model, assume={x: 1}))
    empty = model.var("y", range(-2))
    found = csp.explain(model)
    assert found.empty is empty and found.constraints == [] and found.drop is None
    assert "y was declared with no values" in str(found)
    with pytest.raises(csp.ModelError, match="local search"):
        csp.explain(model, backend="local")


def test_an_explanation_is_true_wherever_time_runs_out(monkeypatch):
    model = csp.load("australia", colors=2)
    broken, solve, seen = breakages(model), conflicts.Trials.solve, set()
    for allowed in range(30):
        calls = iter(range(allowed))

        def limited(self, constraints, calls=calls):
            if next(calls, None) is None:
                raise csp.LimitReached()
            return solve(self, constraints)

        monkeypatch.setattr(conflicts.Trials, "solve", limited)
        found = csp.explain(model)
        seen.add((found.status, found.minimal, found.fewest))
        assert ("Time ran out" in str(found)) != found.fewest
        assert not found or all(each & set(found.constraints) for each in broken)
        assert not found.minimal or len(found.constraints) == 3
        assert found.drop is None or set(found.drop) in broken
        assert not found.fewest or len(found.drop) == 2
    assert len(seen) == 4


def test_limits_stop_the_search(monkeypatch):
    started = time.perf_counter()
    found = csp.explain(csp.random_binary(100, 15, 0.2, 0.24), time_limit=0.2)
    assert (found.status, found.complete, found.constraints) == ("unknown", False, [])
    monkeypatch.setattr(explanation, "PATIENCE", 0.3)
    model = csp.Model()
    model.add(a != b for a, b in combinations(model.array("x", 30, range(3)), 2))
    found = csp.explain(model)
    assert found.minimal and not found.fewest
    assert time.perf_counter() - started < 20


def test_thousands_of_constraints_take_few_solves():
    model = csp.Model()
    x = model.array("x", 2001, ["red", "green"])
    model.add(x[i] != x[i - 1] for i in range(2001))
    found = csp.explain(model)
    assert len(found.constraints) == 2001 and found.stats.details["solves"] < 30

    chance, model = random.Random(1), csp.Model()
    x = model.array("x", 1500, range(4)).tolist()
    pairs = [chance.sample(x, 2) for _ in range(2000)] + list(combinations(x[::300], 2))
    model.add(a != b for a, b in chance.sample(pairs, len(pairs)))
    found = csp.explain(model)
    assert len(found.constraints) == 10 and found.stats.details["solves"] < 80


@pytest.mark.parametrize("backend", ["cpsat", "textbook", "dlx"])
def test_other_backends(backend):
    found = csp.explain(csp.load("australia", colors=2), backend=backend)
    assert (len(found.constraints), len(found.drop), found.stats.backend) == (3, 2, backend)


def test_the_command(cli):
    done = cli("explain", "australia", "-p", "colors=2", "--json")
    record = json.loads(done.stdout)
    assert (done.returncode, record["minimal"], len(record["drop"])) == (1, True, 2)
    assert record["constraints"][0]["source"].startswith("model.add(")
    done = cli("explain", "australia", "--assume", "WA=red", "--why", "Q=red")
    assert done.returncode == 1 and "WA == 'red' and Q != 'red'" in done.stdout
    assert cli("explain", "australia").returncode == 0
    assert cli("explain", "australia", "--time-limit", "0").returncode == 3
    done = cli("explain", "australia", "--why-not", "XX=red")
    assert done.returncode == 2 and "XX" in done.stderr


def test_conditions_can_be_assumed():
    model = csp.Model()
    x, y, z = (model.var(name, range(5)) for name in "xyz")
    model.add(x < y, name="order")
    found = csp.explain(model, assume=[z > 1, x + 1 > y])
    assert [each.name for each in found.constraints] == ["order"] and len(found.assumed) == 1


def test_a_clique_that_switches_would_hide_is_still_explained():
    model = csp.Model()
    pigeons = list(model.array("pigeon", 13, range(12)))
    model.add(one != other for n, one in enumerate(pigeons) for other in pigeons[:n])
    found = csp.explain(model)
    assert found.complete and len(found.constraints) == 78
