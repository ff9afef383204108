"""Checking a student's `revise`, `ac3`, variable order or value order.

Each check runs the function on small problems, smallest first, and compares the outcome with the
definition, so any valid tie-break or queue order passes. Failures are then shrunk until
no variable, constraint or value can be taken from them. A call that does not stop is a
failure too, and is shown as it was found.
"""

import textwrap
import time
import traceback
from collections import Counter, deque
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import islice, pairwise, product
from typing import Any

from cspkit.backends.textbook.endless import Endless, Watch
from cspkit.backends.textbook.network import Arc
from cspkit.backends.user_heuristics import name_of, their_order, their_select
from cspkit.errors import ModelError
from cspkit.model.expressions import Variable
from cspkit.model.model import Model
from cspkit.teach.exercises.small_problems import Case, cases

Domains = dict[Variable, list[Any]]
Judge = Callable[[Case], str | None]  # what is wrong on this case, if anything

VARIABLES = "Here, tell variables apart with `is`, and find their values in domains[variable]."

MOST_SHRUNK = 10  # failures, of which the smallest is shown

# For one call. Each is far more than the largest case needs.
MOST_REVISIONS = 1_000  # of one arc
MOST_LINES = 100_000
MOST_SECONDS = 10


@dataclass(frozen=True)
class Verdict:
    """True if the function passed. Otherwise `model` is the smallest case that it failed."""

    passed: bool
    message: str
    model: Model | None = None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message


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

    return _verdict(revise, judge, "revise(domains, arc)")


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
            revised[arc] += 1
            if revised[arc] > MOST_REVISIONS:
                raise Stuck(case, "queue arcs again only when revise removes a value")
            return _reference_revise(domains, arc)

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

    return _verdict(ac3, judge, "ac3(domains, queue, revise)")


def check_select(select: Callable[..., Variable], rule: str = "mrv") -> Verdict:
    """`select(domains)` picks a variable by `mrv`, `degree` or `mrv-degree`.

    Write `select(domains, arcs)` to be given the arcs between unassigned variables too.
    """
    if rule not in ("mrv", "degree", "mrv-degree"):
        raise ModelError(f"rule must be mrv, degree or mrv-degree, not {rule!r}")

    def judge(case: Case) -> str | None:
        domains = case.domains()
        degree = {x: sum(arc.variable is x for arc in case.arcs) for x in domains}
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

    return _verdict(select, judge, "select(domains) or select(domains, arcs)")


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

    return _verdict(order, judge, "order(variable, domains, arcs)")


class Stuck(BaseException):
    """The function does not stop: `args` are the case, which is too slow to shrink, and a hint.

    It is not an `Exception`, so that the student's own `except` lets it through.
    """


def watched(call: Callable[..., Any], function: Callable[..., Any] | None = None) -> Watch:
    """One call of a student's `function`, which raises `Endless` if it goes on too long."""
    deadline = time.perf_counter() + MOST_SECONDS
    return Watch(call, function or call, MOST_LINES, lambda: time.perf_counter() > deadline)


def _needless_arc(
    ac3: Callable[..., Any], case: Case, consistent: Domains, revised: Counter[Arc]
) -> Arc | None:
    """Versions of AC-3 differ in what they queue again, but none queues an arc whose two
    variables have lost nothing.

    A function that revises for itself shows it by checking that constraint more often than it does
    when the constraint stands alone.
    """
    for relation, comparison in zip(case.relations, case.comparisons, strict=True):
        if all(len(consistent[x]) == len(x.values) for x in relation.scope):
            arc, checks = max(relation.arcs, key=revised.__getitem__), case.checks[relation]
            if revised[arc] > 1 or (not revised and checks > _checks_alone(ac3, case, comparison)):
                return arc
    return None


def _checks_alone(ac3: Callable[..., Any], case: Case, comparison: tuple[int, str, int]) -> int:
    alone = Case(case.values, (comparison,))
    watched(ac3)(alone.domains(), deque(alone.arcs), _reference_revise)
    return alone.checks.total()


def _reference_revise(domains: Domains, arc: Arc) -> bool:
    before = domains[arc.variable]
    kept = [a for a in before if any(arc.allows(a, b) for b in domains[arc.other])]
    domains[arc.variable] = kept
    return len(kept) < len(before)


def _difference(theirs: Domains, expected: Domains) -> str | None:
    for x, values in expected.items():
        left = theirs.get(x)
        if not isinstance(left, Collection) or sorted(left, key=repr) != sorted(values, key=repr):
            return f"should leave {x} with {values}, not {left!r}"
    return None


def _verdict(function: Callable[..., Any], judge: Judge, form: str) -> Verdict:
    if not callable(function):
        raise ModelError(f"pass the function itself, without calling it, not {function!r}")

    def fault_on(case: Case) -> str | None:
        try:
            return judge(case)
        except Endless as endless:
            raise Stuck(case, f"look at the loop around line {endless.line}") from None
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            file = getattr(getattr(function, "__code__", None), "co_filename", None)
            lines = [f" at line {frame.lineno}" for frame in frames if frame.filename == file]
            if isinstance(error, ModelError) and not lines:  # its answer or its form was refused
                return f"{error}."
            fault = f"It raises {type(error).__name__}{''.join(lines[-1:])}: {error}"
            if isinstance(error, TypeError) and not lines:
                return f"{fault}\nWrite it as {form}."
            return f"{fault}\n{VARIABLES}" if isinstance(error, ModelError) else fault

    def shrunk(case: Case) -> Case:
        while smaller := next(filter(fault_on, case.reductions()), None):
            case = smaller
        return case

    name, every = name_of(function), cases()
    try:
        failures = list(islice(filter(fault_on, every), MOST_SHRUNK))
        if not failures:
            return Verdict(True, f"Passed: {name} is right on all {len(every)} cases.")
        failing = min(map(shrunk, failures), key=lambda case: case.size)
        fault = fault_on(failing)
    except Stuck as stuck:
        failing, hint = stuck.args
        fault = f"It does not stop: {hint}."
    shown = textwrap.indent(str(failing.model), "    ")
    return Verdict(False, f"Failed: {name} goes wrong on\n{shown}\n{fault}", failing.model)
