"""A function means what its free names meant when its constraint was made."""

import functools
import pickle
import textwrap

import cloudpickle
import pytest

import cspkit as csp

BACKENDS = ["native", "dlx", "cpsat", "textbook", "python-constraint"]

# Each makes `rule`, the constraint between rows i and j of six queens.
WAYS = {
    "lambda": "rule = csp.Predicate(lambda a, b: abs(a - b) not in (0, j - i), q[i], q[j])",
    "inner generator": """
        rule = csp.Predicate(lambda a, b: all(a - b != d for d in (0, j - i, i - j)), q[i], q[j])
        """,
    "helper": """
        def gap():
            return j - i
        rule = csp.Predicate(lambda a, b: abs(a - b) not in (0, gap()), q[i], q[j])
        """,
    "recursion": """
        def safe(a, b):
            return safe(b, a) if a > b else b - a not in (0, j - i)
        rule = csp.Predicate(safe, q[i], q[j])
        """,
    "partial": """
        safe = functools.partial(lambda same, a, b: abs(a - b) not in (same, j - i), 0)
        rule = csp.Predicate(safe, q[i], q[j])
        """,
    "memoised": """
        safe = functools.cache(lambda a, b: abs(a - b) not in (0, j - i))
        rule = csp.Predicate(safe, q[i], q[j])
        """,
    "list of functions": """
        tests = [lambda a, b: a != b, lambda a, b: abs(a - b) != j - i]
        rule = csp.Predicate(lambda a, b: all(test(a, b) for test in tests), q[i], q[j])
        """,
    "callable object": """
        class Safe:
            def __call__(self, a, b):
                return abs(a - b) not in (0, j - i)
        rule = csp.Predicate(Safe(), q[i], q[j])
        """,
    "own constraint": """
        class Safe(csp.GlobalConstraint):
            def gap(self):
                return j - i
            def holds(self, values):
                return abs(values[0] - values[1]) not in (0, self.gap())
        rule = Safe(q[i], q[j])
        """,
    "own decomposition": """
        class Safe(csp.GlobalConstraint):
            def holds(self, values):
                return self.test(*values)
            def decompose(self):
                a, b = self.operands
                return [a != b, abs(a - b) != j - i]
        rule = Safe(q[i], q[j])
        rule.test = lambda a, b: abs(a - b) not in (0, j - i)
        """,
}


def queens(way, scope):
    """`scope` says whether i and j are globals or cells."""
    body = textwrap.indent(textwrap.dedent(WAYS[way]).strip() + "\nm.add(rule)", "    ")
    program = f"for i in range(6):\n  for j in range(i + 1, 6):\n{body}\n"
    if scope == "cells":
        program = f"def build():\n{textwrap.indent(program, '    ')}\nbuild()"
    m = csp.Model()
    names = {"csp": csp, "functools": functools, "m": m, "q": m.array("q", 6, range(6))}
    exec(program, names | {"__name__": "example"})
    return m


@pytest.mark.parametrize("scope", ["globals", "cells"])
@pytest.mark.parametrize("way", WAYS)
def test_functions_made_in_a_loop(way, scope):
    model = queens(way, scope)
    assert csp.count(model) == 4
    if way != "memoised":  # which no pickle takes
        assert csp.count(pickle.loads(cloudpickle.dumps(model))) == 4


@pytest.mark.parametrize("backend", BACKENDS)
def test_on_every_backend(backend):
    assert csp.count(queens("lambda", "globals"), backend=backend) == 4


def run(program):
    m = csp.Model()
    names = {"csp": csp, "m": m, "x": m.var("x", range(10)), "__name__": "example"}
    exec(textwrap.dedent(program), names)
    return m, names


def test_a_name_that_is_bound_again_later():
    m, _ = run("""
        limit = 3
        m.add(csp.Predicate(lambda a: max(a, 1) < limit and eval("a != limit - 1"), x))
        limit = max = None
        """)
    assert csp.count(m) == 2


def test_a_name_that_is_not_bound_yet():
    m, _ = run("""
        m.add(csp.Predicate(lambda a: small(a), x))
        def small(a):
            return a < 4
        """)
    assert csp.count(m) == 4


def test_counters_still_count():
    m, names = run("""
        calls, seen = 0, []
        for k in (2, 5):
            def other(a):
                global calls
                calls += 1
                seen.append(a)
                return a != k
            m.add(csp.Predicate(other, x))
        """)
    assert csp.count(m) == 8
    assert names["calls"] == len(names["seen"]) >= 19

    calls = 0

    def even(a):
        nonlocal calls
        calls += 1
        return a % 2 == 0

    m.add(csp.Predicate(even, m["x"]))
    assert csp.count(m) == 4 and calls >= 8


LIMIT = 4


def below_the_limit(a):
    return a < LIMIT


def test_a_named_function_keeps_its_name_and_pickles_plainly():
    m = csp.Model()
    m.add(csp.Predicate(below_the_limit, m.var("x", range(10))))
    assert m.constraints[0].name == "below_the_limit(x)"
    assert csp.count(pickle.loads(pickle.dumps(m))) == 4
