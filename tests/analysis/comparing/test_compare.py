"""`compare`, proved on backends that are broken on purpose."""

import time

import numpy as np
import pytest

import cspkit as csp
from cspkit.analysis.comparing import compare as comparing
from cspkit.backends.base import Backend
from cspkit.backends.registry import BACKENDS, backend_named

Honest = backend_named("textbook")


def queens(n=6):
    model = csp.Model()
    q = model.array("q", n, range(n))
    model.add(csp.AllDifferent(q), csp.AllDifferent(q + range(n)), csp.AllDifferent(q - range(n)))
    return model


def tampering(change):
    """A backend that turns each true solution into the list that `change` returns."""

    class Broken(Backend):
        name = "broken"

        def solutions(self, query, budget):
            for codes in Honest(self.problem, self.settings, budget).solutions(query, budget):
                yield from map(np.array, change(codes.tolist()))

    return Broken


class Stuck(Backend):
    name = "stuck"

    def solutions(self, query, budget):
        while True:
            time.sleep(0.005)
            budget.check()
        yield


SOLUTION = [2, 5, 1, 4, 0, 3]
Loses = tampering(lambda each: [] if each == SOLUTION else [each])
Repeats = tampering(lambda each: [each] * (1 + (each == SOLUTION)))
Swaps = tampering(lambda each: [list(range(6)) if each == SOLUTION else each])
FindsNone = tampering(lambda each: [])


def test_every_backend_agrees_on_queens():
    comparison = csp.compare(queens())
    assert comparison.agree and comparison.witness is None
    assert {row.label for row in comparison} == set(BACKENDS)
    assert comparison.compared == "solution sets"
    for label in ("native", "dlx", "cpsat", "textbook", "python-constraint"):
        row = comparison[label]
        assert (row.status, row.count, row.complete) == ("sat", 4, True)
        assert row.build_seconds > 0 and row.solve_seconds > 0
    assert "The 5 that finished agree on solution sets." in str(comparison)


@pytest.mark.parametrize(
    ("backend", "question", "complaint", "witness"),
    [
        (Loses, None, "broken misses a solution", SOLUTION),
        (Repeats, None, "broken lists a solution 2 times", SOLUTION),
        (Swaps, None, "broken accepts an assignment that breaks AllDiff", list(range(6))),
        (Loses, "count", "broken counts 3, textbook 4; broken misses a solution", SOLUTION),
        (Repeats, "count", "broken repeats a solution", SOLUTION),
        (FindsNone, "one", "broken says that there is no solution", [1, 3, 5, 0, 2, 4]),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_broken_backend_is_caught_with_a_witness(backend, question, complaint, witness, step):
    comparison = csp.compare(queens(), ["textbook", backend][::step], question=question)
    assert not comparison.agree
    assert len(comparison.disagreements) == 1
    assert complaint in str(comparison) and "DISAGREE" in str(comparison)
    assert comparison.witness["q"].tolist() == witness


@pytest.mark.parametrize("question", ["one", "all"])
@pytest.mark.parametrize("answer", [[0] * 6, [9] * 6])
def test_a_wrong_answer_needs_no_second_opinion(question, answer):
    comparison = csp.compare(queens(), [tampering(lambda each: [answer])], question=question)
    assert not comparison.agree and "breaks" in str(comparison)


def test_optima_are_compared():
    model = queens()
    model.minimize(model["q"][2] - model["q"][1])
    assert csp.compare(model, ["cpsat", "textbook"])["cpsat"].objective == -4
    comparison = csp.compare(model, [Loses, "cpsat"])
    assert comparison.compared == "optima"
    assert "is optimal, but cpsat reached -4" in str(comparison)
    assert comparison.witness["q"].tolist() == SOLUTION


def test_unknown_never_disagrees():
    comparison = csp.compare(queens(), ["textbook", {"backend": Stuck, "time_limit": 0.05}])
    assert comparison.agree and comparison[1].status == "unknown"
    assert "Only one finished" in str(comparison)


def test_a_slow_backend_gets_little_time_once_another_has_finished(monkeypatch):
    monkeypatch.setattr(comparing, "PATIENCE", 0.05)
    monkeypatch.setattr(comparing, "LIMIT", 600)
    assert csp.compare(queens(4), ["textbook", Stuck])["stuck"].stats.seconds < 30


def test_it_says_when_less_than_the_sets_was_compared(monkeypatch):
    model = csp.Model()
    model.array("x", 11, range(2))
    assert "agree on counts (over 1,000" in str(csp.compare(model, ["native", "textbook"]))
    monkeypatch.setattr(comparing, "SCOUTING", 0.05)
    assert csp.compare(queens(20), ["native"]).compared == "satisfiability"


def test_labelled_settings():
    settings = {"plain": {"inference": "none"}, "<mac>": {"inference": "ac3"}, "sat": "cpsat"}
    comparison = csp.compare(queens(), settings)
    assert comparison.agree and comparison["plain"].nodes > comparison["<mac>"].nodes
    assert "&lt;mac&gt;" in comparison._repr_html_() and "<mac>" not in comparison._repr_html_()


def test_one_backend_twice_is_two_rows():
    assert [row.label for row in csp.compare(queens(4), ["textbook"] * 2)] == [
        "textbook",
        "textbook (2)",
    ]


def test_a_refusal_is_a_row_unless_all_refuse():
    model = csp.Model()
    model.add(model.var("x", range(10**9)) == 5)
    comparison = csp.compare(model, ["cpsat", "python-constraint"])
    assert comparison.agree and comparison[1].status == "unsupported"
    assert "cannot take x" in str(comparison)
    with pytest.raises(csp.Unsupported):
        csp.compare(model, ["python-constraint"])
