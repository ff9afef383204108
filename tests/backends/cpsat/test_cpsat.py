"""The places where CP-SAT's ways differ from ours."""

import signal
import subprocess
import sys
import threading
from itertools import combinations

import numpy as np
import pytest
from ortools.sat.python import cp_model

import cspkit as csp
from cspkit.backends.base import FREE
from cspkit.backends.cpsat import write
from cspkit.backends.flat import form
from cspkit.backends.flat.builder import Builder
from cspkit.budget import Budget
from cspkit.solving.batches import BatchSolver


def count(model, **keywords):
    return csp.count(model, backend="cpsat", time_limit=30, **keywords)


@pytest.mark.parametrize(
    ("nodes", "optional", "tours"), [(1, False, 1), (1, True, 0), (4, False, 6), (4, True, 20)]
)
def test_circuits_and_self_loops(nodes, optional, tours):
    model = csp.Model()
    model.add(csp.Circuit(model.array("next", nodes, range(-1, 5)), optional=optional))
    assert count(model) == tours


def test_a_task_of_no_duration():
    for constraint, places in [
        (lambda start: csp.NoOverlap([0, start], [3, 0]), 2),  # at either end
        (lambda start: csp.Cumulative([0, start], [3, 0], [1, 5], 1), 4),  # anywhere
    ]:
        model = csp.Model()
        model.add(constraint(model.var("start", range(4))))
        assert count(model) == places


def test_two_accepting_paths_are_one_solution():
    model = csp.Model()
    moves = [(0, 1, "a"), (0, 1, "b"), ("a", 0, "end"), ("b", 0, "end"), ("b", 1, "end")]
    model.add(csp.Regular(model.array("x", 2, range(2)), moves, 0, ["end"]))
    assert count(model) == 2


def test_a_projection_does_not_walk_through_what_it_hides():
    model = csp.Model()
    x = model.array("x", 20, range(4))
    assert count(model, on=x[::19]) == 16
    assert count(model, on=[]) == 1


def test_an_optimum_too_large_for_a_float_is_exact():
    model = csp.Model()
    x, y = model.var("x", range(2**58, 2**58 + 9)), model.var("y", range(9))
    model.add(x - 2**58 + y <= 11, (x - 2**58) * y != 24)
    model.maximize(x + 2 * y)
    assert csp.solve(model, backend="cpsat").objective == 2**58 + 18


def test_coefficients_that_add_up_past_32_bits_lose_no_solution():
    model = csp.Model()
    x, strict = model.array("x", 4, range(2)), model.bool("strict")
    costs = [2 * 10**9 + 3, 10**9 + 2, 3 * 10**9 + 3, 2 * 10**9 + 2]
    model.add(x[0] + x[1] <= 1, strict.implies(x @ costs <= 4 * 10**9))
    assert count(model) == 12 + 6


def test_a_task_ends_at_its_start_plus_its_duration():
    """CP-SAT's intervals do not say so themselves, nor that a duration is not negative."""
    model = csp.Model()
    model.add(
        csp.NoOverlap([model.var("start", range(2)), 2], [model.var("lasts", range(-1, 4)), 1])
    )
    assert count(model) == 3 + 2


def test_demands_and_capacities_may_be_declared_with_negative_values():
    """CP-SAT calls such a demand invalid."""
    model = csp.Model()
    demand, capacity = model.array("amount", 2, range(-2, 3))
    model.add(csp.Cumulative([0], [1], [demand], capacity))
    assert count(model) == 6


def test_a_primitive_with_no_translation_is_refused(monkeypatch):
    monkeypatch.delitem(write.PRIMITIVES, form.Distinct)
    model = csp.Model()
    model.add(csp.AllDifferent(model.array("x", 3, range(3))))
    with pytest.raises(csp.Unsupported, match=r"AllDifferent.*no translation of Distinct"):
        count(model)


def test_workers_are_its_own_threads_unless_it_enumerates(monkeypatch):
    threads = []

    def spy(solver, *arguments, solve=cp_model.CpSolver.solve):
        threads.append(solver.parameters.num_workers)
        return solve(solver, *arguments)

    monkeypatch.setattr(cp_model.CpSolver, "solve", spy)
    model = csp.Model()
    x = model.array("x", 4, range(4))
    model.add(csp.AllDifferent(x))
    assert csp.solve(model, backend="cpsat", workers=4)
    assert count(model, workers=4) == 24
    model.maximize(x @ [1, 2, 3, 4])
    assert csp.solve(model, backend="cpsat", workers=4).objective == 20
    assert threads == [4, 1, 4]


def test_time_stops_all_of_its_threads():
    model = csp.Model()
    marks = model.array("mark", 16, range(400))
    model.add(csp.AllDifferent(b - a for a, b in combinations(marks, 2)), csp.Ordered(marks))
    model.minimize(marks[-1])
    before = set(threading.enumerate())
    assert not csp.solve(model, backend="cpsat", workers=4, time_limit=0.3).complete
    for thread in set(threading.enumerate()) - before:
        thread.join(20)
        assert not thread.is_alive()


def test_time_can_run_out_in_writing_a_constraint():
    writer = write.Writer(Builder([]), Budget())
    with pytest.raises(csp.LimitReached), Budget(0).in_force():
        writer.write(form.Lookup([1, 5, 2], 0, 0))


def test_a_search_that_cp_sat_ends_early_is_not_a_count(monkeypatch):
    def impatient(solver, *arguments, solve=cp_model.CpSolver.solve):
        solver.parameters.stop_after_first_solution = True
        return solve(solver, *arguments)

    monkeypatch.setattr(cp_model.CpSolver, "solve", impatient)
    model = csp.Model()
    model.add(csp.AllDifferent(model.array("x", 4, range(4))))
    with pytest.raises(csp.LimitReached, match="gave up"):
        count(model)


def test_it_leaves_ctrl_c_to_python():
    model = csp.Model()
    model.array("x", 2, range(2))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    try:
        found = csp.solutions(model, backend="cpsat")
        next(found)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        assert len(list(found)) == 3
    finally:
        signal.signal(signal.SIGINT, before)


def test_a_batch():
    model = csp.Model()
    model.add(csp.AllDifferent(model.array("x", 3, range(3))))
    givens = np.array([[0, 1, FREE], [0, FREE, FREE], [1, 1, FREE]])
    counts, firsts, _ = BatchSolver(model, backend="cpsat").solve_each(givens, 2)
    assert counts.tolist() == [1, 2, 0] and firsts[0].tolist() == [0, 1, 2]


def test_closing_an_iterator_ends_its_thread():
    model = csp.Model()
    model.array("x", 20, range(4))
    before = set(threading.enumerate())
    found = csp.solutions(model, backend="cpsat")
    next(found)
    (thread,) = set(threading.enumerate()) - before
    found.close()
    thread.join(10)
    assert not thread.is_alive()


def test_python_exits_cleanly_with_an_iterator_open():
    program = (
        "import cspkit as csp; m = csp.Model(); m.array('x', 20, range(4));"
        "found = csp.solutions(m, backend='cpsat'); next(found)"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
