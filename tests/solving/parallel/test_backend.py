"""Dividing a search must lose and repeat nothing, wherever it is cut."""

import math
import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

import pytest

import cspkit as csp
from cspkit.backends.dlx.splitting import ByItems
from cspkit.puzzles import queens
from cspkit.solving.parallel import optimising, parts, scheduler, timing
from tests import random_models
from tests.harness import TEXTBOOK_SETTINGS, verify


@pytest.fixture(scope="module")
def threads():
    with ThreadPoolExecutor(2) as pool:
        yield pool


@pytest.fixture
def impatient(monkeypatch):
    """Parts overrun at random, before their search or during it, however small they are."""
    chance, attempt, hedge = random.Random(0), parts.PartSearch._attempt, scheduler.Scheduler._hedge

    def hurried(self, task, budget):
        if task.patience < math.inf and (task.whole or chance.random() < 0.3):
            task = task._replace(part=replace(task.part, overdue=chance.random() < 0.6))
            task = task._replace(patience=-1 if chance.random() < 0.3 else task.patience)
        return attempt(self, task, budget)

    def sometimes(self):
        return 3 * self.hedged if hedge(self) and chance.random() < 0.2 else 0

    monkeypatch.setattr(parts.PartSearch, "_attempt", hurried)
    monkeypatch.setattr(scheduler.Scheduler, "_hedge", sometimes)
    monkeypatch.setattr(optimising, "WARMING", (-1, -1))
    monkeypatch.setattr(ByItems, "evidence", 0)
    monkeypatch.setattr(parts, "MOST_CODES", 200)
    for module in scheduler, optimising:
        monkeypatch.setattr(module, "PARTS_A_WORKER", 2)
        monkeypatch.setattr(module, "PIECES", 3)


@pytest.mark.parametrize("backend", ["native", "dlx"])
def test_random_models_agree_with_brute_force(backend, threads, impatient):
    taken = [verify(random_models.mixed(n), backend=backend, executor=threads) for n in range(30)]
    assert sum(taken) > 10


def test_textbook_settings_agree_with_brute_force(threads, impatient):
    for seed in range(8):
        settings = random.Random(seed).choice(TEXTBOOK_SETTINGS)
        assert verify(random_models.mixed(seed), backend="native", executor=threads, **settings)


@pytest.mark.filterwarnings("ignore:option")
@pytest.mark.parametrize("seed", range(12))
def test_covers_with_colours_and_multiplicities(seed, threads, impatient):
    chance = random.Random(seed)
    options = [
        dict.fromkeys(chance.sample(range(6), chance.randint(1, 2)))
        | {item: chance.choice([None, "red", "blue"]) for item in "xy" if chance.random() < 0.3}
        for _ in range(18)
    ]
    costs = [chance.randint(1, 9) for _ in options]
    cover = csp.ExactCover(
        options, primary=range(6), secondary="xy", multiplicity={0: (0, 2), 1: 2}, costs=costs
    )
    alone, shared = csp.Solver(cover), csp.Solver(cover, executor=threads)
    assert shared.count() == alone.count()
    assert sorted(map(cover.chosen, shared.solutions())) == sorted(
        map(cover.chosen, alone.solutions())
    )
    assert shared.solve().objective == alone.solve().objective


@pytest.mark.parametrize("backend", ["native", "dlx"])
def test_there_are_many_more_parts_than_workers(backend, threads, monkeypatch):
    monkeypatch.setattr(scheduler, "BEFORE_DIVIDING", 0)
    monkeypatch.setattr(scheduler, "HEDGE", math.inf)
    solver = csp.Solver(queens.model(10), backend=backend, executor=threads)
    assert solver.count() == 724
    assert solver.stats.details["split"]["parts"] >= 40


def test_independent_groups_are_counted_apart(threads, monkeypatch):
    monkeypatch.setattr(scheduler, "BEFORE_DIVIDING", 0)
    model = csp.Model()
    for name in "abcdefghijkl":
        q = model.array(name, 8, range(8))
        model.add(*(csp.AllDifferent(line) for line in (q, q + range(8), q - range(8))))
    model.var("free", range(10**12))
    solver = csp.Solver(model, executor=threads, time_limit=30)
    assert solver.count() == 92**12 * 10**12
    assert solver.count(on=[model["a"], model["l"][0]]) == 92 * 8


def test_a_count_that_lives_on_the_memo_stays_whole(threads):
    cells = [(row, col) for row in range(10) for col in range(10)]
    pairs = [[(r, c), (r + dr, c + 1 - dr)] for r, c in cells for dr in (0, 1)]
    dominoes = csp.ExactCover([pair for pair in pairs if pair[1] in cells])
    solver = csp.Solver(dominoes, executor=threads, time_limit=30)
    assert solver.count() == 258_584_046_368
    assert solver.stats.details["split"]["parts"] == 1


def test_a_huge_range_is_listed_lazily(threads, impatient):
    model = csp.Model()
    x, y = model.var("x", range(10**12)), model.var("y", range(10**12))
    model.add(x == y + 1)
    first = [each[x] for each in islice(csp.solutions(model, executor=threads), 100)]
    assert len(set(first)) == 100


def test_deep_expressions_travel(threads):
    model = csp.Model()
    deep = x = model.var("x", range(5))
    for _ in range(3000):
        deep = abs(deep - 1)
    model.add(deep == 0)
    assert csp.count(model, executor=threads) == csp.count(model) == 3
    assert csp.solve(model, executor=threads)[x] in (0, 2, 4)


def test_a_search_cut_short_says_so(threads):
    with pytest.raises(csp.LimitReached) as cut:
        csp.count(queens.model(20), executor=threads, time_limit=0.3)
    assert cut.value.count < 39_029_188_884
    result = csp.solve(csp.load("golomb", n=14), executor=threads, time_limit=0.3)
    assert result.status in ("sat", "unknown") and not result.complete
    started = time.perf_counter()
    list(threads.map(abs, range(4)))
    assert time.perf_counter() - started < 5  # the threads have been let go


@pytest.mark.parametrize("backend", ["cpsat", "textbook"])
def test_other_backends_count_on_one_worker(backend):
    assert csp.count(queens.model(6), backend=backend, workers=2) == 4


def test_local_search_races(threads):
    assert csp.solve(queens.model(50), backend="local", executor=threads).status == "sat"
    hopeless = csp.solve(queens.model(3), backend="local", executor=threads, max_steps=100)
    assert hopeless.status == "unknown"


@pytest.mark.parametrize(
    "keywords", [{"workers": 0}, {"workers": 1.5}, {"workers": 10**6}, {"executor": "tcp://x"}]
)
def test_bad_keywords_are_refused(keywords):
    with pytest.raises(csp.ModelError, match=next(iter(keywords))):
        csp.count(queens.model(4), **keywords)


def test_a_division_that_does_not_help_is_abandoned(threads, monkeypatch):
    """The advice leads the division away from the contradiction, so no part is any easier."""
    monkeypatch.setattr(scheduler, "BEFORE_DIVIDING", -1)
    monkeypatch.setattr(scheduler, "HEDGE", 0)
    monkeypatch.setattr(timing.Stopwatch, "searched", lambda self: 0)  # only the first try overruns
    model = csp.Model()
    decoys, core = model.array("decoy", 20, range(2)), model.array("core", 4, range(7))
    model.add(csp.Predicate(lambda *values: True, *decoys, core[0]))
    model.add(csp.Predicate(lambda *values: False, *core))
    model.branch_on(decoys)
    solver = csp.Solver(model, executor=threads, time_limit=30)
    assert solver.count() == 0
    assert solver.stats.details["split"]["parts"] < 60
