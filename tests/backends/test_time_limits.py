"""A time limit holds while a large model is prepared. Time here is a count of function calls."""

import sys
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest

import cspkit as csp
from cspkit.puzzles import queens

SIZE = 1000
LIMIT, GRACE = 40_000, 150_000  # calls; a million take about a third of a second


def durations(x):
    return [1 + place % 5 for place in range(len(x))]


def rows(x):
    return np.random.default_rng(0).integers(0, len(x), (20, len(x)))


def remainders(x):
    return [(state, value, (state + value) % 20) for state in range(20) for value in range(20)]


CONSTRAINTS = {
    "AllDifferent": lambda x, y: csp.AllDifferent(x),
    "AllDifferentExcept": lambda x, y: csp.AllDifferentExcept(x),
    "AllEqual": lambda x, y: csp.AllEqual(x),
    "Cardinality": lambda x, y: csp.Cardinality(x, dict.fromkeys(range(len(x)), 1), closed=True),
    "Circuit": lambda x, y: csp.Circuit(x, optional=True),
    "Count": lambda x, y: csp.Count(x, y[0]) == 7,
    "Cumulative": lambda x, y: csp.Cumulative(x, durations(x), durations(x), 20),
    "Inverse": csp.Inverse,
    "Lex": csp.Lex,
    "Maximum": lambda x, y: csp.Maximum(x) < csp.Minimum(y),
    "NValues": lambda x, y: csp.NValues(x) == 7,
    "NegativeTable": lambda x, y: csp.NegativeTable(x, rows(x)),
    "NoOverlap": lambda x, y: csp.NoOverlap(x, durations(x)),
    "NoOverlap2D": lambda x, y: csp.NoOverlap2D(x, y, durations(x), durations(x)),
    "Ordered": lambda x, y: csp.Ordered(x),
    "Regular": lambda x, y: csp.Regular(x, remainders(x), 0, [7]),
    "Table": lambda x, y: csp.Table(x, rows(x)),
}

QUESTIONS = {
    "native": lambda model, **limit: csp.solve(model, backend="native", **limit),
    "textbook search": lambda model, **limit: csp.solve(model, inference="fc", **limit),
    "propagate": csp.propagate,
    "dlx": lambda model, **limit: csp.solve(model, backend="dlx", **limit),
    "local": lambda model, **limit: csp.solve(model, backend="local", **limit),
}


@contextmanager
def clock_of_calls():
    """Compiled code makes no calls, so a tenth of a second of CPU time also reaches the limit."""
    calls, started = 0, time.process_time()

    def count(frame, event, argument):
        nonlocal calls
        calls += event in ("call", "c_call")
        assert calls < LIMIT + GRACE, "it worked on without looking at the clock"

    def now():
        return max(calls, 10 * LIMIT * (time.process_time() - started))

    with patch("cspkit.budget.time", SimpleNamespace(perf_counter=now)):
        sys.setprofile(count)
        try:
            yield
        finally:
            sys.setprofile(None)


@pytest.fixture(scope="module", autouse=True)
def imports_done():
    for ask in QUESTIONS.values():
        ask(queens.model(4))


@pytest.mark.parametrize("negated", [False, True])
@pytest.mark.parametrize("name", CONSTRAINTS)
def test_preparing_stops_at_the_limit(name, negated):
    model = csp.Model()
    x, y = (model.array(letter, SIZE, range(SIZE)) for letter in "xy")
    constraint = CONSTRAINTS[name](x, y)
    model.add(~constraint if negated else constraint)
    for question in ["native"] if negated else QUESTIONS:
        with suppress(csp.LimitReached, csp.Unsupported), clock_of_calls():
            QUESTIONS[question](model, time_limit=LIMIT)


def test_ranking_the_values_of_a_wide_domain_stops_at_the_limit():
    model = csp.Model()
    model.add(csp.Ordered(model.array("x", 3, range(10**9))))
    with clock_of_calls():
        status = csp.solve(model, order="lcv", inference="fc", time_limit=LIMIT).status
    assert status == "unknown"


@pytest.mark.parametrize(
    "keywords",
    [{"backend": "native"}, {"select": "mrv-degree"}, {"backend": "dlx"}, {"backend": "local"}],
    ids=str,
)
def test_a_solver_cut_short_at_any_check_answers_the_next_question(keywords):
    model = queens.model(6)
    model.add(csp.AllDifferentExcept(model["q"][:3]))
    expected = csp.solve(model, seed=1, **keywords)["q"].tolist()
    for limit in range(1, 10_000, 3):
        solver, ticks = csp.Solver(model, seed=1, **keywords), iter(range(10**9))
        with patch("cspkit.budget.time", SimpleNamespace(perf_counter=ticks.__next__)):
            status = solver.solve(time_limit=limit).status
        assert solver.solve()["q"].tolist() == expected
        if status != "unknown":
            break
    assert status == "sat" and limit > 1
