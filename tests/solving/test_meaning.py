"""The rules of the language's meaning, and other tools' known slips, on every general backend."""

import signal
import threading
import time
from fractions import Fraction
from functools import reduce

import pytest

import cspkit as csp
from tests.harness import GENERAL

pytestmark = pytest.mark.parametrize("backend", GENERAL)


def declare(**domains):
    model = csp.Model()
    return model, *(model.var(name, values) for name, values in domains.items())


def listed(model, variables, backend, **keywords):
    found = csp.solutions(model, backend=backend, **keywords)
    return sorted(solution[variables] for solution in found)


def market_split():
    """Far too hard to settle either way (Cornuéjols and Dawande's construction)."""
    model = csp.Model()
    chosen = model.array("chosen", 60, range(2))
    for row in range(7):
        weights = [pow(7, 60 * row + column + 5, 1009) % 100 for column in range(60)]
        model.add(chosen @ weights == sum(weights) // 2)
    return model


def test_negative_values_in_a_sum(backend):
    model, a, b = declare(a=range(-1, 2), b=range(-1, 2))
    model.add(a + b == 0)
    assert listed(model, (a, b), backend) == [(-1, 1), (0, 0), (1, -1)]


def test_solving_never_changes_the_model(backend):
    model, a, b = declare(a=range(1, 4), b=range(4, 7))
    model.add(2 * a == b)
    before = str(model)
    assert [csp.count(model, backend=backend) for _ in range(2)] == [2, 2]
    assert str(model) == before


def test_an_implied_sum_multiplies_no_solution(backend):
    model, p, x, y, z = declare(p=range(2), x=range(3), y=range(3), z=range(3))
    model.add(p.implies(2 * x + 3 * y + 5 * z == 12))
    assert csp.count(model, backend=backend) == 29


def test_an_unmentioned_variable_counts(backend):
    model, x, y, _ = declare(x=range(2), y=range(2), z=range(2))
    model.add(x == y)
    assert csp.count(model, backend=backend) == 4
    assert csp.count(model, on=[x, y], backend=backend) == 2


def test_division_floors_and_the_remainder_has_the_divisors_sign(backend):
    model, x, y, z = declare(x=range(-5, 5), y=range(-5, 5), z=range(-5, 5))
    model.add(x == -3, y == x // 2, z == 7 % x)
    assert listed(model, (y, z), backend) == [(-2, -2)]


def test_division_by_zero_falsifies_only_the_nearest_condition(backend):
    for write, expected in [
        (lambda x: 4 // x != 99, [-1, 1]),
        (lambda x: ~(4 // x == 99), [-1, 0, 1]),
        (lambda x: (x == 0) | (4 % x == 1), [0]),
        (lambda x: 0 * (4 // x) == 0, [-1, 1]),
        (lambda x: csp.where(x == 0, 7, 4 // x) > 0, [0, 1]),
    ]:
        model, x = declare(x=range(-1, 2))
        model.add(write(x))
        assert listed(model, x, backend) == expected, model


def test_an_index_outside_the_list_is_false(backend):
    model, i = declare(i=range(-2, 5))
    model.add(csp.element([5, 6, 7], i) > 0)
    assert listed(model, i, backend) == [0, 1, 2]


@pytest.mark.parametrize("half", [0.5, Fraction(1, 2)])
def test_a_fractional_coefficient_is_exact(backend, half):
    model, x = declare(x=range(4))
    model.add(half * x <= 1)
    model.maximize(half * x - Fraction(1, 3))
    assert csp.count(model, backend=backend) == 3
    assert csp.solve(model, backend=backend).objective == Fraction(2, 3)


@pytest.mark.parametrize(
    "write",
    [
        lambda x, y: (x * 2**32) * 2**32 == y * 2**64,
        lambda x, y: x * 2**62 + y * 2**62 + y == 0,
        lambda x, y: (x + 2**40) * (y + 2**40) == 2**80 + 2**41 + 1,
        lambda x, y: x**70 > y**70,
        lambda x, y: x + 2**63 != y + 2**63,
        lambda x, y: x - 2**63 < y + 2**63,
        lambda x, y: abs(x * 2**62 - y) // 2**61 == 4,
    ],
)
def test_overflow_is_exact_or_refused(backend, write):
    model, x, y = declare(x=range(4), y=range(4))
    model.add(write(x, y))
    try:
        found = listed(model, (x, y), backend)
    except csp.Unsupported as refusal:
        assert "overflow" in str(refusal) and "test_meaning.py" in str(refusal)
    else:
        assert found == [(a, b) for a in range(4) for b in range(4) if write(a, b)]


def test_values_past_64_bits_may_be_compared(backend):
    model, x, y = declare(x=[2**70, 2**70 + 1, -(2**90)], y=[2**70, 2**70 + 1, -(2**90)])
    model.add(x != y)
    assert csp.count(model, backend=backend) == 6


def test_no_variables_is_one_solution(backend):
    model = csp.Model()
    assert csp.count(model, backend=backend) == 1
    assert csp.solve(model, backend=backend).status == "sat"
    model.add(False)
    assert csp.solve(model, backend=backend).status == "unsat"


@pytest.mark.parametrize("nothing", [range(2, -2), [], set()])
def test_an_empty_domain_is_no_solution(backend, nothing):
    model, x, y = declare(x=nothing, y=range(3))
    model.add(x != y)
    result = csp.solve(model, backend=backend)
    assert (result.status, result.complete, bool(result)) == ("unsat", True, False)
    assert csp.count(model, backend=backend) == 0


def test_values_come_back_as_they_were_given(backend):
    values = [None, (1, 2), "a", 2.5, frozenset([1]), Fraction(1, 3)]
    model, x, truth = declare(x=values, truth=[False, True])
    model.add(csp.Predicate(lambda value: value is True, truth))
    found = [solution[x, truth] for solution in csp.solutions(model, backend=backend)]
    assert {value for value, _ in found} == set(values)
    assert all(flag is True for _, flag in found)


def test_a_predicate_sees_only_values_that_its_operands_can_take(backend):
    model, x, y = declare(x=range(3), y=[5, 5000, 10**6])
    fine = {0: True, 1000: False, 2000: True}
    model.add(csp.Predicate(lambda a, b: fine[a] and {5: 0, 5000: 1, 10**6: 1}[b], 1000 * x, y))
    assert csp.count(model, backend=backend) == 4


def test_an_exception_in_a_predicate_reaches_the_user(backend):
    model, x, y = declare(x=range(3), y=range(3))
    model.add(csp.Predicate(lambda a, b: a / b, x, y))
    with pytest.raises(ZeroDivisionError):
        csp.count(model, backend=backend)


def test_the_same_seed_gives_the_same_answer(backend):
    model = csp.Model()
    x = model.array("x", 6, range(9))
    model.add(csp.AllDifferent(x))
    first, again = (csp.solve(model, backend=backend, seed=5)[x].tolist() for _ in range(2))
    assert first == again


def test_counts_ignore_the_objective_unless_asked(backend):
    model, x, y = declare(x=range(3), y=range(3))
    model.minimize(abs(x - y))
    assert csp.count(model, backend=backend) == 9
    assert csp.count(model, backend=backend, optimal=True) == 3
    assert listed(model, (x, y), backend, optimal=True) == [(0, 0), (1, 1), (2, 2)]


def test_improvements_are_reported_in_order(backend):
    model, x, y = declare(x=range(9), y=range(9))
    model.add(x + y <= 11)
    model.maximize(x * y)
    seen = []
    result = csp.solve(model, backend=backend, on_improve=lambda each: seen.append(each.objective))
    assert (result.status, result.objective) == ("optimal", 30)
    assert seen == sorted(set(seen)) and seen[-1] == 30


def test_solutions_are_lazy_and_iterators_independent(backend):
    model = csp.Model()
    x = model.array("x", 30, range(10))
    solver = csp.Solver(model, backend=backend)
    one, other = solver.solutions(), solver.solutions()
    pairs = [(next(one)[x].tolist(), next(other)[x].tolist()) for _ in range(3)]
    assert all(a == b for a, b in pairs) and pairs[0] != pairs[1]


def test_a_search_cut_short_claims_nothing(backend):
    started = time.perf_counter()
    result = csp.solve(market_split(), backend=backend, time_limit=0.1)
    assert (result.status, result.complete) == ("unknown", False)
    with pytest.raises(csp.LimitReached):
        csp.count(market_split(), backend=backend, time_limit=0.1)
    assert time.perf_counter() - started < 10


def test_a_listing_cut_short_carries_what_was_found(backend):
    model = csp.Model()
    model.add(csp.AllDifferent(model.array("x", 14, range(14))))
    found = []
    with pytest.raises(csp.LimitReached) as cut:
        found.extend(csp.solutions(model, backend=backend, time_limit=0.1))
    assert cut.value.count == len(found)


def test_the_limit_stops_a_slow_predicate(backend):
    model, x, y = declare(x=range(100), y=range(100))
    model.add((x < 0) | csp.Predicate(lambda a, b: time.sleep(0.01), x, y))
    started = time.perf_counter()
    assert csp.solve(model, backend=backend, time_limit=0.1).status == "unknown"
    assert time.perf_counter() - started < 5


def test_ctrl_c_stops_the_search(backend):
    solver = csp.Solver(market_split(), backend=backend)
    solver.solve(time_limit=0.05)
    main = threading.main_thread().ident
    threading.Timer(0.1, signal.pthread_kill, (main, signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        solver.solve(time_limit=30)
    assert solver.stats.seconds < 10
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


FOLDS = {
    "sum": lambda terms: sum(terms) == len(terms),
    "right sum": lambda terms: reduce(lambda total, term: term + total, terms) == len(terms),
    "alternating": lambda terms: reduce(lambda total, term: term - total, terms) == 0,
    "product": lambda terms: reduce(lambda product, term: product * term, terms) == 1,
    "right product": lambda terms: reduce(lambda product, term: term * product, terms) == 1,
    "nested logic": lambda terms: reduce(lambda rest, term: term & ~~rest, terms),
}


@pytest.mark.parametrize("fold", FOLDS)
def test_ten_thousand_terms_folded_one_by_one(backend, fold):
    """For speed, the other backends get only enough terms to pass Python's recursion limit."""
    model = csp.Model()
    x = list(model.array("x", 10_000 if backend == "native" else 2, range(2)))
    model.add(FOLDS[fold](x if backend == "native" else x * 550))
    assert "x[" in model.constraints[0].name and len(model.constraints[0].name) <= 120
    assert csp.solve(model, backend=backend).status == "sat"


def test_shared_subexpressions_are_not_multiplied_out(backend):
    model, x = declare(x=range(3))
    doubled = x
    for _ in range(50):
        doubled = doubled + doubled
    model.add(doubled == 2**51)
    assert listed(model, x, backend) == [2]
