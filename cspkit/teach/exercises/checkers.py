"""Checking a student's `revise`, `ac3`, `forward_check`, variable order or value order.

Each check compares the outcome with the definition, so any valid tie-break or queue order passes.
"""

import warnings
from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import pairwise, product
from typing import Any

from cspkit.backends.textbook.network import Arc
from cspkit.backends.user_heuristics import Domains, their_order, their_select
from cspkit.errors import ModelError
from cspkit.model.expressions import Variable
from cspkit.teach.exercises.names import Name, NamedArc
from cspkit.teach.exercises.small_problems import Case, Judge, cases, judged_on_arcs, slow_cases
from cspkit.teach.exercises.verdicts import Stuck, Verdict, judged, passes, watched

MOST_REVISIONS = 1_000  # of one arc, which is far more than the largest case needs

IN_SOLVER = (
    "To run it inside a solver too, use a variable only as a key or with `is`: there it is no "
    "string, and `==` builds a constraint."
)


def check_revise(revise: Callable[[Domains, Arc], bool]) -> Verdict:
    """`revise(domains, arc)` removes the unsupported values of `arc.variable`; did any go?"""

    def judge(case: Case) -> str | None:
        for arc in case.arcs:
            domains, expected = case.domains(), case.domains()
            changed = _reference_revise(expected, arc)
            answer = watched(revise)(domains, arc)
            if fault := _difference(domains, expected):
                return f"Revising {arc} {fault}."
            if answer is None or bool(answer) != changed:
                what = "removes a value" if changed else "removes nothing"
                return f"Revising {arc} {what}, so it should return {changed}, not {answer!r}."
        return None

    return _tried_in_solver(revise, judge, "revise(domains, arc)")


def check_ac3(ac3: Callable[[Domains, deque[Arc], Callable[..., bool]], bool]) -> Verdict:
    """`ac3(domains, queue, revise)` makes every arc consistent; is no domain empty?

    AC-1, which sweeps all the arcs again after a removal, fails for its needless revisions.
    """

    def judge(case: Case) -> str | None:
        expected = case.domains()
        while any(_reference_revise(expected, arc) for arc in case.arcs):
            pass
        revised: Counter[Arc] = Counter()

        def revise(domains: Domains, arc: Arc) -> bool:
            if not isinstance(arc, Arc | NamedArc):
                raise TypeError(f"revise(domains, arc) takes one arc, not {arc!r}")
            revised[arc] += 1
            if revised[arc] > MOST_REVISIONS:
                advice = "queue arcs again only when revise removes a value"
                raise Stuck(case, f"It does not stop: {advice}.")
            return _reference_revise(domains, arc)

        revise.__qualname__ = "revise"  # as a TypeError names it
        domains, alive = case.domains(), all(expected.values())
        case.checks.clear()
        answer = watched(ac3)(domains, deque(case.arcs), revise)
        if alive and (fault := _difference(domains, expected)):
            return f"It {fault}."
        if answer is None or bool(answer) != alive:
            what = "No domain becomes empty" if alive else "A domain should become empty"
            return f"{what}, so it should return {alive}, not {answer!r}."
        if not alive and all(domains.values()):
            return "It returns False, but should do so only once it has emptied a domain."
        if alive and (arc := _needless_arc(ac3, case, expected, revised)):
            return (
                "The domains come out right, but it makes needless revisions, as AC-1 does: it "
                f"goes back to {arc}, though neither {arc.variable} nor {arc.other} loses a value. "
                "When an arc removes a value, queue only its arc.dependents again."
            )
        return None

    return _tried_in_solver(ac3, judge, "ac3(domains, queue, revise)", slow_cases())


def check_forward_check(forward_check: Callable[..., bool]) -> Verdict:
    """`forward_check(variable, value, domains, arcs)` removes what the assignment rules out from
    the other variables; is no domain empty? It may stop at the first that is.
    """

    def fault_after(case: Case, x: Name, value: Any) -> str | None:
        domains, expected = ({**case.domains(), x: [value]} for _ in range(2))
        for arc in case.arcs:
            if arc.other is x:
                _reference_revise(expected, arc)
        del expected[x]
        emptied = [y for y, left in expected.items() if not left]
        answer = watched(forward_check)(x, value, domains, case.arcs)
        if not emptied and (fault := _difference(domains, expected)):
            return fault
        if answer is None or bool(answer) == bool(emptied):
            what = f"{emptied[0]} with no values" if emptied else "no domain empty"
            return f"should leave {what}, and so return {not emptied}, not {answer!r}"
        return None

    def judge(case: Case) -> str | None:
        for x, values in case.domains().items():
            for value in values:
                if fault := fault_after(case, x, value):
                    return f"After {x} = {value}, it {fault}."
        return None

    form = "forward_check(variable, value, domains, arcs)"
    return judged_on_arcs(forward_check, judge, form, cases())


def check_select(select: Callable[..., Variable], rule: str = "mrv") -> Verdict:
    """`select(domains)` picks a variable by `mrv`, `degree` or `mrv-degree`.

    Write `select(domains, arcs)` to be given the arcs between unassigned variables too.
    """
    if rule not in ("mrv", "degree", "mrv-degree"):
        raise ModelError(f"rule must be mrv, degree or mrv-degree, not {rule!r}")

    def judge(case: Case) -> str | None:
        domains = case.domains()
        degree = Counter(arc.variable for arc in case.arcs)
        rank = {
            x: (len(left) * ("mrv" in rule), -degree[x] * ("degree" in rule))
            for x, left in domains.items()
        }
        chosen = watched(their_select(select), select)(lambda: case.arcs, case.domains())
        best = min(rank, key=rank.__getitem__)
        if rank[chosen] == rank[best]:
            return None
        if rank[chosen][0] != rank[best][0]:
            return f"It chose {chosen}, but {best} has fewer values left."
        return f"It chose {chosen}, of degree {degree[chosen]}, but {best} has {degree[best]}."

    return _tried_in_solver(select, judge, "select(domains) or select(domains, arcs)")


def check_order(order: Callable[..., Any]) -> Verdict:
    """`order(variable, domains, arcs)` lists the variable's values, least constraining first."""

    def judge(case: Case) -> str | None:
        domains, call = case.domains(), their_order(order)
        for x, left in domains.items():
            lost: dict[Any, set[tuple[int, Any]]] = {value: set() for value in left}
            for arc in case.arcs:
                if arc.variable is x:
                    for value, theirs in product(left, domains[arc.other]):
                        if not arc.allows(value, theirs):
                            lost[value].add((arc.other.id, theirs))
            values = watched(call, order)(lambda: case.arcs, x, case.domains())
            for a, b in pairwise(values):
                if len(lost[a]) > len(lost[b]):
                    return (
                        f"For {x} it puts {a} before {b}, but {a} rules out {len(lost[a])} of the "
                        f"neighbours' values, and {b} rules out {len(lost[b])}."
                    )
        return None

    return _tried_in_solver(order, judge, "order(variable, domains, arcs)")


def _tried_in_solver(
    function: Callable[..., Any], judge: Judge, form: str, more: Sequence[Case] = ()
) -> Verdict:
    """A function may be right on names or on a solver's variables. It is told if only on names."""
    every = [*cases(), *more]
    verdict = judged_on_arcs(function, judge, form, every)
    again = [replace(case, in_solver=True) for case in every[:: 8 if verdict else 1]]
    with warnings.catch_warnings(action="ignore"):  # such as of a variable compared with None
        if passes(function, judge, again):
            return verdict or judged(function, judge, form, again)
    return replace(verdict, message=f"{verdict.message}\n{IN_SOLVER}") if verdict else verdict


def _needless_arc(
    ac3: Callable[..., Any], case: Case, consistent: Domains, revised: Counter[Arc]
) -> Arc | None:
    """Versions of AC-3 differ in what they queue again, but none queues an arc whose two
    variables have lost nothing.

    A function that revises for itself shows it by checking that constraint more often than it does
    when the constraint stands alone.
    """
    for relation, comparison in zip(case.relations, case.comparisons, strict=True):
        own: list[Arc] = [arc for arc in case.arcs if arc.relation is relation]
        if all(len(consistent[arc.variable]) == len(arc.variable.values) for arc in own):
            arc, checks = max(own, key=revised.__getitem__), case.checks[relation]
            if revised[arc] > 1 or (not revised and checks > _checks_alone(ac3, case, comparison)):
                return arc
    return None


def _checks_alone(ac3: Callable[..., Any], case: Case, comparison: tuple[int, str, int]) -> int:
    alone = replace(case, comparisons=(comparison,))
    watched(ac3)(alone.domains(), deque(alone.arcs), _reference_revise)
    return alone.checks.total()


def _reference_revise(domains: dict[Any, list[Any]], arc: Arc | NamedArc) -> bool:
    before = domains[arc.variable]
    kept = [a for a in before if any(arc.allows(a, b) for b in domains[arc.other])]
    domains[arc.variable] = kept
    return len(kept) < len(before)


def _difference(theirs: dict[Any, Any], expected: dict[Any, list[Any]]) -> str | None:
    for x, values in expected.items():
        left = theirs.get(x)
        if not isinstance(left, Collection) or sorted(left, key=repr) != sorted(values, key=repr):
            return f"should leave {x} with {values}, not {left!r}"
    return None
