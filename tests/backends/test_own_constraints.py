"""A constraint class of the user's: who calls `prune`, who `decompose`, and bad answers."""

import copy
import pickle
import random
import threading
from decimal import Decimal
from enum import IntEnum
from itertools import pairwise, product

import pytest

import cspkit as csp

PRUNING = [{}, {"inference": "ac3"}, {"backend": "textbook"}]
PRUNING += [{"backend": "textbook", "algorithm": "backjumping"}]


class Rising(csp.GlobalConstraint):
    def __init__(self, *operands):
        super().__init__(*operands)
        self.called = set()

    def holds(self, values):
        return all(a < b for a, b in pairwise(values))

    def prune(self, domains):
        self.called.add("prune")
        for place in range(1, len(domains)):
            least = min(domains[place - 1], default=99)
            domains[place] = [value for value in domains[place] if value > least]
        return domains


class Both(Rising):
    def decompose(self):
        self.called.add("decompose")
        return [a < b for a, b in pairwise(self.operands)]


def rising(kind=Both, count=3, top=5):
    model = csp.Model()
    constraint = kind(model.array("x", count, range(top)))
    model.add(constraint)
    return model, constraint


@pytest.mark.parametrize("keywords", [*PRUNING, {"backend": "cpsat"}, {"backend": "dlx"}], ids=str)
def test_a_backend_prunes_or_decomposes(keywords):
    model, constraint = rising()
    assert csp.count(model, **keywords) == 10
    assert constraint.called == {"prune" if keywords in PRUNING else "decompose"}


@pytest.mark.parametrize("backend", ["native", "textbook"])
@pytest.mark.parametrize("kind", [Rising, Both])
def test_prune_speaks_once_the_constraint_must_hold(backend, kind):
    model = csp.Model()
    x, b = model.array("x", 8, range(12)), model.var("b", [0, 1])
    model.add(b == (constraint := kind([*x[:7], x[7] + 1])))
    assert list(csp.propagate(model, backend=backend, assume={b: 0})[x[7]]) == list(range(12))
    assert "prune" not in constraint.called
    assert list(csp.propagate(model, backend=backend, assume={b: 1})[x[7]]) == list(range(6, 12))
    assert "prune" in constraint.called


@pytest.mark.parametrize("keywords", [*PRUNING, {"inference": "fc"}, {"backend": "cpsat"}], ids=str)
@pytest.mark.parametrize("kind", [Rising, Both])
def test_negated_and_reified(kind, keywords):
    forms = [
        (lambda c, b: ~c, lambda c, b: not c),
        (lambda c, b: c == b, lambda c, b: c == b),
        (lambda c, b: (b == 1).implies(c), lambda c, b: c or not b),
        (lambda c, b: c ^ (b == 1), lambda c, b: c != b),
        (lambda c, b: c & (b == 1), lambda c, b: c and b),
    ]
    for build, meaning in forms:
        model = csp.Model()
        (w, x, y, z), b = model.array("x", 4, range(3)), model.var("b", [0, 1])
        model.add(build(kind(w - 1, x, 4 // y, z + w + 1), b))
        expected = sum(
            meaning(y != 0 and w - 1 < x < 4 // y < z + w + 1, b)
            for w, x, y, z, b in product(*[range(3)] * 4, range(2))
        )
        assert csp.count(model, **keywords) == expected


def test_a_trace_shows_what_prune_removes():
    model, _ = rising(count=8, top=12)
    for own in {}, {"ac3": lambda domains, queue, revise: [revise(domains, a) for a in queue]}:
        steps = [str(event) for event in csp.trace(model, max_events=30, **own).events]
        assert "0 and 1 leave x[2]: Both.prune rules them out" in steps


@pytest.mark.parametrize("keywords", PRUNING[:3], ids=str)
@pytest.mark.parametrize(
    "answer", [False, True, None, [], [[1]], [[1]] * 4, [1, 2, 3], [None] * 3, [[[1]]] * 3, "abc"]
)
def test_a_bad_answer_from_prune(answer, keywords):
    model, _ = rising(type("Mine", (Rising,), {"prune": lambda self, domains: answer}))
    with pytest.raises(csp.ModelError, match=r"Mine\.prune must return .* its 3 operands"):
        csp.count(model, **keywords)


@pytest.mark.parametrize(
    "decompose",
    [
        lambda self: False,
        lambda self: "x < y",
        lambda self: [None],
        lambda self: sum(self.operands),
        lambda self: [self],
        lambda self: csp.Model().var("other", range(2)) == 1,
    ],
)
def test_a_bad_answer_from_decompose(decompose):
    members = {"holds": Rising.holds, "decompose": decompose}
    model, _ = rising(type("Mine", (csp.GlobalConstraint,), members))
    with pytest.raises(csp.ModelError, match=r"Mine\.decompose must return a condition"):
        csp.count(model)


def _in_place(x, y, gap):
    least, most = x[0] + gap, y[-1] - gap
    while x and x[-1] > most:
        x.pop()
    del y[: sum(value < least for value in y)]
    return [x, y]


BOUNDING = [
    lambda x, y, gap: [range(x[0], y[-1] - gap + 1), range(x[0] + gap, y[-1] + 1)],
    lambda x, y, gap: [range(-(10**30), y[-1] - gap + 1), y],
    lambda x, y, gap: [x[:-1] if x[-1] + gap > y[-1] else x[:], y[::-1]],
    lambda x, y, gap: [x[:1] + x, {value for value in reversed(y) if value >= min(x) + gap}],
    lambda x, y, gap: [x, y.copy()],
    _in_place,
]


class Apart(csp.GlobalConstraint):
    def __init__(self, x, y, gap, bounding):
        super().__init__(x, y)
        self.gap, self.bounding = gap, bounding

    def holds(self, values):
        return values[0] + self.gap <= values[1]

    def prune(self, domains):
        assert all(each[:20] == sorted(each[:20]) for each in domains)
        return self.bounding(*domains, self.gap)


@pytest.mark.parametrize("keywords", [{}, {"backend": "textbook"}], ids=str)
def test_wide_domains_are_bounded_rightly(keywords, monkeypatch):
    monkeypatch.setattr("cspkit.backends.own_constraints.MANY", 3)
    for seed in range(60):
        rng, model = random.Random(seed), csp.Model()
        kinds = [range(-5, 9), range(12, -3, -1), range(0, 20, 3), rng.sample(range(-9, 30), 9)]
        kinds.append([rng.randrange(-4, 4) * 5000 + each for each in range(8)])
        xs, ys = rng.choice(kinds), rng.choice(kinds)
        x, y = model.var("x", xs), model.var("y", ys)
        gap, shift, hole = rng.randint(-3, 14), rng.choice([0, 0, 2]), rng.choice(ys)
        model.add(Apart(x + shift if shift else x, y, gap, BOUNDING[seed % 6]), y != hole)
        expected = {(a, b) for a in xs for b in ys if a + shift + gap <= b != hole}
        assert {(each[x], each[y]) for each in csp.solutions(model, **keywords)} == expected, seed


@pytest.mark.parametrize("bounding", [BOUNDING[0], BOUNDING[4]])
def test_the_last_open_variable_of_a_wide_domain(bounding):
    model = csp.Model()
    x, y = model.var("x", [1400, 2990]), model.var("y", range(3000))
    model.add(Apart(x, y, 5, bounding), y != 2000)
    assert csp.count(model) == 1594 + 5


def test_bounding_a_wide_domain_looks_at_few_of_its_values():
    model = csp.Model()
    x, y = model.var("x", range(10**6)), model.var("y", range(10**6))
    model.add(Apart(x, y, 5, BOUNDING[0]))
    result = csp.solve(model)
    assert result[x] + 5 <= result[y] and result.stats.checks < 5000


@pytest.mark.parametrize("number", [Decimal, IntEnum("Rank", "one two three four")])
@pytest.mark.parametrize("keywords", PRUNING, ids=str)
def test_numbers_of_every_type_come_in_ascending_order(number, keywords):
    def bounding(x, y, gap):
        return [[value for value in x if value + gap <= y[-1]], y]

    model = csp.Model()
    x, y = (model.var(name, map(number, [4, 2, 3, 1])) for name in "xy")
    model.add(Apart(x, y, 1, bounding))
    assert csp.count(model, **keywords) == 6


class Locked(Rising):
    def __init__(self, x, y):
        super().__init__(x, y)
        self.lock = threading.Lock()

    def __reduce__(self):
        return Locked, tuple(self.operands)


class Counted(Rising):
    def __new__(cls, x, y):
        return super().__new__(cls)

    def __getnewargs__(self):
        return tuple(self.operands)


class Named(Rising):
    def __init__(self, x, y):
        super().__init__(x, y)
        self._operands = {"less": x, "more": y}


@pytest.mark.parametrize("kind", [Locked, Counted, Named])
def test_a_class_may_keep_and_pickle_its_parts_in_its_own_way(kind):
    model = csp.Model()
    x, y = model.array("v", 2, range(4))
    model.add(kind(x, y))
    twins = model, copy.deepcopy(model), pickle.loads(pickle.dumps(model))
    assert [csp.count(twin) for twin in twins] == [6, 6, 6]


def test_a_class_that_keeps_its_operands_to_itself_is_told_so():
    class Forgetful(Rising):
        def __init__(self, x, y):
            self.x, self.y = x, y

    model = csp.Model()
    with pytest.raises(csp.ModelError if csp.COMPILED else AttributeError, match="Forgetful"):
        model.add(Forgetful(*model.array("v", 2, range(4))))
