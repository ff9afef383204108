"""A constraint class of the user's: who calls `prune`, who `decompose`, and bad answers."""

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
