"""Students' functions: right ones pass and run in the search, and the usual slips are caught."""

import sys
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from itertools import cycle

import pytest

import cspkit as csp
from cspkit import teach
from tests.classroom import australia, brute_force, listed, queens_by_pairs, random_model


def revise(domains, arc):
    before = len(domains[arc.variable])
    for a in list(domains[arc.variable]):
        if not any(arc.allows(a, b) for b in domains[arc.other]):
            domains[arc.variable].remove(a)
    return len(domains[arc.variable]) < before


def ac3_with_a_stack(domains, queue, revise):
    while queue:
        arc = queue.pop()
        if revise(domains, arc):
            if not domains[arc.variable]:
                return False
            queue.extend(arc.dependents)
    return True


def lcv(x, domains, arcs):
    def lost(a):
        mine = (arc for arc in arcs if arc.variable is x)
        return {(c.other.name, b) for c in mine for b in domains[c.other] if not c.allows(a, b)}

    return sorted(domains[x], key=lambda a: len(lost(a)))


def test_right_answers_pass_whatever_their_tie_break():
    assert teach.check_revise(revise)
    assert teach.check_ac3(ac3_with_a_stack)
    assert teach.check_select(lambda left: min(reversed(left), key=lambda x: len(left[x])))
    assert teach.check_order(lcv)

    def degree(domains, arcs):
        return max(reversed(domains), key=lambda x: sum(arc.variable is x for arc in arcs))

    assert teach.check_select(degree, "degree")
    assert not teach.check_select(degree, "mrv-degree")


def test_removing_from_a_list_while_looping_over_it():
    def skipping(domains, arc):
        before = len(domains[arc.variable])
        for a in domains[arc.variable]:
            if not any(arc.allows(a, b) for b in domains[arc.other]):
                domains[arc.variable].remove(a)
        return len(domains[arc.variable]) < before

    verdict = teach.check_revise(skipping)
    assert not verdict and "should leave" in verdict.message
    assert sorted(len(x.values) for x in verdict.model.variables) == [1, 2]


def one_pass(domains, queue, revise):
    for arc in queue:
        revise(domains, arc)
    return all(domains.values())


def endless(domains, queue, revise):
    while queue:
        revise(domains, queue[0])
    return True


@pytest.mark.parametrize(
    ("check", "function", "message"),
    [
        (teach.check_revise, lambda domains, arc: revise(domains, arc) and None, "should return"),
        (teach.check_revise, lambda domains, arc: 1 // 0, "raises ZeroDivisionError at line"),
        (teach.check_ac3, one_pass, "should"),
        (teach.check_ac3, endless, "does not stop"),
        (teach.check_select, lambda domains: next(iter(domains)), "B has fewer values left"),
        (teach.check_select, lambda domains: 0, "must return one of the variables"),
        (teach.check_order, lambda x, domains: domains[x], "rules out"),
        (teach.check_order, lambda x, domains: None, "must return each of"),
    ],
)
def test_slips_are_caught_on_a_tiny_case(check, function, message):
    verdict = check(function)
    assert not verdict and message in verdict.message
    assert len(verdict.model.variables) <= 3


@pytest.mark.parametrize("seed", range(25))
def test_students_functions_run_in_the_search(seed):
    model = random_model(seed, binary=True)
    expected, stats = listed(model)
    for own in {"revise": revise}, {"ac3": ac3_with_a_stack}:
        found, theirs = listed(model, **own)
        assert (found, theirs.nodes) == (expected, stats.nodes)
    weak = listed(model, algorithm="backjumping", ac3=one_pass, revise=revise)[0]
    assert sorted(weak) == sorted(brute_force(model))


def test_a_students_lcv_is_ours():
    model = queens_by_pairs(7)
    assert listed(model, order=lcv)[0] == listed(model, order="lcv")[0] != listed(model)[0]


def test_students_functions_show_in_a_trace():
    trace = csp.trace(australia(), ac3=ac3_with_a_stack, revise=revise)
    assert str(trace.events[1]) == "V → NSW removes nothing"
    assert "ac3_with_a_stack()" in trace.html()


def test_a_wrong_function_cannot_hang_the_search_or_let_a_bad_answer_through():
    assert len(listed(queens_by_pairs(4), revise=lambda domains, arc: False)[0]) == 2
    with pytest.raises(csp.ModelError, match="does not stop"):
        csp.trace(australia(), ac3=endless)
    with pytest.raises(csp.ModelError, match="may only remove"):
        csp.trace(australia(), revise=lambda domains, arc: domains[arc.variable].append("pink"))


def test_the_usual_slips_get_a_remedy():
    assert "Write it as revise(domains, arc)" in teach.check_revise(lambda csp, xi, xj: 0).message
    assert "an arc has .variable" in teach.check_revise(lambda domains, arc: arc.head).message
    queued_as_one = requeuing(lambda arc, arcs: [arc.dependents])
    assert "takes one arc, not [" in teach.check_ac3(queued_as_one).message


def test_variables_may_be_compared_and_sorted_but_a_pass_says_that_a_solver_differs():
    def select(domains, arcs):
        ends = [arc.variable for arc in arcs]
        return min((len(left), -ends.count(x), x) for x, left in deepcopy(domains).items())[-1]

    verdict = teach.check_select(select, "mrv-degree")
    assert verdict and "To run it inside a solver too" in verdict.message
    assert "solver" not in teach.check_select(lambda d: min(d, key=lambda x: len(d[x]))).message


def test_a_failure_says_if_only_two_constraints_on_a_pair_cause_it():
    def as_in_the_book(arc, arcs):
        return [c for c in arcs if c.other == arc.variable and c.variable != arc.other]

    assert "unless two constraints join" in teach.check_ac3(requeuing(as_in_the_book)).message
    assert "unless" not in teach.check_ac3(one_pass).message


def test_an_ac3_that_stops_after_so_many_revisions_fails():
    def impatient(domains, queue, revise):
        for _ in range(3 * len(queue)):
            if queue and revise(domains, arc := queue.popleft()):
                queue.extend(each for each in arc.dependents if each not in queue)
        return all(domains.values())

    assert "A domain should become empty" in teach.check_ac3(impatient).message


def ac1(domains, queue, revise):
    while [arc for arc in queue if revise(domains, arc)]:
        pass
    return all(domains.values())


def requeuing(again, take=list.pop):
    def ac3(domains, queue, revise):
        arcs, waiting = list(queue), list(queue)
        while waiting:
            arc = take(waiting)
            if revise(domains, arc):
                waiting += again(arc, arcs)
        return all(domains.values())

    return ac3


def with_its_own_revise(ac3):
    def thorough(domains, arc):
        return revise(domains, arc) | revise(domains, arc)

    return lambda domains, queue, ours: ac3(domains, queue, thorough)


@pytest.mark.parametrize(
    "ac3", [ac1, with_its_own_revise(ac1), requeuing(lambda arc, arcs: arcs, lambda q: q.pop(0))]
)
def test_sweeping_all_the_arcs_again_is_not_ac3(ac3):
    verdict = teach.check_ac3(ac3)
    assert not verdict and "needless revisions" in verdict.message


@pytest.mark.parametrize(
    "ac3",
    [
        requeuing(lambda arc, arcs: arc.dependents, lambda waiting: waiting.pop(0)),
        requeuing(lambda arc, arcs: [each for each in arcs if each.other is arc.variable]),
        requeuing(lambda arc, arcs: [c for c in arcs if arc.variable in set(c.relation.scope)]),
        with_its_own_revise(ac3_with_a_stack),
    ],
)
def test_every_honest_ac3_passes(ac3):
    assert teach.check_ac3(ac3)


def spinning(first, second, third=None):
    while True:
        pass


def on_one_line(first, second, third=None):
    while True: pass  # fmt: skip  # noqa: E701


def stubborn(first, second, third=None):
    while True:
        try:
            spinning(first, second)
        except:  # noqa: E722
            continue


def yielding(first, second, third=None):
    while True:
        yield from ()


@pytest.mark.parametrize(
    "check", [teach.check_revise, teach.check_ac3, teach.check_select, teach.check_order]
)
@pytest.mark.parametrize(
    "function", [on_one_line, stubborn, lambda a, b, c=0: list(yielding(a, b))]
)
def test_an_endless_loop_gets_a_verdict_in_any_thread(check, function):
    def in_thread():
        before = sys.gettrace()
        return check(function), sys.gettrace() is before

    with ThreadPoolExecutor(1) as pool:
        verdict, restored = pool.submit(in_thread).result()
    assert not verdict and "does not stop: look at the loop around line" in verdict.message
    assert restored


def test_an_order_that_never_ends_gets_a_verdict():
    assert "does not stop" in teach.check_order(yielding).message
    assert "each of" in teach.check_order(lambda x, domains: cycle(domains[x])).message


def test_leaving_python_gets_a_verdict():
    assert "raises SystemExit" in teach.check_select(lambda domains: sys.exit()).message


@pytest.mark.parametrize("name", ["revise", "ac3"])
def test_an_endless_loop_does_not_hang_the_search(name):
    with pytest.raises(csp.ModelError, match=f"{name} does not stop"):
        csp.count(queens_by_pairs(2), backend="textbook", **{name: stubborn})
    with pytest.raises(csp.LimitReached):
        csp.count(queens_by_pairs(9), backend="textbook", time_limit=0.05, **{name: stubborn})
    with pytest.raises(csp.ModelError, match=f"must be written as {name}"):
        csp.trace(australia(), **{name: lambda problem: True})
