"""`CspkitSolver` gives the solution sets of python-constraint's own solver."""

import math
import random
import signal
from collections import deque
from functools import partial
from itertools import product

import constraint as pc
import numpy as np
import pytest

import cspkit as csp
from cspkit.model.evaluate import evaluate
from cspkit.python_constraint import CspkitSolver, direct
from cspkit.python_constraint.arithmetic import ARITHMETIC
from cspkit.python_constraint.function_reading import as_condition

LIMIT = 4
calls = 0


@pytest.fixture(autouse=True, params=["direct", "handed over", "engine"])
def route(request, monkeypatch):
    """Small problems would never reach the engine, so it is also given them half done, or whole."""
    if request.param == "handed over":
        for name in ("AT_FIRST", "PER_MENTION", "PER_VALUE", "PER_SOLUTION"):
            monkeypatch.setattr(direct, name, 0)
    if request.param == "engine":
        monkeypatch.setitem(globals(), "CspkitSolver", partial(CspkitSolver, backend="auto"))
    return request.param


class Rising(pc.Constraint):
    """A user's own class, which also judges partial assignments."""

    def __call__(self, variables, domains, assignments, forwardcheck=False):
        values = [assignments[name] for name in variables if name in assignments]
        if values != sorted(values):
            return False
        return not forwardcheck or self.forwardCheck(variables, domains, assignments)


class NotAllDifferent(pc.AllDifferentConstraint):
    def __call__(self, variables, domains, assignments, forwardcheck=False):
        whole = all(name in assignments for name in variables)
        return not (whole and super().__call__(variables, domains, assignments))


class BruteForce(pc.Solver):
    """The library's constraints on whole assignments: what they mean, with no pruning."""

    def getSolutions(self, domains, constraints, vconstraints):
        every = (dict(zip(domains, each, strict=True)) for each in product(*domains.values()))
        return [each for each in every if all(c(names, domains, each) for c, names in constraints)]


def counting(a, b, c):
    global calls
    calls += 1
    return a != b


def guarded(a, b, c):
    try:
        return a < b < c
    except Exception:
        return True


def noting(a, b, c, seen=[]):  # noqa: B006
    seen += [0]
    return a < b + len(seen) % 1


READABLE = [
    lambda a, b, c: a + 2 * b == c,
    lambda a, b, c: a != b and abs(a - b) != c,
    lambda a, b, c: a < b <= c or not a,
    lambda a, b, c: (a if b > 1 else -c) % 3 - 1,
    lambda a, b, c: max(a, b, c) - min(a, b) > 1 and c // 2 in (0, 1),
    lambda *values: sum(v**2 for v in values) <= 3 * LIMIT,
    lambda a, b, c, bound=3: (a > 1) + (b > 1) == (5 - c < bound),
    lambda *values: all(v != LIMIT for v in values),
]
UNREADABLE = [
    lambda a, b, c: a in {1, 2} or b == c,
    lambda a, b, c: isinstance(a, int) and a < b,
    lambda a, b, c: f"{a}{b}" == "12" or c == 1,
    lambda a, b, c: "%s" % a == "1",  # noqa: UP031
    lambda a, b, c: a / 2 == b,
    lambda a, b, c: a & b == c,
    lambda a, b, c: b and a % b == 0,
    lambda a, b, c: (5, 0, 3)[a % 3] > b,
    lambda a, b, c: math.gcd(int(a), int(b)) == 1,
    lambda a, b, c: a * 0.1 + b * 0.2 > 0.3,
    lambda a, b, c: (a > b) is True,
    lambda a, b, c: a is b,
    counting,
    noting,
    guarded,
]
STRINGS = [
    *("a + b == c", "a + b + c < 7", "a * b >= 4", "2 < a + d <= 6", "a != b", "a * b <= d"),
    *("a + 2 * b > c or d == 1", "a ** 2 - b != c", "a % 2 == 0", "b * c == 4", "a >= c"),
]


def random_constraint(rng):
    """A function that makes the constraint afresh, and its variables."""
    names, n = rng.sample("abcd", 3), rng.randint(1, 9)
    weights = rng.choice([None, [1, 2, 3], [0.5, 1, 2]])
    sums = [pc.ExactSumConstraint, pc.MinSumConstraint, pc.MaxSumConstraint]
    products = [pc.ExactProdConstraint, pc.MinProdConstraint, pc.MaxProdConstraint]
    targeted = [getattr(pc, f"Variable{kind.__name__}") for kind in sums + products]
    choices = [
        *((kind, n, weights) for kind in sums),
        *((kind, n) for kind in products),
        *((kind, names[0], names[1:]) for kind in targeted),
        *((kind, {1, 2, 4}) for kind in (pc.InSetConstraint, pc.NotInSetConstraint)),
        (pc.SomeInSetConstraint, [1, 3], n % 3, n > 4),
        (pc.SomeNotInSetConstraint, {2}, n % 3, n > 4),
        *((kind,) for kind in (pc.AllDifferentConstraint, pc.AllEqualConstraint)),
        *((kind,) for kind in (Rising, NotAllDifferent)),
        (pc.FunctionConstraint, lambda a, b, c: a is pc.Unassigned or a != b, False),
        *((pc.FunctionConstraint, rng.choice(READABLE + UNREADABLE)) for _ in range(6)),
        *((str, rng.choice(STRINGS)) for _ in range(5)),
    ]
    kind, *arguments = rng.choice(choices)
    return lambda: kind(*arguments), names


def as_set(solutions):
    keys = [frozenset(solution.items()) for solution in solutions]
    assert len(set(keys)) == len(keys)
    return set(keys)


def test_random_problems_have_the_same_solutions():
    compared = 0
    for seed in range(250):
        rng = random.Random(seed)
        choices = [range(1, 5), range(1, 5), range(5), [4, 1, 2], [1, 2, 5000], [1, 1.5, 2.0, 3]]
        domains = {name: rng.choice(choices[: 5 + seed % 2]) for name in "abcd"}
        constraints = [random_constraint(rng) for _ in range(rng.randint(1, 3))]
        solvers = BruteForce(), None, CspkitSolver(), CspkitSolver()
        meant, theirs, ours, lazy = map(pc.Problem, solvers)
        for problem in (meant, theirs, ours, lazy):
            for name, values in domains.items():
                problem.addVariable(name, values)
            for make, names in constraints:
                problem.addConstraint(make(), names)
        try:
            expected, pruned = as_set(meant.getSolutions()), as_set(theirs.getSolutions())
        except (ValueError, TypeError):  # its preprocessing trips on an emptied domain
            continue
        compared += bool(expected) and pruned == expected
        assert pruned <= expected  # its own pruning of products can lose some with a factor of 0
        assert as_set(ours.getSolutions()) == as_set(lazy.getSolutionIter()) == expected, seed
        if expected:
            assert frozenset(ours.getSolution().items()) in expected, seed
    assert compared > 150


@pytest.mark.parametrize("function", READABLE + UNREADABLE)
def test_a_function_is_read_only_if_that_is_exact(function):
    variables = list(csp.Model().array("v", 3, range(-1, 5)))
    condition = as_condition(function, variables)
    assert (condition is not None) == (function in READABLE)
    for values in product(range(-1, 5), repeat=3) if condition is not None else ():
        assigned = dict(zip(variables, values, strict=True))
        assert bool(evaluate(condition, assigned.get)) == bool(function(*values)), values


def problem_with(**domains):
    problem = pc.Problem(CspkitSolver())
    for name, values in domains.items():
        problem.addVariable(name, values)
    return problem


def test_any_names_and_values():
    problem = pc.Problem(CspkitSolver())
    problem.addVariables([1, "1", (0, "]")], [[1], [2, 3], None])
    problem.addConstraint(pc.AllEqualConstraint())
    problem.addConstraint(lambda a, b: a and len(b) == 2, [1, "1"])
    assert problem.getSolutions() == [{1: [2, 3], "1": [2, 3], (0, "]"): [2, 3]}]


def test_no_solution_is_none_or_empty():
    problem = problem_with(a=[1, 2], b=[1, 2], c=[1, 2])
    problem.addConstraint(pc.AllDifferentConstraint())
    assert problem.getSolution() is None
    assert problem.getSolutions() == list(problem.getSolutionIter()) == []


def test_an_exception_matters_only_where_nothing_else_rules_the_values_out():
    problem = problem_with(a=range(3), b=range(3))
    problem.addConstraint(lambda a, b: 2 % (a - b) == 0, "ab")
    with pytest.raises(ZeroDivisionError):
        problem.getSolutions()
    problem.addConstraint(pc.AllDifferentConstraint())
    assert len(problem.getSolutions()) == 6


def test_numbers_too_large_for_the_engine():
    problem = problem_with(**{name: range(10**9, 10**9 + 30) for name in "abc"})
    problem.addConstraint(pc.ExactProdConstraint(10**18 * (10**9 + 1)))
    assert len(problem.getSolutions()) == 3


def test_values_too_large_for_the_engine():
    problem = problem_with(a=[1, 2**63, -(2**70)], b=[1, 3, 2**63])
    problem.addConstraint(lambda a, b: a < b, "ab")
    assert len(problem.getSolutions()) == 5


def test_numpy_s_integers_keep_their_own_arithmetic():
    problem = problem_with(a=np.arange(2), b=np.arange(2))
    problem.addConstraint(lambda a, b: (a > 0) + (b > 0) == 1, "ab")  # there, + is `or`
    assert len(problem.getSolutions()) == 3


def test_iteration_is_lazy_and_a_limit_is_reported():
    problem = pc.Problem(CspkitSolver(time_limit=0.2))
    problem.addVariables(range(30), range(10))
    assert len(next(problem.getSolutionIter())) == 30
    with pytest.raises(csp.LimitReached) as cut:
        problem.getSolutions()
    assert cut.value.count == len(cut.value.solutions) > 0


@pytest.mark.parametrize("whole", [True, False], ids=["function", "class"])
def test_a_time_limit_is_heeded_between_slow_calls(whole, route, monkeypatch):
    if route == "engine":
        pytest.skip("the engine has a clock of its own")
    made = []  # each call takes a second
    for module in ("filters", "solver"):
        monkeypatch.setattr(f"cspkit.python_constraint.{module}.perf_counter", made.__len__)
    slow = pc.FunctionConstraint(lambda a, b: not made.append(a), assigned=whole)
    problem = solved_by(CspkitSolver(time_limit=30), dict.fromkeys("ab", range(20)), slow)
    with pytest.raises(csp.LimitReached) as cut:
        problem.getSolutions()
    assert 30 <= len(made) <= 30 + 20 * (not whole) and 0 < cut.value.count < 30


def test_ctrl_c_stops_a_listing_that_calls_no_python():
    problem = pc.Problem(solver := CspkitSolver())
    problem.addVariables(range(8), range(10))
    solutions = problem.getSolutionIter()
    next(solutions)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            deque(solutions, 0)
    finally:
        signal.signal(signal.SIGVTALRM, before)
    assert solver.stats.solutions < 10**8


def solved_by(solver, domains, constraint, names=None):
    problem = pc.Problem(solver)
    for name, values in domains.items():
        problem.addVariable(name, values)
    problem.addConstraint(constraint, names)
    return problem


def agreed_solutions(kind, arguments, domains, names, seed):
    """Those of brute force, having asserted that ours are the same."""
    meant, ours = (
        solved_by(solver, domains, kind(*arguments), names)
        for solver in (BruteForce(), CspkitSolver())
    )
    try:
        expected = as_set(meant.getSolutions())
    except ValueError:  # its preprocessing trips on an emptied domain
        return set()
    assert as_set(ours.getSolutions()) == expected, seed
    return expected


@pytest.mark.parametrize("kind", ARITHMETIC, ids=lambda kind: kind.__name__)
def test_each_sum_and_product_means_what_the_library_says_of_whole_assignments(kind):
    """This also pins the private attributes that are read. Its pruning is no guide."""
    pools = [range(-2, 4), [-1, 0, 0.1, 0.2, 0.3, 0.5, 2, 4], [0.1, 0.2, 0.3, 0.5, 1, 4]]
    found = 0
    for seed in range(30):
        rng = random.Random(seed)
        domains = {name: rng.sample(pools[seed % 3], 4) for name in "abcd"}
        bound, weights = rng.choice([0.6, 1, 2]), rng.choice([None, [2, -1, 1], [1, 0.5, 2]])
        arguments, names = ([bound], "abc") if ARITHMETIC[kind].bound else (["d", "abc"], "abcd")
        if "Sum" in kind.__name__:
            arguments.append(weights and weights + [1] * (len(names) - 3))
        found += bool(agreed_solutions(kind, arguments, domains, names, seed))
    assert found > 5


def test_every_constraint_class_of_the_library_is_known():
    """A new one would be called as a user's is, which is right only if its pruning is."""
    kinds = {k for k in vars(pc).values() if isinstance(k, type) and issubclass(k, pc.Constraint)}
    assert {kind.__name__.removesuffix("Constraint") for kind in kinds - set(ARITHMETIC)} == {
        *("", "Function", "CompilableFunction", "AllDifferent", "AllEqual"),
        *("InSet", "NotInSet", "SomeInSet", "SomeNotInSet"),
    }


def test_a_long_sum_of_floats_is_not_tried_in_full():
    domains = dict.fromkeys(range(25), (0.5, 1.5, 2.5))
    problem = solved_by(CspkitSolver(time_limit=30), domains, pc.ExactSumConstraint(13.5))
    assert len(problem.getSolutions()) == 25


def test_tuples_have_their_columns_in_the_library_s_order():
    domains = {"many": range(1001), "few": "xy", "a": range(3), "b": range(5, 7)}
    theirs, ours = (
        solved_by(solver, domains, lambda a, b: a + b == 8, "ab").getSolutionsOrderedList()
        for solver in (None, CspkitSolver())
    )
    assert set(ours) == set(theirs)


def spelt(solutions):
    return sorted(repr(sorted(solution.items())) for solution in solutions)


@pytest.mark.parametrize(
    "values",
    [[0, False, "x", None], [1, 1.0, True], [0.0, -0.0, 1], [(1,), (1.0,), 2], [np.nan, 1, True]],
    ids=repr,
)
@pytest.mark.parametrize(
    "constraint",
    [
        lambda a, b, c: a is b,
        lambda a, b, c: a == b and type(a) is not type(c),
        pc.AllDifferentConstraint(),
        pc.AllEqualConstraint(),
    ],
)
def test_equal_values_are_told_apart(values, constraint):
    domains = dict.fromkeys("abcd", values)
    meant, ours = (
        solved_by(solver, domains, constraint, "abc") for solver in (BruteForce(), CspkitSolver())
    )
    assert spelt(ours.getSolutions()) == spelt(meant.getSolutions())


def test_a_value_listed_twice_gives_its_solutions_once():
    assert spelt(problem_with(a=[1, 1, True]).getSolutions()) == spelt([{"a": 1}, {"a": True}])


@pytest.mark.parametrize(
    ("values", "constraint"),
    [
        (range(6), pc.AllDifferentConstraint()),
        ("uvwxyz", pc.AllDifferentConstraint()),
        (range(50), lambda a, b, c: a + b != c),
        (range(6), pc.ExactSumConstraint(7)),
        ([0, 1], pc.ExactSumConstraint(1)),
    ],
)
def test_shuffled_domains_give_a_random_solution(values, constraint):
    rng, drawn = random.Random(0), set()
    for _ in range(30):
        domains = {name: rng.sample(values, len(values)) for name in "abc"}
        problem = solved_by(CspkitSolver(), domains, constraint)
        drawn.add(frozenset(problem.getSolution().items()))
    assert len(drawn) >= (3 if len(values) == 2 else 10)


def test_values_are_tried_in_the_library_s_order():
    domains = {"a": [3, 9, 1, 4], "b": [7, 20, 5], "free": "xzy"}
    theirs, ours = (
        solved_by(solver, domains, lambda a, b: a + b < 99, "ab")
        for solver in (None, CspkitSolver())
    )
    assert ours.getSolution() == ours.getSolutions()[0] == theirs.getSolution()


@pytest.mark.parametrize("size", [5, 50])
def test_names_are_looked_up_when_solving(size, monkeypatch):
    problem = problem_with(a=range(size), b=range(size))
    gap = 0
    problem.addConstraint(lambda a, b: a - b == gap + LIMIT, "ab")
    assert len(problem.getSolutions()) == size - 4
    solutions = problem.getSolutionIter()
    gap = 1
    monkeypatch.setitem(globals(), "LIMIT", 1)
    assert len(list(solutions)) == len(problem.getSolutions()) == size - 2


@pytest.mark.parametrize("size", [5, 50])
def test_side_effects_reach_the_program(size):
    seen, tally, before = [], 0, calls

    def test(a, b):
        nonlocal tally
        tally += 1
        seen.append((a, b))
        return counting(a, b, None)

    problem = problem_with(a=range(size), b=range(size))
    problem.addConstraint(test, "ab")
    assert (problem.getSolution()["a"], problem.getSolution()["b"]) in seen
    assert tally == len(seen) == calls - before


@pytest.mark.parametrize("size", [5, 50])
def test_a_bound_tightened_between_solutions_is_heeded(size):
    problem, best, totals = problem_with(a=range(size), b=range(size)), 999, []
    problem.addConstraint(lambda a, b: a + b < best, "ab")
    for solution in problem.getSolutionIter():
        totals.append(best := solution["a"] + solution["b"])
    assert totals == sorted(set(totals), reverse=True) and best == 0


def test_the_engine_takes_over_a_hard_problem_and_not_an_easy_one(route):
    solver = CspkitSolver()
    easy = solved_by(solver, dict.fromkeys("abc", range(9)), lambda a, b, c: a + b != c)
    assert len(easy.getSolutions()) == solver.stats.solutions == 9**3 - 45
    assert (solver.stats.backend == "direct") == (route != "engine")
    pigeons = solved_by(solver, dict.fromkeys(range(30), range(29)), pc.AllDifferentConstraint())
    assert pigeons.getSolutions() == [] and solver.stats.backend == "native"


def test_a_solution_that_the_caller_changes_does_not_disturb_the_rest():
    problem = solved_by(CspkitSolver(), dict.fromkeys("abc", range(4)), pc.AllDifferentConstraint())
    problem.addConstraint(lambda a, b, c: (a + b) % 2 or c > 9, "abc")
    seen = []
    for solution in problem.getSolutionIter():
        seen.append(solution.copy())
        solution.clear()
    assert len(as_set(seen)) == 16


@pytest.mark.parametrize("kind", [*ARITHMETIC, pc.AllDifferentConstraint, pc.AllEqualConstraint])
def test_positive_values_and_a_variable_named_twice(kind):
    for seed in range(20):
        rng = random.Random(seed)
        domains = {name: rng.sample(range(1, 7), 4) for name in "abcd"}
        names = rng.choices("abcd", k=3) if seed % 2 else rng.sample("abcd", 3)
        arguments = [] if kind not in ARITHMETIC else [rng.choice([6, 8, 12, 24])]
        if kind in ARITHMETIC and not ARITHMETIC[kind].bound:
            arguments, names = ["d", names], "abcd"
        agreed_solutions(kind, arguments, domains, names, seed)
