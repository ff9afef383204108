"""An optimisation that is stopped and divided anywhere must still reach the optimum."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import cspkit as csp
from cspkit.backends.base import Query, Settings
from cspkit.backends.dlx.backend import Dlx
from cspkit.backends.dlx.splitting import ByItems
from cspkit.backends.native import splitting
from cspkit.backends.native.backend import Native
from cspkit.budget import Budget
from cspkit.model.model import freeze
from cspkit.solving.parallel import optimising, timing


@pytest.fixture(scope="module")
def threads():
    with ThreadPoolExecutor(3) as pool:
        yield pool


def shop(chance):
    jobs = [[(m, chance.randint(1, 30)) for m in chance.sample(range(8), 8)] for _ in range(9)]
    return csp.load("job_shop", jobs=jobs)


def tour(chance):
    towns = [(chance.randint(0, 99), chance.randint(0, 99)) for _ in range(15)]
    return csp.load("salesman", towns=towns)


def knapsack(chance):
    model = csp.Model()
    packed = model.array("packed", 30, range(2))
    weights, sizes, values = ([chance.randint(1, 99) for _ in packed] for _ in range(3))
    model.add((packed * weights).sum() <= 600, (packed * sizes).sum() <= 600)
    model.add(csp.Predicate(lambda *some: sum(some) != 2, *packed[:4]))
    model.maximize((packed * values).sum())
    return model


def cover(chance):
    options = sorted({tuple(sorted(chance.sample(range(16), 2))) for _ in range(70)})
    return csp.ExactCover(options, costs=[chance.randint(-20, 99) for _ in options])


@pytest.mark.parametrize(
    ("build", "literals"), [(shop, 10**6), (shop, 100), (tour, 10**6), (knapsack, 10**6)]
)
def test_slices_lose_no_solution(build, literals, threads, monkeypatch):
    """Each slice ends at the engine's next look at the clock, or at the one after."""
    chance = random.Random(0)
    monkeypatch.setattr(optimising, "WARMING", (-1, -1))
    monkeypatch.setattr(splitting, "MOST_LITERALS", literals)
    monkeypatch.setattr(timing.Stopwatch, "searched", lambda _: 9 * (chance.random() < 0.7))
    parts = 0
    for seed in range(2):
        model, seen = build(random.Random(seed)), []
        result = csp.solve(model, executor=threads, seed=seed or None, on_improve=seen.append)
        assert (result.status, result.objective) == ("optimal", csp.solve(model).objective)
        parts += result.stats.details["split"]["parts"]
        values = [each.objective for each in seen]
        assert values == sorted(set(values), reverse=build is not knapsack)
    assert parts > 6


@pytest.mark.parametrize("keywords", [{"backend": "dlx"}, {"inference": "fc"}])
def test_a_search_that_starts_again_loses_no_solution(keywords, threads, monkeypatch):
    chance, parts = random.Random(0), 0
    monkeypatch.setattr(optimising, "WARMING", (-1, -1))
    monkeypatch.setattr(optimising, "PARTS_A_WORKER", 2)
    monkeypatch.setattr(ByItems, "evidence", 0)
    monkeypatch.setattr(timing.Stopwatch, "searched", lambda _: 9 * (chance.random() < 0.1))
    for seed in range(4):
        model = cover(random.Random(seed))
        result = csp.solve(model, executor=threads, **keywords)
        assert (result.status, result.objective) == ("optimal", csp.solve(model).objective)
        parts += result.stats.details["split"]["parts"]
    assert parts > 20


def test_a_long_descent_is_not_begun_again_and_again(threads, monkeypatch):
    monkeypatch.setattr(timing.Stopwatch, "searched", lambda _: 9)
    monkeypatch.setattr(optimising, "WARMING", (-1, -1))
    model = csp.Model()
    chain = model.array("chain", 3000, range(3))
    model.add(chain[1:] != chain[:-1])
    model.minimize(chain[0])
    result = csp.solve(model, executor=threads)
    assert result.objective == 0 and result.stats.nodes < 3 * csp.solve(model).stats.nodes


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("kind", "settings"),
    [(Dlx, Settings()), (Native, Settings("fc", "first")), (Native, Settings("ac3"))],
)
def test_a_part_looks_only_for_what_beats_the_best(kind, settings, seed):
    backend = kind(freeze(cover(random.Random(seed))), settings, Budget())
    found = [codes.tolist() for codes in backend.improvements(Query(), Budget())]
    for number, codes in enumerate(backend.improvements(Query(), Budget()) if found else ()):
        other = kind(backend.problem, settings, Budget())
        better = [each.tolist() for each in other.improvements(Query(beat=codes), Budget())]
        assert better == found[number + 1 :]
    assert found
